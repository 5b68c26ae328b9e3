//! Games played to their end.

use super::Player;
use super::abreast::{self, Watcher};
use super::agent::Agent;
use crate::board::Move;
use crate::engine::grid::GridEngine;
use crate::engine::{self, Engine, EngineKind, Gain, Task};
use crate::game::{Game, Position, Turn};
use crate::games::swap;
use crate::rules::{Effect, Ending, Level, Score};
use crate::{Limits, Result, Seed, parallel};

/// The limit on swaps in a level that sets none, since with a refill a game may never end.
pub const DEFAULT_SWAPS: u64 = 10_000;

/// About what a game in progress holds for each cell: copies of its grid, and its legal moves.
const BYTES_A_CELL: usize = 64;

/// One swap of a game.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Step<'a> {
    /// How many swaps came before it.
    pub index: u64,
    /// How many legal swaps the player had to choose from.
    pub choices: usize,
    /// The swap, and what it did.
    pub turn: Turn,
    /// The position that it left.
    pub position: &'a Position,
}

/// One move of any game.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Ply<'a> {
    /// How many moves came before it.
    pub index: u64,
    /// How many legal moves the player had to choose from.
    pub choices: usize,
    /// The move.
    pub step: &'a Move,
    /// What it did.
    pub effect: Effect,
}

/// How a game went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// Why it ended. A last swap that also leaves no legal swap is [`Ending::OutOfSwaps`].
    pub ending: Ending,
    /// The moves played.
    pub swaps: u64,
    /// The points that they won.
    pub score: Score,
    /// The points lost by how the game ended.
    pub penalty: Score,
    /// The chains crushed.
    pub chains: u64,
    /// The candies crushed.
    pub candies: u64,
    /// The rounds of all cascades.
    pub rounds: u64,
    /// The rounds of the longest cascade.
    pub deepest: u64,
    /// The points, candies or blockers gained towards the goal.
    pub progress: u64,
    /// The swaps after which the watchdog stepped in.
    pub rescues: u64,
    /// The swaps that the player tried in its head: its cost, on any machine.
    pub nodes: u64,
}

impl Outcome {
    pub(crate) const UNPLAYED: Self = Self {
        ending: Ending::OutOfSwaps,
        swaps: 0,
        score: Score(0),
        penalty: Score(0),
        chains: 0,
        candies: 0,
        rounds: 0,
        deepest: 0,
        progress: 0,
        rescues: 0,
        nodes: 0,
    };

    pub(crate) fn add(&mut self, turn: &Effect) -> Result<()> {
        self.swaps += 1;
        self.score = self.score.plus(turn.score)?;
        self.penalty = turn.penalty;
        self.chains += turn.cascade.chains;
        self.candies += turn.cascade.candies;
        self.rounds += turn.cascade.rounds;
        self.deepest = self.deepest.max(turn.cascade.rounds);
        self.progress += turn.progress;
        self.rescues += u64::from(turn.rescued);
        Ok(())
    }
}

/// Plays the game of swaps with this seed, and calls `watch` after each swap.
///
/// The seed alone decides the first board and the spawner's random numbers, so players can be
/// compared on the same seeds. Fails if the game cannot start, a score is too large to hold, or a
/// limit is reached.
pub fn one_game(
    game: &Game,
    player: Player,
    seed: Seed,
    limits: &Limits,
    mut watch: impl FnMut(&Step),
) -> Result<Outcome> {
    game.require_swaps()?;
    let mut engine = GridEngine::<swap::Game>::start(&game.level, seed, limits)?;
    on_engine(&mut engine, game.level(), player, seed, limits, &mut |ply, engine| {
        let (turn, position) = (Turn::of(ply.step, ply.effect)?, &engine.position);
        watch(&Step { index: ply.index, choices: ply.choices, turn, position });
        Ok(())
    })
}

/// Plays the game of each seed, in parallel. The outcomes are in the order of the seeds.
///
/// The level may be of any game. For one of swaps, each outcome is that of [`one_game`].
pub fn many_games(
    game: &Game,
    player: Player,
    seeds: &[Seed],
    limits: &Limits,
) -> Result<Vec<Outcome>> {
    let play = |_, seeds: &[Seed], limits: &Limits| some_games(game, player, seeds, limits, None);
    Ok(share_out(game, player, seeds, limits, play)?.concat())
}

