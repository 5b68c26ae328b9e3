//! Commands that answer questions about one board.

mod graph;
mod input;
mod moves;
mod perft;
mod settle;

use std::io::Write;

use crate::Result;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    Settle(settle::Settle),
    Moves(moves::Moves),
    Perft(perft::Perft),
    Graph(graph::Graph),
}

impl Command {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<()> {
        match self {
            Self::Settle(command) => command.run(out),
            Self::Moves(command) => command.run(out),
            Self::Perft(command) => command.run(out),
            Self::Graph(command) => command.run(out),
        }
    }
}
