//! `match3 encode`

use std::io::Write;
use std::path::PathBuf;

use serde_json::json;

use super::flags::GameFlags;
use super::setup::Setup;
use crate::console::print_json;
use crate::encode::Encoding;
use crate::rules::Score;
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
        let encoding = origin.blame(Encoding::new(&session, swaps, target))?;
        if let Some(path) = &path {
            files::write(path, |file| encoding.write_to(file))?;
        }
        let formula = encoding.formula();
        let (variables, clauses) = (formula.variables(), formula.clauses().len());
        if self.json {
            print_json(out, &json!({ "variables": variables, "clauses": clauses }))?;
        } else if !prints_formula {
            writeln!(out, "formula: {variables} variables, {clauses} clauses")?;
        }
        Ok(())
    }
}
