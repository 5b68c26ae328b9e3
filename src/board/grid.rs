//! The board itself.

use std::collections::BTreeMap;
use std::fmt;

use super::{BoardSize, Cell, Colour, Tile};
use crate::{Error, Result};

/// A rectangle of tiles. It knows no rules: see [`crate::engine`] for those.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Board {
    rows: usize,
    columns: usize,
    /// Colour numbers, 0 for none. Each column is contiguous and starts at the bottom, which is
    /// the order that gravity wants.
    numbers: Vec<u16>,
    /// The few tiles that a number alone does not describe.
    unusual: BTreeMap<Cell, Tile>,
    is_staggered: bool,
}

impl Board {
    /// The most cells that a board may have: 2³¹.
    pub const MAX_CELLS: usize = 1 << 31;
    /// The most rows, and the most columns, that a board may have: 2²⁴.
    pub const MAX_SIDE: usize = 1 << 24;

    /// A board of empty cells. Fails if a side is 0 or the size is past the limits.
    pub fn empty(rows: usize, columns: usize) -> Result<Self> {
        Self::check_size(rows, columns)?;
        let (numbers, unusual) = (vec![0; rows * columns], BTreeMap::new());
        Ok(Self { rows, columns, numbers, unusual, is_staggered: false })
    }

    /// An empty board for bubbles, whose odd rows are one cell short. The cell that each of those
    /// lacks holds [`Tile::Hole`], and is neither written nor read.
    pub fn staggered(rows: usize, columns: usize) -> Result<Self> {
        Self::empty(rows, columns).map(Self::into_staggered)
    }

    pub(super) fn into_staggered(mut self) -> Self {
        for row in (1..self.rows).step_by(2) {
            self.set(Cell::new(row, self.columns - 1), Tile::Hole);
        }
        Self { is_staggered: true, ..self }
    }

    /// Whether the board's odd rows [are short](Self::staggered).
    pub fn is_staggered(&self) -> bool {
        self.is_staggered
    }

    /// The cells that a row has.
    pub(crate) fn width_of(&self, row: usize) -> usize {
        self.columns - usize::from(self.is_staggered) * (row % 2)
    }

    pub(crate) fn check_size(rows: usize, columns: usize) -> Result<()> {
        if rows == 0 || columns == 0 {
            return Err(Error::input("a board needs at least one row and one column"));
        }
        if rows.max(columns) > Self::MAX_SIDE || rows.saturating_mul(columns) > Self::MAX_CELLS {
            return Err(Error::input(format!(
                "a {rows}x{columns} board is past the limit of {} cells, or {} a side",
                Self::MAX_CELLS,
                Self::MAX_SIDE
            )));
        }
        Ok(())
    }

    /// A board from rows of colour numbers, top row first, with 0 for an empty cell.
    pub fn from_rows(rows: &[impl AsRef<[u16]>]) -> Result<Self> {
        let columns = rows.first().map_or(0, |row| row.as_ref().len());
        let mut board = Self::empty(rows.len(), columns)?;
        for (row, numbers) in rows.iter().map(AsRef::as_ref).enumerate() {
            if numbers.len() != columns {
                let found = numbers.len();
                return Err(Error::input(format!("row {row} has {found} cells, not {columns}")));
            }
            for (column, &number) in numbers.iter().enumerate() {
                board.set(Cell::new(row, column), Tile::from_number(number));
            }
        }
        Ok(board)
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The numbers of rows and columns.
    pub(crate) fn size(&self) -> BoardSize {
        BoardSize { rows: self.rows, columns: self.columns }
    }

    /// Whether `cell` lies on the board.
    pub fn contains(&self, cell: Cell) -> bool {
        cell.row < self.rows && cell.column < self.columns
    }

    /// Every cell, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let columns = self.columns;
        (0..self.rows).flat_map(move |row| (0..columns).map(move |column| Cell::new(row, column)))
    }

