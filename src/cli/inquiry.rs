//! What a user asks of a search, with its defaults and refusals.

use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;

use super::answer::{Finding, Question};
use super::flags::positive;
use super::pursuit::{Pursuit, Reopen};
use super::setup;
use crate::board::BoardFile;
use crate::engine::{Gain, Session};
use crate::rules::{Level, Score, Scoring, Variant};
use crate::sat::Solver;
use crate::search::{Algorithm, Query};
use crate::{Error, Limits, Result, Seed, console};

#[derive(clap::Args)]
pub(crate) struct Inquiry {
    /// The most moves [default: the board file's or the level's, or else the whole game]
    #[arg(long, value_name = "K")]
    pub(crate) swaps: Option<usize>,
    /// Stop at the first line that scores this much [default: the board file's, or the goal]
    #[arg(long, value_name = "S")]
    pub(crate) target: Option<Score>,
    /// Find the best score, even if the board file has a target
    #[arg(long, alias = "maximize", conflicts_with = "target")]
    pub(crate) maximise: bool,
    /// Find the fewest moves that reach the target
    #[arg(long, conflicts_with_all = ["maximise", "count"])]
    pub(crate) fewest: bool,
    /// Find the best score, and count the lines that have it
    #[arg(long, conflicts_with = "target")]
    pub(crate) count: bool,
    /// Score a line by the rounds of its deepest cascade
    #[arg(long, conflicts_with_all = ["scoring", "base"])]
    pub(crate) deepest: bool,
    /// Find the best score that begins with each legal move
    #[arg(long, conflicts_with_all = ["target", "fewest", "count"])]
    pub(crate) all_moves: bool,
    /// Search for this long, such as 2s, and say which settings repeat the result
    #[arg(long, value_name = "TIME", value_parser = console::parse_time)]
    #[arg(conflicts_with_all = ["fewest", "count"])]
    pub(crate) budget: Option<Duration>,
    /// How to search [default: exact, mcts under a random refill, or what suits the --budget]
    #[arg(long, ignore_case = true)]
    pub(crate) algorithm: Option<Method>,
    /// The positions that beam search keeps after each move [default: 1000]
    #[arg(long, value_name = "W", value_parser = positive())]
    pub(crate) width: Option<usize>,
    /// The lines that mcts or nrpa plays out [default: 100000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub(crate) iterations: Option<u64>,
    /// Solve with this program, such as "cadical -q", under --algorithm sat [default: varisat]
    #[arg(long, value_name = "PROGRAM")]
    pub(crate) solver: Option<PathBuf>,
    /// Let exact search spill to this folder, and go on from what an earlier run left there
    #[arg(long, value_name = "DIR", conflicts_with_all = ["fewest", "count"])]
    pub(crate) scratch: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Method {
    Exact,
    Beam,
    Mcts,
    Nrpa,
    DepthFirst,
    Sat,
}

/// A [`Method`] with its settings.
pub(crate) enum Searcher {
    Tree(Algorithm),
    Solver(Solver),
    /// Whatever suits the game and the budget.
    Best,
}

impl Searcher {
    /// Whether its time is reported even with no budget, as it is measured against the other's.
    pub(super) fn is_timed(&self) -> bool {
        matches!(self, Self::Tree(Algorithm::DepthFirst) | Self::Solver(_))
    }
}

impl Inquiry {
    /// The limits for the session that is to be searched.
    pub(crate) fn limits(&self, limits: Limits) -> Limits {
        match &self.scratch {
            Some(folder) => limits.with_scratch(folder),
            None => limits,
        }
    }

    /// Searches from the session's position. What `question` left to that position is filled in.
    pub(crate) fn pursue(
        &self,
        session: &Session,
        reopen: Reopen,
        searcher: &Searcher,
        question: &mut Question,
    ) -> Result<Finding> {
        let (level, budget) = (session.level(), self.budget);
        if level.is_random()
            && let Searcher::Tree(Algorithm::Mcts { iterations, seed }) = *searcher
        {
            let Some(horizon) = question.swaps else {
                return Err(Error::input("in a game of chance, --swaps must say how far to look"));
            };
            if question.gain == Gain::Progress {
                question.gain = Gain::to_win(level);
            }
            if self.all_moves && level.rules.game == Variant::Drag {
                return Err(Error::input("--all-moves cannot value each path in a game of chance"));
            }
            let pursuit = Pursuit { session, reopen, searcher, gain: question.gain, budget };
            return pursuit.advice(horizon, iterations, seed);
        }
        if let Some(needed) = session.needed().map(Score) {
            if question.target > Some(needed) {
                return Err(Error::input(format!(
                    "the game ends once progress to its goal is {needed}: \
                    lower --target, or search for the score with --goal none"
                )));
            } else if !self.maximises() {
                question.target.get_or_insert(needed);
            }
        }
        let pursuit = Pursuit { session, reopen, searcher, gain: question.gain, budget };
        pursuit.line(&self.query(question), self.all_moves)
    }

