//! A game, stored as what changes in each round.
//!
//! The record is a stream of LEB128 numbers:
//!
//! ```text
//! record  = the code of each cell, by index; then steps to the end
//! step    = 0, index, index                                             a swap, or a tap of one cell
//!         | 1 + count, points, count gaps between indices, changes      a round
//! changes = count, count pairs of index and code
//! ```
//!
//! An index counts cells column by column, each from the bottom up. Under the bare rule a round
//! lists only the cells crushed, and the page lets the columns fall. Under other rules it also lists
//! each cell that changed, and what follows a cascade is a round that crushes nothing.

use std::collections::BTreeMap;

use crate::board::{Board, Cell, Colour, Motion, Move, Swap, Tile};
use crate::engine::{EngineKind, Session, Task};
use crate::rules::{Cascade, Level, Round, Score};
use crate::{Error, Limits, Result, Seed};

/// The largest board that can be recorded. A browser needs about four bytes a cell.
const MAX_CELLS: usize = 1 << 26;
/// The most that a record may hold past the bare rule, under which no cascade is endless.
const MAX_BYTES: usize = 16 << 20;
/// A plain tile's code is its colour number. Other tiles are numbered from here as they appear.
const FIRST_UNUSUAL_CODE: u64 = 1 << 16;

/// A game that [`Picture::write_replay`](super::Picture::write_replay) can put in a page.
pub struct Recording {
    /// The first board under the bare rule, and otherwise the latest.
    board: Board,
    pub(super) is_bare: bool,
    /// The jelly at the start. A round takes a layer from each cell that it clears.
    pub(super) jelly: Option<Vec<Vec<u8>>>,
    /// What the game calls a move.
    pub(super) noun: &'static str,
    /// What the last move won or lost by ending the game.
    pub(super) closing: i128,
    /// Each tile that appears, with its code.
    pub(super) codes: BTreeMap<Tile, u64>,
    pub(super) bytes: Vec<u8>,
}

impl Recording {
    /// Plays `swaps` in the game with this seed. Fails if one is illegal, or the record is too large.
    pub fn new(level: Level, seed: Seed, swaps: &[Swap]) -> Result<Self> {
        level.validate()?;
        Self::of(level, seed, &swaps.iter().copied().map(Move::from).collect::<Vec<_>>())
    }

    /// As [`Self::new`], for any game.
    pub(crate) fn of(level: Level, seed: Seed, moves: &[Move]) -> Result<Self> {
        let (rows, columns) = (level.start.board().rows(), level.start.board().columns());
        if rows * columns > MAX_CELLS {
            return Err(Error::input(format!(
                "a {rows}x{columns} board is past a page's limit of {MAX_CELLS} cells: draw a PNG"
            )));
        }
        let mut session = Session::for_task(level, Task::Step, seed, Limits::none())?;
        let (mut recording, mut score) = (Self::starting_from(&session), Score(0));
        let (noun, most) = (recording.noun, recording.bytes.len() + MAX_BYTES);
        for (number, step) in (1..).zip(moves) {
            score = (recording.add_move(&mut session, step, most).and_then(|won| score.plus(won)))
                .map_err(|error| error.at(format_args!("{noun} {number}")))?;
        }
        Ok(recording)
    }

    /// A board of the game's size.
    pub(crate) fn board(&self) -> &Board {
        &self.board
    }

    fn starting_from(session: &Session) -> Self {
        let mut recording = Self {
            board: session.board(),
            is_bare: session.is_on(EngineKind::Columns),
            noun: session.level().rules.game.profile().noun,
            jelly: session.jelly(),
            closing: 0,
            codes: BTreeMap::from([(Tile::Empty, 0)]),
            bytes: Vec::new(),
        };
        for index in 0..recording.board.numbers().len() {
            recording.push_tile(recording.board.get(recording.board.cell_at(index)));
        }
        recording
    }

    /// Plays and records a move, and gives the points that it won.
    fn add_move(&mut self, session: &mut Session, step: &Move, most_bytes: usize) -> Result<Score> {
        let scoring = session.level().rules.scoring;
        let (mut cascade, mut earned) = (Cascade::default(), Score(0));
        let mut motion = Some(session.motion(step));
        let effect = session.play_watched(
            step,
            Some(&mut |round, crushed, snapshot| {
                motion.take().inspect(|motion| self.add_opening(motion));
                if round != Round::default() {
                    cascade.add(round);
                }
                let before = std::mem::replace(&mut earned, scoring.score(&cascade)?);
                let mut after = (!self.is_bare).then(|| self.board.clone());
                after.iter_mut().for_each(snapshot);
                self.add_round(crushed, Score(earned.0 - before.0), after);
                if self.is_bare || self.bytes.len() <= most_bytes {
                    return Ok(());
                }
                Err(Error::input(format!(
                    "the game is past a page's limit of {} MiB of changes: give fewer moves, or lower --max-rounds",
                    MAX_BYTES >> 20
                )))
            }),
        )?;
        motion.inspect(|motion| self.add_opening(motion));
        // Chocolate may have spread, and the watchdog shuffled.
        if !self.is_bare {
            self.add_round(&[], Score(0), Some(session.board()));
        }
        self.closing = effect.net().0 - i128::from(earned.0);
        Ok(effect.score)
    }

    fn add_opening(&mut self, motion: &Motion) {
        // The page exchanges the two ends, and the round that follows lists any other change.
        let cells = motion.cells(&self.board);
        let ends = [cells.first(), cells.last()].map(|end| end.copied().unwrap_or(Cell::new(0, 0)));
        for number in [0, self.board.index(ends[0]), self.board.index(ends[1])] {
            self.push(number as u64);
        }
        if !self.is_bare {
            Motion::Path(ends.into()).carry_out(&mut self.board);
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
