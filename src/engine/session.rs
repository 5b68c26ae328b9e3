//! A game in progress.

use super::evaluation::{Evaluated, Evaluation};
use super::game::Game;
use super::objective::{Chance, Gain};
use super::playable::Playable;
use super::position::Position;
use crate::board::{Board, Motion, Move};
use crate::games::watcher::Watcher;
use crate::reference::ReferenceGame;
use crate::rules::{Effect, Ending, GameState, Gauges, Level, NetScore, PerftCount};
use crate::{Limits, Result, Rng, Seed, search};

/// A game in progress: of a built-in level, or of any other [`Playable`]. It enforces the limit on
/// moves.
#[derive(Clone)]
pub struct Session<G: Playable = Game> {
    game: G,
    position: G::Position,
    seed: Seed,
    played: u64,
    moves_left: Option<u64>,
}

impl<G: Playable> Session<G> {
    /// The first position of the game with this seed. The `limits` are for dealing it.
    pub fn new(game: G, seed: Seed, limits: &Limits) -> Result<Self> {
        let (position, moves_left) = (game.start(seed, limits)?, game.max_moves());
        Ok(Self { game, position, seed, played: 0, moves_left })
    }

    /// The rules.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The position, with all that chance is to bring.
    pub fn position(&self) -> &G::Position {
        &self.position
    }

    /// The seed that the game began from.
    pub fn seed(&self) -> Seed {
        self.seed
    }

    /// The board as it stands.
    pub fn board(&self) -> Board {
        self.game.board(&self.position)
    }

    /// The moves that the limit still allows, if there is one.
    pub fn moves_left(&self) -> Option<u64> {
        self.moves_left
    }

    /// Replaces the limit on moves by one that counts from here.
    pub fn set_moves_left(&mut self, moves: Option<u64>) {
        self.moves_left = moves;
    }

    /// Draws anew all that a player cannot see, such as the candies to come. Given streams have no
    /// odds to go by, so they run dry.
    pub fn determinize(&mut self, seed: Seed) {
        self.position = self.game.imagine(&self.position, seed);
    }

    /// The same game in progress, with another evaluation.
    pub fn evaluated(self, evaluation: impl Evaluation<G> + 'static) -> Session<Evaluated<G>> {
        let Self { game, position, seed, played, moves_left } = self;
        Session { game: Evaluated::new(game, evaluation), position, seed, played, moves_left }
    }

    /// The legal moves. There are none once the game has ended. A built-in game lists them in
    /// reading order, and where drag has over 2¹⁹ paths, only the paths of one step.
    pub fn moves(&self) -> Vec<Move> {
        let mut moves = Vec::new();
        if !self.is_at_limit() {
            self.game.moves(&self.position, &mut moves);
        }
        moves
    }

    /// Why the game cannot go on, if it cannot. A last move that also leaves no legal move is
    /// [`Ending::OutOfSwaps`].
    pub fn ending(&self) -> Option<Ending> {
        let (own, is_at_limit) = (self.game.ending(&self.position), self.is_at_limit());
        (own.is_some() || is_at_limit).then(|| Ending::of_game(own, is_at_limit))
    }

    /// What the goals of a built-in level still need, if it has any.
    pub fn needed(&self) -> Option<u64> {
        G::built_in_position(&self.position)?.needed()
    }

    /// Plays a move and all that follows it.
    ///
    /// Fails with [`ErrorKind::Check`](crate::ErrorKind::Check), changing nothing, if the move is
    /// illegal or the game has ended. After any other error the game cannot go on.
    pub fn play(&mut self, step: &Move) -> Result<Effect> {
        self.play_within(step, Limits::none())
    }

    /// As [`Self::play`], where a cascade or a shuffle may take long enough to need `limits`.
    pub fn play_within(&mut self, step: &Move, limits: &Limits) -> Result<Effect> {
        self.count_move(step, |game, position| {
            game.check_legal(position, step).and_then(|()| game.play(position, step, limits))
        })
    }

    /// Counts the move sequences of each length from 1 to `depth`, which is at most 1,000, and the
    /// chains of their last moves. In a game that is not built in, those are the moves' gains.
    pub fn perft(&self, depth: usize, limits: &Limits) -> Result<Vec<PerftCount>> {
        search::check_depth(depth)?;
        let allowed = self.within_limit(depth);
        let mut counts = match self.built_in() {
            Some((game, position)) => game.perft(position, allowed, limits),
            None => search::perft(&self.game, &self.position, allowed, limits),
        }?;
        counts.resize(depth, PerftCount::default());
        Ok(counts)
    }

    fn is_at_limit(&self) -> bool {
        self.moves_left == Some(0)
    }

    fn count_move(
        &mut self,
        step: &Move,
        play: impl FnOnce(&G, &mut G::Position) -> Result<Effect>,
    ) -> Result<Effect> {
        if self.is_at_limit() {
            let ending = Ending::of_game(self.game.ending(&self.position), true);
            return Err(ending.before(step));
        }
        let effect = play(&self.game, &mut self.position)?;
        (self.played, self.moves_left) = (self.played + 1, self.moves_left.map(|left| left - 1));
        Ok(effect)
    }