    fn maximises(&self) -> bool {
        self.maximise || self.count || self.all_moves
    }

    pub(crate) fn searcher(&self, level: &Level, seed: Seed) -> Result<Searcher> {
        let is_random = level.is_random();
        let method = self.algorithm.unwrap_or(if is_random { Method::Mcts } else { Method::Exact });
        let refusal = match method {
            _ if is_random && method != Method::Mcts => {
                "this search would see what chance is to bring: \
                use --algorithm mcts, or give the candies with --streams"
            }
            _ if is_random && (self.target.is_some() || self.fewest || self.count) => {
                "--target, --fewest and --count need a game with no chance in it"
            }
            _ if self.width.is_some() && method != Method::Beam => "--width needs --algorithm beam",
            _ if self.iterations.is_some() && !matches!(method, Method::Mcts | Method::Nrpa) => {
                "--iterations needs --algorithm mcts or nrpa"
            }
            _ if self.solver.is_some() && method != Method::Sat => "--solver needs --algorithm sat",
            _ if self.scratch.is_some() && method != Method::Exact => {
                "--scratch needs exact search"
            }
            _ if self.all_moves && (self.target.is_some() || self.fewest || self.count) => {
                "--all-moves cannot go with --target, --fewest or --count"
            }
            Method::Exact
                if self.budget.is_some() && self.algorithm.is_none() && self.scratch.is_none() =>
            {
                return Ok(Searcher::Best);
            }
            Method::Sat if self.deepest => {
                "a formula counts chains: --deepest needs another search"
            }
            _ => return Ok(self.settings_of(method, seed)),
        };
        Err(Error::input(refusal))
    }

    fn settings_of(&self, method: Method, seed: Seed) -> Searcher {
        // Under a budget these are only the most that may be tried.
        let (width, iterations) = match self.budget {
            None => (Algorithm::DEFAULT_WIDTH, 100_000),
            Some(_) => (usize::MAX, u64::MAX),
        };
        let (iterations, seed) = (self.iterations.unwrap_or(iterations), seed.for_player());
        Searcher::Tree(match method {
            Method::Exact => Algorithm::Exact,
            Method::DepthFirst => Algorithm::DepthFirst,
            Method::Beam => Algorithm::Beam { width: self.width.unwrap_or(width) },
            Method::Mcts => Algorithm::Mcts { iterations, seed },
            Method::Nrpa => Algorithm::Nrpa { iterations, seed },
            Method::Sat => {
                return Searcher::Solver(
                    self.solver.clone().map_or(Solver::Varisat, Solver::Program),
                );
            }
        })
    }

    /// The `file` of the level's board may give defaults.
    pub(crate) fn question(&self, level: &Level, file: &BoardFile) -> Result<Question> {
        let swaps = setup::max_moves(level, file, self.swaps)?;
        // A drag is a search in itself.
        let is_one_path = level.rules.game == Variant::Drag && level.rules.can_repeat();
        let swaps = swaps.or(is_one_path.then_some(1));
        let gain = match (self.deepest, level.goal) {
            (true, Some(_)) => {
                return Err(Error::input(
                    "a goal would end the game early: --deepest needs --goal none",
                ));
            }
            (true, None) => Gain::DeepestCascade,
            (false, Some(_)) => Gain::Progress,
            (false, None) => Gain::Score,
        };
        // A board file's target counts chains.
        let counts_chains = gain == Gain::Score && level.rules.scoring == Scoring::Chains;
        let target = match self.target {
            None if counts_chains && !self.maximises() => file.metadata("target")?,
            given => given,
        };
        Ok(Question {
            gain,
            noun: level.rules.game.profile().noun,
            swaps,
            target,
            fewest: self.fewest,
            count: self.count,
            all_moves: self.all_moves,
            has_budget: self.budget.is_some(),
            start: None,
        })
    }

    fn query(&self, question: &Question) -> Query {
        let query = Query::default();
        let query = question.swaps.map_or(query, |swaps| query.max_moves(swaps));
        let query = question.target.map_or(query, |target| query.target(target));
        let query = if self.fewest { query.fewest() } else { query };
        if self.count { query.counting() } else { query }
    }
}
