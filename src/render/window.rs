//! The part of a board that a picture shows.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::board::{Board, Cell};
use crate::{Error, Result};

/// A rectangle of cells. As text it is `ROW,COLUMN,ROWS,COLUMNS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    /// The top left cell.
    pub top_left: Cell,
    /// The height in cells.
    pub rows: usize,
    /// The width in cells.
    pub columns: usize,
}

impl Window {
    pub(super) fn whole(board: &Board) -> Self {
        Self { top_left: Cell::new(0, 0), rows: board.rows(), columns: board.columns() }
    }

    /// The window that has these two cells as corners.
    pub(super) fn spanning(top_left: Cell, bottom_right: Cell) -> Self {
        let rows = bottom_right.row + 1 - top_left.row;
        Self { top_left, rows, columns: bottom_right.column + 1 - top_left.column }
    }

    pub(super) fn bottom_right(self) -> Cell {
        Cell::new(self.top_left.row + self.rows - 1, self.top_left.column + self.columns - 1)
    }

    /// The cells in both windows, if there are any.
    pub(super) fn overlap(self, other: Self) -> Option<Self> {
        let shared = |a: usize, a_length: usize, b: usize, b_length: usize| {
            let end = a.saturating_add(a_length).min(b.saturating_add(b_length));
            (end > a.max(b)).then(|| (a.max(b), end - a.max(b)))
        };
        let (a, b) = (self.top_left, other.top_left);
        let (row, rows) = shared(a.row, self.rows, b.row, other.rows)?;
        let (column, columns) = shared(a.column, self.columns, b.column, other.columns)?;
        Some(Self { top_left: Cell::new(row, column), rows, columns })
    }

    pub(super) fn cells(self) -> impl Iterator<Item = Cell> {
        let Cell { row: top, column: left } = self.top_left;
        (top..top + self.rows).flat_map(move |row| {
            (left..left + self.columns).map(move |column| Cell::new(row, column))
        })
    }
}

impl Display for Window {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{}", self.top_left, self.rows, self.columns)
    }
}

impl FromStr for Window {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers: Option<Vec<usize>> = text.split(',').map(|n| n.trim().parse().ok()).collect();
        match numbers.as_deref() {
            Some(&[row, column, rows, columns]) => {
                Ok(Self { top_left: Cell::new(row, column), rows, columns })
            }
            _ => Err(Error::input("expected ROW,COLUMN,ROWS,COLUMNS")),
        }
    }
}
