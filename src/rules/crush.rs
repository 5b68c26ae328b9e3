//! How many of the runs that stand on a board go in one round.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::choice_named;
use crate::{Error, Result};

/// Which runs a round removes. As text it is `together` or `lowest-first`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Crush {
    /// All of them.
    #[default]
    Together,
    /// One chain: that whose lowest cell is lowest, of those the leftmost, and a horizontal one
    /// before a vertical one.
    LowestFirst,
}

impl Crush {
    /// Every rule.
    pub const ALL: &[Self] = &[Self::Together, Self::LowestFirst];
    pub(crate) const NAMES: &[&str] = &["together", "lowest-first"];
}

impl Display for Crush {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize])
    }
}

impl FromStr for Crush {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        choice_named(text, Self::NAMES, "a way to crush").map(|index| Self::ALL[index])
    }
}
