//! The engine's board: one small value a cell, inside a border of holes.
//!
//! The border is two cells wide, so a look along a line never needs to ask where the edge is.

use std::ops::Range;

use crate::board::{Board, Cell, Colour, Special, Swap, Tile};
use crate::rules::Deal;
use crate::{Error, Result};

const BORDER: usize = 2;

/// What a cell holds, apart from its colour. The kinds that fall and swap come last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Kind {
    Hole,
    Blocker,
    Empty,
    Plain,
    StripedRow,
    StripedColumn,
    Bomb,
    ColourBomb,
}

/// A [`Tile`] that is quick to compare, with room for a round's marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(align(4))]
pub(super) struct Piece {
    /// The colour's number, or 0 for none.
    pub(super) colour: u16,
    pub(super) kind: Kind,
    /// The constants below. There are none between rounds.
    pub(super) marks: u8,
}

/// Goes at the end of this round.
pub(super) const CRUSHED: u8 = 1;
/// Part of a horizontal run.
pub(super) const IN_ROW: u8 = 2;
/// Part of a vertical run.
pub(super) const IN_COLUMN: u8 = 4;
/// Its group of runs has been looked at.
pub(super) const GROUPED: u8 = 8;

impl Piece {
    pub(super) const EMPTY: Self = Self::new(0, Kind::Empty);

    pub(super) const fn new(colour: u16, kind: Kind) -> Self {
        Self { colour, kind, marks: 0 }
    }

    pub(super) const fn plain(colour: u16) -> Self {
        Self::new(colour, Kind::Plain)
    }

    pub(super) fn is_candy(self) -> bool {
        self.kind >= Kind::Plain
    }

    pub(super) fn is_special(self) -> bool {
        self.kind > Kind::Plain
    }

    pub(super) fn is_fixed(self) -> bool {
        self.kind < Kind::Empty
    }

    pub(super) fn has(self, marks: u8) -> bool {
        self.marks & marks != 0
    }

    /// Whether swapping these two candies sets them off, run or no run.
    pub(super) fn combines_with(self, other: Self) -> bool {
        (self.is_special() && other.is_special()) || self.kind.max(other.kind) == Kind::ColourBomb
    }

    fn of(tile: Tile) -> Self {
        let kind = match tile {
            Tile::Empty => Kind::Empty,
            Tile::Candy(_) => Kind::Plain,
            Tile::Special(_, Special::StripedRow) => Kind::StripedRow,
            Tile::Special(_, Special::StripedColumn) => Kind::StripedColumn,
            Tile::Special(_, Special::Bomb) => Kind::Bomb,
            Tile::ColourBomb => Kind::ColourBomb,
            Tile::Blocker => Kind::Blocker,
            Tile::Hole => Kind::Hole,
        };
        Self::new(tile.colour().map_or(0, Colour::number), kind)
    }

    fn tile(self) -> Tile {
        match (Colour::new(self.colour), self.kind) {
            (Some(colour), Kind::StripedRow) => Tile::Special(colour, Special::StripedRow),
            (Some(colour), Kind::StripedColumn) => Tile::Special(colour, Special::StripedColumn),
            (Some(colour), Kind::Bomb) => Tile::Special(colour, Special::Bomb),
            (Some(colour), _) => Tile::Candy(colour),
            (None, Kind::ColourBomb) => Tile::ColourBomb,
            (None, Kind::Blocker) => Tile::Blocker,
            (None, Kind::Hole) => Tile::Hole,
            (None, _) => Tile::Empty,
        }
    }
}

/// Pieces in reading order. A *place* is an index into them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Grid {
    pub(super) rows: usize,
    pub(super) columns: usize,
    pub(super) pieces: Vec<Piece>,
}

impl Grid {
    pub(super) fn new(board: &Board) -> Result<Self> {
        let (rows, columns) = (board.rows(), board.columns());
        Deal::check_size(rows, columns)?;
        let pieces = vec![Piece::of(Tile::Hole); (rows + 2 * BORDER) * (columns + BORDER)];
        let mut grid = Self { rows, columns, pieces };
        for cell in board.cells() {
            let place = grid.place(cell);
            grid.pieces[place] = Piece::of(board.get(cell));
        }
        Ok(grid)
    }

    pub(super) fn board(&self) -> Board {
        let mut board = Board::empty(self.rows, self.columns).expect("the size of a board");
        for cell in board.cells() {
            board.set(cell, self.pieces[self.place(cell)].tile());
        }
        board
    }

    /// The distance from a place to the one below it.
    pub(super) fn down(&self) -> usize {
        self.columns + BORDER
    }

    pub(super) fn place(&self, cell: Cell) -> usize {
        (cell.row + BORDER) * self.down() + cell.column
    }

    pub(super) fn cell(&self, place: usize) -> Cell {
        Cell::new(place / self.down() - BORDER, place % self.down())
    }

    /// Every place on the board, and the holes of the border between its rows.
    pub(super) fn places(&self) -> Range<usize> {
        BORDER * self.down()..(self.rows + BORDER) * self.down() - BORDER
    }

