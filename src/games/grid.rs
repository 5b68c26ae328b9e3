//! The board on which rules are played: one small value a cell, inside a border of holes.
//!
//! The border is two cells wide, so a look along a line never needs to ask where the edge is.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::board::{Board, Candy, Cell, Colour, Part, PartTable, Special, Swap, Tile};

const BORDER: usize = 2;

/// What a cell holds, apart from its colour. Fixed kinds come first, and loose ones last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Kind {
    /// A part over a candy.
    Cover,
    /// Any other part that does not fall.
    FixedPart,
    Hole,
    Empty,
    /// A part that falls, and has no colour.
    LoosePart,
    Plain,
    StripedRow,
    StripedColumn,
    Bomb,
    ColourBomb,
    StripedRising,
    StripedFalling,
}

/// A [`Tile`] that is quick to compare, with room for a round's marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Piece {
    /// The colour's number, or 0 for none.
    pub(crate) colour: u16,
    pub(crate) kind: Kind,
    /// The constants below. There are none between rounds.
    pub(crate) marks: u8,
    /// The code of its part, or 0 for none, and that part's count.
    pub(crate) part: u8,
    count: u8,
}

/// Goes at the end of this round.
pub(crate) const CRUSHED: u8 = 1;
/// Part of a horizontal run, or on hexagons of one that rises to the right.
pub(crate) const IN_ROW: u8 = 2;
/// Part of a vertical run.
pub(crate) const IN_COLUMN: u8 = 4;
/// Its group of runs has been looked at.
pub(crate) const GROUPED: u8 = 8;
/// Part of a run of hexagons that falls to the right.
pub(crate) const IN_FALLING: u8 = 16;
pub(crate) const IN_RUN: u8 = IN_ROW | IN_COLUMN | IN_FALLING;

impl Piece {
    pub(crate) const EMPTY: Self = Self::new(0, Kind::Empty);

    pub(crate) const fn new(colour: u16, kind: Kind) -> Self {
        Self { colour, kind, marks: 0, part: 0, count: 0 }
    }

    pub(crate) const fn plain(colour: u16) -> Self {
        Self::new(colour, Kind::Plain)
    }

    /// The same piece, dealt this colour.
    pub(crate) fn with_colour(self, colour: u16) -> Self {
        Self {
            colour,
            kind: if self.kind == Kind::Empty { Kind::Plain } else { self.kind },
            ..self
        }
    }

    /// Whether it falls, and can be swapped.
    pub(crate) fn is_loose(self) -> bool {
        self.kind > Kind::Empty
    }

    pub(crate) fn is_candy(self) -> bool {
        self.kind >= Kind::Plain
    }

    pub(crate) fn is_special(self) -> bool {
        self.kind > Kind::Plain
    }

    /// Whether it has a built-in part that passes `test`.
    #[inline]
    pub(crate) fn has_part(self, test: impl Fn(&Part) -> bool) -> bool {
        self.part != 0 && PartTable::BUILT_IN.all().any(|row| row.code == self.part && test(row))
    }

    /// The hits that it takes before a loose candy can be in its cell.
    pub(crate) fn cover(self) -> u64 {
        if self.is_fixed() { self.count.into() } else { 0 }
    }

    /// What is left of it once it has been marked.
    pub(crate) fn peeled(self) -> Self {
        match self.kind {
            _ if self.count > 1 => Self { count: self.count - 1, marks: 0, ..self },
            Kind::Cover => Self::plain(self.colour),
            _ => Self::EMPTY,
        }
    }

    pub(crate) fn is_fixed(self) -> bool {
        self.kind < Kind::Empty
    }

    pub(crate) fn has(self, marks: u8) -> bool {
        self.marks & marks != 0
    }

