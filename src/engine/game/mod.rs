//! A level that is ready to be played and searched.

mod worth;

use std::fmt;
use std::sync::Arc;

use super::backend::{Backend, Root};
use super::choice::Engine;
use super::distance::GoalDistance;
use super::objective::{Chance, Gain};
use super::observation::Observation;
use super::position::Position;
use super::verify::Replay;
use crate::board::{Board, Motion, Move};
use crate::games::watcher::Watcher;
use crate::reference::ReferenceGame;
use crate::rules::{Effect, Ending, GameState, Goal, Level, PerftCount, Score, Spawner, Start};
use crate::search::stream::{self, Streaming};
use crate::search::{self, Algorithm, Answer, Counters, Query, Recommendation, Total};
use crate::{Error, Limits, Result, Rng, Seed};

/// How much worse than the first a position may be, and still count for more than a loss.
const DISTANCE_SLACK: u64 = 600;
/// A given board of at most so many cells is compared with what the engine makes of it.
const MOST_COMPARED_CELLS: usize = 1 << 24;

/// A level of any built-in game, checked and compiled for the engine that suits it. It is cheap to
/// clone. A [`Session`](super::Session) plays and searches it.
///
/// It is also a [`search::Game`]. [`search::solve`] follows a position's own random numbers, and so
/// knows the candies to come, and [`search::recommend`] does not. Neither knows of the level's limit
/// on moves.
///
/// ```
/// use match3_lab::engine::Session;
/// use match3_lab::game::{Gain, Game};
/// use match3_lab::search::{Algorithm, Query, solve};
/// use match3_lab::{Limits, Seed};
///
/// let game = Game::new("refill = 'uniform'\ngoal = '3 of colour 1'".parse()?)?;
/// let (game, limits) = (game.with_gain(Gain::Progress), Limits::default());
/// let session = Session::new(game.clone(), Seed(1), &limits)?;
/// let query = Query::default().max_moves(3);
/// let answer = solve(&game, session.position(), &query, Algorithm::Exact, &limits)?;
/// assert_eq!(Some(answer.score.0), session.needed());
/// # Ok::<(), match3_lab::Error>(())
/// ```
#[derive(Clone)]
pub struct Game {
    compiled: Arc<Compiled>,
    gain: Gain,
    chance: Chance,
    /// With no goal to count towards, a line advances by how far its distance from a win comes
    /// under this.
    farthest: Option<u64>,
}

struct Compiled {
    level: Arc<Level>,
    engine: Engine,
    backend: Box<dyn Backend>,
    distance: Option<GoalDistance>,
    /// Whether a goal is to clear a part that spreads.
    may_grow: bool,
}

impl Game {
    /// Fails, naming the setting, if the level cannot be played or its goal cannot be met.
    pub fn new(level: Level) -> Result<Self> {
        level.validate()?;
        Self::of_valid(level)
    }

    pub(crate) fn of_valid(level: Level) -> Result<Self> {
        Self::on(Engine::for_level(&level), level.into())
    }

    /// The same level on each engine that can play it, for tests.
    #[doc(hidden)]
    pub fn on_every_engine(level: &Level) -> Result<Vec<Self>> {
        Engine::all_for(level).map(|engine| Self::on(engine, level.clone().into())).collect()
    }

    fn on(engine: Engine, level: Arc<Level>) -> Result<Self> {
        let backend = engine.backend(&level)?;
        let distance = GoalDistance::of(&level).filter(|_| engine != Engine::Compact);
        let may_grow =
            level.goals().any(|goal| matches!(goal, Goal::Clear(part) if level.spreads(part)));
        let compiled = Arc::new(Compiled { level, engine, backend, distance, may_grow });
        Ok(Self { compiled, gain: Gain::Score, chance: Chance::Real, farthest: None })
    }

    /// The same game, in which [`search::solve`] maximises `gain` rather than the score.
    #[must_use]
    pub fn with_gain(&self, gain: Gain) -> Self {
        Self { gain, farthest: None, ..self.clone() }
    }

