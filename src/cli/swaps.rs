//! The list of swaps that a command takes beside a board.

use std::path::Path;

use crate::board::{Swap, read_swaps};
use crate::{Error, Result, files};

pub(super) fn read_swaps_for(board: Option<&Path>, swaps: &Path) -> Result<Vec<Swap>> {
    if board == Some(swaps) && files::is_standard_stream(swaps) {
        return Err(Error::input("the board and the swaps cannot both be standard input"));
    }
    read_swaps(swaps)
}
