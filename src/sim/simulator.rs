//! The front door for playing one board.

use super::Reference;
use crate::board::{Board, Cell, Colour, IllegalSwap, Swap, Tile};
use crate::rules::Cascade;
use crate::{Error, Result};

/// Plays rounds on `board` until one finds no run. Fails unless the board is plain.
pub fn settle(board: &mut Board) -> Result<Cascade> {
    let mut reference = Reference::new(board.clone())?;
    let cascade = reference.settle();
    *board = reference.board().clone();
    Ok(cascade)
}

/// A board in play under the bare rule.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Simulator(Board);

impl Simulator {
    /// Starts play. Fails unless the board is plain and has no run and no floating candy.
    pub fn new(board: &Board) -> Result<Self> {
        let floats = |cell: Cell| {
            cell.row > 0
                && board.get(cell) == Tile::Empty
                && board.get(Cell::new(cell.row - 1, cell.column)) != Tile::Empty
        };
        if settle(&mut board.clone())?.rounds > 0 || board.cells().any(floats) {
            return Err(Error::input("the board has a run or a floating candy"));
        }
        Ok(Self(board.clone()))
    }

    /// The board as it stands.
    pub fn board(&self) -> Board {
        self.0.clone()
    }

    /// The colour in `cell`, or `None` if it is empty or off the board.
    pub fn colour(&self, cell: Cell) -> Option<Colour> {
        self.0.contains(cell).then(|| self.0.get(cell).colour())?
    }

    /// The legal swaps, in order.
    pub fn legal_swaps(&self) -> Vec<Swap> {
        let mut swaps = Vec::new();
        Reference::new(self.board()).expect("plain").legal_swaps(&mut swaps);
        swaps
    }

    /// Plays a swap and the cascade that follows.
    pub fn play(&mut self, swap: Swap) -> Result<Cascade, IllegalSwap> {
        let mut reference = Reference::new(self.board()).expect("plain");
        let cascade = reference.play_locally(swap)?;
        self.0 = reference.board().clone();
        Ok(cascade)
    }
}
