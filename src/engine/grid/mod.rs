//! The grid engine: one small value a cell. It plays every game of falling columns, at any size.

mod backend;
mod climb;
mod deal;
mod goals;
mod gravity;
mod hopeless;
mod position;
mod referee;
mod watchdog;

pub(super) use backend::{GridBackend, settle};
pub use deal::{RandomBoard, random_board, random_board_with_runs};
pub(super) use deal::{deal_board, rejection_is_feasible};
pub(super) use position::GridPosition;
pub(super) use watchdog::shuffle;
