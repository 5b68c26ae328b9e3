//! `match3 encode`

use std::io::{self, Write};
use std::path::PathBuf;

use super::flags::GameFlags;
use super::setup::Setup;
use crate::console::{ProgressLine, print_json};
use crate::encode::{Encoding, FormulaSize, Problem};
use crate::rules::Score;
use crate::sat::Formula;
use crate::{Error, Limits, Result, files};

/// Turn a board into a CNF formula that is satisfiable exactly if a target can be reached
#[derive(clap::Args)]
#[command(after_help = "Example:\n  match3 encode board.txt --swaps 4 --target 8 -o board.cnf")]
pub(super) struct Command {
    /// The board, or - for standard input [default: the level's]
    #[arg(required_unless_present = "level")]
    board: Option<PathBuf>,
    /// The most swaps [default: the board file's or the level's, or else the whole game]
    #[arg(long, value_name = "K")]
    swaps: Option<usize>,
    /// The chains to score [default: the board file's]
    #[arg(long, value_name = "S")]
    target: Option<Score>,
    /// Write the formula to this file [default: standard output, unless --json]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Refuse a formula that could have more clauses; a clause takes about 30 bytes of the file
    #[arg(long, value_name = "N", default_value_t = Formula::MAX_CLAUSES as u64)]
    max_clauses: u64,
    /// Print the formula's size as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    game: GameFlags,
}

impl Command {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<()> {
        let path = self.output.or((!self.json).then(|| "-".into()));
        let prints_formula = path.as_deref().is_some_and(files::is_standard_stream);
        if prints_formula && self.json {
            return Err(Error::input("only one output can go to standard output: name a file"));
        }
        let inputs = [self.board.as_deref(), self.game.level.as_deref()];
        files::require_apart(&[path.as_deref()], &inputs)?;
        let Setup { level, file, origin, seed } = self.game.setup(self.board.as_deref())?;
        let swaps = match self.swaps.or(level.moves_left().map(|moves| moves as usize)) {
            None => origin.blame(file.metadata("swaps"))?,
            given => given,
        };
        let target = match self.target {
            None => origin.blame(file.metadata("target"))?,
            given => given,
        };
        let target = target.ok_or_else(|| Error::input("--target must say how many chains"))?;
        let session = origin.start(level, seed, Limits::none())?;
        origin.blame(Encoding::check_rules(Some(session.level())))?;
        let (board, crush) = (&session.board(), session.level().rules.crush);
        let problem = Problem { board, crush, max_swaps: swaps, target };
        origin.blame(problem.require_at_most(self.max_clauses))?;
        let progress = ProgressLine::new();
        let limits = progress.watch(Limits::default());
        let size @ FormulaSize { variables, clauses } = match &path {
            None => problem.write_head(&mut io::sink(), &limits)?,
            Some(path) => files::write(path, |file| {
                let size = problem.write_head(file, &limits)?;
                problem.write_clauses(file, &limits).map(|()| size)
            })?,
        };
        drop(progress);
        if self.json {
            print_json(out, &size)?;
        } else if !prints_formula {
            writeln!(out, "formula: {variables} variables, {clauses} clauses")?;
        }
        Ok(())
    }
}
