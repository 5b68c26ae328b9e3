//! Seeded random boards for property tests.

use std::ops::RangeInclusive;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use match3_lab::Seed;
use match3_lab::board::{Board, Cell, Tile};

/// The same `cases` cases on every run.
pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(3);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// What a random board is made from. A failing test prints this, and shrinks it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Recipe {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    pub(crate) colours: u16,
    pub(crate) empty_percent: usize,
    pub(crate) seed: u64,
}

type Sides = RangeInclusive<usize>;

pub(crate) fn recipes(rows: Sides, columns: Sides) -> impl Strategy<Value = Recipe> {
    let colours = prop_oneof![6 => 1..=7u16, 2 => 8..=16u16, 1 => 17..=2000u16];
    let empty_percent = prop_oneof![Just(0), 0..60usize];
    (rows, columns, colours, empty_percent, any::<u64>()).prop_map(
        |(rows, columns, colours, empty_percent, seed)| Recipe {
            rows,
            columns,
            colours,
            empty_percent,
            seed,
        },
    )
}

impl Recipe {
    /// A board that may have runs and floating candies.
    pub(crate) fn any_board(self) -> Board {
        self.fill(false)
    }

    /// A board with no run and no floating candy.
    pub(crate) fn board_at_rest(self) -> Board {
        self.fill(true)
    }

    fn fill(self, at_rest: bool) -> Board {
        let mut rng = Seed(self.seed).rng();
        let mut board = Board::empty(self.rows, self.columns).unwrap();
        // Half of the candies come from a few colours, so that many colours still make runs.
        let favourites = [(); 3].map(|()| 1 + rng.below(self.colours.into()));
        for column in 0..self.columns {
            for row in (0..self.rows).rev() {
                let cell = Cell::new(row, column);
                let mut draws = (0..20).map(|_| match rng.below(2) {
                    0 if self.colours > 7 => favourites[rng.below(3)],
                    _ => 1 + rng.below(self.colours.into()),
                });
                let fits = |tile| !at_rest || !ends_run(&board, cell, tile);
                let tile =
                    draws.find_map(|n| Some(Tile::from_number(n as u16)).filter(|t| fits(*t)));
                let rarity = if at_rest { self.rows } else { 1 };
                match tile.filter(|_| rng.below(100 * rarity) >= self.empty_percent) {
                    Some(tile) => board.set(cell, tile),
                    None if at_rest => break,
                    None => {}
                }
            }
        }
        board
    }
}

/// Whether `tile` equals the two tiles to the left of `cell`, or the two under it.
fn ends_run(board: &Board, cell: Cell, tile: Tile) -> bool {
    let holds = |other: Cell| board.contains(other) && board.get(other) == tile;
    (1..=2).all(|n| holds(Cell::new(cell.row, cell.column.wrapping_sub(n))))
        || (1..=2).all(|n| holds(Cell::new(cell.row + n, cell.column)))
}
