//! The kinds of built-in player, and their settings.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::{Error, Result};

/// A built-in [`Policy`](super::Policy), for any game. Only [`Self::Clairvoyant`] sees the candies
/// to come.
///
/// As text a player is its name, and then any settings that are not at their defaults, as in
/// `beam:width=20,depth=6`. An [`Agent`](super::Agent) adds learned values and a skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
    /// The strongest fair player: a beam search, whose best swaps are then tried on drawn candies.
    Expert {
        /// About how many swaps it tries for each choice. It tries each legal one at least.
        nodes: u64,
    },
    /// A beam search that knows the candies to come. It shows what hiding them costs.
    Clairvoyant {
        /// The positions that it keeps after each swap.
        width: usize,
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
        Self::Beam { width: 10, depth: Self::DEPTH },
        Self::Tree { iterations: 200, depth: Self::DEPTH },
        Self::Expert { nodes: 1500 },
        Self::Clairvoyant { width: 30, depth: 6 },
    ];

    pub(crate) const DEPTH: usize = 3;

    /// With more moves left than this, it chooses as if there were no limit.
    pub(super) const fn horizon(self) -> u64 {
        match self {
            Self::Random | Self::Highest | Self::Lowest | Self::Greedy => 0,
            Self::Beam { depth, .. }
            | Self::Tree { depth, .. }
            | Self::Clairvoyant { depth, .. } => depth as u64,
            Self::Expert { .. } => u64::MAX,
        }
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
            Self::Expert { .. } => "expert",
            Self::Clairvoyant { .. } => "clairvoyant",
        }
    }

    /// The kind of this name, with its default settings.
    pub(super) fn named(name: &str) -> Result<Self> {
        let found = Self::ALL.iter().find(|player| player.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|player| player.name()).collect();
            Error::input(format!("{name:.40?} is not a player: expected {}", names.join(", ")))
        })
    }

    fn settings(self) -> Vec<(&'static str, u64)> {
        match self {
            Self::Beam { width, depth } | Self::Clairvoyant { width, depth } => {
                vec![("width", width as u64), ("depth", depth as u64)]
            }
            Self::Tree { iterations, depth } => {
                vec![("iterations", iterations), ("depth", depth as u64)]
            }
            Self::Expert { nodes } => vec![("nodes", nodes)],
            _ => Vec::new(),
        }
    }

    /// Each setting that is not at its default, as `key=value`.
    pub(super) fn changed_settings(self) -> Vec<String> {
        let usual = Self::named(self.name()).map(Self::settings).unwrap_or_default();
        let changed = self.settings().into_iter().filter(|setting| !usual.contains(setting));
        changed.map(|(key, value)| format!("{key}={value}")).collect()
    }

    /// The same player with one setting changed. Fails if it has no use for it.
    pub(super) fn with(mut self, key: &str, value: &str) -> Result<Self> {
        let number = value.parse::<usize>().ok().filter(|&number| number > 0).ok_or_else(|| {
            Error::input(format!("{key} must be a whole number from 1, not {value:.40?}"))
        });
        match (key, &mut self) {
            ("width", Self::Beam { width: own, .. } | Self::Clairvoyant { width: own, .. })
            | (
                "depth",
                Self::Beam { depth: own, .. }
                | Self::Tree { depth: own, .. }
                | Self::Clairvoyant { depth: own, .. },
            ) => *own = number?,
            ("iterations", Self::Tree { iterations: own, .. })
            | ("nodes", Self::Expert { nodes: own }) => *own = number? as u64,
            _ => return Err(self.refusal(key)),
        }
        Ok(self)
    }

    fn refusal(self, key: &str) -> Error {
        let takes = |player: &&Self| player.settings().iter().any(|&(own, _)| own == key);
        let takers: Vec<_> = Self::ALL.iter().filter(takes).map(|player| player.name()).collect();
        Error::input(match key {
            "values" | "skill" => format!("{key} is a setting of an Agent, not of a Player"),
            _ if takers.is_empty() => format!(
                "{key:.40?} is not a setting: expected width, depth, iterations, nodes, values or skill"
            ),
            _ => format!("{key} is not for {}, only for {}", self.name(), takers.join(", ")),
        })
    }
}

/// The name and the settings of `name:key=value,key=value`.
pub(super) fn split(text: &str) -> Result<(&str, Vec<(&str, &str)>)> {
    let Some((name, settings)) = text.split_once(':') else { return Ok((text.trim(), Vec::new())) };
    let pairs = settings.split(',').map(|setting| {
        let (key, value) = setting.split_once('=').ok_or_else(|| {
            Error::input(format!("{setting:.40?} is not a setting, as in beam:width=20,depth=6"))
        })?;
        Ok((key.trim(), value.trim()))
    });
    Ok((name.trim(), pairs.collect::<Result<_>>()?))
}

/// The inverse of [`split`].
pub(super) fn join(name: &str, settings: &[String]) -> String {
    if settings.is_empty() { name.into() } else { format!("{name}:{}", settings.join(",")) }
}

impl Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&join(self.name(), &self.changed_settings()))
    }
}

impl FromStr for Player {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, settings) = split(text)?;
        settings.into_iter().try_fold(Self::named(name)?, |player, (key, it)| player.with(key, it))
    }
}
