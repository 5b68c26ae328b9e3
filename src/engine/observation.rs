//! What a player sees of a position, as arrays.

use crate::board::Board;
use crate::rules::{Ending, Gauges};

/// What a player sees of a position, in the form that a learned evaluation reads. One can be filled
/// many times, by [`Playable::observe`](super::Playable::observe).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Observation {
    /// Each cell's colour in reading order, with 0 for none. Those past 255 count from 1 again.
    pub colours: Vec<u8>,
    /// Each cell's [`Tile::code`](crate::board::Tile::code).
    pub tiles: Vec<u8>,
    /// Each cell's [`Tile::contents`](crate::board::Tile::contents). It may be empty if all are 0.
    pub contents: Vec<u8>,
    /// The layers of jelly under each cell.
    pub jelly: Vec<u8>,
    /// What each goal still needs.
    pub needed: Vec<u64>,
    /// The swaps until each cannon can fire again.
    pub cannons: Vec<u16>,
    /// What is shown beside the board.
    pub gauges: Gauges,
    /// An ending that no new candy can undo, such as a win.
    pub ending: Option<Ending>,
}

impl Observation {
    /// Shows so many empty cells, and nothing else.
    #[inline]
    pub(super) fn clear(&mut self, cells: usize) {
        for plane in [&mut self.colours, &mut self.tiles, &mut self.jelly] {
            plane.clear();
            plane.resize(cells, 0);
        }
        self.contents.clear();
        self.needed.clear();
        self.cannons.clear();
        (self.gauges, self.ending) = (Gauges::default(), None);
    }

    /// Shows a board, and nothing else.
    pub fn show(&mut self, board: &Board) {
        self.clear(board.rows() * board.columns());
        for (column, numbers) in board.numbers().chunks(board.rows()).enumerate() {
            for (row, &number) in numbers.iter().rev().enumerate() {
                self.colours[row * board.columns() + column] = Self::narrow(number);
            }
        }
        if !board.is_plain() {
            for (shown, cell) in self.tiles.iter_mut().zip(board.cells()) {
                *shown = board.get(cell).code();
            }
            if board.unusual_tiles().any(|tile| tile.contents() != 0) {
                self.contents.extend(board.cells().map(|cell| board.get(cell).contents()));
            }
        }
    }

    #[inline]
    pub(crate) fn narrow(colour: u16) -> u8 {
        u8::try_from(colour).unwrap_or_else(|_| ((colour - 1) % 255 + 1) as u8)
    }
}
