//! A game, stored as what changes in each round.
//!
//! The record is a stream of LEB128 numbers:
//!
//! ```text
//! record  = the code of each cell, by index; then steps to the end
//! step    = 0, index, index                                             a swap
//!         | 1 + count, points, count gaps between indices, changes      a round
//! changes = count, count pairs of index and code
//! ```
//!
//! An index counts cells column by column, each from the bottom up. Under the bare rule a round
//! lists only the cells crushed, and the page lets the columns fall. Under other rules it also lists
//! each cell that changed, and a shuffle is a round that crushes nothing.

use std::collections::BTreeMap;

use super::playback::{self, Event};
use crate::board::{Board, Cell, Colour, Swap, Tile};
use crate::game::Runner;
use crate::rules::{Cascade, Level, Score};
use crate::{Error, Result, Seed};

/// The largest board that can be recorded. A browser needs about four bytes a cell.
const MAX_CELLS: usize = 1 << 26;
/// A plain tile's code is its colour number. Other tiles are numbered from here as they appear.
const FIRST_UNUSUAL_CODE: u64 = 1 << 16;

/// A game that [`Picture::write_replay`](super::Picture::write_replay) can put in a page.
pub struct Recording {
    /// The first board under the bare rule, and otherwise the latest.
    board: Board,
    pub(super) is_bare: bool,
    /// Each tile that appears, with its code.
    pub(super) codes: BTreeMap<Tile, u64>,
    pub(super) bytes: Vec<u8>,
}

impl Recording {
    /// Plays `swaps` in the game with this seed. Fails if one is illegal, or the board is too large.
    pub fn new(level: Level, seed: Seed, swaps: &[Swap]) -> Result<Self> {
        let (rows, columns) = (level.start.board().rows(), level.start.board().columns());
        if rows * columns > MAX_CELLS {
            return Err(Error::input(format!(
                "a {rows}x{columns} board is past a page's limit of {MAX_CELLS} cells: draw a PNG"
            )));
        }
        let scoring = level.rules.scoring;
        let mut runner = Runner::start(level, seed)?;
        let mut recording = Self::starting_from(runner.board(), runner.is_bare());
        // The score before the current swap, and what its rounds have added so far.
        let (mut banked, mut earned, mut cascade) = (Score(0), Score(0), Cascade::default());
        playback::play(&mut runner, swaps, |event| {
            match event {
                Event::Swap(swap) => {
                    (banked, earned, cascade) =
                        (banked.plus(earned)?, Score(0), Cascade::default());
                    recording.add_swap(swap);
                }
                Event::Round { round, crushed, after } => {
                    cascade.add(round);
                    let before = std::mem::replace(&mut earned, scoring.score(&cascade)?);
                    recording.add_round(crushed, Score(earned.0 - before.0), after);
                }
                Event::Shuffle(after) => recording.add_round(&[], Score(0), Some(after)),
            }
            Ok(())
        })?;
        Ok(recording)
    }

    /// A board of the game's size.
    pub(crate) fn board(&self) -> &Board {
        &self.board
    }

    fn starting_from(board: Board, is_bare: bool) -> Self {
        let codes = BTreeMap::from([(Tile::Empty, 0)]);
        let mut recording = Self { board, is_bare, codes, bytes: Vec::new() };
        for index in 0..recording.board.numbers().len() {
            recording.push_tile(recording.board.get(recording.board.cell_at(index)));
        }
        recording
    }

    fn add_swap(&mut self, swap: Swap) {
        let [a, b] = swap.cells();
        for number in [0, self.board.index(a), self.board.index(b)] {
            self.push(number as u64);
        }
        if !self.is_bare {
            let (from_a, from_b) = (self.board.get(a), self.board.get(b));
            self.board.set(a, from_b);
            self.board.set(b, from_a);
        }
    }

    fn add_round(&mut self, crushed: &[Cell], points: Score, after: Option<Board>) {
        let changed = |after: &Board| {
            after.cells().filter(|&cell| after.get(cell) != self.board.get(cell)).collect()
        };
        let changed: Vec<Cell> = after.as_ref().map(changed).unwrap_or_default();
        if crushed.is_empty() && changed.is_empty() {
            return;
        }
        let mut indices: Vec<usize> = crushed.iter().map(|&cell| self.board.index(cell)).collect();
        indices.sort_unstable();
        self.push(1 + indices.len() as u64);
        self.push(points.0);
        for (index, previous) in indices.iter().zip([&0].into_iter().chain(&indices)) {
            self.push((index - previous) as u64);
        }
        if let Some(after) = after {
            self.board = after;
        }
        self.push(changed.len() as u64);
        for cell in changed {
            self.push(self.board.index(cell) as u64);
            self.push_tile(self.board.get(cell));
        }
    }

    fn push_tile(&mut self, tile: Tile) {
        let plain = tile.colour().map_or(0, Colour::number).into();
        let unusual = FIRST_UNUSUAL_CODE + self.codes.len() as u64;
        let code = *self.codes.entry(tile).or_insert(if tile.is_plain() { plain } else { unusual });
        self.push(code);
    }

    /// Appends `number`, seven bits a byte from the lowest, with the top bit set if more follow.
    fn push(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }
}
