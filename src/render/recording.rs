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

use super::key::gauge_words;
use super::playback::{self, Event, Playback, Step};
use super::skin::Skin;
use super::sprite::Look;
use super::trail::{Trail, Waiting};
use crate::board::{Board, Cell, Colour, Move, Swap, Tile};
use crate::rules::{Ending, GameState, Goal, Jelly, Level, NetScore, Rules};
use crate::{Error, Result, Seed};

/// The largest board that can be recorded. A browser needs about five bytes a cell.
const MAX_CELLS: usize = 1 << 26;
/// The most that a record may hold past the bare rule, under which no cascade is endless.
const MAX_BYTES: usize = 16 << 20;
/// Likewise the most cells that its rounds may clear, which are what takes time.
const MAX_CLEARED: usize = 1 << 20;
/// A plain tile's code is its colour number. Other tiles are numbered from here as they appear.
const FIRST_UNUSUAL_CODE: u64 = 1 << 16;

/// A game that [`Picture::write_replay`](super::Picture::write_replay) can put in a page.
pub struct Recording {
    /// The first board.
    pub(super) board: Board,
    pub(super) rules: Rules,
    pub(super) skin: Skin,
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
    /// One for each move, in a game whose moves have them.
    pub(super) trails: Vec<Trail>,
    pub(super) ending: Option<Ending>,
    pub(super) steps: usize,
    /// Each tile that appears, with its code.
    pub(super) codes: BTreeMap<Look, u64>,
    pub(super) bytes: Vec<u8>,
}

/// How a game stands at rest.
pub(super) struct Tally {
    pub score: NetScore,
    /// What each goal still needs.
    pub needed: Vec<u64>,
    pub gauges: Option<String>,
    pub waiting: Vec<Waiting>,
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
        let (most, mut cleared) = (recording.bytes.len() + MAX_BYTES, 0);
        for step in moves {
            let score = playback.play(step, &mut |step| {
                recording.add(&step);
                if let Event::Round(cells) = step.event {
                    cleared += cells.len();
                }
                if recording.is_bare || (recording.bytes.len() <= most && cleared <= MAX_CLEARED) {
                    return Ok(());
                }
                Err(Error::input(format!(
                    "the game is past a page's limit of {MAX_CLEARED} cells cleared or {} MiB of \
                     changes: give fewer moves, or lower --max-rounds",
                    MAX_BYTES >> 20
                )))
            })?;
            recording.tally(&playback, score);
        }
        (recording.ending, recording.steps) = (playback.session.ending(), playback.steps());
        Ok(recording)
    }

    /// As [`Self::of`], for a page on which a person plays on. Fails past the bare rule.
    pub(crate) fn playable(level: Level, seed: Seed, moves: &[Move]) -> Result<Self> {
        if !playback::is_bare(&level) {
            return Err(Error::input(
                "--play knows only the bare rule: swaps of plain candies, with no refill, specials, \
                 jelly, watchdog, wall, belt or other gravity. A page can replay any game, with \
                 --moves",
            ));
        }
        Ok(Self { is_playable: true, ..Self::of(level, seed, moves)? })
    }

    /// The first board.
    pub(crate) fn board(&self) -> &Board {
        &self.board
    }

    fn starting_from(playback: &Playback) -> Self {
        let (level, state) = (playback.session.level(), playback.session.state());
        let mut recording = Self {
            board: playback.session.board(),
            rules: level.rules.clone(),
            skin: Skin::of(level.rules.game),
            is_bare: playback::is_bare(level),
            is_rearranged: playback.is_rearranged(),
            is_playable: false,
            jelly: state.jelly,
            goals: level.goals().collect(),
            limit: level.moves_left(),
            tallies: Vec::new(),
            trails: Vec::new(),
            ending: None,
            steps: 0,
            codes: BTreeMap::from([(Skin::of(level.rules.game).look(Tile::Empty), 0)]),
            bytes: Vec::new(),
        };
        for index in 0..recording.board.numbers().len() {
            let Self { skin, board, .. } = &recording;
            recording.push_look(skin.look_at(board, board.cell_at(index)));
        }
        recording.tally(playback, NetScore(0));
        recording
    }

    fn tally(&mut self, playback: &Playback, score: NetScore) {
        let GameState { needed, gauges, .. } = playback.session.state();
        let waiting = playback.board().map_or(Vec::new(), |board| Waiting::under(board, &gauges));
        for shot in &waiting {
            self.code(self.skin.look(Tile::Candy(shot.colour)));
        }
        let gauges = gauge_words(&gauges, &self.rules);
        self.tallies.push(Tally { score, needed, gauges, waiting });
    }

    fn add(&mut self, step: &Step) {
        match step.event {
            Event::Move(cells, trail) => {
                self.trails.extend(trail.cloned());
                self.push(0);
                self.push_cells(cells);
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
            Event::AfterRounds => self.push(2),
        }
        let Some((before, after)) = step.before.zip(step.after) else { return self.push(0) };
        let skin = self.skin;
        let has_changed = |&cell: &Cell| skin.look_at(after, cell) != skin.look_at(before, cell);
        let changed: Vec<Cell> = after.cells().filter(has_changed).collect();
        self.push(changed.len() as u64);
        for cell in changed {
            self.push(after.index(cell) as u64);
            self.push_look(skin.look_at(after, cell));
        }
    }

    fn push_cells(&mut self, cells: &[Cell]) {
        self.push(cells.len() as u64);
        for &cell in cells {
            self.push(self.board.index(cell) as u64);
        }
    }

    fn push_look(&mut self, look: Look) {
        let code = self.code(look);
        self.push(code);
    }

    fn code(&mut self, look: Look) -> u64 {
        let plain = look.tile.colour().map_or(0, Colour::number).into();
        let unusual = FIRST_UNUSUAL_CODE + self.codes.len() as u64;
        let is_plain = look.tile.is_plain() && look.joins == [false; 2];
        *self.codes.entry(look).or_insert(if is_plain { plain } else { unusual })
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
