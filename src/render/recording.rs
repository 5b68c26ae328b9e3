//! A game, stored as what changes in each step.
//!
//! The record is a stream of LEB128 numbers:
//!
//! ```text
//! record  = the code of each cell, by index; then steps to the end
//! step    = event, points, cells, made, needed, changes, routes
//! cells   = count, count indices; in a round, the gaps between them as they rise
//! made    = count, count indices
//! needed  = count, what each goal needs
//! changes = count, count pairs of index and code
//! routes  = length in bytes, then routes to fill it
//! route   = 2 x outside + leaves, start, count, count legs
//! leg     = 4 x index + 2 x is_late + is_jump
//! ```
//!
//! An index counts cells column by column, each from the bottom up. Under the bare rule no change or
//! route is listed: the page swaps the two cells, and lets the columns fall.

use std::collections::BTreeMap;

use super::key::gauge_words;
use super::playback::{self, Event, Playback, Step};
use super::routes::{Leg, Route, Tracer};
use super::skin::Skin;
use super::sprite::Look;
use super::trail::{Trail, Waiting};
use crate::board::{Board, Cell, Colour, Move, Swap, Tile};
use crate::rules::{Ending, Goal, Jelly, Level, Rules};
use crate::{Error, Limits, Result, Seed};

/// The largest board that can be recorded. A browser needs about five bytes a cell.
const MAX_CELLS: usize = 1 << 26;
/// The most that a record may hold past the bare rule, under which no cascade is endless.
const MAX_BYTES: usize = 64 << 20;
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
    pub(super) mode: Mode,
    /// There is none if it would make no difference.
    pub(super) seed: Option<Seed>,
    pub(super) moves: Vec<Move>,
    /// The jelly at the start. A round takes a layer from each cell that it clears.
    pub(super) jelly: Option<Jelly>,
    /// Each with what it needs at the start.
    pub(super) goals: Vec<(Goal, u64)>,
    /// The most moves that the level allows.
    pub(super) limit: Option<u64>,
    /// At the start, and after each move.
    pub(super) sidelines: Vec<Sideline>,
    /// One for each move, in a game whose moves have them.
    pub(super) trails: Vec<Trail>,
    pub(super) ending: Option<Ending>,
    pub(super) steps: usize,
    /// Each tile that appears, with its code.
    pub(super) codes: BTreeMap<Look, u64>,
    pub(super) bytes: Vec<u8>,
}

/// What a page lets a person do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Replay,
    /// Play on by the page's own rules, which are the bare rule.
    Alone,
    /// Play on by asking the server that sent the page.
    Served,
}

/// What is shown beside a board at rest.
pub(super) struct Sideline {
    pub gauges: Option<String>,
    pub waiting: Vec<Waiting>,
}

impl Recording {
    /// Plays `swaps` in the game with this seed. Fails if one is illegal, or the record is too large.
    pub fn new(level: Level, seed: Seed, swaps: &[Swap]) -> Result<Self> {
        level.validate()?;
        let moves: Vec<Move> = swaps.iter().copied().map(Move::from).collect();
        Self::of(level, seed, &moves, Mode::Replay, Limits::none())
    }

