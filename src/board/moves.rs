//! A move of any game.

use std::fmt::{self, Display};

use serde::{Serialize, Serializer};
use smallvec::SmallVec;

use super::{Board, Cell, Swap};
use crate::{Error, Result};

/// A move of any game, as the cells that name it: one for a tap, and two for a swap.
///
/// As text it is its cells, with spaces between. In JSON it is one cell, or a list of several.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move(SmallVec<[Cell; 2]>);

/// How a game's moves are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MoveForm {
    Cell,
    Swap,
}

impl Move {
    /// The cells. There is at least one.
    pub fn cells(&self) -> &[Cell] {
        &self.0
    }

    /// Shows a legal move on a board, before anything is crushed: each cell trades with the next.
    pub(crate) fn carry_out(&self, board: &mut Board) {
        for (&from, &to) in self.0.iter().zip(&self.0[1..]) {
            let (held, other) = (board.get(from), board.get(to));
            board.set(from, other);
            board.set(to, held);
        }
    }
}

impl Display for MoveForm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Cell => "ROW,COLUMN",
            Self::Swap => "ROW,COLUMN ROW,COLUMN",
        })
    }
}

impl From<Cell> for Move {
    #[inline]
    fn from(cell: Cell) -> Self {
        Self(SmallVec::from_slice(&[cell]))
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
            _ => Err(misshapen(step, MoveForm::Cell)),
        }
    }
}

impl TryFrom<&Move> for Swap {
    type Error = Error;

    #[inline]
    fn try_from(step: &Move) -> Result<Self> {
        match *step.cells() {
            [a, b] => Ok(Self::new(a, b)),
            _ => Err(misshapen(step, MoveForm::Swap)),
        }
    }
}

#[cold]
fn misshapen(step: &Move, expected: MoveForm) -> Error {
    Error::check(format!("{step} is no move of this game: expected {expected}"))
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
