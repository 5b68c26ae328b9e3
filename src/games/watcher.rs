//! Seeing the rounds of a move as they are played.

use crate::Result;
use crate::board::{Board, Cell};
use crate::rules::Round;

/// Why the board has changed in the course of a move.
#[derive(Clone, Copy)]
pub(crate) enum Cause {
    Round(Round),
    /// The belts have moved.
    Belts,
    /// Pieces have lost their support.
    Fall,
    /// A new row has come in from below.
    Rise,
    /// The ceiling has come down.
    Ceiling,
}

/// A change to the board, once all has fallen and been refilled.
pub(crate) struct Change<'a> {
    pub(crate) cause: Cause,
    pub(crate) cleared: &'a [Cell],
    /// The cleared cells in which a special candy was made.
    pub(crate) made: &'a [Cell],
    /// What each goal still needs. The move's points are not counted yet.
    pub(crate) needed: &'a [u64],
    /// Writes the position over a board. It is called only on demand, as a board may be huge.
    pub(crate) snapshot: &'a dyn Fn(&mut Board),
}

impl<'a> Change<'a> {
    /// A round of a game that has no special candies and no goal.
    pub(crate) fn plain(
        round: Round,
        cleared: &'a [Cell],
        snapshot: &'a dyn Fn(&mut Board),
    ) -> Self {
        Self { cause: Cause::Round(round), cleared, made: &[], needed: &[], snapshot }
    }
}

/// Sees each change. Its error is the move's, and leaves the game in no state to go on.
pub(crate) type Watcher<'a> = &'a mut dyn FnMut(&Change) -> Result<()>;
