//! A game, stored as what changes in each step.
//!
//! The record is a stream of LEB128 numbers:
//!
//! ```text
//! record  = the code of each cell, by index; then steps to the end
//! step    = 0, cells, changes                        a move
//!         | 1, points, cleared, kept, changes        a round
//!         | 2, changes                               what follows a cascade
//! cells   = count, count indices
//! cleared = count, count gaps between rising indices
//! kept    = cells
//! changes = count, count pairs of index and code
//! ```
//!
//! An index counts cells column by column, each from the bottom up. Under the bare rule no change is
//! listed: the page swaps the two cells, and lets the columns fall.

use std::collections::BTreeMap;

use super::playback::{self, Event, Playback, Step};
use crate::board::{Board, Cell, Colour, Move, Swap, Tile};
use crate::rules::{Ending, Goal, Jelly, Level, NetScore, Rules};
use crate::{Error, Result, Seed};

/// The largest board that can be recorded. A browser needs about four bytes a cell.
const MAX_CELLS: usize = 1 << 26;
/// The most that a record may hold past the bare rule, under which no cascade is endless.
const MAX_BYTES: usize = 16 << 20;
/// A plain tile's code is its colour number. Other tiles are numbered from here as they appear.
const FIRST_UNUSUAL_CODE: u64 = 1 << 16;

/// A game that [`Picture::write_replay`](super::Picture::write_replay) can put in a page.
pub struct Recording {
    /// The first board.
    pub(super) board: Board,
    pub(super) rules: Rules,
    pub(super) is_bare: bool,
    pub(super) is_rearranged: bool,
    /// Whether the page lets a person play on.
    pub(super) is_playable: bool,
    /// The jelly at the start. A round takes a layer from each cell that it clears.
    pub(super) jelly: Option<Jelly>,
    pub(super) goals: Vec<Goal>,
    /// The most moves that the level allows.
    pub(super) limit: Option<u64>,
    /// How the game stands at the start, and after each move.
    pub(super) tallies: Vec<Tally>,
    pub(super) ending: Option<Ending>,
    pub(super) steps: usize,
    /// Each tile that appears, with its code.
    pub(super) codes: BTreeMap<Tile, u64>,
    pub(super) bytes: Vec<u8>,
}

/// A game's score at rest, and what each of its goals still needs.
pub(super) struct Tally {
    pub score: NetScore,
    pub needed: Vec<u64>,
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
        let mut playback = Playback::start(level, seed, None)?;
        let mut recording = Self::starting_from(&playback);
        let most = recording.bytes.len() + MAX_BYTES;
        for step in moves {
            let score = playback.play(step, &mut |step| {
                recording.add(&step);
                if recording.is_bare || recording.bytes.len() <= most {
                    return Ok(());
                }
                Err(Error::input(format!(
                    "the game is past a page's limit of {} MiB of changes: give fewer moves, or lower --max-rounds",
                    MAX_BYTES >> 20
                )))
            })?;
            recording.tallies.push(Tally { score, needed: playback.session.standing().needed });
        }
        (recording.ending, recording.steps) = (playback.session.ending(), playback.steps());
        Ok(recording)
    }

    /// As [`Self::of`], for a page on which a person plays on. Fails past the bare rule.
    pub(crate) fn playable(level: Level, seed: Seed, moves: &[Move]) -> Result<Self> {
        if !playback::is_bare(&level) {
            return Err(Error::input(
                "--play knows only the bare rule: swaps of plain candies, with no refill, specials, \
                 jelly, watchdog or other gravity. A page can replay any game, with --moves",
            ));
        }
        Ok(Self { is_playable: true, ..Self::of(level, seed, moves)? })
    }

    /// The first board.
    pub(crate) fn board(&self) -> &Board {
        &self.board
    }

    fn starting_from(playback: &Playback) -> Self {
        let (level, standing) = (playback.session.level(), playback.session.standing());
        let mut recording = Self {
            board: playback.session.board(),
            rules: level.rules.clone(),
            is_bare: playback::is_bare(level),
            is_rearranged: playback.is_rearranged(),
            is_playable: false,
            jelly: standing.jelly,
            goals: level.goals().collect(),
            limit: level.moves_left(),
            tallies: vec![Tally { score: NetScore(0), needed: standing.needed }],
            ending: None,
            steps: 0,
            codes: BTreeMap::from([(Tile::Empty, 0)]),
            bytes: Vec::new(),
        };
        for index in 0..recording.board.numbers().len() {
            recording.push_tile(recording.board.get(recording.board.cell_at(index)));
        }
        recording
    }

    fn add(&mut self, step: &Step) {
        match step.event {
            Event::Move(played) => {
                self.push(0);
                self.push_cells(played.cells());
            }
            Event::Round(cleared) => {
                let mut indices: Vec<_> = cleared.iter().map(|&at| self.board.index(at)).collect();
                indices.sort_unstable();
                for number in [1, step.points.0, indices.len() as u64] {
                    self.push(number);
                }
                for (index, previous) in indices.iter().zip([&0].into_iter().chain(&indices)) {
                    self.push((index - previous) as u64);
                }
                self.push_cells(&step.kept());
            }
            Event::Aftermath => self.push(2),
        }
        let Some((before, after)) = step.before.zip(step.after) else { return self.push(0) };
        let changed: Vec<Cell> =
            after.cells().filter(|&cell| after.get(cell) != before.get(cell)).collect();
        self.push(changed.len() as u64);
        for cell in changed {
            self.push(after.index(cell) as u64);
            self.push_tile(after.get(cell));
        }
    }

    fn push_cells(&mut self, cells: &[Cell]) {
        self.push(cells.len() as u64);
        for &cell in cells {
            self.push(self.board.index(cell) as u64);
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
