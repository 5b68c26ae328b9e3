//! What each engine does for a [`Game`](super::Game).

use super::objective::{Chance, Gain};
use super::observation::Observation;
use super::position::Position;
use crate::board::{Board, Move, Shot};
use crate::games::watcher::Watcher;
use crate::rules::{Effect, GameState, PerftCount, Score, Scoring};
use crate::search::stream::Keys;
use crate::search::{self, Algorithm, Answer, Counter, Query, Recommendation};
use crate::{Limits, Result, Rng, Seed};

/// A position, with what a search from it maximises and lets chance do.
#[derive(Clone, Copy)]
pub(super) struct Root<'a> {
    pub(super) position: &'a Position,
    pub(super) gain: Gain,
    pub(super) chance: Chance,
}

/// One level's rules on one engine.
pub(super) trait Backend: Send + Sync {
    /// The first position of the game with this seed.
    fn start(&self, seed: Seed, limits: &Limits) -> Result<Position>;

    fn board(&self, position: &Position) -> Board;

    /// All but the count of moves, which a position does not keep.
    fn state(&self, _position: &Position) -> GameState {
        GameState::default()
    }

    /// Shows the board and the gauges.
    fn observe(&self, position: &Position, seen: &mut Observation) {
        seen.show(&self.board(position));
        seen.gauges = self.state(position).gauges;
    }

    /// Appends the legal moves of a game that has not halted, in reading order. Of paths it lists
    /// only those of one step.
    fn moves(&self, position: &Position, moves: &mut Vec<Move>);

    /// As [`search::Game::playout_moves`].
    fn playout_moves(&self, root: Root, moves: &mut Vec<Move>) {
        self.moves(root.position, moves);
    }

    fn has_moves(&self, position: &Position) -> bool {
        let mut moves = Vec::new();
        self.moves(position, &mut moves);
        !moves.is_empty()
    }

    /// Plays a move and all that follows it. An illegal one changes nothing.
    fn play(
        &self,
        position: &mut Position,
        step: &Move,
        chance: Chance,
        watch: Option<Watcher>,
        limits: &Limits,
    ) -> Result<Effect>;

    /// As [`Self::play`] on a copy, for a move that is known to be legal.
    fn after(
        &self,
        position: &Position,
        step: &Move,
        chance: Chance,
        limits: &Limits,
    ) -> Result<(Position, Effect)> {
        let mut next = position.clone();
        self.play(&mut next, step, chance, None, limits).map(|effect| (next, effect))
    }

    /// The flight of a legal move, if it is a shot.
    fn shot(&self, _position: &Position, _step: &Move) -> Option<Shot> {
        None
    }

    // What the general searches ask. Most are as in `search::Game`.

    /// A guess at the points to come under this scoring.
    fn evaluate(&self, position: &Position, scoring: Scoring) -> f64;

    /// A number that every move lowers if nothing refills.
    fn remaining(&self, position: &Position) -> Option<u64>;

    fn candies(&self, position: &Position) -> u64 {
        self.board(position).numbers().iter().filter(|&&number| number != 0).count() as u64
    }

    /// Under a scoring that counts the end, what the last move lost, if the game is over.
    fn last_penalty(&self, _position: &Position) -> Option<Score> {
        Some(Score(0))
    }

    fn upper_bound(&self, _root: Root) -> Option<Score> {
        None
    }

    fn move_code(&self, _position: &Position, step: &Move) -> u64 {
        search::stable_hash(step)
    }

    /// The hits that it takes to lay all jelly bare.
    fn jelly_cover(&self, _position: &Position) -> u64 {
        0
    }

    /// For each tile that can leave, one more than the cells on its way out. A cell counts once for
    /// each hit that it takes.
    fn ingredient_heights(&self, _position: &Position) -> Vec<u64> {
        Vec::new()
    }

    /// In a game that is won with no goal, a guess at how far off that is.
    fn distance(&self, _position: &Position) -> u64 {
        0
    }

    // What an engine may do better than the general searches.

    /// A quicker way to count subtrees of this depth.
    fn counter<'a>(&'a self, _depth: usize, _limits: &'a Limits) -> Option<Counter<'a, Position>> {
        None
    }

    fn counter_bytes_a_depth(&self) -> usize {
        0
    }

    /// The keys by which exact search can stream.
    fn keys(&self, _gain: Gain) -> Option<Box<dyn Keys<Position> + '_>> {
        None
    }

    /// Whether its beam search goes in generations, which can be saved.
    fn has_restarts(&self, _root: Root, _query: &Query) -> bool {
        false
    }

    fn search(
        &self,
        _root: Root,
        _query: &Query,
        _algorithm: Algorithm,
        _limits: &Limits,
    ) -> Result<Option<Answer<Move>>> {
        Ok(None)
    }

    /// In a game whose moves are too many to list, what stands in for listing them.
    fn paths(&self) -> Option<&dyn Paths> {
        None
    }
}

/// The moves of drag, of which [`Backend::moves`] lists only the shortest.
pub(super) trait Paths {
    fn has_longer_paths(&self, position: &Position) -> bool;

    fn can_list(&self, position: &Position) -> bool;

    fn list(&self, position: &Position, moves: &mut Vec<Move>);

    /// A random walk, of any length that is allowed, from one of the `first_steps`.
    fn random_path(&self, position: &Position, first_steps: &[Move], rng: &mut Rng) -> Move;

    fn perft(&self, position: &Position, depth: usize, limits: &Limits) -> Result<Vec<PerftCount>>;

    /// As [`Playable::shortlist`](super::Playable::shortlist).
    fn shortlist(
        &self,
        root: Root,
        nodes: u64,
        moves: &mut Vec<Move>,
        limits: &Limits,
    ) -> Result<u64>;

    fn recommend(
        &self,
        root: Root,
        horizon: usize,
        iterations: u64,
        seed: Seed,
        limits: &Limits,
    ) -> Result<Recommendation<Move>>;
}
