//! The state of a game between moves.

use super::supply::Supply;
use crate::board::{Board, Swap};
use crate::games::grid::Grid;
use crate::games::{Mechanics, swap};
use crate::rules::Ending;

/// All that decides how a [`Game`](crate::game::Game) can go on: tiles, spawner and what the goal
/// needs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub(super) grid: Grid,
    pub(super) supply: Supply,
    pub(super) needed: Option<u64>,
    /// An ending that the tiles do not show.
    pub(super) halt: Option<Ending>,
}

impl Position {
    /// The board as it stands.
    pub fn board(&self) -> Board {
        self.grid.board()
    }

    /// The points, candies or blockers that the goal still needs, if there is a goal.
    pub fn needed(&self) -> Option<u64> {
        self.needed
    }

    /// The legal swaps, in order. There are none once the game has ended.
    pub fn legal_swaps(&self) -> Vec<Swap> {
        let mut swaps = Vec::new();
        self.moves::<swap::Game>(&mut swaps);
        swaps
    }

    /// Why the game cannot go on, if it cannot. A position does not count swaps, so this is never
    /// [`Ending::OutOfSwaps`].
    pub fn ending(&self) -> Option<Ending> {
        self.ending_in::<swap::Game>()
    }

    pub(super) fn moves<G: Mechanics>(&self, moves: &mut Vec<G::Move>) {
        if self.halt.is_none() {
            G::moves(&self.grid, moves);
        }
    }

    pub(super) fn ending_in<G: Mechanics>(&self) -> Option<Ending> {
        self.halt.or_else(|| (!G::has_moves(&self.grid, 1)).then_some(Ending::NoLegalSwap))
    }
}
