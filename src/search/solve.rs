//! One run of one algorithm.

use super::{Algorithm, Answer, Game, Query, Recommendation};
use super::{depth_first, exact, layered, mcts, nrpa};
use crate::{Limits, Result, Seed};

/// Runs one algorithm on `game` from `start`. In a built-in game, the line is replayed on the
/// reference before it is returned, and if the two disagree, that is an error.
///
/// A limit is not an error: the answer then has the best line so far, and says which limit it was.
pub fn solve<G: Game>(
    game: &G,
    start: &G::Position,
    query: &Query,
    algorithm: Algorithm,
    limits: &Limits,
) -> Result<Answer<G::Move>> {
    let found = solve_unverified(game, start, query, algorithm, limits)?;
    game.verify(start, found, &limits.overtime())
}

pub(crate) fn solve_unverified<G: Game>(
    game: &G,
    start: &G::Position,
    query: &Query,
    algorithm: Algorithm,
    limits: &Limits,
) -> Result<Answer<G::Move>> {
    query.check(algorithm, game.can_repeat())?;
    let mut answer = if G::IS_SPECIALISED {
        game.specialised_search(start, query, algorithm, limits)?
    } else {
        run(game, start, query, algorithm, limits)?
    };
    conclude(game, start, query, &mut answer);
    Ok(answer)
}

/// Runs the general form of an algorithm.
pub(crate) fn run<G: Game>(
    game: &G,
    start: &G::Position,
    query: &Query,
    algorithm: Algorithm,
    limits: &Limits,
) -> Result<Answer<G::Move>> {
    match algorithm {
        Algorithm::Exact => exact::search(game, start, query, limits),
        Algorithm::Beam { width } => layered::search(game, start, query, width, limits),
        Algorithm::DepthFirst => depth_first::search(game, start, query, limits),
        Algorithm::Mcts { iterations, seed } => {
            mcts::search(game, start, query, iterations, seed, limits)
        }
        Algorithm::Nrpa { iterations, seed } => {
            nrpa::search(game, start, query, iterations, seed, limits)
        }
    }
}

/// Adds what follows from the upper bounds that are known.
pub(crate) fn conclude<G: Game>(
    game: &G,
    start: &G::Position,
    query: &Query,
    answer: &mut Answer<G::Move>,
) {
    answer.bound_by(game.upper_bound(start));
    // A line that was stopped may have yet to come to the game's last penalty.
    let is_finished = || answer.stop.is_none() || game.penalty(start).is_some();
    if answer.upper_bound == Some(answer.net()) && is_finished() {
        answer.optimal = true;
        answer.reached = query.target.map(|_| query.is_met_by(answer.net()));
    }
}

/// Chooses a move for the best expected score over the next `horizon` moves.
///
/// Every playout starts from [`Game::imagine`], so the choice cannot depend on what is hidden.
pub fn recommend<G: Game>(
    game: &G,
    position: &G::Position,
    horizon: usize,
    iterations: u64,
    seed: Seed,
    limits: &Limits,
) -> Result<Recommendation<G::Move>> {
    if G::IS_SPECIALISED {
        game.specialised_recommendation(position, horizon, iterations, seed, limits)
    } else {
        mcts::recommend(game, position, horizon, iterations, seed, None, limits)
    }
}
