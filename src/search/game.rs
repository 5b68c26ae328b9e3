//! All that a search knows of a game.

use std::hash::Hash;

use super::answer::{Answer, Recommendation};
use super::hash::stable_hash;
use super::query::{Algorithm, Query};
use crate::rules::Score;
use crate::{Error, Limits, Result, Seed};

/// How the gains of successive moves make the score of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Total {
    /// They add up.
    Sum,
    /// The largest counts.
    Max,
}

impl Total {
    /// The score of a line that stood at `score` before a move gained `gain`.
    #[inline]
    pub fn after(self, score: Score, gain: Score) -> Result<Score> {
        match self {
            Self::Sum => score.plus(gain),
            Self::Max => Ok(score.max(gain)),
        }
    }
}

/// A one-player game. Only [`moves`](Self::moves) and [`apply`](Self::apply) are required.
///
/// The [module's page](super) has an example.
pub trait Game: Sync {
    /// All that decides what can happen next. A position is its own key: searches merge two lines
    /// only if their positions are equal, never on a hash alone.
    type Position: Clone + Eq + Hash + Send + Sync;
    /// A move.
    type Move: Clone + Eq + Hash + Send + Sync;

    /// Appends the legal moves, in the same order every time.
    fn moves(&self, position: &Self::Position, moves: &mut Vec<Self::Move>);

    /// The position after a legal move, and what the move gains.
    fn apply(&self, position: &Self::Position, step: Self::Move)
    -> Result<(Self::Position, Score)>;

    /// As [`Self::apply`]. Override it if one move can take long enough to need the `limits`.
    #[inline]
    fn apply_within(
        &self,
        position: &Self::Position,
        step: &Self::Move,
        _limits: &Limits,
    ) -> Result<(Self::Position, Score)> {
        self.apply(position, step.clone())
    }

    /// Appends the result of each pair's move. Override it if a batch is quicker.
    fn apply_all(
        &self,
        plays: &[(&Self::Position, Self::Move)],
        results: &mut Vec<(Self::Position, Score)>,
        limits: &Limits,
    ) -> Result<()> {
        for (position, step) in plays {
            results.push(self.apply_within(position, step, limits)?);
        }
        Ok(())
    }

    /// The playout policy: appends the moves among which `mcts` and `nrpa` choose when they play
    /// to the end of the game. If any move is legal, it must give some.
    fn playout_moves(&self, position: &Self::Position, moves: &mut Vec<Self::Move>) {
        self.moves(position, moves);
    }

    /// How gains make a score.
    fn total(&self) -> Total {
        Total::Sum
    }

    /// What a line loses by ending with a move to `position`, or `None` if play must go on from
    /// there for as long as the limit on moves allows.
    fn penalty(&self, _position: &Self::Position) -> Option<Score> {
        Some(Score(0))
    }

    /// The evaluation: a guess at the points still to be gained. Beam search ranks by score plus
    /// this. It never affects what is proved.
    #[doc(alias = "heuristic", alias = "evaluate")]
    fn promise(&self, _position: &Self::Position) -> f64 {
        0.0
    }

    /// Appends the evaluation of each position, from all of which so many moves are left, if there
    /// is a limit. Override it if a batch is quicker, or the moves left matter.
    fn evaluate_all(
        &self,
        positions: &[&Self::Position],
        _moves_left: Option<u64>,
        values: &mut Vec<f64>,
    ) -> Result<()> {
        values.extend(positions.iter().map(|position| self.promise(position)));
        Ok(())
    }

    /// A number that every move lowers, such as the candies left, if the game has one. With it, a
    /// search of the whole game visits each position once, however many moves lead there.
    fn remaining(&self, _position: &Self::Position) -> Option<u64> {
        None
    }

    /// A gain that no line from `position` can pass, if one is proved. A line that meets it is
    /// reported as optimal.
    fn upper_bound(&self, _position: &Self::Position) -> Option<Score> {
        None
    }

    /// A number for a move that is the same wherever the move means the same. NRPA learns a weight
    /// for each.
    fn move_code(&self, _position: &Self::Position, step: &Self::Move) -> u64 {
        stable_hash(step)
    }

    /// Whether a line can come back to a position that it has left, having gained nothing. Exact
    /// and beam search then remember positions, so that they end even with no limit on moves.
    fn can_repeat(&self) -> bool {
        false
    }

    /// The bytes that a position holds on the heap, for the memory limit.
    fn heap_bytes(&self, _position: &Self::Position) -> usize {
        0
    }

    /// For a game of chance, a determinization: `position` with all that the player cannot see
    /// drawn anew from `seed`. [`recommend`](super::recommend) plays only from such positions.
    #[doc(alias = "determinise", alias = "determinize")]
    fn imagine(&self, position: &Self::Position, _seed: Seed) -> Self::Position {
        position.clone()
    }

    /// If a game with no penalties has a quick way, it sets the most that up to so many `moves` gain
    /// from each position, and gives the number of moves that it played.
    #[doc(hidden)]
    fn best_gains(
        &self,
        _positions: &[&Self::Position],
        _moves: usize,
        _gains: &mut [Score],
    ) -> Option<Result<u64>> {
        None
    }

    /// Whether the next two methods stand in for the general searches. Being a constant, it spares
    /// a crate that uses a built-in game from compiling those again.
    #[doc(hidden)]
    const IS_SPECIALISED: bool = false;

    #[doc(hidden)]
    fn specialised_search(
        &self,
        _start: &Self::Position,
        _query: &Query,
        _algorithm: Algorithm,
        _limits: &Limits,
    ) -> Result<Answer<Self::Move>> {
        Err(Error::check("the game has no search of its own"))
    }

    #[doc(hidden)]
    fn specialised_recommendation(
        &self,
        _position: &Self::Position,
        _horizon: usize,
        _iterations: u64,
        _seed: Seed,
        _limits: &Limits,
    ) -> Result<Recommendation<Self::Move>> {
        Err(Error::check("the game has no search of its own"))
    }

    /// Fails unless a second implementation of the rules, if there is one, agrees with the line.
    /// If a limit ends that early, the line is cut to the part that was checked.
    #[doc(hidden)]
    fn verify(
        &self,
        _start: &Self::Position,
        answer: Answer<Self::Move>,
        _limits: &Limits,
    ) -> Result<Answer<Self::Move>> {
        Ok(answer)
    }
}

/// Appends the moves of a playout. A policy is made for whole games, and would spoil a short one.
#[inline]
pub(super) fn playout_moves<G: Game>(
    game: &G,
    position: &G::Position,
    query: &Query,
    moves: &mut Vec<G::Move>,
) {
    match query.max_moves {
        Some(_) => game.moves(position, moves),
        None => game.playout_moves(position, moves),
    }
}

/// The bytes that one position takes in all.
pub(crate) fn position_bytes<G: Game>(game: &G, position: &G::Position) -> usize {
    (size_of::<G::Position>() + game.heap_bytes(position)).max(1)
}
