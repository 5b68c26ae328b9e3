//! `match3 search`.

use std::io::Write;
use std::path::PathBuf;

use clap::ValueEnum;

use super::answer::{self, Dealt, Question};
use super::flags::{GameFlags, positive};
use super::setup::{Setup, is_on_given_board};
use crate::board::BoardFile;
use crate::console::{LimitFlags, ProgressLine};
use crate::engine::{Gain, Task};
use crate::rules::{Level, Score, Scoring, Start, Variant};
use crate::search::{Algorithm, Query};
use crate::{Error, Result, Seed};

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
}

impl Search {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<()> {
        let progress = ProgressLine::new();
        let limits = progress.watch(self.limits.start());
        let Setup { level, file, origin, seed } = self.game.setup(self.board.as_deref())?;
        let algorithm = self.algorithm(&level, seed)?;
        let mut question = origin.blame(self.question(&level, &file))?;
        let session = origin.start(level, Task::Search, seed, &limits)?;
        let level = session.level();
        // Under the bare rule a board settles the same for every seed.
        let goes_without_saying = level.is_bare() && !matches!(level.start, Start::Random(_));
        if !goes_without_saying && !is_on_given_board(&session) {
            question.start = Some(Dealt { board: session.board(), seed });
        }
        if let (true, Algorithm::Mcts { iterations, seed }) = (level.is_random(), algorithm) {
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
        let found = session.solve(question.gain, &self.query(&question), algorithm)?;
        drop(progress);
        answer::print(out, &question, &found, self.json)
    }

    fn algorithm(&self, level: &Level, seed: Seed) -> Result<Algorithm> {
        let is_random = level.is_random();
        let method = self.algorithm.unwrap_or(if is_random { Method::Mcts } else { Method::Exact });
        let refusal = match method {
            Method::Exact | Method::Beam if is_random => {
                "exact and beam search would see what chance is to bring: \
                use --algorithm mcts, or give the candies with --streams"
            }
            _ if is_random && (self.target.is_some() || self.fewest || self.count) => {
                "--target, --fewest and --count need a game with no chance in it"
            }
            Method::Exact | Method::Mcts if self.width.is_some() => {
                "--width needs --algorithm beam"
            }
            Method::Exact | Method::Beam if self.iterations.is_some() => {
                "--iterations needs --algorithm mcts"
            }
            Method::Exact => return Ok(Algorithm::Exact),
            Method::Beam => return Ok(Algorithm::Beam { width: self.width.unwrap_or(1000) }),
            Method::Mcts => {
                let iterations = self.iterations.unwrap_or(100_000);
                return Ok(Algorithm::Mcts { iterations, seed: seed.for_player() });
            }
        };
        Err(Error::input(refusal))
    }

    fn question(&self, level: &Level, file: &BoardFile) -> Result<Question> {
        let level_swaps = level.moves_left().map(|swaps| swaps as usize);
        let swaps = match self.swaps.or(level_swaps) {
            None => file.metadata("swaps")?,
            given => given,
        };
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
