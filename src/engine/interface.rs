//! All that a command or a player sees of an engine.

use std::io::Write;

use super::Gain;
use crate::board::{Board, Cell, Move, Shot};
use crate::rules::{Effect, Ending, NetScore, PerftCount, Round, Score, Standing};
use crate::search::stream::{self, Streamed};
use crate::search::{self, Algorithm, Answer, PositionGraph, Query, Recommendation};
use crate::{Limits, Result, Rng, Seed};

/// Writes the position over a board. It is called only on demand, as a board may be huge.
pub(crate) type Snapshot<'a> = &'a dyn Fn(&mut Board);

/// Sees each round once it has fallen and been refilled, with the cells that it cleared. Where
/// things move with nothing cleared, it sees a round of no cells. Its error is the move's, and leaves
/// the game in no state to go on.
pub(crate) type Watcher<'a> = &'a mut dyn FnMut(Round, &[Cell], Snapshot) -> Result<()>;

/// What a search may know of the future.
#[derive(Clone, Copy)]
pub(crate) enum Sight {
    /// The very candies to come.
    Full,
    /// Their odds, from which each playout draws its own.
    Odds,
    /// Only the board: nothing refills. The seed stands in for the game's random numbers.
    Board(Seed),
}

impl Sight {
    /// The position from which a search sets out.
    pub(super) fn of<G: search::Game>(self, game: &G, position: &G::Position) -> G::Position {
        match self {
            // A position's hash may break ties, so it must not hold the true random numbers.
            Self::Board(seed) => game.imagine(position, seed),
            _ => position.clone(),
        }
    }
}

/// A game in progress.
pub(crate) trait Engine: Send + Sync {
    fn fork(&self) -> Box<dyn Engine>;

    fn board(&self) -> Board;

    fn candies(&self) -> u64 {
        self.board().numbers().iter().filter(|&&number| number != 0).count() as u64
    }

    /// All but the count of moves, which an engine does not keep.
    fn standing(&self) -> Standing {
        Standing::default()
    }

    /// Why the game cannot go on. It is never [`Ending::OutOfSwaps`].
    fn ending(&self) -> Option<Ending> {
        let mut moves = Vec::new();
        self.moves(&mut moves);
        moves.is_empty().then_some(Ending::NoLegalSwap)
    }

    /// Appends the legal moves, in reading order. Of paths it lists only those of one step.
    fn moves(&self, moves: &mut Vec<Move>);

    /// Whether there may be legal moves that [`Self::moves`] leaves out.
    fn has_unlisted_moves(&self) -> bool {
        false
    }

    /// All the legal moves, unless they are too many.
    fn every_move(&self) -> Option<Vec<Move>> {
        let mut moves = Vec::new();
        self.moves(&mut moves);
        Some(moves)
    }

    /// A legal move by chance, given those that are `listed`.
    fn random_move(&self, listed: &[Move], rng: &mut Rng) -> Move {
        listed[rng.below(listed.len())].clone()
    }

    /// The flight of a legal move, if it is a shot.
    fn shot(&self, _step: &Move) -> Option<Shot> {
        None
    }

    /// Plays a move and all that follows it. An illegal one changes nothing.
    fn play(&mut self, step: &Move, watch: Option<Watcher>) -> Result<Effect>;

    /// What a move would do if nothing refilled.
    fn preview(&self, step: &Move, watch: Option<Watcher>) -> Result<Effect> {
        self.fork().play(step, watch)
    }

    /// How much nearer to the goals a move would come if nothing refilled, and its score.
    fn appraise(&self, step: &Move) -> Result<(u64, NetScore)> {
        self.preview(step, None).map(|effect| (effect.progress, effect.net()))
    }

    /// The positions that can follow this one.
    fn tree(&self, gain: Gain, sight: Sight) -> Box<dyn Tree + '_>;

    fn perft(&self, depth: usize, limits: &Limits) -> Result<Vec<PerftCount>>;
}

/// The searches, on whatever positions and moves an engine has.
pub(crate) trait Tree {
    fn solve(&self, query: &Query, algorithm: Algorithm, limits: &Limits) -> Result<Answer<Move>>;

