//! A move of any game.

use std::fmt::{self, Display};

use serde::{Serialize, Serializer};
use smallvec::SmallVec;

use super::{Cell, Fault, Swap};
use crate::{Error, Result};

/// A move of any game, as the pairs of numbers that name it: one cell for a tap or a shot, two for
/// a swap or a slide, any number for a drag, and for a shift its row and distance.
///
/// As text it is its pairs, with spaces between. In JSON it is one pair, or a list of several.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move(SmallVec<[Cell; 2]>);

/// How a game's moves are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum MoveForm {
    Cell,
    Swap,
    Shift,
    Slide,
    Path,
}

/// A row, and how far it rotates to the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shift {
    pub(crate) row: usize,
    pub(crate) by: usize,
}

impl Move {
    /// The move that has these cells, in this order.
    ///
    /// # Panics
    /// If there is none.
    pub fn through(cells: impl IntoIterator<Item = Cell>) -> Self {
        let cells: SmallVec<_> = cells.into_iter().collect();
        assert!(!cells.is_empty(), "a move has at least one cell");
        Self(cells)
    }

    /// The cells. There is at least one.
    pub fn cells(&self) -> &[Cell] {
        &self.0
    }

    /// The error for a move in a game whose moves have another form.
    #[cold]
    pub(crate) fn misshapen(&self, expected: MoveForm) -> Error {
        Error::check(format!("{self} is no move of this game: expected {expected}"))
    }
}

impl Shift {
    /// Fails unless a board of this size has such a shift.
    pub(crate) fn check_range(self, rows: usize, columns: usize) -> Result<()> {
        if self.row >= rows {
            Err(Fault::OutOfRange.in_move(self))
        } else if !(1..columns).contains(&self.by) {
            Err(Fault::NoSuchShift.in_move(self))
        } else {
            Ok(())
        }
    }
}

impl Display for Shift {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Move::from(*self).fmt(f)
    }
}

impl MoveForm {
    /// The move of this form that has these cells, if there is one.
    pub(super) fn through(self, cells: &[Cell]) -> Option<Move> {
        match (self, cells) {
            (Self::Swap, &[first, second]) => Some(Swap::new(first, second).into()),
            (Self::Cell | Self::Shift, [_]) | (Self::Slide, [_, _]) | (Self::Path, [_, _, ..]) => {
                Some(Move::through(cells.iter().copied()))
            }
            _ => None,
        }
    }
}

impl Display for MoveForm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Cell => "ROW,COLUMN",
            Self::Swap => "ROW,COLUMN ROW,COLUMN",
            Self::Shift => "ROW,BY",
            Self::Slide => "ROW,FROM ROW,TO",
            Self::Path => "ROW,COLUMN ROW,COLUMN ...",
        })
    }
}

impl From<Shift> for Move {
    #[inline]
    fn from(Shift { row, by }: Shift) -> Self {
        Cell::new(row, by).into()
    }
}

impl TryFrom<&Move> for Shift {
    type Error = Error;

    #[inline]
    fn try_from(step: &Move) -> Result<Self> {
        match *step.cells() {
            [Cell { row, column }] => Ok(Self { row, by: column }),
            _ => Err(step.misshapen(MoveForm::Shift)),
        }
    }
}

impl From<Cell> for Move {
    #[inline]
    fn from(cell: Cell) -> Self {
        Self(SmallVec::from_buf_and_len([cell; 2], 1))
    }
}

impl From<Swap> for Move {
    #[inline]
    fn from(swap: Swap) -> Self {
        Self(SmallVec::from_buf(swap.cells()))
    }
}

impl TryFrom<&Move> for Cell {
    type Error = Error;

    #[inline]
    fn try_from(step: &Move) -> Result<Self> {
        match *step.cells() {
            [cell] => Ok(cell),
            _ => Err(step.misshapen(MoveForm::Cell)),
        }
    }
}

impl TryFrom<&Move> for Swap {
    type Error = Error;

    #[inline]
    fn try_from(step: &Move) -> Result<Self> {
        match *step.cells() {
            [a, b] => Ok(Self::new(a, b)),
            _ => Err(step.misshapen(MoveForm::Swap)),
        }
    }
}

impl Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let gap = |index| if index == 0 { "" } else { " " };
        self.0.iter().enumerate().try_for_each(|(index, cell)| write!(f, "{}{cell}", gap(index)))
    }
}

impl Serialize for Move {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.cells() {
            [cell] => cell.serialize(serializer),
            cells => cells.serialize(serializer),
        }
    }
}
