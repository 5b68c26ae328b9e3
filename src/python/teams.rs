//! Games that each take an action at a time: on the packed kernel, or on any engine.

use std::sync::Arc;

use super::arrays::{Frames, Rows};
use super::task::Task;
use crate::board::{Cell, Swap};
use crate::engine::{Controller, PlanesBackend, Session};
use crate::kernels::packed::{Attempt, BatchBuffers, ObservationBuffers, PackedState, SwapStatus};
use crate::rules::{Effect, Ending};
use crate::{ErrorKind, Limits, Result, Seed};

/// What became of an action.
#[derive(Clone, Copy)]
pub(super) enum Acted<T = f64> {
    /// There was none, or it was only a part of a move.
    NoMove,
    Illegal,
    Moved(T),
}

impl<T> Acted<T> {
    /// `result` is that of [`Controller::act`].
    pub(super) fn of(result: Result<Option<T>>) -> Result<Self> {
        match result {
            Err(error) if error.kind() == ErrorKind::Check => Ok(Self::Illegal),
            result => Ok(result?.map_or(Self::NoMove, Self::Moved)),
        }
    }
}

/// Its games know of no limit on moves.
pub(super) trait Team: Send + Sync {
    /// Begins a game in place of the one with this number, or after the last.
    fn start(&mut self, game: usize, level: usize, seed: Seed) -> Result<()>;

    /// Takes each game's action, if it has one.
    fn act(&mut self, actions: &[Option<u32>], acted: &mut [Acted]) -> Result<()>;

    /// Shows each game, its legal actions, and why it cannot go on, if it cannot.
    fn show(&mut self, out: &mut Frames, mask: &mut Rows<u8>, endings: &mut [Option<Ending>]);
}

/// What the teams of an arena share.
pub(super) struct Levels {
    pub(super) tasks: Vec<Task>,
    /// There are none unless every level suits the kernel.
    kernels: Option<Vec<LevelOnPlanes>>,
}

struct LevelOnPlanes {
    backend: PlanesBackend,
    /// For each cell of the padded board that is the level's own, its place among those.
    ranks: Vec<Option<u8>>,
}

impl Levels {
    pub(super) fn new(tasks: Vec<Task>) -> Self {
        let on_planes = |Task { game, observer, .. }: &Task| {
            let backend = PlanesBackend::for_lanes(game.shared_level())?;
            let (own, padded) = (observer.size, observer.shape.size());
            let rank = |index| {
                let (row, column) = (index / padded.columns, index % padded.columns);
                (row < own.rows && column < own.columns).then(|| (row * own.columns + column) as u8)
            };
            Some(LevelOnPlanes { backend, ranks: (0..padded.cells() as usize).map(rank).collect() })
        };
        Self { kernels: tasks.iter().map(on_planes).collect(), tasks }
    }

    pub(super) fn team(self: &Arc<Self>) -> Box<dyn Team> {
        let (levels, games) = (self.clone(), Vec::new());
        match self.kernels {
            Some(_) => Box::new(OnPlanes {
                levels,
                states: Vec::new(),
                level_of: Vec::new(),
                by_level: Vec::new(),
                attempts: Vec::new(),
            }),
            None => Box::new(OneByOne { levels, games }),
        }
    }

    fn on_planes(&self, level: usize) -> &LevelOnPlanes {
        &self.kernels.as_ref().expect("the team is on planes")[level]
    }
}

fn points(effect: Effect) -> f64 {
    effect.net().0 as f64
}

fn put<T>(items: &mut Vec<T>, index: usize, item: T) {
    match items.get_mut(index) {
        Some(old) => *old = item,
        None => items.push(item),
    }
}

struct OneByOne {
    levels: Arc<Levels>,
    /// Each with its level.
    games: Vec<(usize, Controller)>,
}

impl Team for OneByOne {
    fn start(&mut self, game: usize, level: usize, seed: Seed) -> Result<()> {
        let task = &self.levels.tasks[level];
        let mut session = Session::new(task.game.clone(), seed, Limits::none())?;
        session.set_moves_left(None);
        put(
            &mut self.games,
            game,
            (level, Controller::padded(session, task.observer.shape.size())),
        );
        Ok(())
    }

    fn act(&mut self, actions: &[Option<u32>], acted: &mut [Acted]) -> Result<()> {
        for (((_, game), action), acted) in self.games.iter_mut().zip(actions).zip(acted) {
            let effect = action.map_or(Ok(None), |action| game.act(action as usize));
            *acted = Acted::of(effect.map(|effect| effect.map(points)))?;
        }
        Ok(())
    }

