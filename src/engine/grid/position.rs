//! The state of a game between moves.

use crate::board::{Board, Cell};
use crate::games::grid::{Grid, Kind};
use crate::games::supply::Supply;
use crate::rules::{Ending, GameState, Jelly};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::engine) struct GridPosition {
    pub(crate) grid: Grid,
    pub(crate) supply: Supply,
    /// What each goal still needs.
    pub(crate) needed: Box<[u64]>,
    /// The layers at each place, or nothing in a level with no jelly.
    pub(crate) jelly: Box<[u8]>,
    /// The ingredients that have come in with the refill.
    pub(super) entered: u16,
    /// An ending that the tiles do not show.
    pub(crate) halt: Option<Ending>,
}

impl GridPosition {
    pub(super) fn new(grid: Grid, supply: Supply) -> Self {
        Self { grid, supply, needed: Box::default(), jelly: Box::default(), entered: 0, halt: None }
    }

    /// All that it holds besides its board.
    pub(crate) fn state(&self) -> GameState {
        GameState {
            needed: self.needed.to_vec(),
            jelly: self.jelly(),
            entered: Some(self.entered),
            halt: self.halt,
            spawned: self.supply.histories.to_vec(),
            random: Some(self.supply.rng.state()),
            ..GameState::default()
        }
    }

    pub(super) fn note_win(&mut self) {
        if !self.needed.is_empty() && self.needed.iter().all(|&left| left == 0) {
            self.halt = Some(Ending::Won);
        }
    }

    pub(super) fn lay(&mut self, jelly: &Jelly) {
        self.jelly = vec![0; self.grid.pieces.len()].into();
        for (row, layers) in jelly.0.iter().enumerate() {
            let first = self.grid.place(Cell::new(row, 0));
            self.jelly[first..][..layers.len()].copy_from_slice(layers);
        }
    }

    pub(super) fn jelly(&self) -> Option<Jelly> {
        let row = |row| {
            Some(
                self.jelly.get(self.grid.place(Cell::new(row, 0))..)?[..self.grid.columns].to_vec(),
            )
        };
        (0..self.grid.rows).map(row).collect::<Option<_>>().map(Jelly)
    }

    pub(crate) fn board(&self) -> Board {
        self.grid.board()
    }

    pub(super) fn jelly_cover(&self) -> u64 {
        let covered = self.grid.pieces.iter().zip(&self.jelly).filter(|&(_, &layers)| layers > 0);
        covered.map(|(piece, _)| piece.cover()).sum()
    }

    pub(super) fn ingredient_heights(&self) -> Vec<u64> {
        let (grid, mut heights) = (&self.grid, Vec::new());
        for column in 0..grid.columns {
            let upward = grid.column(column).map(|place| grid.pieces[place]);
            let mut height = 1;
            for piece in upward.filter(|piece| piece.kind != Kind::Hole) {
                if piece.has_part(|part| part.leaves) {
                    heights.push(height);
                }
                height += piece.cover().max(1);
            }
        }
        heights
    }
}
