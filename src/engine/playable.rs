//! What a game must offer, beyond its moves, to be played whole.

use super::game::Game;
use super::objective::{Chance, Gain};
use super::observation::Observation;
use super::position::Position;
use super::reward::Reward;
use crate::board::{Board, Move};
use crate::rules::{Effect, Ending, Spawner};
use crate::{Error, Limits, Result, Seed, search};

/// A game that a [`Session`](super::Session) can play. With this it has perft, every search,
/// budgets, players and CSV rows. It is cloned for each game played, so keep it small.
///
/// Only [`start`](Self::start) and [`board`](Self::board) are required. The manual's page "Your own
/// game, player and evaluation" has an example.
pub trait Playable: search::Game<Move = Move> + Clone {
    /// The first position of the game with this seed.
    fn start(&self, seed: Seed, limits: &Limits) -> Result<Self::Position>;

    /// What a player sees of a position.
    fn board(&self, position: &Self::Position) -> Board;

    /// Plays a move, and says what it did. Override it to count chains, candies and rounds too. The
    /// score must be what [`apply`](search::Game::apply) gains.
    fn play(&self, position: &mut Self::Position, step: &Move, limits: &Limits) -> Result<Effect> {
        let score;
        (*position, score) = self.apply_within(position, step, limits)?;
        Ok(Effect { score, ..Effect::default() })
    }

    /// Fails if a move is illegal. If [`Self::play`] does that itself, this need do nothing.
    fn check_legal(&self, position: &Self::Position, step: &Move) -> Result<()> {
        let mut moves = Vec::new();
        self.moves(position, &mut moves);
        if moves.contains(step) { Ok(()) } else { Err(Error::check(format!("{step} is illegal"))) }
    }

    /// Why play cannot go on, in a position that has no legal move.
    fn ending(&self, position: &Self::Position) -> Option<Ending> {
        let mut moves = Vec::new();
        self.moves(position, &mut moves);
        moves.is_empty().then_some(Ending::NoLegalSwap)
    }

    /// The most moves that a game may have.
    fn max_moves(&self) -> Option<u64> {
        None
    }

    /// Whether a position holds what a player cannot see, such as the candies to come. If it does,
    /// [`imagine`](search::Game::imagine) must draw that anew.
    fn has_chance(&self) -> bool {
        false
    }

    /// The position after a legal move and before chance acts, as when a cascade has run with no
    /// refill, and what the move has done by then. It must not depend on what is hidden. The default
    /// draws that from a fixed seed.
    fn afterstate(
        &self,
        position: &Self::Position,
        step: &Move,
        limits: &Limits,
    ) -> Result<(Self::Position, Effect)> {
        let mut next = self.imagine(position, Seed::default());
        self.play(&mut next, step, limits).map(|effect| (next, effect))
    }

    /// Shows a position or an afterstate to a learned evaluation. The default shows its board.
    fn observe(&self, position: &Self::Position, seen: &mut Observation) {
        seen.show(&self.board(position));
        seen.ending = self.ending(position).filter(|&ending| ending != Ending::NoLegalSwap);
    }

    /// Appends the moves that a planner is to try, which by default are all. A game with too many
    /// may try about so many `nodes` to find a few good ones, and says how many it did.
    fn shortlist(
        &self,
        position: &Self::Position,
        _nodes: u64,
        moves: &mut Vec<Move>,
        _limits: &Limits,
    ) -> Result<u64> {
        self.moves(position, moves);
        Ok(0)
    }

    /// In a game that is played to be won, a guess at how far off that is, in any unit. It is 0 if
    /// the game is won, and infinite if it has ended otherwise. With `None`, the aim is the score.
    fn distance(&self, _position: &Self::Position) -> Option<f64> {
        None
    }

    /// Whether an afterstate lacks candies that the real game will have.
    #[doc(hidden)]
    fn hides_candies(&self) -> bool {
        self.has_chance()
            || self.built_in().is_some_and(|it| it.level().rules.spawner != Spawner::None)
    }

    /// The ending of an afterstate, unless new candies may yet give it a move.
    #[doc(hidden)]
    fn sure_ending(&self, afterstate: &Self::Position) -> Option<Ending> {
        self.ending(afterstate).filter(|&it| it != Ending::NoLegalSwap || !self.hides_candies())
    }

    /// The reward that the evaluation adds up, if that is a value function.
    #[doc(hidden)]
    fn reward(&self) -> Option<Reward> {
        None
    }

    /// The game as a search from `position` is to see it.
    #[doc(hidden)]
    fn view(&self, _position: &Self::Position, gain: Gain, _chance: Chance) -> Result<Self> {
        let refusal = || Error::input("this game can be searched only for its score");
        (gain == Gain::Score).then(|| self.clone()).ok_or_else(refusal)
    }

    /// The built-in game whose rules these are, for its kernels.
    #[doc(hidden)]
    fn built_in(&self) -> Option<&Game> {
        None
    }

    #[doc(hidden)]
    fn built_in_position(_position: &Self::Position) -> Option<&Position> {
        None
    }
}

impl Playable for Game {
    /// A watchdog of either kind shuffles a first board that has too few legal moves. Fails if a
    /// given board is not at rest, or no random one is found.
    fn start(&self, seed: Seed, limits: &Limits) -> Result<Position> {
        self.first_position(seed, limits)
    }

    fn board(&self, position: &Position) -> Board {
        self.board_of(position)
    }

    fn play(&self, position: &mut Position, step: &Move, limits: &Limits) -> Result<Effect> {
        self.play_watched(position, step, None, limits)
    }

    fn check_legal(&self, _: &Position, _: &Move) -> Result<()> {
        Ok(())
    }

    fn ending(&self, position: &Position) -> Option<Ending> {
        self.ending_at(position)
    }

    fn max_moves(&self) -> Option<u64> {
        self.level().moves_left()
    }

    fn has_chance(&self) -> bool {
        self.level().is_random()
    }

    fn afterstate(
        &self,
        position: &Position,
        step: &Move,
        limits: &Limits,
    ) -> Result<(Position, Effect)> {
        self.afterstate_of(position, step, limits)
    }

    fn observe(&self, position: &Position, seen: &mut Observation) {
        self.show(position, seen);
    }

    fn shortlist(
        &self,
        position: &Position,
        nodes: u64,
        moves: &mut Vec<Move>,
        limits: &Limits,
    ) -> Result<u64> {
        self.shortlist_at(position, nodes, moves, limits)
    }

    fn distance(&self, position: &Position) -> Option<f64> {
        self.distance_from(position)
    }

    fn view(&self, position: &Position, gain: Gain, chance: Chance) -> Result<Self> {
        Ok(self.viewed(position, gain, chance))
    }

    fn built_in(&self) -> Option<&Game> {
        Some(self)
    }

    fn built_in_position(position: &Position) -> Option<&Position> {
        Some(position)
    }
}
