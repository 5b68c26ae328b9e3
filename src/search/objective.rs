//! What a search on a match-3 board maximises.

use super::Total;
use crate::Result;
use crate::rules::{Cascade, Score, Scoring};

/// What to maximise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Objective {
    /// The sum of the swaps' scores.
    Score(Scoring),
    /// The most rounds that follow any one swap.
    DeepestCascade,
}

impl Default for Objective {
    /// The most chains.
    fn default() -> Self {
        Self::Score(Scoring::Chains)
    }
}

impl Objective {
    /// What a swap with this cascade gains.
    #[inline]
    pub(crate) fn gain(self, cascade: &Cascade) -> Result<Score> {
        match self {
            Self::Score(scoring) => scoring.score(cascade),
            Self::DeepestCascade => Ok(Score(cascade.rounds)),
        }
    }

    #[inline]
    pub(crate) fn total(self) -> Total {
        match self {
            Self::Score(_) => Total::Sum,
            Self::DeepestCascade => Total::Max,
        }
    }

    /// The promise of a position with this many legal swaps: a quarter of a plain swap for each.
    pub(crate) fn promise(self, legal_swaps: usize) -> f64 {
        let plain_swap = match self {
            Self::Score(Scoring::Candies) => 3.0,
            Self::Score(Scoring::Combo { base }) => 3.0 * base as f64,
            _ => 1.0,
        };
        plain_swap * legal_swaps as f64 / 4.0
    }
}