    fn show(&mut self, out: &mut Frames, mask: &mut Rows<u8>, endings: &mut [Option<Ending>]) {
        for (number, (level, game)) in self.games.iter().enumerate() {
            self.levels.tasks[*level].observer.show_game(out, number, game);
            let legal = game.legal();
            legal.iter().for_each(|&action| mask.of(number)[action] = 1);
            endings[number] = legal.is_empty().then(|| game.session().ending()).flatten();
        }
    }
}

struct OnPlanes {
    levels: Arc<Levels>,
    states: Vec<PackedState>,
    level_of: Vec<usize>,
    /// Each level that is in play, with its games. It is empty if a game has changed level since.
    by_level: Vec<(usize, Vec<usize>)>,
    attempts: Vec<Attempt>,
}

impl OnPlanes {
    fn sort_by_level(&mut self) {
        if self.by_level.is_empty() {
            let (mut games, levels) = (Vec::from_iter(0..self.states.len()), &self.level_of);
            games.sort_by_key(|&game| levels[game]);
            let groups = games.chunk_by(|&one, &other| levels[one] == levels[other]);
            self.by_level.extend(groups.map(|games| (levels[games[0]], games.to_vec())));
        }
    }
}

impl Team for OnPlanes {
    fn start(&mut self, game: usize, level: usize, seed: Seed) -> Result<()> {
        let first = self.levels.on_planes(level).backend.deal(seed, Limits::none())?;
        put(&mut self.states, game, first);
        if self.level_of.get(game) != Some(&level) {
            put(&mut self.level_of, game, level);
            self.by_level.clear();
        }
        Ok(())
    }

    fn act(&mut self, actions: &[Option<u32>], acted: &mut [Acted]) -> Result<()> {
        self.sort_by_level();
        let Self { levels, states, by_level, attempts, .. } = self;
        for (level, games) in by_level {
            let LevelOnPlanes { backend, ranks } = levels.on_planes(*level);
            attempts.clear();
            for &game in &*games {
                let Some(action) = actions[game] else {
                    acted[game] = Acted::NoMove;
                    continue;
                };
                let (is_downward, status) = (action % 2 == 1, SwapStatus::Illegal);
                match ranks[action as usize / 2].filter(|_| states[game].halt.is_none()) {
                    Some(rank) => attempts.push(Attempt { game, rank, is_downward, status }),
                    None => acted[game] = Acted::Illegal,
                }
            }
            backend.kernel.play_each(states, attempts);
            for &Attempt { game, rank, is_downward, status } in &*attempts {
                acted[game] = match status {
                    SwapStatus::Illegal => Acted::Illegal,
                    SwapStatus::Played(score) => Acted::Moved(score.0 as f64),
                    SwapStatus::Declined => {
                        let (rank, width) =
                            (rank as usize, levels.tasks[*level].observer.size.columns);
                        let cell = Cell::new(rank / width, rank % width);
                        let swap =
                            if is_downward { Swap::below(cell) } else { Swap::right_of(cell) };
                        let played = backend.play_swap(&mut states[game], swap);
                        Acted::of(played.map(|effect| Some(points(effect))))?
                    }
                };
            }
        }
        Ok(())
    }

    fn show(&mut self, out: &mut Frames, mask: &mut Rows<u8>, endings: &mut [Option<Ending>]) {
        self.sort_by_level();
        for (level, games) in &self.by_level {
            let Task { observer, game: rules, .. } = &self.levels.tasks[*level];
            let boards = ObservationBuffers {
                colours: out.colours.values,
                tiles: out.tiles.values,
                contents: out.contents.values,
                jelly: out.jelly.values,
            };
            let all =
                &mut BatchBuffers { cells: out.colours.each, boards, legal: mask.values, endings };
            self.levels.on_planes(*level).backend.kernel.observe_each(&self.states, games, all);
            if !observer.shows_more_than_cells() {
                continue;
            }
            for &game in games {
                let packed = &self.states[game];
                let waits = packed.cannons(rules.level().rules.fixtures.cannons.len());
                observer.finish(out, game, packed.needed(), waits.iter().copied());
                if observer.size != observer.shape.size() {
                    observer.pad(mask.of(game), 0);
                }
            }
        }
    }
}
