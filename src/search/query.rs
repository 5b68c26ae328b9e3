//! The question put to a search, and its answer.

use super::Game;
use crate::rules::{NetScore, Score};
use crate::{Error, Result, Seed, Stop};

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

    pub(super) fn is_met_by(&self, worth: Worth) -> bool {
        self.target.is_some_and(|target| worth.rank() >= Worth::of(target, Some(Score(0))).rank())
    }
}

/// What a line comes to if it ends where it stands.
#[derive(Clone, Copy)]
pub(super) struct Worth {
    pub(super) score: Score,
    /// `None` if the line may not end there.
    penalty: Option<Score>,
}

impl Worth {
    #[inline]
    pub(super) const fn of(score: Score, penalty: Option<Score>) -> Self {
        Self { score, penalty }
    }

    /// A line that has come to `position`, perhaps with the last move that it is allowed.
    #[inline]
    pub(super) fn at<G: Game>(
        game: &G,
        position: &G::Position,
        score: Score,
        is_last: bool,
    ) -> Self {
        Self { score, penalty: game.penalty(position).or(is_last.then_some(Score(0))) }
    }

    /// The line with no move, which has nothing to lose.
    pub(super) fn at_start<G: Game>(game: &G, start: &G::Position, query: &Query) -> Self {
        let is_last = query.max_moves == Some(0) && !query.is_cut_short;
        Self::of(Score(0), Self::at(game, start, Score(0), is_last).penalty.map(|_| Score(0)))
    }

    /// What a legal line comes to.
    pub(super) fn of_line<G: Game>(
        game: &G,
        start: &G::Position,
        query: &Query,
        line: &[G::Move],
    ) -> Result<Self> {
        let (mut position, mut worth) = (start.clone(), Self::at_start(game, start, query));
        for (moves, &step) in (1..).zip(line) {
            let (next, gain) = game.apply(&position, step)?;
            let score = game.total().after(worth.score, gain)?;
            worth = Self::at(game, &next, score, query.max_moves == Some(moves));
            position = next;
        }
        Ok(worth)
    }

    /// Any line that may end is better than one that may not.
    #[inline]
    pub(super) fn rank(self) -> (bool, NetScore) {
        (self.penalty.is_some(), self.score.less(self.penalty.unwrap_or_default()))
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
    pub(crate) const DEFAULT_BEAM: Self = Self::Beam { width: Self::DEFAULT_WIDTH };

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

/// The best line that a search found, and what it proved.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer<Move> {
    /// The points that `moves` win.
    pub score: Score,
    /// The points that they lose by how they end. The best line has the most left after that.
    pub penalty: Score,
    /// The line.
    pub moves: Vec<Move>,
    /// Whether it is proved that no line scores more.
    pub optimal: bool,
    /// The lowest score, less any penalty, that it is proved no line can pass.
    pub upper_bound: Option<NetScore>,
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
    pub(super) fn unproved(query: &Query, worth: Worth, moves: Vec<Move>) -> Self {
        Self {
            score: worth.score,
            penalty: worth.penalty.unwrap_or_default(),
            moves,
            optimal: false,
            upper_bound: None,
            reached: query.is_met_by(worth).then_some(true),
            fewest: false,
            optimal_count: None,
            nodes: 0,
            stop: None,
        }
    }

    /// The line with no move, in a game where it may end there.
    pub(crate) fn without_moves() -> Self {
        Self::unproved(&Query::default(), Worth::of(Score(0), Some(Score(0))), Vec::new())
    }

    pub(crate) fn net(&self) -> NetScore {
        self.score.less(self.penalty)
    }

    /// Takes in a `ceiling` on the gain of any line, and what the answer itself proves.
    pub(crate) fn bound_by(&mut self, ceiling: Option<Score>) {
        let proved = [ceiling.map(|gain| gain.less(Score(0))), self.optimal.then(|| self.net())];
        self.upper_bound = proved.into_iter().chain([self.upper_bound]).flatten().min();
    }

    pub(crate) fn map<Other>(self, convert: impl FnMut(Move) -> Other) -> Answer<Other> {
        Answer {
            score: self.score,
            penalty: self.penalty,
            moves: self.moves.into_iter().map(convert).collect(),
            optimal: self.optimal,
            upper_bound: self.upper_bound,
            reached: self.reached,
            fewest: self.fewest,
            optimal_count: self.optimal_count,
            nodes: self.nodes,
            stop: self.stop,
        }
    }
}