    /// What `cell` holds.
    ///
    /// # Panics
    /// If the cell is not on the board.
    #[inline]
    pub fn get(&self, cell: Cell) -> Tile {
        let number = self.numbers[self.index(cell)];
        self.unusual.get(&cell).map_or_else(|| Tile::from_number(number), |&tile| tile)
    }

    /// Puts `tile` in `cell`.
    ///
    /// # Panics
    /// If the cell is not on the board.
    #[inline]
    pub fn set(&mut self, cell: Cell, tile: Tile) {
        let index = self.index(cell);
        self.numbers[index] = tile.colour().map_or(0, Colour::number);
        if !tile.is_plain() {
            self.unusual.insert(cell, tile);
        } else if !self.unusual.is_empty() {
            self.unusual.remove(&cell);
        }
    }

    /// Lets each plain candy fall straight down through empty cells. Other tiles stay where they
    /// are. This is for a game of your own: the built-in ones have their own gravity.
    pub fn fall(&mut self) {
        for column in 0..self.columns {
            let mut floor = self.rows;
            for row in (0..self.rows).rev() {
                let cell = Cell::new(row, column);
                match self.contains(cell).then(|| self.get(cell)) {
                    Some(Tile::Empty) => {}
                    Some(candy @ Tile::Candy(_)) => {
                        floor -= 1;
                        self.set(cell, Tile::Empty);
                        self.set(Cell::new(floor, column), candy);
                    }
                    _ => floor = row,
                }
            }
        }
    }

    /// Whether the board holds only plain candies and empty cells.
    pub fn is_plain(&self) -> bool {
        self.unusual.is_empty()
    }

    /// The colours on the board, in rising order.
    pub fn colours(&self) -> Vec<Colour> {
        let highest = self.numbers.iter().copied().max().unwrap_or(0);
        let mut present = vec![false; usize::from(highest) + 1];
        for &number in &self.numbers {
            present[usize::from(number)] = true;
        }
        (1..=highest).filter(|&number| present[usize::from(number)]).flat_map(Colour::new).collect()
    }

    /// The tiles that are not plain, in reading order.
    pub(crate) fn unusual_tiles(&self) -> impl Iterator<Item = Tile> {
        self.unusual.values().copied()
    }

    /// The same tiles, with their cells.
    pub(crate) fn unusual(&self) -> impl Iterator<Item = (Cell, Tile)> {
        self.unusual.iter().map(|(&cell, &tile)| (cell, tile))
    }

    /// The first cell whose tile is not plain.
    pub(crate) fn first_unusual(&self) -> Option<Cell> {
        self.unusual.keys().next().copied()
    }

    /// Fails, naming the cell, unless the board [is plain](Self::is_plain).
    pub(crate) fn require_plain(&self) -> Result<()> {
        match self.first_unusual() {
            None => Ok(()),
            Some(cell) => Err(Error::input(format!(
                "cell {cell} holds a special candy or an obstacle, which the bare rule lacks"
            ))),
        }
    }

    /// Where `cell` is in [`Self::numbers`].
    #[inline]
    pub(crate) fn index(&self, cell: Cell) -> usize {
        assert!(self.contains(cell), "cell {cell} is not on the board");
        cell.column * self.rows + (self.rows - 1 - cell.row)
    }

    /// The inverse of [`Self::index`].
    pub(crate) fn cell_at(&self, index: usize) -> Cell {
        Cell::new(self.rows - 1 - index % self.rows, index / self.rows)
    }

    /// Every cell's colour number, 0 for none: column by column, each from the bottom up.
    pub(crate) fn numbers(&self) -> &[u16] {
        &self.numbers
    }

    /// As [`Self::numbers`], for changing a plain board.
    pub(crate) fn numbers_mut(&mut self) -> &mut [u16] {
        assert!(self.is_plain());
        &mut self.numbers
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}x{} board {:?}", self.rows, self.columns, self.unusual)?;
        for cell in self.cells() {
            let end = if cell.column + 1 == self.columns { '\n' } else { ' ' };
            write!(f, "{}{end}", self.numbers[self.index(cell)])?;
        }
        Ok(())
    }
}