    /// The level.
    pub fn level(&self) -> &Level {
        &self.compiled.level
    }

    /// The name of the engine.
    pub fn engine(&self) -> &'static str {
        self.compiled.engine.name()
    }

    pub(crate) fn shared_level(&self) -> &Arc<Level> {
        &self.compiled.level
    }

    fn backend(&self) -> &dyn Backend {
        &*self.compiled.backend
    }

    fn root<'a>(&self, position: &'a Position) -> Root<'a> {
        Root { position, gain: self.gain, chance: self.chance }
    }

    /// The game as a search from `position` is to see it.
    pub(super) fn viewed(&self, position: &Position, gain: Gain, chance: Chance) -> Self {
        let is_unguided = gain == Gain::Advance && self.level().goal.is_none();
        let farthest = is_unguided.then(|| self.backend().distance(position) + DISTANCE_SLACK);
        Self { compiled: self.compiled.clone(), gain, chance, farthest }
    }

    pub(super) fn first_position(&self, seed: Seed, limits: &Limits) -> Result<Position> {
        let position = self.backend().start(seed, limits)?;
        // The reference checks lines from the engine's board, so that must be the user's.
        if let Level { start: Start::Board(given), rules, .. } = self.level()
            && rules.watchdog.is_none()
            && given.rows() * given.columns() <= MOST_COMPARED_CELLS
            && *given != self.board_of(&position)
        {
            return Err(Error::check("the engine changed the board before the first move"));
        }
        Ok(position)
    }

    pub(crate) fn board_of(&self, position: &Position) -> Board {
        self.backend().board(position)
    }

    pub(super) fn state(&self, position: &Position) -> GameState {
        self.backend().state(position)
    }

    /// Why play cannot go on, whatever the limit on moves.
    pub(crate) fn ending_at(&self, position: &Position) -> Option<Ending> {
        let is_stuck = || !self.backend().has_moves(position);
        position.halt().or_else(|| is_stuck().then_some(Ending::NoLegalSwap))
    }

    /// The legal moves, but of paths only those of one step.
    pub(super) fn shortest_moves(&self, position: &Position, moves: &mut Vec<Move>) {
        if position.halt().is_none() {
            self.backend().moves(position, moves);
        }
    }

    pub(super) fn has_longer_moves(&self, position: &Position) -> bool {
        self.backend().paths().is_some_and(|paths| paths.has_longer_paths(position))
    }

    /// Whether [`search::Game::moves`] lists every legal move.
    #[inline]
    pub(super) fn can_list(&self, position: &Position) -> bool {
        self.backend().paths().is_none_or(|paths| paths.can_list(position))
    }

    /// A legal move by chance, where the `shortest` are not all.
    pub(super) fn random_path(
        &self,
        position: &Position,
        shortest: &[Move],
        rng: &mut Rng,
    ) -> Option<Move> {
        self.backend().paths().map(|paths| paths.random_path(position, shortest, rng))
    }

    /// What a player would see a legal move do.
    pub(super) fn motion(&self, position: &Position, step: &Move) -> Motion {
        let (form, shot) =
            (self.level().rules.game.profile().form, self.backend().shot(position, step));
        shot.map_or_else(|| Motion::of(form, step), Motion::Shot)
    }

    /// Plays a move and all that follows it. An illegal one changes nothing.
    pub(super) fn play_watched(
        &self,
        position: &mut Position,
        step: &Move,
        watch: Option<Watcher>,
        limits: &Limits,
    ) -> Result<Effect> {
        self.backend().play(position, step, self.chance, watch, limits)
    }

    pub(super) fn afterstate_of(
        &self,
        position: &Position,
        step: &Move,
        limits: &Limits,
    ) -> Result<(Position, Effect)> {
        self.backend().after(position, step, Chance::None, limits)
    }

    pub(super) fn show(&self, position: &Position, seen: &mut Observation) {
        self.backend().observe(position, seen);
        seen.needed.extend_from_slice(position.needs());
        seen.ending = position.halt();
    }

    pub(super) fn shortlist_at(
        &self,
        position: &Position,
        nodes: u64,
        moves: &mut Vec<Move>,
        limits: &Limits,
    ) -> Result<u64> {
        match self.backend().paths() {
            Some(paths) if position.halt().is_none() && paths.has_longer_paths(position) => {
                let root =
                    Root { position, gain: Gain::to_win(self.level()), chance: Chance::None };
                paths.shortlist(root, nodes, moves, limits)
            }
            _ => {
                self.shortest_moves(position, moves);
                Ok(0)
            }
        }
    }

    /// Counts the move sequences of each length, and their last moves' chains.
    pub(super) fn perft(
        &self,
        position: &Position,
        depth: usize,
        limits: &Limits,
    ) -> Result<Vec<PerftCount>> {
        let backend = self.backend();
        if let Some(paths) = backend.paths() {
            return paths.perft(position, depth, limits);
        }
        let new = &|depth| backend.counter(depth, limits);
        let counters = Counters { bytes_a_depth: backend.counter_bytes_a_depth(), new };
        search::perft_by(&self.with_gain(Gain::Chains), position, depth, limits, counters)
    }

    /// The same position on the reference.
    pub(crate) fn reference(&self, position: &Position) -> Result<ReferenceGame> {
        let (board, state) = (self.board_of(position), self.state(position));
        let reference = ReferenceGame::new(self.compiled.level.clone(), board, &state)?;
        Ok(if self.chance == Chance::None { reference.without_refill() } else { reference })
    }

    /// Where each move takes candies that do not come back, a limit that cannot bind only stops
    /// positions merging.
    fn without_idle_limit(&self, start: &Position, query: &Query) -> Query {
        let (rules, fewest) = (&self.level().rules, self.level().rules.game.profile().fewest);
        let dwindles = !matches!(self.compiled.engine, Engine::Grid | Engine::Planes)
            && self.chance == Chance::Real
            && fewest > 0
            && rules.spawner == Spawner::None;
        let is_idle = |most| dwindles && most as u64 >= self.backend().candies(start) / fewest;
        if query.max_moves.is_some_and(is_idle) { query.without_limit() } else { *query }
    }

    /// Whether a beam search of this question can be saved in a scratch folder.
    pub(crate) fn has_restarts(&self, start: &Position, query: &Query) -> bool {
        self.backend().has_restarts(self.root(start), &self.without_idle_limit(start, query))
    }

    pub(crate) fn check_question(
        &self,
        start: &Position,
        query: &Query,
        spills: bool,
    ) -> Result<()> {
        let needs_goal =
            self.gain == Gain::Progress || (self.gain == Gain::Advance && self.farthest.is_none());
        let streams = matches!(self.compiled.engine, Engine::Packed | Engine::Groups);
        Err(Error::input(if needs_goal && self.level().goal.is_none() {
            "the level has no goal to make progress towards"
        } else if spills && !(streams && stream::suits(self, start, query)) {
            "--scratch needs a board of up to about 15x15 plain candies, under the bare rule or in \
             collapse, with no refill, and no --count or --fewest; it cannot hold combo scores that \
             may pass 2^48, or serve --deepest in collapse"
        } else {
            return Ok(());
        }))
    }
}

