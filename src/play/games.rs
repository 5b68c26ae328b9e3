//! Games played to their end.

use super::agent::Agent;
use super::lanes::Lanes;
use super::outcome::{Outcome, Ply, Watcher};
use super::policy::{Decision, Policy};
use crate::board::Move;
use crate::engine::{Playable, Session};
use crate::{Limits, Result, Rng, Seed, parallel};

/// The limit on moves in a game that sets none, since with a refill it may never end.
pub const DEFAULT_SWAPS: u64 = 10_000;

/// About what a game in progress holds for each cell: copies of its grid, and its legal moves.
const BYTES_A_CELL: usize = 64;

/// Plays the game with this seed, and calls `watch` after each move.
///
/// The seed alone decides the first board and the spawner's random numbers, so players can be
/// compared on the same seeds. Fails if the game cannot start, a move is illegal, a score is too
/// large to hold, or a limit is reached.
pub fn one_game<G: Playable>(
    game: &G,
    player: impl Policy<G>,
    seed: Seed,
    limits: &Limits,
    mut watch: impl FnMut(&Ply),
) -> Result<Outcome> {
    play_out(Session::new(game.clone(), seed, limits)?, &player, limits, &mut |ply| {
        watch(ply);
        Ok(())
    })
}

/// The move that `player` would make, with its random numbers from `seed`. There is none if the game
/// is over.
pub fn one_move<G: Playable>(
    session: &Session<G>,
    player: impl Policy<G>,
    seed: Seed,
    limits: &Limits,
) -> Result<Option<Move>> {
    let (moves, rng) = (&session.shortest_moves(), &mut seed.rng());
    let decision = &mut Decision { session, moves, rng, nodes: &mut 0, limits };
    (!moves.is_empty()).then(|| player.choose(decision)).transpose()
}

/// Plays the game of each seed, in parallel. Each outcome is that of [`one_game`], and they are in
/// the order of the seeds.
pub fn many_games<G: Playable>(
    game: &G,
    player: impl Policy<G>,
    seeds: &[Seed],
    limits: &Limits,
) -> Result<Vec<Outcome>> {
    let play = |_, seeds: &[Seed], limits: &Limits| some_games(game, &player, seeds, limits, None);
    Ok(share_out(game, &player, seeds, limits, play)?.concat())
}

/// Plays the game of each seed on this thread, and shows `watch` each move with the number of its
/// game. A game's moves come in order, but those of other games may come between them, which lets
/// the simple players play many games at once.
pub fn watch_games<G: Playable>(
    game: &G,
    player: impl Policy<G>,
    seeds: &[Seed],
    limits: &Limits,
    mut watch: impl FnMut(usize, &Ply),
) -> Result<Vec<Outcome>> {
    let mut show = |number, ply: &Ply| {
        watch(number, ply);
        Ok(())
    };
    some_games(game, &player, seeds, limits, Some(&mut show))
}

/// Calls `play` in parallel on runs of seeds, each with its offset and its share of the memory. An
/// error is that of the first seed, on any number of threads.
pub(super) fn share_out<G: Playable, T: Send>(
    game: &G,
    player: &dyn Policy<G>,
    seeds: &[Seed],
    limits: &Limits,
    play: impl Fn(usize, &[Seed], &Limits) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let board = game.built_in().map(|game| game.level().start.board());
    let game_bytes = BYTES_A_CELL * board.map_or(1, |board| board.rows() * board.columns());
    // A game's search or rows need room too.
    let (affordable, threads) = (limits.memory() / (2 * game_bytes), rayon::current_num_threads());
    let least = if Lanes::suit(game.built_in(), player.built_in()) { 64 } else { 1 };
    let length = match affordable.max(1) {
        at_once if at_once < threads => seeds.len().div_ceil(at_once).max(1),
        _ => (seeds.len() / (4 * threads)).clamp(least, 64 * least),
    };
    let limits = limits.shared_by(threads.min(seeds.len().div_ceil(length))).holding(game_bytes);
    let runs = seeds.chunks(length).enumerate();
    parallel::map(runs, |(index, seeds)| play(index * length, seeds, &limits)).into_iter().collect()
}

