//! The state of a game between swaps, and the ways in which one ends.

use std::fmt::{self, Display};

use serde::{Serialize, Serializer};

use super::grid::Grid;
use super::supply::Supply;
use crate::board::{Board, Swap};

/// Why a game is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Ending {
    /// The goal was reached.
    Won,
    /// The limit on swaps was reached.
    OutOfSwaps,
    /// No swap is legal.
    NoLegalSwap,
    /// A run still stood after [`Rules::max_rounds`](crate::rules::Rules::max_rounds) rounds.
    EndlessCascade,
    /// The watchdog found no way to keep enough legal swaps.
    WatchdogFailed,
}

impl Ending {
    /// The name in CSV and JSON, such as `no-legal-swap`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Won => "won",
            Self::OutOfSwaps => "out-of-swaps",
            Self::NoLegalSwap => "no-legal-swap",
            Self::EndlessCascade => "endless-cascade",
            Self::WatchdogFailed => "watchdog-failed",
        }
    }
}

impl Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Won => "the goal was reached",
            Self::OutOfSwaps => "the limit on swaps was reached",
            Self::NoLegalSwap => "no legal swap was left",
            Self::EndlessCascade => "a cascade was stopped at the limit on rounds",
            Self::WatchdogFailed => "the watchdog found no way to keep enough legal swaps",
        })
    }
}

impl Serialize for Ending {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// All that decides how a [`Game`](super::Game) can go on: tiles, spawner and what the goal needs.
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
        self.append_swaps(&mut swaps);
        swaps
    }

    pub(crate) fn append_swaps(&self, swaps: &mut Vec<Swap>) {
        if self.halt.is_none() {
            self.grid.legal_swaps(swaps);
        }
    }

    /// Why the game cannot go on, if it cannot. A position does not count swaps, so this is never
    /// [`Ending::OutOfSwaps`].
    pub fn ending(&self) -> Option<Ending> {
        self.halt.or_else(|| (!self.grid.has_swaps(1)).then_some(Ending::NoLegalSwap))
    }
}
