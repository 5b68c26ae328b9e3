//! `match3 search`.

use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use clap::ValueEnum;

use super::answer::{self, Dealt, Effort, Question};
use super::flags::{GameFlags, positive};
use super::setup::{Setup, is_on_given_board};
use crate::console::{LimitFlags, ProgressLine};
use crate::engine::{Gain, Task};
use crate::rules::{Level, Score, Scoring, Start, Variant};
use crate::sat::Solver;
use crate::search::{Algorithm, Query};
use crate::{Error, Result, Seed, encode};

/// Find the moves that score most, or decide whether a score can be reached
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  match3 search board.txt --swaps 8\n  \
    match3 search board.txt --target 12 --fewest\n  \
    match3 search board.txt --swaps 20 --algorithm beam --width 10000")]
pub(super) struct Search {
    /// The board, or - for standard input [default: the level's]
    #[arg(required_unless_present = "level")]
    board: Option<PathBuf>,
    /// The most moves [default: the board file's or the level's, or else the whole game]
    #[arg(long, value_name = "K")]
    swaps: Option<usize>,
    /// Stop at the first line that scores this much [default: the board file's, or the goal]
    #[arg(long, value_name = "S")]
    target: Option<Score>,
    /// Find the best score, even if the board file has a target
    #[arg(long, alias = "maximize", conflicts_with = "target")]
    maximise: bool,
    /// Find the fewest moves that reach the target
    #[arg(long, conflicts_with_all = ["maximise", "count"])]
    fewest: bool,
    /// Find the best score, and count the lines that have it
    #[arg(long, conflicts_with = "target")]
    count: bool,
    /// Score a line by the rounds of its deepest cascade
    #[arg(long, conflicts_with_all = ["scoring", "base"])]
    deepest: bool,
    /// How to search [default: exact, or mcts under a random refill]
    #[arg(long, ignore_case = true)]
    algorithm: Option<Method>,
    /// The positions that beam search keeps after each move [default: 1000]
    #[arg(long, value_name = "W", value_parser = positive())]
    width: Option<usize>,
    /// The lines that tree search plays out [default: 100000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    iterations: Option<u64>,
    /// Solve with this program, such as "cadical -q", under --algorithm sat [default: varisat]
    #[arg(long, value_name = "PROGRAM")]
    solver: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    game: GameFlags,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Method {
    Exact,
    Beam,
    Mcts,
    DepthFirst,
    Sat,
}

/// A [`Method`] with its settings.
enum Searcher {
    Tree(Algorithm),
    Solver(Solver),
}

impl Search {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<()> {
        let progress = ProgressLine::new();
        let limits = progress.watch(self.limits.start());
        let setup = self.game.setup(self.board.as_deref())?;
        let searcher = self.searcher(&setup.level, setup.seed)?;
        let mut question = setup.origin.blame(self.question(&setup))?;
        let Setup { level, origin, seed, .. } = setup;
        let session = origin.start(level, Task::Search, seed, &limits)?;
        let level = session.level();
        // Under the bare rule a board settles the same for every seed.
        let goes_without_saying =
            level.is_bare_but_for_crush() && !matches!(level.start, Start::Random(_));
        if !goes_without_saying && !is_on_given_board(&session) {
            question.start = Some(Dealt { board: session.board(), seed });
        }
        if level.is_random()
            && let Searcher::Tree(Algorithm::Mcts { iterations, seed }) = searcher
        {
            let Some(horizon) = question.swaps else {
                return Err(Error::input("in a game of chance, --swaps must say how far to look"));
            };
            if question.gain == Gain::Progress {
                question.gain = Gain::to_win(level);
            }
            let advice = session.recommend(question.gain, horizon, iterations, seed)?;
            drop(progress);
            return answer::print_advice(out, &question, &advice, self.json);
        }
        if let Some(needed) = session.needed().map(Score) {
            if question.target > Some(needed) {
                return Err(Error::input(format!(
                    "the game ends once progress to its goal is {needed}: \
                    lower --target, or search for the score with --goal none"
                )));
            } else if !self.maximise && !self.count {
                question.target.get_or_insert(needed);
            }
        }
        let (query, started) = (self.query(&question), Instant::now());
        let (found, lemmas) = match &searcher {
            Searcher::Tree(algorithm) => (session.solve(question.gain, &query, *algorithm)?, None),
            Searcher::Solver(solver) => {
                let solved = encode::solve(&session, &query, solver)?;
                (solved.answer, Some(solved.lemmas))
            }
        };
        drop(progress);
        // The other methods' reports are the same on every run.
        let is_timed = matches!(self.algorithm, Some(Method::DepthFirst | Method::Sat));
        let effort = Effort { lemmas, time: is_timed.then(|| started.elapsed()) };
        answer::print(out, &question, &found, effort, self.json)
    }

    fn searcher(&self, level: &Level, seed: Seed) -> Result<Searcher> {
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
            _ if self.iterations.is_some() && method != Method::Mcts => {
                "--iterations needs --algorithm mcts"
            }
            _ if self.solver.is_some() && method != Method::Sat => "--solver needs --algorithm sat",
            Method::Sat if self.deepest => {
                "a formula counts chains: --deepest needs another search"
            }
            _ => return Ok(self.settings_of(method, seed)),
        };
        Err(Error::input(refusal))
    }

    fn settings_of(&self, method: Method, seed: Seed) -> Searcher {
        Searcher::Tree(match method {
            Method::Exact => Algorithm::Exact,
            Method::DepthFirst => Algorithm::DepthFirst,
            Method::Beam => Algorithm::Beam { width: self.width.unwrap_or(1000) },
            Method::Mcts => {
                let iterations = self.iterations.unwrap_or(100_000);
                Algorithm::Mcts { iterations, seed: seed.for_player() }
            }
            Method::Sat => {
                return Searcher::Solver(
                    self.solver.clone().map_or(Solver::Varisat, Solver::Program),
                );
            }
        })
    }

    fn question(&self, setup: &Setup) -> Result<Question> {
        let (Setup { level, file, .. }, swaps) = (setup, setup.max_moves(self.swaps)?);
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
            None if counts_chains && !self.maximise && !self.count => file.metadata("target")?,
            given => given,
        };
        Ok(Question {
            gain,
            noun: level.rules.game.profile().noun,
            swaps,
            target,
            fewest: self.fewest,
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
