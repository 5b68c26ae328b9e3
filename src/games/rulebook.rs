//! Games that keep a compact state of their own, and need nothing of the grid.

use std::hash::Hash;

use super::watcher::Cause;
use crate::board::{Board, Cell, Move, Shot};
use crate::rules::{Cascade, Deal, Ending, Gauges, Level, Round, Scoring};
use crate::{Limits, Result, Rng};

/// One game's whole rules, fitted to a level. Scores and goals belong to the compact engine.
pub(crate) trait Rulebook: Sized + Send + Sync + 'static {
    type State: Clone + Eq + Hash + Send + Sync;
    type Move: Copy + Eq + Hash + Send + Sync;

    /// Fails if the level's board is too large, or has too many colours.
    fn of(level: &Level) -> Result<Self>;

    /// The state that a first board of `level` shows. Fails if it is none of this game.
    fn state(&self, level: &Level, board: &Board, source: &mut dyn Source) -> Result<Self::State>;

    fn board(&self, state: &Self::State) -> Board;

    /// Appends the legal moves, in reading order.
    fn moves(&self, state: &Self::State, moves: &mut Vec<Self::Move>);

    fn name(&self, step: Self::Move) -> Move;

    /// The inverse of [`Self::name`].
    fn named(&self, step: &Move) -> Self::Move;

    /// The move that has this name. Fails if it is illegal.
    fn legal(&self, state: &Self::State, step: &Move) -> Result<Self::Move>;

    /// Plays a legal move, and all that follows it.
    fn play(&self, state: &mut Self::State, step: Self::Move, ctx: &mut MoveContext) -> Result<()>;

    /// A guess at the points still to be won, by which beam search ranks positions.
    fn heuristic(&self, state: &Self::State, scoring: Scoring) -> f64;

    /// How many moves are legal. The count sticks at `u64::MAX`.
    fn count_moves(&self, state: &Self::State) -> u64 {
        let mut moves = Vec::new();
        self.moves(state, &mut moves);
        moves.len() as u64
    }

    fn has_moves(&self, state: &Self::State) -> bool {
        self.count_moves(state) > 0
    }

    /// An ending that the state shows, other than the lack of a move.
    fn ending(&self, _state: &Self::State) -> Option<Ending> {
        None
    }

    /// What the state holds besides its board.
    fn gauges(&self, _state: &Self::State) -> Gauges {
        Gauges::default()
    }

    /// A number that every move lowers if nothing refills.
    fn remaining(&self, _state: &Self::State) -> Option<u64> {
        None
    }

    /// In a game that is won with no goal, a guess at how far off that is. A good move lowers it by
    /// about a hundred.
    fn distance(&self, _state: &Self::State) -> u64 {
        0
    }

    /// The flight of a legal move, if it is a shot.
    fn shot(&self, _state: &Self::State, _step: Self::Move) -> Option<Shot> {
        None
    }
}

/// A game that has no other engine, and so also makes its first boards.
pub(crate) trait Standalone: Rulebook {
    /// A random board at rest, and whether all such boards are equally likely.
    fn deal(deal: &Deal, rng: &mut Rng, limits: &Limits) -> Result<(Board, bool)>;

    /// Lets all go and fall that would with no move.
    fn settle(&self, state: &mut Self::State, ctx: &mut MoveContext) -> Result<()>;

    /// A cell that keeps play from starting, and why.
    fn unrest(&self, state: &Self::State) -> Option<(Cell, &'static str)>;
}

/// Where new pieces come from.
pub(crate) trait Source {
    /// The next colour of the level's spawner for a column, if it has one.
    fn draw(&mut self, column: usize) -> Option<u16>;

    fn rng(&mut self) -> &mut Rng;
}

/// A cell that a round clears, with the colour that it held.
pub(crate) type Cleared = (Cell, u16);

/// Sees each round, with what it cleared and the board that it leaves.
pub(crate) type Viewer<'a> =
    &'a mut (dyn FnMut(Cause, &[Cleared], &dyn Fn() -> Board) -> Result<()> + 'a);

/// One move as it is played: what it may draw on, and what it has done.
pub(crate) struct MoveContext<'a> {
    /// There is none where a player plans as if nothing came in.
    pub(crate) source: Option<&'a mut dyn Source>,
    pub(crate) cascade: Cascade,
    /// What the move's score is multiplied by.
    pub(crate) multiplier: u64,
    /// An ending that the state does not show.
    pub(crate) halt: Option<Ending>,
    viewer: Option<Viewer<'a>>,
    limits: &'a Limits,
}

impl<'a> MoveContext<'a> {
    const ROUNDS_BETWEEN_CHECKS: u64 = 256;

    #[inline]
    pub(crate) fn new(
        source: Option<&'a mut dyn Source>,
        viewer: Option<Viewer<'a>>,
        limits: &'a Limits,
    ) -> Self {
        Self { source, cascade: Cascade::default(), multiplier: 1, halt: None, viewer, limits }
    }

    /// A turn that nobody sees, and in which nothing comes in.
    #[inline]
    pub(crate) fn without_refill() -> Self {
        Self::new(None, None, Limits::none())
    }

    /// Counts a round, once all has fallen.
    #[inline]
    pub(crate) fn count(
        &mut self,
        round: Round,
        cleared: impl FnOnce() -> Vec<Cleared>,
        board: impl Fn() -> Board,
    ) -> Result<()> {
        self.cascade.add(round);
        if self.cascade.rounds.is_multiple_of(Self::ROUNDS_BETWEEN_CHECKS) {
            self.limits.check()?;
        }
        self.viewer.as_mut().map_or(Ok(()), |view| view(Cause::Round(round), &cleared(), &board))
    }

    /// Shows that things have moved with nothing cleared.
    #[inline]
    pub(crate) fn show(&mut self, cause: Cause, board: impl Fn() -> Board) -> Result<()> {
        self.viewer.as_mut().map_or(Ok(()), |view| view(cause, &[], &board))
    }
}