impl search::Game for Game {
    type Position = Position;
    type Move = Move;

    /// Where drag has over 2¹⁹ paths, these are only the paths of one step, and applying one fails.
    fn moves(&self, position: &Position, moves: &mut Vec<Move>) {
        match self.backend().paths() {
            Some(paths) if paths.can_list(position) => paths.list(position, moves),
            _ => self.shortest_moves(position, moves),
        }
    }

    fn playout_moves(&self, position: &Position, moves: &mut Vec<Move>) {
        if self.backend().paths().is_some() {
            self.moves(position, moves);
        } else if position.halt().is_none() {
            self.backend().playout_moves(self.root(position), moves);
        }
    }

    fn apply(&self, position: &Position, step: Move) -> Result<(Position, Score)> {
        self.apply_within(position, &step, Limits::none())
    }

    #[inline]
    fn apply_within(
        &self,
        position: &Position,
        step: &Move,
        limits: &Limits,
    ) -> Result<(Position, Score)> {
        // A search that had not seen every move might call its line optimal.
        if !self.can_list(position) {
            return Err(Error::input("there are too many paths to try each: lower --steps"));
        }
        let (next, effect) = self.backend().after(position, step, self.chance, limits)?;
        let gain = self.gain_by(&effect, position, &next);
        Ok((next, gain))
    }

