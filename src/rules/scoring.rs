//! Scores, and the ways to give a cascade one.

use std::fmt::{self, Display};
use std::num::ParseIntError;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Cascade;
use crate::{Error, Result};

/// A number of points. Sums are checked, so a score never wraps.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Score(pub u64);

impl Score {
    /// The sum of two scores. Fails if it is too large to hold.
    #[inline]
    pub fn plus(self, other: Self) -> Result<Self> {
        Self::unless_saturated(self.0.saturating_add(other.0))
    }

    #[inline]
    fn unless_saturated(points: u64) -> Result<Self> {
        if points == u64::MAX { Err(too_large()) } else { Ok(Self(points)) }
    }
}

#[cold]
fn too_large() -> Error {
    Error::input("the score is too large to hold (2^64 - 1 or more): choose another scoring")
}

impl Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Score {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        text.parse().map(Self)
    }
}

/// How a cascade is scored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scoring {
    /// One point a chain, as in Walsh's problem.
    #[default]
    Chains,
    /// One point a candy.
    Candies,
    /// Each run scores its length minus 2.
    RunLength,
    /// The sum over rounds k of candies × `base` × 2^(k−1).
    Combo {
        /// The points for a candy in the first round.
        base: u64,
    },
}

impl Scoring {
    /// The score of `cascade`. Fails if it is too large to hold.
    #[inline]
    pub fn score(self, cascade: &Cascade) -> Result<Score> {
        Score::unless_saturated(match self {
            Self::Chains => cascade.chains,
            Self::Candies => cascade.candies,
            Self::RunLength => cascade.triples,
            Self::Combo { base } => cascade.doubled.saturating_mul(base),
        })
    }
}
