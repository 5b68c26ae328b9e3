//! Following a candy through swaps and falls, so that a swap keeps its name wherever it sinks to.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::board::{Cell, Swap};
use crate::{Error, Result};

/// Each way to move, with its rows down and columns to the right.
const DIRECTIONS: [(&str, isize, isize); 4] =
    [("left", 0, -1), ("right", 0, 1), ("up", -1, 0), ("down", 1, 0)];

/// A candy, and the way that a swap moves it. As text it is `ROW,COLUMN left` or the like.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Push {
    pub(super) cell: Cell,
    direction: (&'static str, isize, isize),
}

impl Push {
    /// The two ways to see a swap.
    pub(super) fn both(swap: Swap) -> impl Iterator<Item = Self> {
        let all = swap.cells().map(|cell| DIRECTIONS.map(|direction| Self { cell, direction }));
        all.into_iter().flatten().filter(move |push| push.swap() == Some(swap))
    }

    pub(super) fn at(self, cell: Cell) -> Self {
        Self { cell, ..self }
    }

    pub(super) fn swap(self) -> Option<Swap> {
        let (Cell { row, column }, (_, down, right)) = (self.cell, self.direction);
        let to = Cell::new(row.checked_add_signed(down)?, column.checked_add_signed(right)?);
        Some(Swap::new(self.cell, to))
    }
}

impl FromStr for Push {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parsed = text.trim().rsplit_once(char::is_whitespace).and_then(|(cell, word)| {
            let direction = DIRECTIONS.into_iter().find(|it| it.0.eq_ignore_ascii_case(word))?;
            Some(Self { cell: cell.parse().ok()?, direction })
        });
        parsed.ok_or_else(|| {
            let form = "a candy's ROW,COLUMN and then left, right, up or down";
            Error::input(format!("expected {form}, not {text:.40?}"))
        })
    }
}

impl Display for Push {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.cell, self.direction.0)
    }
}

/// Where a swap takes the candy in `cell`.
pub(super) fn swapped(cell: Cell, swap: Swap) -> Cell {
    let [a, b] = swap.cells();
    [(a, b), (b, a)].into_iter().find(|&(from, _)| from == cell).map_or(cell, |(_, to)| to)
}

/// Where the candy in `cell` lands after a round, unless that crushes it.
pub(super) fn fallen(cell: Cell, crushed: &[Cell]) -> Option<Cell> {
    let under = crushed.iter().filter(|gone| gone.column == cell.column && gone.row > cell.row);
    (!crushed.contains(&cell)).then(|| Cell { row: cell.row + under.count(), ..cell })
}

/// The inverse of [`fallen`].
pub(super) fn risen(cell: Cell, crushed: &[Cell]) -> Cell {
    let mut above = (0..=cell.row).rev().map(|row| Cell { row, ..cell });
    above.find(|&from| fallen(from, crushed) == Some(cell)).unwrap_or(cell)
}