/// As [`watch_games`], with a watcher that is optional and may fail.
pub(super) fn some_games<G: Playable>(
    game: &G,
    player: &dyn Policy<G>,
    seeds: &[Seed],
    limits: &Limits,
    mut watch: Option<Watcher>,
) -> Result<Vec<Outcome>> {
    let (mut shown, most) = (vec![0; seeds.len()], game.max_moves().unwrap_or(DEFAULT_SWAPS));
    let outcomes = match Lanes::of(game.built_in(), player.built_in()) {
        Some(lanes) => {
            let is_watched = watch.is_some();
            let mut show = |number: usize, ply: &Ply| {
                shown[number] += 1;
                watch.as_mut().map_or(Ok(()), |watch| watch(number, ply))
            };
            lanes.play(seeds, most, limits, is_watched.then_some(&mut show))?
        }
        None => vec![None; seeds.len()],
    };
    // A game that the kernel declined is played again, and shown from where that left off.
    let mut play = |number: usize| {
        let session = Session::new(game.clone(), seeds[number], limits)?;
        play_out(session, player, limits, &mut |ply| match &mut watch {
            Some(watch) if ply.index >= shown[number] => watch(number, ply),
            _ => Ok(()),
        })
    };
    (0..).zip(outcomes).map(|(number, outcome)| outcome.map_or_else(|| play(number), Ok)).collect()
}

/// What [`one_game`] gives for this seed under each of some limits on moves, which take the place of
/// the game's own. If they rise, the moves that a limit cannot sway are played only once.
pub fn at_each_limit<G: Playable>(
    game: &G,
    player: &Agent,
    seed: Seed,
    allowed: &[u64],
    limits: &Limits,
) -> Result<Vec<Outcome>> {
    let first = GameInPlay::new(Session::new(game.clone(), seed, limits)?);
    let mut shared = first.clone();
    let play = |&most: &u64| {
        let unswayed = most.saturating_sub(player.player().horizon());
        if shared.outcome.swaps > unswayed {
            shared = first.clone();
        }
        shared.session.set_moves_left(Some(most - shared.outcome.swaps));
        shared.play_until(unswayed, player, limits, &mut |_| Ok(()))?;
        shared.clone().play_until(most, player, limits, &mut |_| Ok(()))
    };
    allowed.iter().map(play).collect()
}

pub(super) fn play_out<G: Playable>(
    mut session: Session<G>,
    player: &dyn Policy<G>,
    limits: &Limits,
    watch: &mut dyn FnMut(&Ply) -> Result<()>,
) -> Result<Outcome> {
    session.set_moves_left(session.moves_left().or(Some(DEFAULT_SWAPS)));
    GameInPlay::new(session).play_until(u64::MAX, player, limits, watch)
}

/// A session, with its player's random numbers and what its moves have come to.
#[derive(Clone)]
struct GameInPlay<G: Playable> {
    session: Session<G>,
    rng: Rng,
    outcome: Outcome,
}

impl<G: Playable> GameInPlay<G> {
    fn new(session: Session<G>) -> Self {
        Self { rng: session.seed().for_player().rng(), session, outcome: Outcome::UNPLAYED }
    }

    /// Plays until the game is over, or has had so many moves.
    fn play_until(
        &mut self,
        last: u64,
        player: &dyn Policy<G>,
        limits: &Limits,
        watch: &mut dyn FnMut(&Ply) -> Result<()>,
    ) -> Result<Outcome> {
        let Self { session, rng, outcome } = self;
        let mut moves = session.shortest_moves();
        while !moves.is_empty() && outcome.swaps < last {
            limits.check()?;
            let nodes = &mut outcome.nodes;
            let step =
                &player.choose(&mut Decision { session, moves: &moves, rng, nodes, limits })?;
            let effect = session.play_within(step, limits)?;
            watch(&Ply { index: outcome.swaps, choices: moves.len(), step, effect })?;
            outcome.add(&effect)?;
            moves.clear();
            session.list_shortest_moves(&mut moves);
        }
        Ok(Outcome { ending: session.ending().unwrap_or(outcome.ending), ..*outcome })
    }
}
