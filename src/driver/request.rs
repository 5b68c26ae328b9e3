//! What a user asks of a search. The command's flags and Python's keywords are these fields.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;

use crate::board::BoardFile;
use crate::engine::Session;
use crate::rules::{Score, Scoring};
use crate::{Result, units};

/// What to search for, and how. The default asks for the best score, with a proof. Set what you
/// need, and take the rest from `..Request::default()`, since fields will be added.
#[derive(Clone, Debug, Default, clap::Args)]
#[cfg_attr(feature = "python", derive(pyo3::FromPyObject), pyo3(from_item_all))]
#[command(about = None, long_about = None)]
pub struct Request {
    /// The most moves [default: the board file's or the level's, or else the whole game]
    #[arg(long, value_name = "K")]
    pub swaps: Option<usize>,
    /// Stop at the first line that scores this much [default: the board file's, or the goal]
    #[arg(long, value_name = "S")]
    pub target: Option<Score>,
    /// Find the best score, even if the board file has a target
    #[arg(long, alias = "maximize")]
    pub maximise: bool,
    /// Find the fewest moves that reach the target
    #[arg(long)]
    pub fewest: bool,
    /// Find the best score, and count the lines that have it
    #[arg(long)]
    pub count: bool,
    /// Score a line by the rounds of its deepest cascade
    #[arg(long)]
    pub deepest: bool,
    /// Find the best score that begins with each legal move
    #[arg(long)]
    pub all_moves: bool,
    /// Search for this long, such as 2s, and say which settings repeat the result
    #[arg(long, value_name = "TIME", value_parser = units::parse_time)]
    pub budget: Option<Duration>,
    /// How to search [default: exact, expert under a random refill, or what suits the --budget]
    #[arg(long, ignore_case = true)]
    pub algorithm: Option<Method>,
    /// The positions that beam search keeps after each move [default: 1000]
    #[arg(long, value_name = "W", value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    pub width: Option<usize>,
    /// The lines that mcts or nrpa plays out [default: 100000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub iterations: Option<u64>,
    /// Try about this many moves: a budget that gives one result on any machine [default for the
    /// expert: 100000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub nodes: Option<u64>,
    /// What the expert plays by, from `match3 train`
    #[arg(long, value_name = "FILE")]
    pub values: Option<PathBuf>,
    /// Solve with this program, such as "cadical -q", under --algorithm sat [default: varisat]
    #[arg(long, value_name = "PROGRAM")]
    pub solver: Option<PathBuf>,
    /// Under --algorithm sat, write what was refuted to this folder, as formula.cnf and proof.drat
    #[arg(long, value_name = "DIR")]
    #[cfg_attr(feature = "python", pyo3(default))]
    pub proof: Option<PathBuf>,
    /// Let exact search, or SameGame under a budget, save its work in this folder, and go on from
    /// what an earlier run left there
    #[arg(long, value_name = "DIR")]
    pub scratch: Option<PathBuf>,
    /// In a game of chance, search for a whole line, knowing all that the seed is to bring. No
    /// player could, so the command and Python do not offer it
    #[arg(skip)]
    #[cfg_attr(feature = "python", pyo3(default))]
    pub clairvoyant: bool,
}

/// How a [`Request`] is to be answered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Method {
    /// Breadth first, merging equal positions
    Exact,
    /// Only the best positions after each move
    Beam,
    /// Monte Carlo tree search
    Mcts,
    /// Nested rollout policy adaptation
    Nrpa,
    /// One line at a time, in fixed memory
    DepthFirst,
    /// A SAT solver, under the bare rule
    Sat,
    /// The expert player's next move, in a game of chance
    Expert,
}

impl Request {
    /// Takes what is left open from the `# swaps:` and `# target:` lines of the session's board.
    pub(crate) fn with_defaults(mut self, file: &BoardFile, session: &Session) -> Result<Self> {
        if self.swaps.is_none() && session.moves_left().is_none() {
            self.swaps = file.metadata("swaps")?;
        }
        // The file's target counts chains.
        let level = session.level();
        let counts_chains =
            !self.deepest && level.goal.is_none() && level.rules.scoring == Scoring::Chains;
        if self.target.is_none() && counts_chains && !self.maximises() {
            self.target = file.metadata("target")?;
        }
        Ok(self)
    }

    pub(super) fn maximises(&self) -> bool {
        self.maximise || self.count || self.all_moves
    }

    pub(crate) fn has_budget(&self) -> bool {
        self.budget.is_some() || self.nodes.is_some()
    }

    /// Why the fields cannot go together, if they cannot.
    pub(super) fn conflict(&self, method: Method) -> Option<&'static str> {
        let (has_target, is_exact_only) = (self.target.is_some(), self.fewest || self.count);
        let plays_out = matches!(method, Method::Mcts | Method::Nrpa);
        [
            (
                self.all_moves && (has_target || is_exact_only),
                "--all-moves cannot go with --target, --fewest or --count",
            ),
            (
                self.maximise && (has_target || self.fewest),
                "--maximise cannot go with --target or --fewest",
            ),
            (
                self.count && (has_target || self.fewest),
                "--count cannot go with --target or --fewest",
            ),
            (self.budget.is_some() && is_exact_only, "--budget cannot go with --fewest or --count"),
            (self.nodes.is_some() && is_exact_only, "--nodes cannot go with --fewest or --count"),
            (
                self.nodes.is_some() && self.budget.is_some() && method != Method::Expert,
                "--nodes and --budget are both budgets: give one, with --time-limit if need be",
            ),
            (
                self.nodes.is_some() && self.solver.is_some(),
                "--nodes cannot count another solver's work: give --budget",
            ),
            (
                self.scratch.is_some() && is_exact_only,
                "--scratch cannot go with --fewest or --count",
            ),
            (self.width.is_some() && method != Method::Beam, "--width needs --algorithm beam"),
            (
                self.iterations.is_some() && !plays_out,
                "--iterations needs --algorithm mcts or nrpa",
            ),
            (
                self.values.is_some() && method != Method::Expert,
                "--values needs --algorithm expert, in a game of chance",
            ),
            (
                self.deepest && method == Method::Expert,
                "the expert plays for a win or the score: --deepest needs --algorithm mcts",
            ),
            (self.solver.is_some() && method != Method::Sat, "--solver needs --algorithm sat"),
            (self.proof.is_some() && method != Method::Sat, "--proof needs --algorithm sat"),
            (
                self.proof.is_some() && (self.all_moves || self.has_budget()),
                "--proof cannot go with --all-moves or a budget",
            ),
            (
                self.deepest && method == Method::Sat,
                "a formula counts chains: --deepest needs another search",
            ),
        ]
        .into_iter()
        .find_map(|(applies, refusal)| applies.then_some(refusal))
    }
}
