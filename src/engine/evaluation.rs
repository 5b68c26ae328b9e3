//! Giving a game another evaluation.

use std::sync::Arc;

use super::game::Game;
use super::objective::{Chance, Gain};
use super::observation::Observation;
use super::playable::Playable;
use super::position::Position;
use super::reward::Reward;
use crate::board::{Board, Move};
use crate::rules::{Effect, Ending, Score};
use crate::search::{self, Algorithm, Answer, Query, Recommendation, Total};
use crate::{Limits, Result, Seed};

/// A guess at the points still to be gained from a position. A closure of the game and the position
/// is one.
pub trait Evaluation<G: search::Game>: Send + Sync {
    /// Beam search keeps the positions whose score plus this is highest. It never affects what is
    /// proved.
    fn evaluate(&self, game: &G, position: &G::Position) -> f64;

    /// Appends the evaluation of each position, from all of which so many moves are left, if there
    /// is a limit. Override it if a batch is quicker, or the moves left matter.
    fn evaluate_all(
        &self,
        game: &G,
        positions: &[&G::Position],
        _moves_left: Option<u64>,
        values: &mut Vec<f64>,
    ) -> Result<()> {
        values.extend(positions.iter().map(|position| self.evaluate(game, position)));
        Ok(())
    }

    /// Declares it a value function: the sum of this reward that is still to come from an
    /// afterstate. The `beam`, `tree` and `expert` players then play for that reward, and count the
    /// evaluation in full.
    fn reward(&self) -> Option<Reward> {
        None
    }
}

impl<G: search::Game, F: Fn(&G, &G::Position) -> f64 + Send + Sync> Evaluation<G> for F {
    fn evaluate(&self, game: &G, position: &G::Position) -> f64 {
        self(game, position)
    }
}

/// A game whose beam searches, and so whose `beam` player, rank positions by another [`Evaluation`].
///
/// ```
/// use match3_lab::engine::{Playable, Session};
/// use match3_lab::game::{Game, Position};
/// use match3_lab::search::{Evaluated, Method, Request};
/// use match3_lab::{Limits, Seed};
///
/// let colours_left = |game: &Game, position: &Position| game.board(position).colours().len() as f64;
/// let game = Evaluated::new(Game::new("game = 'hex'\nswaps = 4".parse()?)?, colours_left);
/// let request = Request { algorithm: Some(Method::Beam), width: Some(10), ..Request::default() };
/// let report = Session::new(game, Seed(1), &Limits::default())?.search(&request, &Limits::default())?;
/// assert_eq!(report.line()?.moves.len(), 4);
/// # Ok::<(), match3_lab::Error>(())
/// ```
#[derive(Clone)]
pub struct Evaluated<G: search::Game> {
    game: G,
    evaluation: Arc<dyn Evaluation<G>>,
}

impl<G: search::Game> Evaluated<G> {
    /// `game`, with `evaluation` in place of its own.
    pub fn new(game: G, evaluation: impl Evaluation<G> + 'static) -> Self {
        Self { game, evaluation: Arc::new(evaluation) }
    }
}

/// Writes methods that pass their arguments on to the game within.
macro_rules! forward {
    ($(fn $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {
        $(fn $name(&self, $($argument: $type),*) $(-> $result)? {
            self.game.$name($($argument),*)
        })*
    };
}

impl<G: search::Game> search::Game for Evaluated<G> {
    type Position = G::Position;
    type Move = G::Move;

    fn promise(&self, position: &G::Position) -> f64 {
        self.evaluation.evaluate(&self.game, position)
    }

    fn evaluate_all(
        &self,
        positions: &[&G::Position],
        moves_left: Option<u64>,
        values: &mut Vec<f64>,
    ) -> Result<()> {
        self.evaluation.evaluate_all(&self.game, positions, moves_left, values)
    }

    const IS_SPECIALISED: bool = G::IS_SPECIALISED;

    /// A beam that is made for a game has that game's own evaluation built in.
    fn specialised_search(
        &self,
        start: &G::Position,
        query: &Query,
        algorithm: Algorithm,
        limits: &Limits,
    ) -> Result<Answer<G::Move>> {
        match algorithm {
            Algorithm::Beam { .. } => search::run(self, start, query, algorithm, limits),
            _ => self.game.specialised_search(start, query, algorithm, limits),
        }
    }

    forward! {
        fn moves(position: &G::Position, moves: &mut Vec<G::Move>);
        fn playout_moves(position: &G::Position, moves: &mut Vec<G::Move>);
        fn apply(position: &G::Position, step: G::Move) -> Result<(G::Position, Score)>;
        fn apply_within(position: &G::Position, step: &G::Move, limits: &Limits)
            -> Result<(G::Position, Score)>;
        fn apply_all(
            plays: &[(&G::Position, G::Move)],
            results: &mut Vec<(G::Position, Score)>,
            limits: &Limits
        ) -> Result<()>;
        fn total() -> Total;
        fn penalty(position: &G::Position) -> Option<Score>;
        fn remaining(position: &G::Position) -> Option<u64>;
        fn upper_bound(position: &G::Position) -> Option<Score>;
        fn move_code(position: &G::Position, step: &G::Move) -> u64;
        fn can_repeat() -> bool;
        fn heap_bytes(position: &G::Position) -> usize;
        fn imagine(position: &G::Position, seed: Seed) -> G::Position;
        fn specialised_recommendation(
            position: &G::Position, horizon: usize, iterations: u64, seed: Seed, limits: &Limits
        ) -> Result<Recommendation<G::Move>>;
        fn verify(start: &G::Position, answer: Answer<G::Move>, limits: &Limits)
            -> Result<Answer<G::Move>>;
    }
}

impl<G: Playable> Playable for Evaluated<G> {
    fn view(&self, position: &G::Position, gain: Gain, chance: Chance) -> Result<Self> {
        let game = self.game.view(position, gain, chance)?;
        Ok(Self { game, evaluation: self.evaluation.clone() })
    }

    fn reward(&self) -> Option<Reward> {
        self.evaluation.reward()
    }

    fn built_in_position(position: &G::Position) -> Option<&Position> {
        G::built_in_position(position)
    }

    forward! {
        fn start(seed: Seed, limits: &Limits) -> Result<G::Position>;
        fn board(position: &G::Position) -> Board;
        fn play(position: &mut G::Position, step: &Move, limits: &Limits) -> Result<Effect>;
        fn check_legal(position: &G::Position, step: &Move) -> Result<()>;
        fn ending(position: &G::Position) -> Option<Ending>;
        fn max_moves() -> Option<u64>;
        fn has_chance() -> bool;
        fn afterstate(position: &G::Position, step: &Move, limits: &Limits)
            -> Result<(G::Position, Effect)>;
        fn observe(position: &G::Position, seen: &mut Observation);
        fn shortlist(position: &G::Position, nodes: u64, moves: &mut Vec<Move>, limits: &Limits)
            -> Result<u64>;
        fn distance(position: &G::Position) -> Option<f64>;
        fn built_in() -> Option<&Game>;
    }
}
