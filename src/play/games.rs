//! Games played to their end.

use rayon::prelude::*;

use super::seat::Seat;
use super::{Player, vectorised};
use crate::game::{Ending, Game, Position, Turn};
use crate::rules::Score;
use crate::{Limits, Result, Seed};

/// The limit on swaps in a level that sets none, since with a refill a game may never end.
pub const DEFAULT_SWAPS: u64 = 10_000;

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

/// How a game went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// Why it ended. A last swap that also leaves no legal swap is [`Ending::OutOfSwaps`].
    pub ending: Ending,
    /// The swaps played.
    pub swaps: u64,
    /// The sum of their scores.
    pub score: Score,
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
        chains: 0,
        candies: 0,
        rounds: 0,
        deepest: 0,
        progress: 0,
        rescues: 0,
        nodes: 0,
    };

    fn add(&mut self, turn: &Turn) -> Result<()> {
        self.swaps += 1;
        self.score = self.score.plus(turn.score)?;
        self.chains += turn.cascade.chains;
        self.candies += turn.cascade.candies;
        self.rounds += turn.cascade.rounds;
        self.deepest = self.deepest.max(turn.cascade.rounds);
        self.progress += turn.progress;
        self.rescues += u64::from(turn.rescued);
        Ok(())
    }
}

/// Plays the game with this seed, and calls `watch` after each swap.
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
    let most_swaps = game.level().swaps.unwrap_or(DEFAULT_SWAPS);
    let mut position = game.start(seed)?;
    let mut seat = Seat::new(player, game, seed);
    let (mut outcome, mut legal) = (Outcome::UNPLAYED, position.legal_swaps());
    while outcome.swaps < most_swaps && !legal.is_empty() {
        limits.check()?;
        let swap = seat.choose(&position, &legal, most_swaps - outcome.swaps, limits)?;
        let turn = game.play(&mut position, swap)?;
        watch(&Step { index: outcome.swaps, choices: legal.len(), turn, position: &position });
        outcome.add(&turn)?;
        legal.clear();
        position.append_swaps(&mut legal);
    }
    let ending = match position.ending() {
        Some(Ending::NoLegalSwap) if outcome.swaps == most_swaps => Ending::OutOfSwaps,
        ending => ending.unwrap_or(Ending::OutOfSwaps),
    };
    Ok(Outcome { ending, nodes: seat.nodes, ..outcome })
}

/// Plays [`one_game`] for each seed, in parallel. The outcomes are in the order of the seeds.
pub fn many_games(
    game: &Game,
    player: Player,
    seeds: &[Seed],
    limits: &Limits,
) -> Result<Vec<Outcome>> {
    let parts: Vec<Result<Vec<Outcome>>> = match vectorised::terms(game, player) {
        Some(terms) => {
            let share = (seeds.len() / (4 * rayon::current_num_threads())).clamp(16, 1024);
            seeds
                .par_chunks(share)
                .map(|part| vectorised::games(game, terms, part, limits))
                .collect()
        }
        None => {
            let play = |&seed: &Seed| Ok(vec![one_game(game, player, seed, limits, |_| {})?]);
            seeds.par_iter().map(play).collect()
        }
    };
    // Collecting in two steps makes the error that of the first seed, on any number of threads.
    Ok(parts.into_iter().collect::<Result<Vec<_>>>()?.concat())
}
