//! The jelly under a board.

use serde::{Deserialize, Serialize};

use super::{Invalid, require};
use crate::board::{Board, Cell, Tile};

/// The layers of jelly in each cell, as rows from the top. They stay where they are as tiles fall.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Jelly(pub(crate) Vec<Vec<u8>>);

impl Jelly {
    const MOST_LAYERS: u8 = 2;

    /// Reads a row a line and a digit a cell. `.`, `-` and `_` are 0, so that a layout can be copied.
    pub(super) fn rows_of(text: &str) -> Option<Vec<Vec<u8>>> {
        let layers = |mark: char| {
            if ".-_".contains(mark) { Some(0) } else { Some(mark.to_digit(10)? as u8) }
        };
        let row = |line: &str| {
            line.chars().filter(|&mark| !mark.is_whitespace() && mark != ',').map(layers).collect()
        };
        text.lines().filter(|line| !line.trim().is_empty()).map(row).collect()
    }

    pub(crate) fn at(&self, cell: Cell) -> u8 {
        self.0[cell.row][cell.column]
    }

    pub(crate) fn layers(&self) -> u64 {
        self.0.iter().flatten().map(|&layers| u64::from(layers)).sum()
    }

    pub(super) fn check(&self, board: &Board) -> Result<(), Invalid> {
        let (rows, columns) = (board.rows(), board.columns());
        let reason = format_args!("{} rows given, but the board has {rows}", self.0.len());
        require(self.0.len() == rows, "jelly", reason)?;
        for (number, row) in self.0.iter().enumerate() {
            let reason =
                format_args!("row {number} has {} cells, but the board has {columns}", row.len());
            require(row.len() == columns, "jelly", reason)?;
        }
        board.cells().try_for_each(|cell| {
            let layers = self.at(cell);
            let reason = format_args!("cell {cell} has {layers} layers: expected 0, 1 or 2");
            require(layers <= Self::MOST_LAYERS, "jelly", reason)?;
            let reason = format_args!("cell {cell} is a hole");
            require(layers == 0 || board.get(cell) != Tile::Hole, "jelly", reason)
        })
    }
}