    /// So many moves, or as many as the limit allows.
    pub(crate) fn within_limit(&self, moves: usize) -> usize {
        self.moves_left.map_or(moves, |left| left.min(moves as u64) as usize)
    }

    /// The size of the board.
    pub(crate) fn cells(&self) -> usize {
        let cells = |board: &Board| board.rows() * board.columns();
        self.game
            .built_in()
            .map_or_else(|| cells(&self.board()), |game| cells(game.level().start.board()))
    }

    pub(crate) fn built_in(&self) -> Option<(&Game, &Position)> {
        self.game.built_in().zip(G::built_in_position(&self.position))
    }

    /// The same position, in the game as a search is to see it.
    pub(crate) fn viewed(&self, gain: Gain, chance: Chance) -> Result<Self> {
        let game = self.game.view(&self.position, gain, chance)?;
        Ok(Self { game, position: self.position.clone(), ..*self })
    }

    /// What a player is after: a win, or the score if there is none to be had.
    pub(crate) fn gain_to_win(&self) -> Gain {
        self.game.built_in().map_or(Gain::Score, |game| Gain::to_win(game.level()))
    }

    /// All the legal moves, unless they are too many.
    pub(crate) fn every_move(&self) -> Option<Vec<Move>> {
        let can_list = self.built_in().is_none_or(|(game, position)| game.can_list(position));
        (can_list || self.is_at_limit()).then(|| self.moves())
    }

    /// Appends the legal moves, but of paths only those of one step.
    pub(crate) fn list_shortest_moves(&self, moves: &mut Vec<Move>) {
        match self.built_in() {
            _ if self.is_at_limit() => {}
            Some((game, position)) => game.shortest_moves(position, moves),
            None => self.game.moves(&self.position, moves),
        }
    }

    pub(crate) fn shortest_moves(&self) -> Vec<Move> {
        let mut moves = Vec::new();
        self.list_shortest_moves(&mut moves);
        moves
    }

    pub(crate) fn has_longer_moves(&self) -> bool {
        self.built_in().is_some_and(|(game, position)| game.has_longer_moves(position))
    }

    /// A legal move by chance, given the `shortest`.
    pub(crate) fn random_move(&self, shortest: &[Move], rng: &mut Rng) -> Move {
        let path = self.built_in().and_then(|(game, at)| game.random_path(at, shortest, rng));
        path.unwrap_or_else(|| shortest[rng.below(shortest.len())].clone())
    }

    /// How much nearer to a win a legal move seems to come, and its score. Neither depends on what
    /// is hidden.
    pub(crate) fn appraise(&self, step: &Move, limits: &Limits) -> Result<(u64, NetScore)> {
        if let Some((game, position)) = self.built_in() {
            return game.appraise(position, step, limits);
        }
        let (_, effect) = self.game.afterstate(&self.position, step, limits)?;
        Ok((effect.progress, effect.net()))
    }
}

impl Session {
    /// As [`Self::new`], for the [`Game`] of a level.
    ///
    /// Fails if the level cannot be played, its board is not at rest, or no random one is found.
    pub fn start(level: Level, seed: Seed, limits: &Limits) -> Result<Self> {
        Self::new(Game::new(level)?, seed, limits)
    }

    /// The level.
    pub fn level(&self) -> &Level {
        self.game.level()
    }

    /// What a player sees beside the board.
    pub fn gauges(&self) -> Gauges {
        self.state().gauges
    }

    /// The layers of jelly left, as rows, if the level has any.
    pub fn jelly(&self) -> Option<Vec<Vec<u8>>> {
        self.state().jelly.map(|jelly| jelly.0)
    }

    /// The same position on the reference, for tests.
    #[doc(hidden)]
    pub fn reference(&self) -> Result<ReferenceGame> {
        self.game.reference(&self.position)
    }

    /// What a player would see a legal move do.
    pub(crate) fn motion(&self, step: &Move) -> Motion {
        self.game.motion(&self.position, step)
    }

    pub(crate) fn state(&self) -> GameState {
        let played = self.level().resumed.played.saturating_add(self.played);
        GameState { played, ..self.game.state(&self.position) }
    }

    pub(crate) fn play_watched(
        &mut self,
        step: &Move,
        watch: Watcher,
        limits: &Limits,
    ) -> Result<Effect> {
        self.count_move(step, |game, position| {
            game.play_watched(position, step, Some(watch), limits)
        })
    }

    /// What a move would do if nothing refilled.
    pub(crate) fn preview(
        &self,
        step: &Move,
        watch: Option<Watcher>,
        limits: &Limits,
    ) -> Result<Effect> {
        let game = self.game.viewed(&self.position, Gain::Score, Chance::None);
        game.play_watched(&mut self.position.clone(), step, watch, limits)
    }
}
