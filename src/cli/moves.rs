//! `match3 moves`.

use std::io::Write;
use std::path::PathBuf;

use serde_json::json;

use super::flags::GameFlags;
use super::setup::Setup;
use crate::engine::Task;
use crate::{Limits, Result, board, console};

/// List a board's legal moves
#[derive(clap::Args)]
#[command(after_help = "Example:\n  match3 moves board.txt")]
pub(super) struct Moves {
    /// The board, or - for standard input [default: the level's]
    #[arg(required_unless_present = "level")]
    board: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    game: GameFlags,
}

impl Moves {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<()> {
        let Setup { level, origin, seed, .. } = self.game.setup(self.board.as_deref())?;
        let session = origin.start(level, Task::Step, seed, Limits::none())?;
        let is_at_limit = session.level().moves_left() == Some(0);
        let moves = if is_at_limit { Vec::new() } else { session.moves() };
        if self.json {
            console::print_json(out, &json!({ "moves": moves }))
        } else {
            board::write_moves(out, &moves)
        }
    }
}
