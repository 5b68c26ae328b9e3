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
    pub(crate) fn times(self, factor: u64) -> Result<Self> {
        Self::unless_saturated(self.0.saturating_mul(factor))
    }

    /// What is left after a penalty.
    #[inline]
    pub fn less(self, penalty: Self) -> NetScore {
        NetScore(i128::from(self.0) - i128::from(penalty.0))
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

/// A score less a penalty, which may be below zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct NetScore(pub i128);

impl Display for NetScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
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
    /// A group of n scores (n − 2)², and the move that clears the board 1,000 more.
    SameGame {
        /// Whether the last move loses (n − 2)² for each colour that has n > 2 candies left.
        penalty: bool,
    },
}

impl Scoring {
    pub(crate) const SAME_GAME: Self = Self::SameGame { penalty: true };
    const CLEARING_BONUS: Score = Score(1000);

    /// The score of `cascade`. Fails if it is too large to hold.
    #[inline]
    pub fn score(self, cascade: &Cascade) -> Result<Score> {
        Score::unless_saturated(match self {
            Self::Chains => cascade.chains,
            Self::Candies => cascade.candies,
            Self::RunLength => cascade.triples,
            Self::Combo { base } => cascade.doubled.saturating_mul(base),
            Self::SameGame { .. } => group_points(cascade.candies),
        })
    }

    /// A score that the runs of so many candies on squares cannot pass. A candy lies in at most two
    /// runs, and a round takes at least three.
    #[inline]
    pub(crate) fn upper_bound_of_runs(self, candies: u64) -> Option<Score> {
        let most = match self {
            _ if candies < 3 => 0,
            Self::Chains => most_runs(candies),
            Self::Candies => candies,
            Self::RunLength => 2 * candies,
            Self::Combo { base } => {
                let doubling = 1u64.checked_shl(u32::try_from(candies / 3 - 1).ok()?)?;
                candies.checked_mul(base)?.checked_mul(doubling)?
            }
            Self::SameGame { .. } => return None,
        };
        Some(Score(most))
    }

    /// A score that tapping groups cannot pass, given how many candies there are of each colour.
    pub(crate) fn upper_bound_of_groups(self, counts: impl Iterator<Item = u64>) -> Option<Score> {
        let (mut most, mut can_clear, mut is_empty) = (0u64, true, true);
        for candies in counts {
            (can_clear, is_empty) = (can_clear && candies != 1, is_empty && candies == 0);
            most = most.checked_add(match self {
                Self::Chains => candies / 2,
                Self::Candies | Self::RunLength => candies,
                Self::Combo { base } => candies.checked_mul(base)?,
                Self::SameGame { .. } => group_points(candies),
            })?;
        }
        Score(most).plus(self.bonus(can_clear && !is_empty)).ok()
    }

    /// Whether the move that ends a game can win or lose points for that.
    pub(crate) fn scores_the_end(self) -> bool {
        matches!(self, Self::SameGame { .. })
    }

    /// What that move wins, given whether it leaves the board empty.
    pub(crate) fn bonus(self, is_cleared: bool) -> Score {
        if is_cleared && self.scores_the_end() { Self::CLEARING_BONUS } else { Score(0) }
    }

    /// What that move loses, given how many candies of each colour it leaves.
    pub(crate) fn penalty(self, counts: impl Iterator<Item = u64>) -> Score {
        Score(if self == Self::SAME_GAME { counts.map(group_points).sum() } else { 0 })
    }

    /// A guess at the points to come from tapping groups: those of the commonest colour as one.
    pub(crate) fn tabu_colour_points(self, counts: impl Iterator<Item = u64>) -> f64 {
        if self.scores_the_end() { group_points(counts.max().unwrap_or(0)) as f64 } else { 0.0 }
    }

    /// A guess at the points to come from so many legal swaps: a quarter of a plain one for each.
    pub(crate) fn mobility(self, legal_swaps: usize) -> f64 {
        let plain_swap = match self {
            Self::Candies => 3.0,
            Self::Combo { base } => 3.0 * base as f64,
            _ => 1.0,
        };
        plain_swap * legal_swaps as f64 / 4.0
    }
}

/// The most runs that so many candies of one colour can make on squares, in any number of rounds.
/// Half the runs lie one way, and those share no candy. Two runs cross at most once.
#[inline]
pub(crate) fn most_runs(candies: u64) -> u64 {
    match candies {
        3 | 4 => 1,
        6 => 2,
        7 => 3,
        _ => candies / 3 * 2,
    }
}

#[inline]
fn group_points(candies: u64) -> u64 {
    candies.saturating_sub(2).saturating_pow(2)
}

#[cfg(test)]
mod tests {
    use super::most_runs;

    #[test]
    fn no_shape_has_more_runs_than_its_candies_allow() {
        // Rows of five cells in six bits, so that no run passes from one to the next.
        let spread = |shape: u32| (0..4).map(|row| (shape >> (5 * row) & 31) << (6 * row)).sum();
        let runs =
            |cells: u32, step: u32| cells & cells >> step & cells >> (2 * step) & !(cells << step);
        let mut most = [0; 21];
        for cells in (0..1 << 20).map(spread) {
            let count = runs(cells, 1).count_ones() + runs(cells, 6).count_ones();
            let most = &mut most[cells.count_ones() as usize];
            *most = u64::from(count).max(*most);
        }
        assert!((0..=10).all(|candies| most[candies] == most_runs(candies as u64)));
        assert!((11..=20).all(|candies| most[candies] <= most_runs(candies as u64)));
        // Nor does it pay to share the candies among rounds or colours.
        assert!((0..20).all(|a| (0..20).all(|b| most_runs(a) + most_runs(b) <= most_runs(a + b))));
    }
}
