//! The size of a board.

use std::fmt::{self, Display};

/// The size of a board. It displays as `ROWSxCOLUMNS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoardSize {
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub columns: usize,
}

impl BoardSize {
    /// The number of cells.
    pub fn cells(self) -> u64 {
        self.rows as u64 * self.columns as u64
    }
}

impl Display for BoardSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.columns)
    }
}
