//! The board that a command plays under the bare rule.

use std::path::PathBuf;

use crate::Result;
use crate::board::BoardFile;
use crate::sim::{self, Simulator};

#[derive(clap::Args)]
pub(super) struct StartBoard {
    /// The board, or - for standard input
    board: PathBuf,
    /// Let the board's runs go and its candies fall before play, for no score
    #[arg(long)]
    settle_first: bool,
}

impl StartBoard {
    /// Reads the board, and fails unless play can start from it.
    pub(super) fn read(&self) -> Result<(BoardFile, Simulator)> {
        let mut file = BoardFile::read(&self.board)?;
        let settled = if self.settle_first { sim::bring_to_rest(&mut file.board) } else { Ok(()) };
        let start = settled.and_then(|()| Simulator::new(&file.board));
        Ok((file, start.map_err(|error| error.in_file(&self.board))?))
    }
}
