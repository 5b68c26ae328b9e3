//! Games of one level that each take an action at a time: on the packed kernel, or on any engine.

use std::sync::Arc;

use super::frames::{Frame, code};
use crate::board::{Cell, Swap};
use crate::engine::grid::Chance;
use crate::engine::{self, Controller, Court, EngineKind, Session, Task};
use crate::kernels::packed::{Glance, Record, Turn};
use crate::rules::{Effect, Ending, Level};
use crate::{ErrorKind, Limits, Result, Seed};

/// What became of an action.
#[derive(Clone, Copy)]
pub(super) enum Acted {
    /// There was none, or it was only a part of a move.
    NoMove,
    Illegal,
    Moved(Effect),
}

impl Acted {
    /// `result` is that of [`Controller::act`].
    pub(super) fn of(result: Result<Option<Effect>>) -> Result<Self> {
        match result {
            Err(error) if error.kind() == ErrorKind::Check => Ok(Self::Illegal),
            result => Ok(result?.map_or(Self::NoMove, Self::Moved)),
        }
    }
}

pub(super) trait Team: Send + Sync {
    /// Begins a game in place of the one with this number, or after the last.
    fn start(&mut self, game: usize, seed: Seed) -> Result<()>;

    /// Takes each game's action, if it has one. The games must have been shown since they changed.
    fn act(&mut self, actions: &[Option<usize>], acted: &mut dyn FnMut(usize, Acted))
    -> Result<()>;

    /// Shows a game, and says why it cannot go on, if it cannot.
    fn show(&mut self, game: usize, frame: &mut Frame) -> Option<Ending>;
}

pub(super) fn team_for(level: &Arc<Level>) -> Box<dyn Team> {
    if engine::choose(level, Task::Play) == EngineKind::Planes {
        let (court, cells) =
            (Court::new(level, Limits::none()), level.start.board().cells().collect());
        Box::new(OnPlanes { court, cells, records: vec![], legal: vec![], turns: vec![] })
    } else {
        Box::new(OneByOne { level: level.clone(), games: Vec::new() })
    }
}

fn put<T>(items: &mut Vec<T>, index: usize, item: T) {
    match items.get_mut(index) {
        Some(old) => *old = item,
        None => items.push(item),
    }
}

struct OneByOne {
    level: Arc<Level>,
    games: Vec<Controller>,
}

impl Team for OneByOne {
    fn start(&mut self, game: usize, seed: Seed) -> Result<()> {
        let session = Session::for_task(self.level.clone(), Task::Play, seed, Limits::none())?;
        put(&mut self.games, game, Controller::new(session));
        Ok(())
    }

    fn act(
        &mut self,
        actions: &[Option<usize>],
        acted: &mut dyn FnMut(usize, Acted),
    ) -> Result<()> {
        for (number, (game, &action)) in self.games.iter_mut().zip(actions).enumerate() {
            acted(number, action.map_or(Ok(Acted::NoMove), |action| Acted::of(game.act(action)))?);
        }
        Ok(())
    }

    fn show(&mut self, game: usize, frame: &mut Frame) -> Option<Ending> {
        frame.show(&self.games[game])
    }
}

struct OnPlanes {
    court: Arc<Court>,
    /// In reading order.
    cells: Vec<Cell>,
    records: Vec<Record>,
    /// The masks that were last shown, one after another.
    legal: Vec<bool>,
    turns: Vec<Turn>,
}

impl Team for OnPlanes {
    fn start(&mut self, game: usize, seed: Seed) -> Result<()> {
        put(&mut self.records, game, self.court.start(seed)?);
        Ok(())
    }

    fn act(
        &mut self,
        actions: &[Option<usize>],
        acted: &mut dyn FnMut(usize, Acted),
    ) -> Result<()> {
        let (masks, cells) = (self.legal.chunks(self.legal.len() / actions.len()), &self.cells);
        self.turns.clear();
        self.turns.extend(actions.iter().zip(masks).map(|(action, mask)| {
            let Some(action) = action.filter(|&action| mask[action]) else { return Turn::Idle };
            let cell = cells[action / 2];
            Turn::Due(if action % 2 == 0 { Swap::right_of(cell) } else { Swap::below(cell) })
        }));
        self.court.book.play_each(&mut self.records, &mut self.turns, Limits::none())?;
        for (number, (record, turn)) in self.records.iter_mut().zip(&self.turns).enumerate() {
            let result = match *turn {
                Turn::Idle => actions[number].map_or(Acted::NoMove, |_| Acted::Illegal),
                Turn::Played(effect) => Acted::Moved(effect),
                Turn::Due(declined) => {
                    let (after, effect) = self.court.play(record, declined, Chance::Real)?;
                    *record = after;
                    Acted::Moved(effect)
                }
            };
            acted(number, result);
        }
        Ok(())
    }

    fn show(&mut self, game: usize, frame: &mut Frame) -> Option<Ending> {
        let (record, Frame { colours, tiles, jelly, mask, .. }) =
            (&self.records[game], &mut *frame);
        let unusual = &mut |rank: usize, tile| tiles[rank] = code(tile);
        let has_swap =
            self.court.book.glance(record, Glance { colours, jelly, legal: mask, unusual });
        self.legal.resize(self.records.len() * mask.len(), false);
        self.legal[game * mask.len()..][..mask.len()].copy_from_slice(mask);
        frame.show_needs(record.needed());
        record.halt.or((!has_swap).then_some(Ending::NoLegalSwap))
    }
}
