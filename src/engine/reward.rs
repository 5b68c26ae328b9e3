//! What a learner is paid for a move.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::{Error, Result};

/// What a learner is paid for a move, and so what its values add up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reward {
    /// The move's points, less any penalty for ending the game.
    Score,
    /// By how much the needs of a built-in level's goals fell, added up. A part that spreads takes
    /// back what clearing it will pay, so every win earns the same.
    Progress,
    /// 1 for the move that wins.
    Win,
}

impl Reward {
    const NAMES: [(Self, &str); 3] =
        [(Self::Score, "score"), (Self::Progress, "progress"), (Self::Win, "win")];

    /// What some moves earned, given what the goals needed before and after them.
    #[inline]
    pub(crate) fn of(self, score: f64, [before, after]: [u64; 2], is_won: bool) -> f64 {
        match self {
            Self::Score => score,
            Self::Progress if before >= after => (before - after) as f64,
            Self::Progress => -((after - before) as f64),
            Self::Win => is_won.into(),
        }
    }
}

impl Display for Reward {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize].1)
    }
}

impl FromStr for Reward {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let found = Self::NAMES.into_iter().find(|(_, name)| name.eq_ignore_ascii_case(text));
        found.map(|(reward, _)| reward).ok_or_else(|| {
            Error::input(format!("reward must be score, progress or win, not {text:.40?}"))
        })
    }
}
