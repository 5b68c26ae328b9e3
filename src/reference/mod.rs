//! A plain version of each game and rule. It shares no logic with the engines, so can check them.
//!
//! It has no watchdog, whose remedies are searches with many right answers.

mod bare;
mod bubble;
mod collapse;
mod drag;
mod game;
mod geometry;
mod gravity;
mod large;
mod parts;
mod playout;
mod scoring;
mod shift;
mod slide;
mod spawner;
mod swap;

use std::collections::BTreeSet;

pub use bare::Reference;
pub use game::ReferenceGame;
pub(crate) use gravity::{Falls, Passage, open_slides};
pub(crate) use playout::random_game;

use crate::Result;
use crate::board::{Board, Cell, Move, Tile};
use crate::rules::{Cascade, Ending, Gauges, Rules};

/// Called between rounds. Its error ends the move.
pub(crate) type Poll<'a> = &'a mut dyn FnMut() -> Result<()>;

/// What goes in one round, and what comes of it.
#[derive(Default)]
pub(crate) struct Removal {
    cells: BTreeSet<Cell>,
    /// A candy that goes with them, but is on no cell of the board.
    outside: Option<Tile>,
    /// The length of each chain.
    chains: Vec<usize>,
    made: Vec<(Cell, Tile)>,
}

/// One game's own rules.
pub(crate) trait PlainRules: Send + Sync {
    /// The legal moves, in reading order.
    fn moves(&self, board: &Board, rules: &Rules, gauges: &Gauges) -> Vec<Move>;

    fn has_moves(&self, board: &Board, rules: &Rules, gauges: &Gauges) -> bool {
        !self.moves(board, rules, gauges).is_empty()
    }

    /// Makes a move, and gives its first round. Fails, changing nothing, if it is illegal.
    fn begin(
        &self,
        board: &mut Board,
        step: &Move,
        rules: &Rules,
        gauges: &Gauges,
    ) -> Result<Removal>;

    /// The round that comes with no move, if one does.
    fn next_round(&self, _board: &Board, _rules: &Rules) -> Option<Removal> {
        None
    }

    /// Lets things fall in the game's own way, and says whether it has one. If not, candies fall
    /// down their columns and are refilled.
    fn fall(&self, _board: &mut Board) -> bool {
        false
    }

    /// What follows the fall and the refill.
    fn after_refill(&self, _board: &mut Board) {}

    /// What follows the last round.
    fn after_rounds(&self, _: Settled) -> Next {
        Next::Rest
    }
}

/// A move whose rounds are over.
pub(crate) struct Settled<'a> {
    board: &'a mut Board,
    step: &'a Move,
    rules: &'a Rules,
    has_goal: bool,
    gauges: &'a mut Gauges,
    cascade: &'a Cascade,
    /// There is none where a player plans as if nothing came in.
    source: Option<&'a mut spawner::Source>,
    /// Whether these were the move's first rounds.
    is_first: bool,
}

pub(crate) enum Next {
    Rest,
    MoreRounds,
    End(Ending),
}

fn is_candy(tile: Tile) -> bool {
    match tile {
        Tile::Part { part, .. } => part.falls && part.matches,
        _ => matches!(tile, Tile::Candy(_) | Tile::Special(..) | Tile::ColourBomb),
    }
}

fn is_loose(tile: Tile) -> bool {
    is_candy(tile) || tile.part().is_some_and(|part| part.falls)
}

fn is_covered(tile: Tile) -> bool {
    tile.part().is_some_and(|part| part.matches && !part.falls)
}

/// A column's cells, from the bottom up.
fn upward(board: &Board, column: usize) -> impl Iterator<Item = Cell> + use<> {
    (0..board.rows()).rev().map(move |row| Cell::new(row, column))
}