    pub(crate) fn of(tile: Tile) -> Self {
        let kind = match tile {
            Tile::Empty => Kind::Empty,
            Tile::Candy(_) => Kind::Plain,
            Tile::Special(_, Special::StripedRow) => Kind::StripedRow,
            Tile::Special(_, Special::StripedColumn) => Kind::StripedColumn,
            Tile::Special(_, Special::StripedRising) => Kind::StripedRising,
            Tile::Special(_, Special::StripedFalling) => Kind::StripedFalling,
            Tile::Special(_, Special::Bomb) => Kind::Bomb,
            Tile::ColourBomb => Kind::ColourBomb,
            Tile::Hole | Tile::Vacant => Kind::Hole,
            Tile::Part { part, .. } => match (part.falls, part.matches) {
                (true, true) => Kind::Plain,
                (true, false) => Kind::LoosePart,
                (false, true) => Kind::Cover,
                (false, false) => Kind::FixedPart,
            },
        };
        let piece = Self::new(tile.colour().map_or(0, Colour::number), kind);
        let Tile::Part { part, count, .. } = tile else { return piece };
        Self { part: part.code, count, ..piece }
    }

    /// The inverse of [`Self::of`], but that a cover keeps only the colour of its candy.
    pub(crate) fn tile(self, parts: &PartTable) -> Tile {
        let colour = Colour::new(self.colour);
        if let Some(part) = (self.part != 0).then(|| parts.with_code(self.part)).flatten() {
            return Tile::Part { part, count: self.count, candy: colour.map(Candy::Plain) };
        }
        match (colour, self.kind) {
            (Some(colour), Kind::StripedRow) => Tile::Special(colour, Special::StripedRow),
            (Some(colour), Kind::StripedColumn) => Tile::Special(colour, Special::StripedColumn),
            (Some(colour), Kind::StripedRising) => Tile::Special(colour, Special::StripedRising),
            (Some(colour), Kind::StripedFalling) => Tile::Special(colour, Special::StripedFalling),
            (Some(colour), Kind::Bomb) => Tile::Special(colour, Special::Bomb),
            (Some(colour), _) => Tile::Candy(colour),
            (None, Kind::ColourBomb) => Tile::ColourBomb,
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
    pub(crate) pieces: Box<[Piece]>,
    /// The places on either side of each, in rising order.
    walls: Box<[[usize; 2]]>,
}

impl Grid {
    pub(crate) fn new(board: &Board) -> Self {
        let (rows, columns) = (board.rows(), board.columns());
        let pieces = vec![Piece::of(Tile::Hole); (rows + 2 * BORDER) * (columns + BORDER)].into();
        let mut grid = Self { rows, columns, pieces, walls: Box::default() };
        for cell in board.cells() {
            let place = grid.place(cell);
            grid.pieces[place] = Piece::of(board.get(cell));
        }
        grid
    }

    /// The same grid, on which these swaps are barred.
    pub(crate) fn with_walls(self, walls: &BTreeSet<Swap>) -> Self {
        let walls = walls.iter().map(|wall| wall.cells().map(|cell| self.place(cell))).collect();
        Self { walls, ..self }
    }

    #[inline]
    pub(crate) fn has_wall(&self, first: usize, second: usize) -> bool {
        !self.walls.is_empty() && self.walls.binary_search(&[first, second]).is_ok()
    }

    pub(crate) fn board(&self) -> Board {
        let mut board = Board::empty(self.rows, self.columns).expect("the size of a board");
        for cell in board.cells() {
            board.set(cell, self.pieces[self.place(cell)].tile(PartTable::BUILT_IN));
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
    pub(crate) fn column(&self, column: usize) -> impl DoubleEndedIterator<Item = usize> + use<> {
        let (top, down) = (self.place(Cell::new(0, column)), self.down());
        (0..self.rows).rev().map(move |row| top + row * down)
    }

    /// The lowest candy of the first column that has one above an empty cell.
    pub(crate) fn floating(&self) -> Option<usize> {
        (0..self.columns).find_map(|column| {
            self.column(column)
                .skip_while(|&place| self.pieces[place].kind != Kind::Empty)
                .find(|&place| self.pieces[place].is_loose())
        })
    }

    /// How many candies there are of each colour that has any.
    pub(crate) fn colour_counts(&self) -> BTreeMap<u16, u64> {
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
}
