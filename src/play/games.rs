//! Games played to their end.

use super::agent::Agent;
use super::{Player, playouts};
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
pub(crate) struct Ply<'a> {
    pub(crate) index: u64,
    pub(crate) choices: usize,
    pub(crate) step: &'a Move,
    pub(crate) effect: Effect,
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
    pub(super) const UNPLAYED: Self = Self {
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

    fn add(&mut self, turn: &Effect) -> Result<()> {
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
    play_to_end(&mut engine, game.level(), player, seed, limits, &mut |ply, engine| {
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
    let parts = if engine_for(game, player, false) == EngineKind::Packed {
        share_out(game, seeds, 16, limits, |_, seeds, limits| playouts::games(game, seeds, limits))
    } else {
        share_out(game, seeds, 1, limits, |_, seeds, limits| {
            seeds
                .iter()
                .map(|&seed| any_game(game, player, seed, limits, &mut |_| Ok(())))
                .collect()
        })
    };
    Ok(parts?.concat())
}

/// Calls `play` in parallel on runs of at least `least` seeds, each with its offset and its share
/// of the memory. An error is that of the first seed, on any number of threads.
pub(crate) fn share_out<T: Send>(
    game: &Game,
    seeds: &[Seed],
    least: usize,
    limits: &Limits,
    play: impl Fn(usize, &[Seed], &Limits) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let (board, threads) = (game.level().start.board(), rayon::current_num_threads());
    let affordable = limits.memory() / (BYTES_A_CELL * board.rows() * board.columns());
    let length = match affordable.max(1) {
        at_once if at_once < threads => seeds.len().div_ceil(at_once).max(1),
        _ => (seeds.len() / (4 * threads)).clamp(least, 64 * least),
    };
    let limits = limits.shared_by(threads.min(seeds.len().div_ceil(length)));
    let runs = seeds.chunks(length).enumerate();
    parallel::map(runs, |(index, seeds)| play(index * length, seeds, &limits)).into_iter().collect()
}

/// The engine on which games run, given whether each of their moves is to be seen.
pub(crate) fn engine_for(game: &Game, player: Player, is_watched: bool) -> EngineKind {
    let only_totals = player == Player::Random && !is_watched;
    engine::choose(game.level(), if only_totals { Task::Playouts } else { Task::Play })
}

/// As [`one_game`], for any game.
pub(crate) fn any_game(
    game: &Game,
    player: Player,
    seed: Seed,
    limits: &Limits,
    watch: &mut dyn FnMut(&Ply) -> Result<()>,
) -> Result<Outcome> {
    let mut engine = engine::start(engine_for(game, player, true), &game.level, seed, limits)?;
    play_to_end(&mut *engine, game.level(), player, seed, limits, &mut |ply, _| watch(ply))
}

fn play_to_end<E: Engine + ?Sized>(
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
