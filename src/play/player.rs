//! The built-in players.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::{Error, Result};

/// A built-in [`Policy`](super::Policy), for any game. None sees the candies to come.
///
/// As text a player is its name in lower case, which parses to its default settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Player {
    /// Any legal swap.
    Random,
    /// A swap whose upper cell is nearest the top.
    Highest,
    /// A swap whose lower cell is nearest the bottom.
    Lowest,
    /// The swap that does most for the goal, and then for the score, if nothing refills.
    Greedy,
    /// The first swap of the best line that a beam search finds, if nothing refills.
    Beam {
        /// The positions that it keeps after each swap.
        width: usize,
        /// The swaps that it looks ahead.
        depth: usize,
    },
    /// Monte Carlo tree search, on candies that it draws by the spawner's odds.
    Tree {
        /// The lines that it plays out for each choice.
        iterations: u64,
        /// The swaps that it looks ahead.
        depth: usize,
    },
}

impl Player {
    /// Every kind of player, with its default settings.
    pub const ALL: &[Self] = &[
        Self::Random,
        Self::Highest,
        Self::Lowest,
        Self::Greedy,
        Self::Beam { width: Self::WIDTH, depth: Self::DEPTH },
        Self::Tree { iterations: Self::ITERATIONS, depth: Self::DEPTH },
    ];

    pub(crate) const DEPTH: usize = 3;
    const WIDTH: usize = 10;
    const ITERATIONS: u64 = 200;

    /// The same player with the settings that are given. Fails if it has no use for one.
    pub(crate) fn with(
        mut self,
        mut depth: Option<usize>,
        mut width: Option<usize>,
        mut iterations: Option<u64>,
    ) -> Result<Self> {
        if let Self::Beam { depth: own, .. } | Self::Tree { depth: own, .. } = &mut self {
            *own = depth.take().unwrap_or(*own);
        }
        match &mut self {
            Self::Beam { width: own, .. } => *own = width.take().unwrap_or(*own),
            Self::Tree { iterations: own, .. } => *own = iterations.take().unwrap_or(*own),
            _ => {}
        }
        let (flag, takers) = match (depth, width, iterations) {
            (Some(_), ..) => ("depth", "beam or tree"),
            (_, Some(_), _) => ("width", "beam"),
            (.., Some(_)) => ("iterations", "tree"),
            (None, None, None) => return Ok(self),
        };
        Err(Error::input(format!("--{flag} is not for {self}: it needs --player {takers}")))
    }

    /// The name of this kind of player.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Highest => "highest",
            Self::Lowest => "lowest",
            Self::Greedy => "greedy",
            Self::Beam { .. } => "beam",
            Self::Tree { .. } => "tree",
        }
    }
}

impl Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Player {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::ALL
            .iter()
            .copied()
            .find(|player| player.name().eq_ignore_ascii_case(text))
            .ok_or_else(|| {
                let names: Vec<_> = Self::ALL.iter().map(|player| player.name()).collect();
                Error::input(format!("{text:?} is not a player: expected {}", names.join(", ")))
            })
    }
}
