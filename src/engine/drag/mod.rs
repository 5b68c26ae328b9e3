//! Drag on the compact engine. Its moves are too many to list, so they are counted, drawn and
//! searched a step at a time.

mod backend;
mod gather;
mod perft;
mod scatter;
mod search;
mod stepping;

pub(super) use backend::DragBackend;
