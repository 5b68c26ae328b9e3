//! Collapse with no refill, on its bit-plane kernel.

mod backend;
mod beam;
mod tapping;
mod weights;

pub(super) use backend::GroupsBackend;
