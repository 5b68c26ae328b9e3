//! What a move does, and the ways in which a game ends.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use super::{Cascade, NetScore, Score};
use crate::Error;

/// What one move of any game did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effect {
    /// What it crushed. Candies that a blast cleared count as candies, but not as chains.
    pub cascade: Cascade,
    /// The points that it won.
    pub score: Score,
    /// The points that it lost by ending the game.
    pub penalty: Score,
    /// By how much it lowered what the goal needs.
    pub progress: u64,
    /// Whether the watchdog stepped in.
    pub rescued: bool,
}

impl Effect {
    pub(crate) fn net(&self) -> NetScore {
        self.score.less(self.penalty)
    }
}

/// Why a game is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Ending {
    /// The goal was reached, or in bubble with no goal the board is empty.
    Won,
    /// The limit on swaps was reached.
    OutOfSwaps,
    /// No move is legal.
    NoLegalSwap,
    /// A run still stood after [`Rules::max_rounds`](super::Rules::max_rounds) rounds.
    EndlessCascade,
    /// The watchdog found no way to keep enough legal swaps.
    WatchdogFailed,
    /// A countdown reached 0, a piece was pushed over the top, or a bubble stuck below the last row.
    Lost,
    /// The clock has too few ticks left for a move.
    OutOfTime,
}

impl Ending {
    /// In the order of their declaration.
    #[cfg(feature = "python")]
    pub(crate) const ALL: [Self; 7] = [
        Self::Won,
        Self::OutOfSwaps,
        Self::NoLegalSwap,
        Self::EndlessCascade,
        Self::WatchdogFailed,
        Self::Lost,
        Self::OutOfTime,
    ];

    /// The name in CSV and JSON, such as `no-legal-swap`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Won => "won",
            Self::OutOfSwaps => "out-of-swaps",
            Self::NoLegalSwap => "no-legal-swap",
            Self::EndlessCascade => "endless-cascade",
            Self::WatchdogFailed => "watchdog-failed",
            Self::Lost => "lost",
            Self::OutOfTime => "out-of-time",
        }
    }

    /// How a game ended that stopped at this ending, or at its limit on moves.
    pub(crate) fn of_game(ending: Option<Self>, is_at_limit: bool) -> Self {
        match ending {
            Some(Self::NoLegalSwap) if is_at_limit => Self::OutOfSwaps,
            ending => ending.unwrap_or(Self::OutOfSwaps),
        }
    }

    /// The error for a move that comes after this.
    pub(crate) fn before(self, step: impl Display) -> Error {
        Error::check(format!("{step} comes after the game's end: {self}"))
    }

    /// The ending in words, for a game that calls a move `noun`.
    pub(crate) fn described(self, noun: &str) -> String {
        match self {
            Self::Won => "the goal was reached".into(),
            Self::OutOfSwaps => format!("the limit on {noun}s was reached"),
            Self::NoLegalSwap => format!("no legal {noun} was left"),
            Self::EndlessCascade => "a cascade was stopped at the limit on rounds".into(),
            Self::Lost => "the board overflowed or a countdown ran out".into(),
            Self::OutOfTime => "the clock ran out".into(),
            Self::WatchdogFailed => {
                format!("the watchdog found no way to keep enough legal {noun}s")
            }
        }
    }
}

impl Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.described("swap"))
    }
}
