//! A game in progress, on the engine that suits it.

use std::sync::Arc;

use super::grid::{GridEngine, Position};
use super::interface::Watcher;
use super::{Engine, EngineKind, Home, Task, choose};
use crate::board::{Board, Motion, Move};
use crate::games::swap;
use crate::reference::Twin;
use crate::rules::{Effect, Ending, Gauges, Level, PerftCount, Standing, Start};
use crate::{Limits, Result, Seed};

/// A game of any kind in progress. It does not enforce the level's limit on moves.
pub struct Session {
    pub(super) level: Arc<Level>,
    pub(super) seed: Seed,
    pub(super) limits: Limits,
    pub(super) kind: EngineKind,
    pub(super) engine: Box<dyn Engine>,
    /// The moves since the level's first board, if that is known.
    played: Option<u64>,
}

impl Clone for Session {
    fn clone(&self) -> Self {
        let (level, limits) = (self.level.clone(), self.limits.clone());
        Self { level, limits, engine: self.engine.fork(), ..*self }
    }
}

impl Session {
    /// The first position of the game with this seed. All that the session does is under `limits`.
    ///
    /// Fails if the level cannot be played, its board is not at rest, or no random one is found.
    pub fn start(level: Level, seed: Seed, limits: &Limits) -> Result<Self> {
        level.validate()?;
        Self::for_task(level, Task::Search, seed, limits)
    }

    /// The same game on each engine that can play it, for tests.
    #[doc(hidden)]
    pub fn on_every_engine(level: &Level, seed: Seed) -> Result<Vec<Self>> {
        let mut kinds = vec![Home::of(level.rules.game).kind];
        for task in [Task::Step, Task::Count, Task::Play] {
            let kind = choose(level, task);
            kinds.extend(Some(kind).filter(|kind| !kinds.contains(kind)));
        }
        let start = |kind| Self::on(kind, Arc::new(level.clone()), seed, Limits::none());
        kinds.into_iter().map(start).collect()
    }

    /// As [`Self::start`], for a level that has been checked.
    pub(crate) fn for_task(
        level: impl Into<Arc<Level>>,
        task: Task,
        seed: Seed,
        limits: &Limits,
    ) -> Result<Self> {
        let level = level.into();
        Self::on(choose(&level, task), level, seed, limits)
    }

    fn on(kind: EngineKind, level: Arc<Level>, seed: Seed, limits: &Limits) -> Result<Self> {
        let engine = super::start(kind, &level, seed, limits)?;
        Ok(Self { level, seed, limits: limits.clone(), kind, engine, played: Some(0) })
    }

    /// Takes up a game of swaps after any number of moves.
    pub(crate) fn at(level: &Arc<Level>, position: Position, limits: &Limits) -> Self {
        let engine = Box::new(GridEngine::<swap::Game>::at(level, position, limits));
        Self {
            level: level.clone(),
            seed: Seed::default(),
            limits: limits.clone(),
            kind: EngineKind::Grid,
            engine,
            played: None,
        }
    }

    /// The name of the engine.
    pub fn engine(&self) -> &'static str {
        self.kind.name()
    }

    /// The board as it stands.
    pub fn board(&self) -> Board {
        self.engine.board()
    }

    /// The legal moves, in reading order. There are none once the game has ended.
    ///
    /// Where drag has over 2¹⁹ paths, these are only the paths of one step.
    pub fn moves(&self) -> Vec<Move> {
        self.every_move().unwrap_or_else(|| self.shortest_moves())
    }

    /// What a player sees beside the board.
    pub fn gauges(&self) -> Gauges {
        self.engine.standing().gauges
    }

    /// Why the game cannot go on, if it cannot.
    pub fn ending(&self) -> Option<Ending> {
        self.engine.ending()
    }

    /// What the goal still needs, if there is one.
    pub fn needed(&self) -> Option<u64> {
        self.engine.standing().needed.into_iter().reduce(u64::saturating_add)
    }

    /// The layers of jelly left, as rows, if the level has any.
    pub fn jelly(&self) -> Option<Vec<Vec<u8>>> {
        self.engine.standing().jelly.map(|jelly| jelly.0)
    }

    /// Plays a move and all that follows it.
    ///
    /// Fails with [`ErrorKind::Check`](crate::ErrorKind::Check), changing nothing, if the move is
    /// illegal or the game has ended. After any other error the game cannot go on.
    pub fn play(&mut self, step: &Move) -> Result<Effect> {
        self.play_watched(step, None)
    }

    /// Counts the move sequences of each length from 1 to `depth`, which is at most 1,000.
    pub fn perft(&self, depth: usize) -> Result<Vec<PerftCount>> {
        self.engine.perft(depth, &self.limits)
    }

    /// The same position on the reference, for tests.
    #[doc(hidden)]
    pub fn twin(&self) -> Result<Twin> {
        let board = match &self.level.start {
            // The user's own board owes nothing to the engine.
            Start::Board(given)
                if self.played == Some(0) && self.level.rules.watchdog.is_none() =>
            {
                given.clone()
            }
            _ => self.board(),
        };
        Twin::new(self.level.clone(), board, &self.standing())
    }

    /// The first position of the same game, under other limits.
    pub(crate) fn restarted(&self, limits: &Limits) -> Result<Self> {
        Self::on(self.kind, self.level.clone(), self.seed, limits)
    }

    /// All the legal moves, unless they are too many.
    pub(crate) fn every_move(&self) -> Option<Vec<Move>> {
        self.engine.every_move()
    }

    /// The legal moves, but of paths only those of one step.
    pub(crate) fn shortest_moves(&self) -> Vec<Move> {
        let mut moves = Vec::new();
        self.engine.moves(&mut moves);
        moves
    }

    /// What a player would see a legal move do.
    pub(crate) fn motion(&self, step: &Move) -> Motion {
        let form = self.level.rules.game.profile().form;
        self.engine.shot(step).map_or_else(|| Motion::of(form, step), Motion::Shot)
    }

    pub(crate) fn level(&self) -> &Level {
        &self.level
    }

    pub(crate) fn limits(&self) -> &Limits {
        &self.limits
    }

    pub(crate) fn is_on(&self, kind: EngineKind) -> bool {
        self.kind == kind
    }

    pub(crate) fn standing(&self) -> Standing {
        let played = self.level.resumed.played.saturating_add(self.played.unwrap_or(0));
        Standing { played, ..self.engine.standing() }
    }

    pub(crate) fn play_watched(&mut self, step: &Move, watch: Option<Watcher>) -> Result<Effect> {
        self.engine
            .play(step, watch)
            .inspect(|_| self.played = self.played.map(|played| played + 1))
    }

    pub(crate) fn preview(&self, step: &Move, watch: Option<Watcher>) -> Result<Effect> {
        self.engine.preview(step, watch)
    }
}
