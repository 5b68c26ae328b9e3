//! A game as a row of steps, which pages and still pictures number alike.

use std::collections::{BTreeMap, BTreeSet};

use super::trail::Trail;
use crate::board::{Board, Cell, Move, Tile};
use crate::engine::Session;
use crate::rules::{Cascade, Crush, Level, NetScore, Round, Score};
use crate::{Limits, Result, Seed};

/// What happens in a step.
#[derive(Clone, Copy)]
pub(super) enum Event<'a> {
    /// A move is made with these cells, and nothing is crushed yet.
    Move(&'a [Cell], Option<&'a Trail>),
    /// These cells are cleared, and the rest fall.
    Round(&'a [Cell]),
    /// The board changes with nothing cleared, as when belts move or a row rises.
    AfterRounds,
}

pub(super) struct Step<'a> {
    /// How many steps came before.
    pub number: usize,
    pub event: Event<'a>,
    pub points: Score,
    /// Under the bare rule this is right only for the step that was asked for.
    pub before: Option<&'a Board>,
    /// The bare rule has none: the event says it all, and the board may be huge.
    pub after: Option<&'a Board>,
}

/// Sees each step. Its error stops the game.
pub(super) type Viewer<'a> = &'a mut dyn FnMut(Step) -> Result<()>;

/// A game that is being shown.
pub(super) struct Playback {
    pub session: Session,
    cursor: Cursor,
    moves: u64,
    won: Score,
}

/// Counts the steps, and keeps the board where it is needed.
struct Cursor {
    is_bare: bool,
    steps: usize,
    wanted: Option<usize>,
    board: Option<Board>,
}

/// Whether only swaps, crushes and straight falls change the board, in either order of crushing.
pub(super) fn is_bare(level: &Level) -> bool {
    level.rules.clone().with_crush(Crush::Together).is_bare()
        && level.start.board().is_plain()
        && level.first_jelly().is_none()
}

impl Playback {
    /// Starts the game with this seed. The step that follows `wanted` others is shown its board.
    pub fn start(level: Level, seed: Seed, wanted: Option<usize>) -> Result<Self> {
        let is_bare = is_bare(&level);
        let mut session = Session::start(level, seed, Limits::none())?;
        // Any list of legal moves can be shown.
        session.set_moves_left(None);
        let board = (!is_bare || wanted.is_some()).then(|| session.board());
        let cursor = Cursor { is_bare, steps: 0, wanted, board };
        Ok(Self { session, cursor, moves: 0, won: Score(0) })
    }

    pub fn steps(&self) -> usize {
        self.cursor.steps
    }

    /// The board as it stands, if it is kept up, which under the bare rule it is not.
    pub fn board(&self) -> Option<&Board> {
        self.cursor.board.as_ref().filter(|_| !self.cursor.is_bare)
    }

    /// Whether the watchdog shuffled the given board before the first move.
    pub fn is_rearranged(&self) -> bool {
        let level = self.session.level();
        level.rules.watchdog.is_some() && self.cursor.board.as_ref() != Some(level.start.board())
    }

    /// Plays a move, shows its steps, and gives the game's score after it.
    pub fn play(&mut self, step: &Move, view: Viewer) -> Result<NetScore> {
        self.moves += 1;
        let (noun, number) = (self.session.level().rules.game.profile().noun, self.moves);
        self.show_move(step, view).map_err(|error| error.at(format_args!("{noun} {number}")))
    }

    fn show_move(&mut self, step: &Move, view: Viewer) -> Result<NetScore> {
        let Self { session, cursor, .. } = self;
        if cursor.is_bare && cursor.wanted == Some(cursor.steps + 1) {
            cursor.board = Some(session.board());
        }
        let scoring = session.level().rules.scoring;
        let (mut cascade, mut earned) = (Cascade::default(), Score(0));
        let (motion, multiplier) = (session.motion(step), session.gauges().multiplier.unwrap_or(1));
        let form = session.level().rules.game.profile().form;
        // A move is shown only once the engine has taken it for legal.
        let mut is_open = false;
        let mut open = |cursor: &mut Cursor, view: Viewer| {
            if std::mem::replace(&mut is_open, true) {
                return Ok(());
            }
            let (cells, trail) = match &cursor.board {
                Some(board) => Trail::of(form, &motion, board),
                None => (step.cells().to_vec(), None),
            };
            let event = Event::Move(&cells, trail.as_ref());
            cursor.show(event, Score(0), &|board| motion.carry_out(board), view)
        };
        let effect = session.play_watched(step, &mut |round, cleared, snapshot| {
            open(cursor, view)?;
            if round == Round::default() {
                return cursor.show(Event::AfterRounds, Score(0), snapshot, view);
            }
            cascade.add(round);
            let before =
                std::mem::replace(&mut earned, scoring.score(&cascade)?.times(multiplier.into())?);
            cursor.show(Event::Round(cleared), Score(earned.0 - before.0), snapshot, view)
        })?;
        open(cursor, view)?;
        let at_rest = (!cursor.is_bare).then(|| session.board());
        if let Some(at_rest) = at_rest.filter(|at_rest| Some(at_rest) != cursor.board.as_ref()) {
            cursor.show(Event::AfterRounds, Score(0), &|board| board.clone_from(&at_rest), view)?;
        }
        self.won = self.won.plus(effect.score)?;
        Ok(self.won.less(effect.penalty))
    }
}

impl Cursor {
    fn show(
        &mut self,
        event: Event,
        points: Score,
        advance: &dyn Fn(&mut Board),
        view: Viewer,
    ) -> Result<()> {
        let mut after = if self.is_bare { None } else { self.board.clone() };
        after.iter_mut().for_each(advance);
        let (number, before) = (self.steps, self.board.as_ref());
        view(Step { number, event, points, before, after: after.as_ref() })?;
        self.steps += 1;
        if !self.is_bare {
            self.board = after;
        } else if self.wanted == Some(self.steps) {
            self.board.iter_mut().for_each(advance);
        }
        Ok(())
    }
}

impl Step<'_> {
    /// The cells that a round clears but nothing falls into, since a special candy is made there.
    pub fn kept(&self) -> Vec<Cell> {
        let (Event::Round(cleared), Some(before), Some(after)) =
            (self.event, self.before, self.after)
        else {
            return Vec::new();
        };
        let mut by_column: BTreeMap<usize, BTreeSet<Cell>> = BTreeMap::new();
        for &cell in cleared {
            by_column.entry(cell.column).or_default().insert(cell);
        }
        let mut kept = Vec::new();
        for (column, cleared) in by_column {
            let loose = |board| loose_upward(board, column);
            let mut landed = loose(after).map(|cell| after.get(cell)).peekable();
            let mut survivors = loose(before).filter(|cell| !cleared.contains(cell)).peekable();
            for cell in loose(before) {
                let next_survivor = survivors.peek().map(|&cell| before.get(cell));
                let is_new = |tile: &Tile| !tile.is_plain() && Some(*tile) != next_survivor;
                if survivors.next_if_eq(&cell).is_some() {
                    landed.next();
                } else if landed.next_if(|tile| is_new(tile) && tile.part().is_none()).is_some() {
                    kept.push(cell);
                }
            }
        }
        kept
    }
}

/// The cells of a column whose tiles can fall, from the bottom.
fn loose_upward(board: &Board, column: usize) -> impl Iterator<Item = Cell> {
    let cells = (0..board.rows()).rev().map(move |row| Cell::new(row, column));
    cells.filter(|&cell| board.get(cell).is_loose())
}
