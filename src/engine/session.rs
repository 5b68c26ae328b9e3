//! A game in progress, on the engine that suits it. Every line that it finds is checked.

use std::sync::Arc;

use super::audit::Audit;
use super::grid::{GridEngine, Position};
use super::interface::{Tree, Watcher};
use super::{Engine, EngineKind, Explored, Gain, Home, Sight, Task, choose};
use crate::board::{Board, Motion, Move};
use crate::games::swap;
use crate::reference::Twin;
use crate::rules::{Effect, Ending, Gauges, Goal, Level, PerftCount, Spawner, Standing, Start};
use crate::search::{Algorithm, Answer, Query, Recommendation};
use crate::{Error, Limits, Result, Seed};

/// A game of any kind in progress. It does not enforce the level's limit on moves.
pub struct Session {
    level: Arc<Level>,
    limits: Limits,
    kind: EngineKind,
    engine: Box<dyn Engine>,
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
        Ok(Self { level, limits: limits.clone(), kind, engine, played: Some(0) })
    }

    /// Takes up a game of swaps after any number of moves.
    pub(crate) fn at(level: &Arc<Level>, position: Position, limits: &Limits) -> Self {
        let engine = Box::new(GridEngine::<swap::Game>::at(level, position, limits));
        Self {
            level: level.clone(),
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

    /// Searches from here, knowing the candies to come. The line is replayed on the reference
    /// before it is returned, and if the two disagree, that is an error.
    pub fn solve(&self, gain: Gain, query: &Query, algorithm: Algorithm) -> Result<Answer<Move>> {
        if matches!(gain, Gain::Progress | Gain::Advance) && self.level.goal.is_none() {
            return Err(Error::input("the level has no goal to make progress towards"));
        }
        let query = &self.without_idle_limit(query);
        let mut found =
            self.engine.tree(gain, Sight::Full).solve(query, algorithm, &self.limits)?;
        // No line makes more progress than one that meets the goal, unless chocolate spreads.
        let may_grow = self.level.goals().any(|goal| goal == Goal::ClearChocolate);
        found.optimal |=
            gain == Gain::Progress && !may_grow && Some(found.score.0) == self.needed();
        self.audit(gain, Sight::Full)?.answer(found)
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

    /// As [`Self::solve`], as if nothing refilled.
    pub(crate) fn plan(
        &self,
        gain: Gain,
        query: &Query,
        algorithm: Algorithm,
    ) -> Result<Answer<Move>> {
        let sight = Sight::Board(Seed::default());
        let found = self.engine.tree(gain, sight).solve(query, algorithm, &self.limits)?;
        self.audit(gain, sight)?.answer(found)
    }

    /// The move with the best expected gain over the next `horizon` moves.
    pub(crate) fn recommend(
        &self,
        gain: Gain,
        horizon: usize,
        iterations: u64,
        seed: Seed,
    ) -> Result<Recommendation<Move>> {
        let tree = self.engine.tree(gain, Sight::Odds);
        let advice = tree.recommend(horizon, iterations, seed, &self.limits)?;
        self.audit(gain, Sight::Board(seed))?.legality(advice.step.as_slice())?;
        Ok(advice)
    }

    /// Shows `report` the graph of the positions within `max_moves`.
    pub(crate) fn explore<T>(
        &self,
        max_moves: Option<usize>,
        report: impl FnOnce(Explored) -> Result<T>,
    ) -> Result<T> {
        let tree: Box<dyn Tree> = self.engine.tree(Gain::Score, Sight::Full);
        let explored = tree
            .explore(max_moves, &self.limits)
            .map_err(|error| error.at("the graph is incomplete"))?;
        self.audit(Gain::Score, Sight::Full)?.line(
            &explored.line,
            explored.score,
            explored.penalty,
        )?;
        report(explored)
    }

    /// Where each move takes candies that do not come back, a limit that cannot bind only stops
    /// positions merging.
    fn without_idle_limit(&self, query: &Query) -> Query {
        let (rules, is_general) =
            (&self.level.rules, matches!(self.kind, EngineKind::Grid | EngineKind::Planes));
        let fewest = rules.game.profile().fewest;
        let dwindles = !is_general && fewest > 0 && rules.spawner == Spawner::None;
        let Some(most) = query.max_moves.filter(|_| dwindles) else { return *query };
        let longest = self.engine.candies() / fewest;
        if (most as u64) < longest { *query } else { query.without_limit() }
    }

    fn audit(&self, gain: Gain, sight: Sight) -> Result<Audit<'_>> {
        let (twin, escort) = match sight {
            Sight::Board(_) => (self.twin()?.without_refill(), None),
            _ => (self.twin()?, self.level.rules.watchdog.map(|_| self.engine.fork())),
        };
        Ok(Audit { twin, escort, gain, limits: &self.limits })
    }
}
