//! Starting and searching sessions, as many tests do.

use match3_lab::board::Move;
use match3_lab::engine::{Gain, Session};
use match3_lab::game::Game;
use match3_lab::rules::Level;
use match3_lab::search::{self, Algorithm, Answer, Query};
use match3_lab::{Limits, Result, Seed};

pub fn start(level: &str, seed: u64) -> Session {
    Session::start(level.parse().unwrap(), Seed(seed), &Limits::default()).unwrap()
}

pub fn session_of(game: &Game, seed: Seed) -> Result<Session> {
    Session::new(game.clone(), seed, &Limits::default())
}

/// The same game on each engine that can play it, the quickest first.
pub fn on_every_engine(level: &Level, seed: Seed) -> Result<Vec<Session>> {
    Game::on_every_engine(level)?.iter().map(|game| session_of(game, seed)).collect()
}

/// One run of one algorithm for the score, knowing the candies to come.
pub fn solve(session: &Session, query: &Query, algorithm: Algorithm) -> Result<Answer<Move>> {
    solve_within(session, Gain::Score, query, algorithm, &Limits::default())
}

pub fn solve_within(
    session: &Session,
    gain: Gain,
    query: &Query,
    algorithm: Algorithm,
    limits: &Limits,
) -> Result<Answer<Move>> {
    search::solve(&session.game().with_gain(gain), session.position(), query, algorithm, limits)
}
