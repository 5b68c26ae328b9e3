//! `match3 reduce`

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;

use super::formula_flags::FormulaFlags;
use crate::board::{Cell, Swap, write_swaps};
use crate::console::{ProgressLine, print_json};
use crate::reduction::{BoardSize, Reduction};
use crate::rules::Score;
use crate::{Error, Limits, Result, files};

/// Turn a CNF formula into a board whose target can be reached exactly if it is satisfiable
///
/// A WCNF formula gives the board whose best plays have the least cost.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  match3 reduce data/formulas/satisfiable.cnf -o board.txt")]
pub(super) struct Command {
    /// A CNF or WCNF file, which may be compressed, or - for standard input
    formula: PathBuf,
    /// Write the board to this file [default: standard output, if nothing else is asked for]
    #[arg(short, long, value_name = "BOARD")]
    output: Option<PathBuf>,
    /// Print the swaps that make these literals true, such as "1 -2 3" or a solver's output
    #[arg(long, value_name = "LITERALS", allow_hyphen_values = true)]
    assignment: Option<String>,
    /// Write the circuit to this file, in Graphviz's DOT language
    #[arg(long, value_name = "FILE")]
    dot: Option<PathBuf>,
    #[command(flatten)]
    flags: FormulaFlags,
    /// Print the board's size, swaps and target as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    rows: usize,
    columns: usize,
    swaps: usize,
    target: Score,
    lemon: Option<Cell>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<Swap>>,
}

impl Command {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<()> {
        let prints_result = self.json || self.assignment.is_some();
        let board_path =
            self.output.clone().or((!prints_result && self.dot.is_none()).then(|| "-".into()));
        let outputs = board_path.iter().chain(&self.dot);
        let printed_files = outputs.filter(|path| files::is_standard_stream(path)).count();
        if printed_files + usize::from(prints_result) > 1 {
            return Err(Error::input("only one output can go to standard output: name a file"));
        }
        files::require_apart(
            &[board_path.as_deref(), self.dot.as_deref()],
            &[Some(&self.formula)],
        )?;
        let reduction = self.flags.reduce(&self.formula)?;
        let moves = self.moves(&reduction).map_err(|error| error.at("--assignment"))?;
        if let Some(path) = &self.dot {
            files::write(path, |out| Ok(out.write_all(reduction.to_dot().as_bytes())?))?;
        }
        if let Some(path) = &board_path {
            let file =
                reduction.board_file_within(&ProgressLine::new().watch(Limits::default()))?;
            file.save(path)?;
        }
        let size @ BoardSize { rows, columns } = reduction.size();
        let (swaps, target, lemon) =
            (reduction.swaps(), reduction.target(), reduction.lemon_square());
        if self.json {
            print_json(out, &Report { rows, columns, swaps, target, lemon, moves })?;
        } else if let Some(moves) = moves {
            write_swaps(out, &moves)?;
        } else if printed_files == 0 {
            writeln!(out, "board: {size}\nswaps: {swaps}\ntarget: {target}")?;
            lemon.map_or(Ok(()), |cell| writeln!(out, "lemon: {cell}"))?;
        }
        Ok(())
    }

    fn moves(&self, reduction: &Reduction) -> Result<Option<Vec<Swap>>> {
        let Some(text) = &self.assignment else { return Ok(None) };
        reduction.encode(&reduction.formula().parse_assignment(text)?).map(Some)
    }
}
