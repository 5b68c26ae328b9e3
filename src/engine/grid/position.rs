//! The state of a game between moves.

use std::hash::{Hash, Hasher};

use super::supply::Supply;
use crate::Rng;
use crate::board::{Board, Cell, Swap};
use crate::games::grid::Grid;
use crate::games::{Mechanics, swap};
use crate::rules::{Ending, Jelly, Standing};

/// All that decides how a [`Game`](crate::game::Game) can go on: tiles, spawner and what the goal
/// needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub(super) grid: Grid,
    pub(super) supply: Supply,
    /// What each goal still needs.
    pub(super) needed: Box<[u64]>,
    /// The layers at each place, or nothing in a level with no jelly.
    pub(super) jelly: Box<[u8]>,
    /// The ingredients that have come in with the refill.
    pub(super) entered: u16,
    /// An ending that the tiles do not show.
    pub(super) halt: Option<Ending>,
}

// A beam's ties follow the size and the hash of its positions, so a seed's game depends on both.
const _: () = assert!(size_of::<usize>() != 8 || size_of::<Position>() == 104);

impl Hash for Position {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.grid, &self.supply, self.needed(), self.halt).hash(hasher);
        if !self.jelly.is_empty() {
            self.jelly.hash(hasher);
        }
    }
}

impl Position {
    pub(super) fn new(grid: Grid, supply: Supply) -> Self {
        Self { grid, supply, needed: Box::default(), jelly: Box::default(), entered: 0, halt: None }
    }

    /// The inverse of [`Self::board`] and [`Self::standing`].
    pub(crate) fn of(board: &Board, standing: Standing) -> Self {
        let Standing { needed, jelly, entered, halt, spawned, random, .. } = standing;
        let supply =
            Supply { rng: Rng::from_state(random.unwrap_or(0)), histories: spawned.into() };
        let (needed, entered) = (needed.into(), entered.unwrap_or(0));
        let mut position = Self { needed, entered, halt, ..Self::new(Grid::new(board), supply) };
        if let Some(jelly) = jelly {
            position.lay(&jelly);
        }
        position
    }

    /// All that it holds besides its board.
    pub(crate) fn standing(&self) -> Standing {
        Standing {
            needed: self.needed.to_vec(),
            jelly: self.jelly(),
            entered: Some(self.entered),
            halt: self.halt,
            spawned: self.supply.histories.to_vec(),
            random: Some(self.supply.rng.state()),
            ..Standing::default()
        }
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        // The first goal is left out, for the sake of those ties.
        let goals = self.needed.get(1..).unwrap_or_default();
        size_of_val(&*self.grid.pieces)
            + size_of_val(&*self.supply.histories)
            + size_of_val(goals)
            + self.jelly.len()
    }

    pub(super) fn note_win(&mut self) {
        if self.needed() == Some(0) {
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

    /// The board as it stands.
    pub fn board(&self) -> Board {
        self.grid.board()
    }

    /// The points, candies, layers and tiles that the goals still need, if there are any.
    pub fn needed(&self) -> Option<u64> {
        self.needed.iter().copied().reduce(u64::saturating_add)
    }

    /// The legal swaps, in order. There are none once the game has ended.
    pub fn legal_swaps(&self) -> Vec<Swap> {
        let mut swaps = Vec::new();
        self.moves::<swap::Game>(&mut swaps);
        swaps
    }

    /// Why the game cannot go on, if it cannot. A position does not count swaps, so this is never
    /// [`Ending::OutOfSwaps`].
    pub fn ending(&self) -> Option<Ending> {
        self.ending_in::<swap::Game>()
    }

    pub(super) fn moves<G: Mechanics>(&self, moves: &mut Vec<G::Move>) {
        if self.halt.is_none() {
            G::moves(&self.grid, moves);
        }
    }

    pub(super) fn ending_in<G: Mechanics>(&self) -> Option<Ending> {
        self.halt.or_else(|| (!G::has_moves(&self.grid, 1)).then_some(Ending::NoLegalSwap))
    }
}
