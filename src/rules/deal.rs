//! A kind of random board.

use crate::board::{Board, Cell, Colour, Tile};
use crate::{Error, Result};

/// The most cells on a board that is dealt, or played by more than the bare rule.
const MAX_CELLS: usize = 1 << 24;

/// A kind of random board, from which [`crate::game::random_board`] draws.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deal {
    pub(crate) layout: Board,
    pub(crate) colours: u16,
    pub(crate) min_swaps: usize,
    /// Whether a run along a row has only that row drawn again. No two rows share such a run, so
    /// boards are still uniform, and in four colours they come ten times sooner. But a seed gives
    /// another board, so it is only for levels that no release has dealt.
    pub(crate) by_rows: bool,
}

impl Deal {
    /// Blind dealing gives up after so many candies, or so many boards with too few swaps.
    pub(crate) const MOST_DRAWS: usize = 1 << 25;
    pub(crate) const MOST_BOARDS: usize = 10_000;

    /// Full boards of this size, in the colours 1 to `colours`.
    pub fn new(rows: usize, columns: usize, colours: u16) -> Result<Self> {
        Self::check_size(rows, columns)?;
        Self::on_layout(Board::empty(rows, columns)?, colours)
    }

    /// Boards that have a candy in each empty cell of `layout`, and keep its other tiles.
    pub fn on_layout(layout: Board, colours: u16) -> Result<Self> {
        Self::check_size(layout.rows(), layout.columns())?;
        if colours == 0 {
            return Err(Error::input("a random board needs at least one colour"));
        }
        Ok(Self { layout, colours, min_swaps: 0, by_rows: false })
    }

    /// Only those boards that have at least `min_swaps` legal swaps.
    #[must_use]
    pub fn with_min_swaps(self, min_swaps: usize) -> Self {
        Self { min_swaps, ..self }
    }

    /// The layout, with the colour that `deal` gives each cell that is dealt one, in reading order.
    pub(crate) fn board_with(&self, mut deal: impl FnMut(Cell) -> u16) -> Board {
        let mut board = self.layout.clone();
        for cell in board.cells() {
            let tile = board.get(cell);
            if let Some(colour) = tile.is_undealt().then(|| deal(cell)).and_then(Colour::new) {
                board.set(cell, tile.with_colour(colour));
            } else if tile == Tile::Vacant {
                board.set(cell, Tile::Empty);
            }
        }
        board
    }

    pub(crate) fn check_size(rows: usize, columns: usize) -> Result<()> {
        if rows.saturating_mul(columns) > MAX_CELLS {
            return Err(Error::input(format!(
                "a {rows}x{columns} board is past the limit of {MAX_CELLS} cells for games"
            )));
        }
        Ok(())
    }
}
