//! The question put to a search, and the algorithms that answer it.

use crate::rules::{NetScore, Score};
use crate::{Error, Result, Seed};

/// What to find. The default asks for the best score of the whole game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Query {
    pub(crate) max_moves: Option<usize>,
    /// Whether `max_moves` only bounds the search, so that play does not end there.
    pub(crate) is_cut_short: bool,
    pub(crate) target: Option<Score>,
    pub(crate) fewest: bool,
    pub(crate) counting: bool,
}

impl Query {
    pub(crate) const ONLY_EXACT: &str = "only exact search counts or finds the fewest swaps";

    /// Considers only lines of at most `moves` moves. A game that can go on for ever needs this.
    #[must_use]
    pub fn max_moves(self, moves: usize) -> Self {
        Self { max_moves: Some(moves), ..self }
    }

    /// Stops at the first line that scores `target` or more.
    #[must_use]
    pub fn target(self, target: Score) -> Self {
        Self { target: Some(target), ..self }
    }

    /// Finds the fewest moves that reach the target. Needs a target and exact search.
    #[must_use]
    pub fn fewest(self) -> Self {
        Self { fewest: true, ..self }
    }

    /// Also counts the optimal lines. Needs exact search, and no target.
    #[must_use]
    pub fn counting(self) -> Self {
        Self { counting: true, ..self }
    }

    pub(crate) fn needs_exact_search(&self) -> bool {
        self.fewest || self.counting
    }

    pub(crate) fn is_met_by(&self, score: NetScore) -> bool {
        self.target.is_some_and(|target| score >= target.less(Score(0)))
    }

    pub(crate) fn without_limit(self) -> Self {
        Self { max_moves: None, ..self }
    }

    /// Fails if `algorithm` cannot answer this, in a game that may be one that can repeat.
    pub(crate) fn check(&self, algorithm: Algorithm, can_repeat: bool) -> Result<()> {
        let remembers =
            matches!(algorithm, Algorithm::Exact | Algorithm::Beam { .. }) && !self.counting;
        Err(Error::input(match algorithm {
            _ if self.fewest && self.target.is_none() => "finding the fewest swaps needs a target",
            _ if self.counting && self.target.is_some() => "counting optimal lines takes no target",
            _ if can_repeat && self.max_moves.is_none() && !remembers => {
                "the game can go on for ever, so this search needs a limit on moves: give --swaps"
            }
            Algorithm::Exact => return Ok(()),
            _ if self.needs_exact_search() => Self::ONLY_EXACT,
            Algorithm::Beam { width: 0 } => "a beam needs a width of at least 1",
            Algorithm::Nrpa { iterations: 0, .. } => "a policy needs at least one iteration",
            _ => return Ok(()),
        }))
    }
}

/// How to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// Tries every move in every position.
    Exact,
    /// Keeps only the most promising positions after each move.
    Beam {
        /// How many positions to keep.
        width: usize,
    },
    /// Monte Carlo tree search.
    Mcts {
        /// How many lines to play out.
        iterations: u64,
        /// The source of its random choices.
        seed: Seed,
    },
    /// Tries every move too, but one line at a time: on one thread, and in fixed memory.
    DepthFirst,
    /// Nested rollout policy adaptation.
    Nrpa {
        /// How many lines to play out.
        iterations: u64,
        /// The source of its random choices.
        seed: Seed,
    },
}

impl Algorithm {
    pub(crate) const DEFAULT_WIDTH: usize = 1000;

    /// Its width or iterations, unless it is one that tries everything.
    pub(crate) fn effort(self) -> Option<u64> {
        match self {
            Self::Exact | Self::DepthFirst => None,
            Self::Beam { width } => Some(width as u64),
            Self::Mcts { iterations, .. } | Self::Nrpa { iterations, .. } => Some(iterations),
        }
    }

    pub(crate) fn with_effort(self, effort: u64) -> Self {
        match self {
            Self::Exact | Self::DepthFirst => self,
            Self::Beam { .. } => Self::Beam { width: effort as usize },
            Self::Mcts { seed, .. } => Self::Mcts { iterations: effort, seed },
            Self::Nrpa { seed, .. } => Self::Nrpa { iterations: effort, seed },
        }
    }
}
