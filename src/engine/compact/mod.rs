//! The compact engine: scores, goals and chance around a game's own rules and state.

mod backend;
mod referee;
mod start;

pub(super) use backend::CompactBackend;
pub(super) use referee::{CompactPosition, Referee};
pub(super) use start::{deal_board, settle};
