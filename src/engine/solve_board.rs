//! The bare rule in one call, for a board with no level.

use super::game::Game;
use super::objective::Objective;
use super::session::Session;
use crate::board::{Board, Swap};
use crate::rules::{Level, PerftCount, Rules, Scoring};
use crate::search::{self, Algorithm, Answer, Query};
use crate::{Limits, Result, Seed};

fn session(board: &Board, scoring: Scoring, limits: &Limits) -> Result<Session> {
    board.require_plain()?;
    let level = Level::new(board.clone(), Rules::default().with_scoring(scoring));
    Session::new(Game::new(level)?, Seed::default(), limits)
}

/// Counts the legal swap sequences of each length from 1 to `depth`, which is at most 1,000.
///
/// Every swap is resolved in full: there is no table, and no shortcut at the leaves. The board must
/// be at rest. The work is shared on rayon's current thread pool.
pub fn perft(board: &Board, depth: usize, limits: &Limits) -> Result<Vec<PerftCount>> {
    session(board, Scoring::Chains, limits)?.perft(depth, limits)
}

/// [`search::solve`] on a board at rest, under the bare rule.
pub fn solve_board(
    board: &Board,
    objective: Objective,
    query: &Query,
    algorithm: Algorithm,
    limits: &Limits,
) -> Result<Answer<Swap>> {
    let (scoring, gain) = objective.parts();
    let session = session(board, scoring, limits)?;
    let game = session.game().with_gain(gain);
    let answer = search::solve(&game, session.position(), query, algorithm, limits)?;
    Ok(answer.map(|step| Swap::try_from(step).expect("a move of the game of swaps")))
}