    pub(super) fn places_where(&self, wanted: impl Fn(Piece) -> bool) -> Vec<usize> {
        self.places().filter(|&place| wanted(self.pieces[place])).collect()
    }

    /// A column's places, from the bottom up.
    pub(super) fn column(&self, column: usize) -> impl Iterator<Item = usize> + use<> {
        let (top, down) = (self.place(Cell::new(0, column)), self.down());
        (0..self.rows).rev().map(move |row| top + row * down)
    }

    /// Whether a candy of `colour` at `place` would lie in a run along `step`.
    #[inline]
    fn lines_up(&self, colour: u16, place: usize, step: usize) -> bool {
        let same = |place: usize| self.pieces[place].colour == colour;
        let (before, after) = (same(place - step), same(place + step));
        (before & (after | same(place - 2 * step))) | (after & same(place + 2 * step))
    }

    #[inline]
    pub(super) fn is_in_run(&self, place: usize) -> bool {
        let colour = self.pieces[place].colour;
        colour != 0 && self.lines_up(colour, place, 1) | self.lines_up(colour, place, self.down())
    }

    /// Whether three equal candies start at `place` and go on along `step`.
    #[inline]
    pub(super) fn starts_triple(&self, place: usize, step: usize) -> bool {
        let colour = |place: usize| self.pieces[place].colour;
        let first = colour(place);
        (first != 0) & (colour(place + step) == first) & (colour(place + 2 * step) == first)
    }

    pub(super) fn first_run(&self) -> Option<usize> {
        let down = self.down();
        self.places().find(|&place| self.starts_triple(place, 1) | self.starts_triple(place, down))
    }

    /// Fails, naming the cell, if there is a run or a floating candy.
    pub(super) fn require_rest(&self) -> Result<()> {
        let floating = || {
            (0..self.columns).find_map(|column| {
                self.column(column)
                    .skip_while(|&place| self.pieces[place].kind != Kind::Empty)
                    .find(|&place| self.pieces[place].is_candy())
            })
        };
        let run = self.first_run().map(|place| (place, "is part of a run"));
        match run.or_else(|| Some((floating()?, "floats above an empty cell"))) {
            None => Ok(()),
            Some((place, fault)) => Err(Error::input(format!(
                "the candy at {} {fault}: settle the board before play, with --settle-first",
                self.cell(place)
            ))),
        }
    }

    /// Whether `first` may be swapped with the place `step` after it, on a board with no run.
    #[inline]
    pub(super) fn is_legal(&self, first: usize, step: usize) -> bool {
        let second = first + step;
        let (a, b) = (self.pieces[first], self.pieces[second]);
        if !(a.is_candy() & b.is_candy()) {
            return false;
        }
        let across = self.down() + 1 - step;
        let pair = |colour: u16, place: usize| {
            (self.pieces[place].colour == colour) & (self.pieces[place + step].colour == colour)
        };
        a.combines_with(b)
            | pair(a.colour, second + step)
            | pair(b.colour, first - 2 * step)
            | self.lines_up(a.colour, second, across)
            | self.lines_up(b.colour, first, across)
    }

    /// Appends the legal swaps, in order.
    pub(super) fn legal_swaps(&self, swaps: &mut Vec<Swap>) {
        for place in self.places() {
            if self.is_legal(place, 1) {
                swaps.push(Swap::right_of(self.cell(place)));
            }
            if self.is_legal(place, self.down()) {
                swaps.push(Swap::below(self.cell(place)));
            }
        }
    }

    /// The legal swaps whose first cell is `place`.
    pub(super) fn swaps_from(&self, place: usize) -> usize {
        usize::from(self.is_legal(place, 1)) + usize::from(self.is_legal(place, self.down()))
    }

    pub(super) fn count_swaps(&self) -> usize {
        self.places().map(|place| self.swaps_from(place)).sum()
    }

    pub(super) fn has_swaps(&self, wanted: usize) -> bool {
        let mut found = 0;
        self.places().any(|place| {
            found += self.swaps_from(place);
            found >= wanted
        })
    }

    /// The places within `rows` and `columns` of `centre`, as far as the board goes.
    pub(super) fn around(
        &self,
        centre: usize,
        rows: usize,
        columns: usize,
    ) -> impl Iterator<Item = usize> + use<> {
        let Cell { row, column } = self.cell(centre);
        let (origin, down) = (self.place(Cell::new(0, 0)), self.down());
        let across = column.saturating_sub(columns)..self.columns.min(column + columns + 1);
        (row.saturating_sub(rows)..self.rows.min(row + rows + 1))
            .flat_map(move |row| across.clone().map(move |column| origin + row * down + column))
    }

    /// Drops every candy as far as it goes, past holes and blockers.
    pub(super) fn fall(&mut self) {
        let down = self.down();
        for column in 0..self.columns {
            let mut places = self.column(column);
            let lowest_gap = places.find(|&place| self.pieces[place].kind == Kind::Empty);
            let Some(mut gap) = lowest_gap else { continue };
            for place in places {
                if self.pieces[place].is_candy() {
                    self.pieces.swap(gap, place);
                    gap -= down;
                    while self.pieces[gap].is_fixed() {
                        gap -= down;
                    }
                }
            }
        }
    }
}
