//! `match3 moves`.

use std::io::Write;

use serde_json::json;

use super::input::StartBoard;
use crate::{Result, board, console};

/// List a board's legal swaps
#[derive(clap::Args)]
#[command(after_help = "Example:\n  match3 moves board.txt")]
pub(super) struct Moves {
    #[command(flatten)]
    board: StartBoard,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Moves {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<()> {
        let swaps = self.board.read()?.1.legal_swaps();
        if self.json {
            console::print_json(out, &json!({ "moves": swaps }))
        } else {
            board::write_swaps(out, &swaps)
        }
    }
}