    #[inline]
    fn total(&self) -> Total {
        if self.farthest.is_some() { Total::Max } else { self.gain.total() }
    }

    #[inline]
    fn penalty(&self, position: &Position) -> Option<Score> {
        if self.gain == Gain::Score && self.level().rules.scoring.scores_the_end() {
            self.backend().last_penalty(position)
        } else {
            Some(Score(0))
        }
    }

    fn promise(&self, position: &Position) -> f64 {
        self.evaluation(position)
    }

    fn remaining(&self, position: &Position) -> Option<u64> {
        let is_dry = self.chance == Chance::None || self.level().rules.spawner == Spawner::None;
        is_dry.then(|| self.backend().remaining(position)).flatten()
    }

    fn upper_bound(&self, position: &Position) -> Option<Score> {
        // No line makes more progress than one that meets the goal, unless that can grow.
        match self.gain {
            Gain::Progress => position.needed().map(Score).filter(|_| !self.compiled.may_grow),
            _ => self.backend().upper_bound(self.root(position)),
        }
    }

    fn move_code(&self, position: &Position, step: &Move) -> u64 {
        self.backend().move_code(position, step)
    }

    fn can_repeat(&self) -> bool {
        self.level().rules.can_repeat()
    }

    fn heap_bytes(&self, position: &Position) -> usize {
        position.heap_bytes()
    }

    fn imagine(&self, position: &Position, seed: Seed) -> Position {
        let mut sample = position.clone();
        sample.determinize(&self.level().rules.spawner, seed);
        sample
    }

    const IS_SPECIALISED: bool = true;

    fn specialised_search(
        &self,
        start: &Position,
        query: &Query,
        algorithm: Algorithm,
        limits: &Limits,
    ) -> Result<Answer<Move>> {
        let query = &self.without_idle_limit(start, query);
        let spills = algorithm == Algorithm::Exact && limits.scratch().is_some();
        self.check_question(start, query, spills)?;
        if let Some(answer) = self.backend().search(self.root(start), query, algorithm, limits)? {
            return Ok(answer);
        }
        match self.backend().keys(self.gain) {
            Some(keys) => {
                Streaming { game: self, keys: &*keys }.run(start, query, algorithm, limits)
            }
            None => search::run(self, start, query, algorithm, limits),
        }
    }

    fn specialised_recommendation(
        &self,
        position: &Position,
        horizon: usize,
        iterations: u64,
        seed: Seed,
        limits: &Limits,
    ) -> Result<Recommendation<Move>> {
        match self.backend().paths() {
            Some(paths) => paths.recommend(self.root(position), horizon, iterations, seed, limits),
            None => {
                search::recommend_by_tree(self, position, horizon, iterations, seed, None, limits)
            }
        }
    }

    fn verify(
        &self,
        start: &Position,
        answer: Answer<Move>,
        limits: &Limits,
    ) -> Result<Answer<Move>> {
        let has_watchdog = self.chance != Chance::None && self.level().rules.watchdog.is_some();
        let beside = has_watchdog.then(|| (self.backend(), start.clone()));
        Replay { reference: self.reference(start)?, beside, gain: self.gain, limits }.verify(answer)
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game").field("level", self.level()).field("gain", &self.gain).finish()
    }
}