    /// Whether exact search can spill this question to a scratch folder.
    fn can_spill(&self, _query: &Query) -> bool {
        false
    }

    fn recommend(
        &self,
        horizon: usize,
        iterations: u64,
        seed: Seed,
        limits: &Limits,
    ) -> Result<Recommendation<Move>>;

    fn explore(&self, max_moves: Option<usize>, limits: &Limits) -> Result<Explored<'_>>;
}

type DotWriter<'a> = Box<dyn Fn(&mut dyn Write) -> Result<()> + 'a>;

/// What is known of a [`PositionGraph`].
pub(crate) struct Explored<'a> {
    pub(crate) positions: usize,
    pub(crate) edges: usize,
    pub(crate) dead_ends: usize,
    pub(crate) line: Vec<Move>,
    pub(crate) score: Score,
    pub(crate) penalty: Score,
    pub(crate) write_dot: DotWriter<'a>,
}

/// A [`search::Game`], a position of it, and the way to name its moves.
pub(super) struct Rooted<G: search::Game, N> {
    pub(super) game: G,
    pub(super) root: G::Position,
    pub(super) name: N,
}

impl<G: search::Game, N: Fn(G::Move) -> Move> Tree for Rooted<G, N> {
    fn solve(&self, query: &Query, algorithm: Algorithm, limits: &Limits) -> Result<Answer<Move>> {
        Ok(search::solve(&self.game, &self.root, query, algorithm, limits)?.map(&self.name))
    }

    fn recommend(
        &self,
        horizon: usize,
        iterations: u64,
        seed: Seed,
        limits: &Limits,
    ) -> Result<Recommendation<Move>> {
        let advice = search::recommend(&self.game, &self.root, horizon, iterations, seed, limits)?;
        Ok(advice.map(&self.name))
    }

    fn explore(&self, max_moves: Option<usize>, limits: &Limits) -> Result<Explored<'_>> {
        Explored::of(&self.game, &self.root, &self.name, max_moves, limits)
    }
}

/// A search from a position, as [`search::solve`] is.
type Solve<G> = fn(
    &G,
    &<G as search::Game>::Position,
    &Query,
    Algorithm,
    &Limits,
) -> Result<Answer<<G as search::Game>::Move>>;

/// A game whose exact search can stream, with the `solve` that does so.
pub(super) struct Streaming<G: Streamed, N> {
    pub(super) rooted: Rooted<G, N>,
    pub(super) solve: Solve<G>,
}

impl<G: Streamed, N: Fn(G::Move) -> Move> Tree for Streaming<G, N> {
    fn solve(&self, query: &Query, algorithm: Algorithm, limits: &Limits) -> Result<Answer<Move>> {
        let Rooted { game, root, name } = &self.rooted;
        Ok((self.solve)(game, root, query, algorithm, limits)?.map(name))
    }

    fn can_spill(&self, query: &Query) -> bool {
        stream::suits(&self.rooted.game, &self.rooted.root, query)
    }

    fn recommend(
        &self,
        horizon: usize,
        iterations: u64,
        seed: Seed,
        limits: &Limits,
    ) -> Result<Recommendation<Move>> {
        self.rooted.recommend(horizon, iterations, seed, limits)
    }

    fn explore(&self, max_moves: Option<usize>, limits: &Limits) -> Result<Explored<'_>> {
        self.rooted.explore(max_moves, limits)
    }
}

impl<'a> Explored<'a> {
    pub(super) fn of<G: search::Game + 'a>(
        game: &G,
        root: &G::Position,
        name: impl Fn(G::Move) -> Move + 'a,
        max_moves: Option<usize>,
        limits: &Limits,
    ) -> Result<Self> {
        let found = PositionGraph::explore(game, root, max_moves, limits)?;
        Ok(Self {
            positions: found.graph.node_count(),
            edges: found.graph.edge_count(),
            dead_ends: found.dead_ends(),
            line: found.best_path.iter().map(|&edge| name(found.graph[edge].step)).collect(),
            score: found.best_score,
            penalty: found.best_penalty,
            write_dot: Box::new(move |out| {
                found.write_dot_naming(out, &|step| name(step).to_string())
            }),
        })
    }
}