    /// As [`Self::new`], for any game and any kind of page.
    pub(crate) fn of(
        level: Level,
        seed: Seed,
        moves: &[Move],
        mode: Mode,
        limits: &Limits,
    ) -> Result<Self> {
        if mode == Mode::Alone && !playback::is_bare(&level) {
            return Err(Error::input(
                "--play knows only the bare rule: swaps of plain candies, with no refill, specials, \
                 jelly, watchdog, wall, belt or other gravity. `match3 serve` plays any game",
            ));
        }
        let (rows, columns) = (level.start.board().rows(), level.start.board().columns());
        if rows * columns > MAX_CELLS {
            return Err(Error::input(format!(
                "a {rows}x{columns} board is past a page's limit of {MAX_CELLS} cells: draw a PNG"
            )));
        }
        let mut playback = Playback::start(level, seed, None, limits)?;
        let mut recording = Self::starting_from(&playback, moves, mode);
        let mut tracer = (!recording.is_bare).then(|| Tracer::new(&playback.session));
        let (most, mut cleared) = (recording.bytes.len() + MAX_BYTES, 0);
        for step in moves {
            playback.play(step, &mut |step| {
                limits.check()?;
                recording.add(step, &tracer.as_mut().map_or(Vec::new(), |it| it.trace(step)));
                cleared += if step.event == Event::Round { step.cells.len() } else { 0 };
                if recording.is_bare || (recording.bytes.len() <= most && cleared <= MAX_CLEARED) {
                    return Ok(());
                }
                Err(Error::input(format!(
                    "the game is past a page's limit of {MAX_CLEARED} cells cleared or {} MiB of \
                     changes: give fewer moves, or lower --max-rounds",
                    MAX_BYTES >> 20
                )))
            })?;
            recording.add_sideline(&playback);
        }
        (recording.ending, recording.steps) = (playback.session.ending(), playback.steps());
        Ok(recording)
    }

    /// The first board.
    pub(crate) fn board(&self) -> &Board {
        &self.board
    }

    fn starting_from(playback: &Playback, moves: &[Move], mode: Mode) -> Self {
        let (level, state) = (playback.session.level(), playback.session.state());
        let mut recording = Self {
            board: playback.session.board(),
            rules: level.rules.clone(),
            skin: Skin::of(level.rules.game),
            is_bare: playback::is_bare(level),
            is_rearranged: playback.is_rearranged(),
            mode,
            seed: level.is_seeded().then(|| playback.session.seed()),
            moves: moves.to_vec(),
            jelly: state.jelly,
            goals: level.goals().zip(state.needed).collect(),
            limit: level.moves_left(),
            sidelines: Vec::new(),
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
        recording.add_sideline(playback);
        recording
    }

    fn add_sideline(&mut self, playback: &Playback) {
        let gauges = playback.session.gauges();
        let waiting = playback.board().map_or(Vec::new(), |board| Waiting::under(board, &gauges));
        for shot in &waiting {
            self.code(self.skin.look(Tile::Candy(shot.colour)));
        }
        let gauges = gauge_words(&gauges, &self.rules);
        self.sidelines.push(Sideline { gauges, waiting });
    }

    fn add(&mut self, step: &Step, routes: &[Route]) {
        if step.event == Event::Move {
            self.trails.extend(step.trail.cloned());
        }
        let index = |cell: &Cell| self.board.index(*cell) as u64;
        let [mut cells, made] =
            [step.cells, step.made].map(|it| Vec::from_iter(it.iter().map(index)));
        if step.event == Event::Round {
            cells.sort_unstable();
            (1..cells.len()).rev().for_each(|place| cells[place] -= cells[place - 1]);
        }
        let mut routed = Vec::new();
        for Route { start, outside, legs, leaves } in routes {
            let head = [2 * *outside as u64 + u64::from(*leaves), index(start), legs.len() as u64];
            let leg = |leg: &Leg| {
                4 * index(&leg.to) + 2 * u64::from(leg.is_late) + u64::from(leg.is_jump)
            };
            append(&mut routed, head.into_iter().chain(legs.iter().map(leg)));
        }

        append(&mut self.bytes, [step.event as u64, step.points.0]);
        for list in [&cells, &made, step.needed] {
            append(&mut self.bytes, [list.len() as u64].into_iter().chain(list.iter().copied()));
        }
        self.add_changes(step);
        self.push(routed.len() as u64);
        self.bytes.extend(routed);
    }

    fn add_changes(&mut self, step: &Step) {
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

    fn push(&mut self, number: u64) {
        append(&mut self.bytes, [number]);
    }
}

/// Appends each number, seven bits a byte from the lowest, with the top bit set if more follow.
fn append(bytes: &mut Vec<u8>, numbers: impl IntoIterator<Item = u64>) {
    for mut number in numbers {
        while number >= 0x80 {
            bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        bytes.push(number as u8);
    }
}
