//! Seeing the rounds of a move as they are played.

use crate::Result;
use crate::board::{Board, Cell};
use crate::rules::Round;

/// Writes the position over a board. It is called only on demand, as a board may be huge.
pub(crate) type Snapshot<'a> = &'a dyn Fn(&mut Board);

/// Sees each round once it has fallen and been refilled, with the cells that it cleared. Where
/// things move with nothing cleared, it sees a round of no cells. Its error is the move's, and leaves
/// the game in no state to go on.
pub(crate) type Watcher<'a> = &'a mut dyn FnMut(Round, &[Cell], Snapshot) -> Result<()>;