/// Plays the game of each seed on this thread, and shows `watch` each move with the number of its
/// game. A game's moves come in order, but those of other games may come between them.
///
/// The level may be of any game. With no position to show, this is many times quicker than
/// [`one_game`].
pub fn watch_games(
    game: &Game,
    player: Player,
    seeds: &[Seed],
    limits: &Limits,
    mut watch: impl FnMut(usize, &Ply),
) -> Result<Vec<Outcome>> {
    let mut show = |number, ply: &Ply| {
        watch(number, ply);
        Ok(())
    };
    some_games(game, player, seeds, limits, Some(&mut show))
}

/// Calls `play` in parallel on runs of seeds, each with its offset and its share
/// of the memory. An error is that of the first seed, on any number of threads.
pub(crate) fn share_out<T: Send>(
    game: &Game,
    player: Player,
    seeds: &[Seed],
    limits: &Limits,
    play: impl Fn(usize, &[Seed], &Limits) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let (board, threads) = (game.level().start.board(), rayon::current_num_threads());
    // A game's search or rows need room too.
    let game_bytes = BYTES_A_CELL * board.rows() * board.columns();
    let affordable = limits.memory() / (2 * game_bytes);
    let is_abreast =
        engine_for(game) == EngineKind::Planes && abreast::policy(player, game.level()).is_some();
    let least = if is_abreast { 64 } else { 1 };
    let length = match affordable.max(1) {
        at_once if at_once < threads => seeds.len().div_ceil(at_once).max(1),
        _ => (seeds.len() / (4 * threads)).clamp(least, 64 * least),
    };
    let limits = limits.shared_by(threads.min(seeds.len().div_ceil(length))).holding(game_bytes);
    let runs = seeds.chunks(length).enumerate();
    parallel::map(runs, |(index, seeds)| play(index * length, seeds, &limits)).into_iter().collect()
}

/// The engine on which games run.
pub(crate) fn engine_for(game: &Game) -> EngineKind {
    engine::choose(game.level(), Task::Play)
}

/// As [`watch_games`], with a watcher that is optional and may fail.
pub(crate) fn some_games(
    game: &Game,
    player: Player,
    seeds: &[Seed],
    limits: &Limits,
    mut watch: Option<Watcher>,
) -> Result<Vec<Outcome>> {
    let kind = engine_for(game);
    if kind == EngineKind::Planes {
        return abreast::games(game, player, seeds, limits, watch);
    }
    let play = |(number, &seed)| {
        let mut engine = engine::start(kind, &game.level, seed, limits)?;
        on_engine(&mut *engine, game.level(), player, seed, limits, &mut |ply, _| {
            watch.as_mut().map_or(Ok(()), |watch| watch(number, ply))
        })
    };
    seeds.iter().enumerate().map(play).collect()
}

pub(super) fn on_engine<E: Engine + ?Sized>(
    engine: &mut E,
    level: &Level,
    player: Player,
    seed: Seed,
    limits: &Limits,
    watch: &mut dyn FnMut(&Ply, &E) -> Result<()>,
) -> Result<Outcome> {
    let most = level.moves_left().unwrap_or(DEFAULT_SWAPS);
    let mut agent = Agent::new(player, Gain::to_win(level), seed, limits);
    let (mut outcome, mut legal) = (Outcome::UNPLAYED, Vec::new());
    engine.moves(&mut legal);
    while outcome.swaps < most && !legal.is_empty() {
        limits.check()?;
        let step = &agent.choose(engine, &legal, most - outcome.swaps)?;
        let effect = engine.play(step, None)?;
        watch(&Ply { index: outcome.swaps, choices: legal.len(), step, effect }, engine)?;
        outcome.add(&effect)?;
        legal.clear();
        engine.moves(&mut legal);
    }
    let ending = Ending::of_game(engine.ending(), outcome.swaps == most);
    Ok(Outcome { ending, nodes: agent.nodes, ..outcome })
}
