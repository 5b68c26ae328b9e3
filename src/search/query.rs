//! The question put to a search, and its answer.

use crate::rules::Score;
use crate::{Seed, Stop};

/// What to find. The default asks for the best score of the whole game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Query {
    pub(super) max_moves: Option<usize>,
    pub(super) target: Option<Score>,
    pub(super) fewest: bool,
    pub(super) counting: bool,
}

impl Query {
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

    pub(super) fn is_met_by(&self, score: Score) -> bool {
        self.target.is_some_and(|target| score >= target)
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
}

/// The best line that a search found, and what it proved.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer<Move> {
    /// The score of `moves`.
    pub score: Score,
    /// The line.
    pub moves: Vec<Move>,
    /// Whether it is proved that no line scores more.
    pub optimal: bool,
    /// Whether the target can be reached. `None` if there is no target or the question is open.
    pub reached: Option<bool>,
    /// Whether it is proved that no shorter line reaches the target.
    pub fewest: bool,
    /// The number of lines with the best score, if that was asked for and the search finished.
    pub optimal_count: Option<u64>,
    /// The moves that the search played.
    pub nodes: u64,
    /// The limit that ended the search early.
    pub stop: Option<Stop>,
}

impl<Move> Answer<Move> {
    /// A line of which nothing is proved, but whether it reaches the target.
    pub(super) fn unproved(query: &Query, score: Score, moves: Vec<Move>) -> Self {
        Self {
            score,
            moves,
            optimal: false,
            reached: query.is_met_by(score).then_some(true),
            fewest: false,
            optimal_count: None,
            nodes: 0,
            stop: None,
        }
    }

    pub(super) fn map<Other>(self, convert: impl FnMut(Move) -> Other) -> Answer<Other> {
        let Self { score, moves, optimal, reached, fewest, optimal_count, nodes, stop } = self;
        let moves = moves.into_iter().map(convert).collect();
        Answer { score, moves, optimal, reached, fewest, optimal_count, nodes, stop }
    }
}
