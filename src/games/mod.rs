//! How each game is played: its moves, what they clear, and how things fall.
//!
//! A game of candies that fall down columns states its [`Mechanics`] on the grid. Any other has a
//! [`Rulebook`](rulebook::Rulebook) and a state of its own. Scoring and goals belong to the engines.

pub(crate) mod bias;
pub(crate) mod bits;
pub(crate) mod bubble;
pub(crate) mod collapse;
pub(crate) mod drag;
pub(crate) mod grid;
pub(crate) mod hex;
pub(crate) mod rulebook;
mod runs;
pub(crate) mod shift;
pub(crate) mod slide;
pub(crate) mod supply;
pub(crate) mod swap;
pub(crate) mod watcher;

use std::hash::Hash;

use grid::{Grid, Piece};

use crate::board::Move;
use crate::rules::{Rules, Scoring};
use crate::{Error, Result};

/// What marking a round found.
#[derive(Default)]
pub(crate) struct Marked {
    pub(crate) chains: u64,
    pub(crate) triples: u64,
    /// The pieces that appear once the marked ones have gone, with their places.
    pub(crate) made: Vec<(usize, Piece)>,
}

/// The rules of a game on the grid.
pub(crate) trait Mechanics: Send + Sync + 'static {
    type Move: Copy
        + Eq
        + Hash
        + Send
        + Sync
        + Into<Move>
        + for<'a> TryFrom<&'a Move, Error = Error>;

    /// The places that share an edge with `place`.
    fn beside(grid: &Grid, place: usize) -> impl IntoIterator<Item = usize> {
        grid.beside(place)
    }

    /// Appends the legal moves of a board at rest, in reading order.
    fn moves(grid: &Grid, moves: &mut Vec<Self::Move>);

    /// Does what a move does before its first round. Fails, changing nothing, if it is illegal.
    fn begin(grid: &mut Grid, step: Self::Move) -> Result<()>;

    /// Marks all that goes in a round as crushed. A move's first round is given the move.
    fn mark(grid: &mut Grid, opening: Option<Self::Move>, rules: &Rules) -> Marked;

    /// A guess at the points still to be won, by which beam search ranks positions.
    fn heuristic(grid: &Grid, scoring: Scoring) -> f64;

    /// Moves what the fall and the refill have left out of place.
    fn close_up(_grid: &mut Grid) {}

    /// A candy that [`Self::close_up`] would move, and why.
    fn misplaced(_grid: &Grid) -> Option<(usize, &'static str)> {
        None
    }

    /// Whether the candy at `place` would go in the next round, with no move.
    fn is_in_run(_grid: &Grid, _place: usize) -> bool {
        false
    }

    // The rest follow from those, and are worth stating only for speed.

    fn first_run(grid: &Grid) -> Option<usize> {
        grid.places().find(|&place| Self::is_in_run(grid, place))
    }

    fn count_moves(grid: &Grid) -> usize {
        let mut moves = Vec::new();
        Self::moves(grid, &mut moves);
        moves.len()
    }

    fn has_moves(grid: &Grid, wanted: usize) -> bool {
        Self::count_moves(grid) >= wanted
    }

    /// Counts the legal moves among a fixed set that has all those in which `place` has a say.
    fn moves_near(grid: &Grid, _place: usize) -> usize {
        Self::count_moves(grid)
    }
}
