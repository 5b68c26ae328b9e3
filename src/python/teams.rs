//! Games of one level that each take an action at a time: on the packed kernel, or on any engine.

use super::frames::Frame;
use crate::board::{Cell, Swap};
use crate::engine::{Chance, Controller, Game, PlanesBackend, Session};
use crate::kernels::packed::{ObservationBuffers, PackedState, SwapStatus};
use crate::rules::{Effect, Ending};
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

pub(super) fn team_for(game: &Game) -> Box<dyn Team> {
    match PlanesBackend::for_lanes(game.shared_level()) {
        Some(backend) => {
            let cells = game.level().start.board().cells().collect();
            Box::new(OnPlanes { backend, cells, states: vec![], legal: vec![], turns: vec![] })
        }
        None => Box::new(OneByOne { rules: game.clone(), games: Vec::new() }),
    }
}

fn put<T>(items: &mut Vec<T>, index: usize, item: T) {
    match items.get_mut(index) {
        Some(old) => *old = item,
        None => items.push(item),
    }
}

struct OneByOne {
    rules: Game,
    games: Vec<Controller>,
}

impl Team for OneByOne {
    fn start(&mut self, game: usize, seed: Seed) -> Result<()> {
        let mut session = Session::new(self.rules.clone(), seed, Limits::none())?;
        // The arena counts the moves, and an illegal action among them.
        session.set_moves_left(None);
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
    backend: PlanesBackend,
    /// In reading order.
    cells: Vec<Cell>,
    states: Vec<PackedState>,
    /// The masks that were last shown, one after another.
    legal: Vec<bool>,
    turns: Vec<SwapStatus>,
}

impl Team for OnPlanes {
    fn start(&mut self, game: usize, seed: Seed) -> Result<()> {
        put(&mut self.states, game, self.backend.deal(seed, Limits::none())?);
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
            let Some(action) = action.filter(|&action| mask[action]) else {
                return SwapStatus::Idle;
            };
            let cell = cells[action / 2];
            SwapStatus::Due(if action % 2 == 0 { Swap::right_of(cell) } else { Swap::below(cell) })
        }));
        self.backend.kernel.play_each(&mut self.states, &mut self.turns, Limits::none())?;
        for (number, (packed, turn)) in self.states.iter_mut().zip(&self.turns).enumerate() {
            let result = match *turn {
                SwapStatus::Idle => actions[number].map_or(Acted::NoMove, |_| Acted::Illegal),
                SwapStatus::Played(effect) => Acted::Moved(effect),
                SwapStatus::Due(declined) => {
                    let (after, effect) =
                        self.backend.swap(packed, declined, Chance::Real, Limits::none())?;
                    *packed = after;
                    Acted::Moved(effect)
                }
            };
            acted(number, result);
        }
        Ok(())
    }

    fn show(&mut self, game: usize, frame: &mut Frame) -> Option<Ending> {
        let (packed, Frame { colours, tiles, contents, jelly, mask, .. }) =
            (&self.states[game], &mut *frame);
        let legal = packed.halt.is_none().then_some(&mut **mask);
        let has_swap = self
            .backend
            .kernel
            .observe(packed, ObservationBuffers { colours, tiles, contents, jelly, legal });
        self.legal.resize(self.states.len() * mask.len(), false);
        self.legal[game * mask.len()..][..mask.len()].copy_from_slice(mask);
        frame.show_needs(packed.needed());
        packed.halt.or((!has_swap).then_some(Ending::NoLegalSwap))
    }
}
