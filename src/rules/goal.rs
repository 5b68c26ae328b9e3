//! What wins a level.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::Score;
use crate::board::Colour;
use crate::{Error, Result};

/// What wins a level. As text: `500 points`, `20 of colour 3`, `blockers`, `jelly`,
/// `chocolate` or `3 ingredients`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// Reach this score.
    Score(Score),
    /// Crush so many candies of one colour.
    Collect {
        /// The colour that counts.
        colour: Colour,
        /// How many are needed.
        candies: u64,
    },
    /// Remove every blocker.
    ClearBlockers,
    /// Clear all the jelly.
    ClearJelly,
    /// Remove all the chocolate.
    ClearChocolate,
    /// Bring so many ingredients down.
    Ingredients(u64),
}

impl Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Score(score) => write!(f, "{score} points"),
            Self::Collect { colour, candies } => write!(f, "{candies} of colour {colour}"),
            Self::ClearBlockers => f.write_str("blockers"),
            Self::ClearJelly => f.write_str("jelly"),
            Self::ClearChocolate => f.write_str("chocolate"),
            Self::Ingredients(1) => f.write_str("1 ingredient"),
            Self::Ingredients(count) => write!(f, "{count} ingredients"),
        }
    }
}

impl FromStr for Goal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lower = text.to_lowercase();
        let parse = || match lower.split_whitespace().collect::<Vec<_>>()[..] {
            [score, "points" | "point"] => Some(Self::Score(score.parse().ok()?)),
            [candies, "of", "colour" | "color", colour] => Some(Self::Collect {
                colour: Colour::new(colour.parse().ok()?)?,
                candies: candies.parse().ok()?,
            }),
            ["blockers"] => Some(Self::ClearBlockers),
            ["jelly"] => Some(Self::ClearJelly),
            ["chocolate"] => Some(Self::ClearChocolate),
            [count, "ingredients" | "ingredient"] => Some(Self::Ingredients(count.parse().ok()?)),
            _ => None,
        };
        parse().ok_or_else(|| {
            Error::input(format!(
                "{text:.40?} is not a goal such as \"500 points\", \"20 of colour 3\", \
                 \"3 ingredients\", \"blockers\", \"jelly\" or \"chocolate\""
            ))
        })
    }
}
