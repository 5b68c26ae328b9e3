//! A swap, and the ways in which one can be illegal.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use super::Cell;
use crate::Error;

/// An exchange of two cells, which has no direction. Swaps sort by their cells in reading order.
///
/// As text a swap is `ROW,COLUMN ROW,COLUMN`, and in JSON `[[row, column], [row, column]]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "[Cell; 2]")]
pub struct Swap([Cell; 2]);

impl Swap {
    /// The exchange of `a` and `b`. Whether it is legal depends on the board.
    pub fn new(a: Cell, b: Cell) -> Self {
        Self([a.min(b), a.max(b)])
    }

    /// The exchange of `cell` with the cell on its right.
    pub const fn right_of(cell: Cell) -> Self {
        Self([cell, Cell::new(cell.row, cell.column + 1)])
    }

    /// The exchange of `cell` with the cell under it.
    pub const fn below(cell: Cell) -> Self {
        Self([cell, Cell::new(cell.row + 1, cell.column)])
    }

    /// The two cells, in reading order.
    pub const fn cells(self) -> [Cell; 2] {
        self.0
    }

    /// Fails unless the cells are neighbours on a board of this size.
    pub(crate) fn check_shape(self, rows: usize, columns: usize) -> Result<(), IllegalSwap> {
        let [first, second] = self.0;
        if self.0.iter().any(|cell| cell.row >= rows || cell.column >= columns) {
            Err(self.illegal(Fault::OutOfRange))
        } else if first.row.abs_diff(second.row) + first.column.abs_diff(second.column) != 1 {
            Err(self.illegal(Fault::NotAdjacent))
        } else {
            Ok(())
        }
    }

    pub(crate) fn illegal(self, fault: Fault) -> IllegalSwap {
        IllegalSwap { swap: self, fault }
    }
}

impl From<[Cell; 2]> for Swap {
    fn from([a, b]: [Cell; 2]) -> Self {
        Self::new(a, b)
    }
}

impl Display for Swap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.0[0], self.0[1])
    }
}

/// Why a move is illegal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// A cell lies outside the board.
    OutOfRange,
    /// The cells do not share an edge.
    NotAdjacent,
    /// A cell holds no candy.
    NoCandy,
    /// The exchange lines up nothing.
    NoRun,
    /// The candy that was tapped has none of its colour beside it.
    NoGroup,
    /// A candy is under a cover.
    Locked,
    /// A wall stands between the cells.
    Wall,
    /// A shift is by nothing, or by the board's width or more.
    NoSuchShift,
    /// The row to shift has an empty or a fixed cell.
    BrokenRow,
    /// No piece has its left end where a slide begins.
    NoPiece,
    /// A slide does not go along empty cells of its own row.
    Blocked,
    /// A path has more steps than the rules allow.
    TooLong,
    /// A path takes more ticks than the clock has left.
    TooSlow,
    /// No bubble is loaded.
    NoShot,
    /// No angle takes a shot to the cell.
    Unreachable,
}

impl Fault {
    /// The error for a move that has this fault.
    pub(crate) fn in_move(self, step: impl Display) -> Error {
        let reason = match self {
            Self::OutOfRange => "a cell is out of range",
            Self::NotAdjacent => "the cells are not adjacent",
            Self::NoCandy => "a cell holds no candy",
            Self::NoRun => "it makes no run",
            Self::Locked => "a candy is locked",
            Self::Wall => "a wall stands between the cells",
            Self::NoGroup => "the candy is in no group",
            Self::NoSuchShift => "a row rotates by at least 1, and by less than its width",
            Self::BrokenRow => "the row has an empty or a fixed cell",
            Self::NoPiece => "no piece has its left end there",
            Self::Blocked => "a piece slides through empty cells of its own row",
            Self::TooLong => "it has more steps than --steps allows",
            Self::TooSlow => "the clock would run out",
            Self::NoShot => "no shot is left",
            Self::Unreachable => "no shot sticks there",
        };
        Error::check(format!("{step} is illegal: {reason}"))
    }
}

/// A swap that the rules do not allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct IllegalSwap {
    /// The swap that was tried.
    pub swap: Swap,
    /// What is wrong with it.
    pub fault: Fault,
}

impl Display for IllegalSwap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fault.in_move(self.swap).fmt(f)
    }
}

impl std::error::Error for IllegalSwap {}

impl From<IllegalSwap> for Error {
    fn from(illegal: IllegalSwap) -> Self {
        Self::check(illegal)
    }
}
