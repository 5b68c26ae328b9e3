//! `match3 settle`.

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;

use crate::board::{Board, BoardFile};
use crate::rules::Cascade;
use crate::{Result, console, files, render, sim};

/// Crush runs and let candies fall until no run is left
#[derive(clap::Args)]
#[command(after_help = "Example:\n  match3 settle board.txt -o settled.txt")]
pub(super) struct Settle {
    /// The board, or - for standard input
    board: PathBuf,
    /// Save the settled board to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    board: &'a Board,
    chains: u64,
    candies: u64,
    rounds: u64,
}

impl Settle {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<()> {
        let mut file = BoardFile::read(&self.board)?;
        let Cascade { chains, candies, rounds, .. } =
            sim::settle(&mut file.board).map_err(|error| error.in_file(&self.board))?;
        match &self.output {
            Some(path) if files::is_standard_stream(path) => return file.write_to(out),
            Some(path) => file.save(path)?,
            None if self.json => {}
            None => render::print_board(out, &file, &[])?,
        }
        if self.json {
            return console::print_json(
                out,
                &Report { board: &file.board, chains, candies, rounds },
            );
        }
        // As a comment, this leaves the output a board file.
        Ok(writeln!(out, "# rounds: {rounds}, chains: {chains}, candies: {candies}")?)
    }
}
