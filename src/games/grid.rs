//! The board on which rules are played: one small value a cell, inside a border of holes.
//!
//! The border is two cells wide, so a look along a line never needs to ask where the edge is.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::board::{Board, Cell, Colour, Special, Tile};

const BORDER: usize = 2;

/// What a cell holds, apart from its colour. The kinds that fall and swap come last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Kind {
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
pub(crate) struct Piece {
    /// The colour's number, or 0 for none.
    pub(crate) colour: u16,
    pub(crate) kind: Kind,
    /// The constants below. There are none between rounds.
    pub(crate) marks: u8,
}

/// Goes at the end of this round.
pub(crate) const CRUSHED: u8 = 1;
/// Part of a horizontal run.
pub(crate) const IN_ROW: u8 = 2;
/// Part of a vertical run.
pub(crate) const IN_COLUMN: u8 = 4;
/// Its group of runs has been looked at.
pub(crate) const GROUPED: u8 = 8;

impl Piece {
    pub(crate) const EMPTY: Self = Self::new(0, Kind::Empty);

    pub(crate) const fn new(colour: u16, kind: Kind) -> Self {
        Self { colour, kind, marks: 0 }
    }

    pub(crate) const fn plain(colour: u16) -> Self {
        Self::new(colour, Kind::Plain)
    }

    pub(crate) fn is_candy(self) -> bool {
        self.kind >= Kind::Plain
    }

    pub(crate) fn is_special(self) -> bool {
        self.kind > Kind::Plain
    }

    pub(crate) fn is_fixed(self) -> bool {
        self.kind < Kind::Empty
    }

    pub(crate) fn has(self, marks: u8) -> bool {
        self.marks & marks != 0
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
pub(crate) struct Grid {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    pub(crate) pieces: Vec<Piece>,
}

impl Grid {
    pub(crate) fn new(board: &Board) -> Self {
        let (rows, columns) = (board.rows(), board.columns());
        let pieces = vec![Piece::of(Tile::Hole); (rows + 2 * BORDER) * (columns + BORDER)];
        let mut grid = Self { rows, columns, pieces };
        for cell in board.cells() {
            let place = grid.place(cell);
            grid.pieces[place] = Piece::of(board.get(cell));
        }
        grid
    }

    pub(crate) fn board(&self) -> Board {
        let mut board = Board::empty(self.rows, self.columns).expect("the size of a board");
        for cell in board.cells() {
            board.set(cell, self.pieces[self.place(cell)].tile());
        }
        board
    }

    /// The distance from a place to the one below it.
    pub(crate) fn down(&self) -> usize {
        self.columns + BORDER
    }

    pub(crate) fn place(&self, cell: Cell) -> usize {
        (cell.row + BORDER) * self.down() + cell.column
    }

    pub(crate) fn cell(&self, place: usize) -> Cell {
        Cell::new(place / self.down() - BORDER, place % self.down())
    }

    /// Every place on the board, and the holes of the border between its rows.
    pub(crate) fn places(&self) -> Range<usize> {
        BORDER * self.down()..(self.rows + BORDER) * self.down() - BORDER
    }

    pub(crate) fn places_where(&self, wanted: impl Fn(Piece) -> bool) -> Vec<usize> {
        self.places().filter(|&place| wanted(self.pieces[place])).collect()
    }

    /// A column's places, from the bottom up.
    pub(crate) fn column(&self, column: usize) -> impl Iterator<Item = usize> + use<> {
        let (top, down) = (self.place(Cell::new(0, column)), self.down());
        (0..self.rows).rev().map(move |row| top + row * down)
    }

    /// The lowest candy of the first column that has one above an empty cell.
    pub(crate) fn floating(&self) -> Option<usize> {
        (0..self.columns).find_map(|column| {
            self.column(column)
                .skip_while(|&place| self.pieces[place].kind != Kind::Empty)
                .find(|&place| self.pieces[place].is_candy())
        })
    }

    /// How many candies there are of each colour that has any.
    pub(crate) fn census(&self) -> BTreeMap<u16, u64> {
        let mut counts = BTreeMap::new();
        for piece in self.pieces.iter().filter(|piece| piece.colour != 0) {
            *counts.entry(piece.colour).or_default() += 1;
        }
        counts
    }

    /// The four places that share an edge with `place`.
    #[inline]
    pub(crate) fn beside(&self, place: usize) -> [usize; 4] {
        [place - self.down(), place - 1, place + 1, place + self.down()]
    }

    /// The places within `rows` and `columns` of `centre`, as far as the board goes.
    pub(crate) fn around(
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
    pub(crate) fn fall(&mut self) {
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
