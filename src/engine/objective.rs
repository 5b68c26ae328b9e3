//! What a search maximises, and what it lets chance do.

use crate::Result;
use crate::rules::{Cascade, Effect, Level, Score, Scoring};
use crate::search::Total;

/// What may happen besides the moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chance {
    /// All that the rules say.
    Real,
    /// As in a playout, in which a watchdog that fails does not try harder.
    Sampled,
    /// No refill, no watchdog and no spreading, so that nothing hidden plays a part.
    None,
}

/// What a search of a level maximises.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Gain {
    /// The score, by the level's own scoring.
    Score,
    /// The most rounds that follow any one move.
    DeepestCascade,
    /// Progress towards the goal. A line that gains all that the goal needs wins.
    Progress,
    /// The chains, whatever the level's scoring.
    Chains,
    /// A guess at progress that weighs each goal as a million, and sees steps that a goal does not
    /// count, such as an ingredient falling. It proves nothing.
    Advance,
}

impl Gain {
    /// What a player of `level` is after: a win, or its score if there is none to be had.
    pub(crate) fn to_win(level: &Level) -> Self {
        match level.goal {
            None if level.can_be_won() => Self::Advance,
            None => Self::Score,
            Some(_) if level.needs_heuristic() => Self::Advance,
            Some(_) => Self::Progress,
        }
    }

    #[inline]
    pub(crate) fn of(self, effect: &Effect) -> Score {
        match self {
            Self::Score => effect.score,
            Self::DeepestCascade => Score(effect.cascade.rounds),
            Self::Progress | Self::Advance => Score(effect.progress),
            Self::Chains => Score(effect.cascade.chains),
        }
    }

    #[inline]
    pub(super) fn total(self) -> Total {
        if self == Self::DeepestCascade { Total::Max } else { Total::Sum }
    }
}

/// What a search under the bare rule maximises.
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
    /// The objective of a `gain` under a `scoring`. With no goal there is no progress to ask for.
    pub(super) fn of(gain: Gain, scoring: Scoring) -> Self {
        match gain {
            Gain::Score => Self::Score(scoring),
            Gain::DeepestCascade => Self::DeepestCascade,
            Gain::Chains | Gain::Progress | Gain::Advance => Self::default(),
        }
    }

    /// The inverse of [`Self::of`].
    #[inline]
    pub(super) fn parts(self) -> (Scoring, Gain) {
        match self {
            Self::Score(scoring) => (scoring, Gain::Score),
            Self::DeepestCascade => (Scoring::Chains, Gain::DeepestCascade),
        }
    }

    /// A gain that no line can pass with so many candies.
    #[inline]
    pub(super) fn upper_bound(self, candies: u64) -> Option<Score> {
        match self {
            Self::Score(scoring) => scoring.upper_bound_of_runs(candies),
            Self::DeepestCascade => Some(Score(candies / 3)),
        }
    }

    /// What a swap with this cascade gains.
    #[inline]
    pub(super) fn gain(self, cascade: &Cascade) -> Result<Score> {
        match self {
            Self::Score(scoring) => scoring.score(cascade),
            Self::DeepestCascade => Ok(Score(cascade.rounds)),
        }
    }
}
