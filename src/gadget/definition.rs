//! What a gadget is meant to do.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::motion::Push;
use crate::board::{BoardFile, Cell, Colour, Tile};
use crate::rules::{Score, Scoring};
use crate::sim::Simulator;

/// A board, the swaps that are meant to be playable on it, and what they should bring about.
pub struct Gadget {
    /// The first board, with its names for colours.
    pub(super) file: BoardFile,
    pub(super) start: Simulator,
    pub(super) scoring: Scoring,
    pub(super) max_swaps: Option<u64>,
    pub(super) swaps: Vec<NamedSwap>,
    pub(super) expectations: Vec<Expectation>,
}

pub(super) struct NamedSwap {
    pub(super) name: String,
    /// By where its candy is on the first board.
    pub(super) push: Push,
}

/// A place among a gadget's named swaps.
pub(super) type SwapId = usize;

/// What must hold wherever exactly the swaps `after` have been played, but for those to ignore.
pub(super) struct Expectation {
    /// In rising order.
    pub(super) after: Vec<SwapId>,
    pub(super) ignoring: BTreeSet<SwapId>,
    pub(super) score: RangeInclusive<Score>,
    pub(super) playable: Option<BTreeSet<SwapId>>,
    pub(super) cells: Vec<(Cell, Option<Colour>)>,
}

impl Expectation {
    /// Whether it speaks of a position with these swaps, in rising order, behind it.
    pub(super) fn applies(&self, played: &[SwapId]) -> bool {
        played.iter().filter(|id| !self.ignoring.contains(id)).eq(&self.after)
    }
}

/// A cell's content as the board's file writes it.
pub(super) fn spell(file: &BoardFile, colour: Option<Colour>) -> String {
    colour.map_or(".".into(), |colour| file.speller()(Tile::Candy(colour)))
}
