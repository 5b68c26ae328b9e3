//! Swaps under a level's rules, on the packed kernel. What that declines, the grid engine plays.

use std::sync::Arc;

use super::backend::Backend;
use super::grid::{self, GridBackend, GridPosition};
use super::objective::Chance;
use super::observation::Observation;
use super::position::{Form, Position};
use super::watcher::Watcher;
use crate::board::{Board, Lattice, Move, Swap};
use crate::games::swap;
use crate::kernels::packed::{self, LevelKernel, ObservationBuffers, PackedState};
use crate::rules::{Effect, GameState, Level, Scoring, Start};
use crate::{Limits, Result, Seed};

pub(crate) struct PlanesBackend {
    level: Arc<Level>,
    grid: GridBackend<swap::SwapGame>,
    pub(crate) kernel: Box<dyn LevelKernel>,
}

impl PlanesBackend {
    pub(super) fn new(level: &Arc<Level>) -> Self {
        let deals = matches!(&level.start, Start::Random(deal) if grid::rejection_is_feasible(deal, Lattice::Square));
        let kernel = packed::level_kernel(level, deals);
        Self { level: level.clone(), grid: GridBackend::new(level), kernel }
    }

    /// For playing a game in each lane of a vector, if the kernel takes the level.
    pub(crate) fn for_lanes(level: &Arc<Level>) -> Option<Self> {
        packed::suits(level).then(|| Self::new(level))
    }

    /// The first position of a seed's game.
    pub(crate) fn deal(&self, seed: Seed, limits: &Limits) -> Result<PackedState> {
        self.kernel.start(seed, limits)?.map_or_else(|| self.deal_on_grid(seed, limits), Ok)
    }

    pub(crate) fn deal_on_grid(&self, seed: Seed, limits: &Limits) -> Result<PackedState> {
        Ok(self.pack(GridPosition::of(&self.grid.start(seed, limits)?)))
    }

    fn pack(&self, position: &GridPosition) -> PackedState {
        self.kernel.pack(&position.board(), &position.state())
    }

    /// Plays a legal swap.
    #[inline]
    pub(crate) fn swap(
        &self,
        packed: &PackedState,
        swap: Swap,
        chance: Chance,
        limits: &Limits,
    ) -> Result<(PackedState, Effect)> {
        match self.kernel.play(packed, swap, chance == Chance::None, limits)? {
            Some(played) => Ok(played),
            None => self.on_grid(packed, &swap.into(), chance, None, limits),
        }
    }

    /// The grid engine also shows rounds, and explains an illegal move.
    #[cold]
    fn on_grid(
        &self,
        packed: &PackedState,
        step: &Move,
        chance: Chance,
        watch: Option<Watcher>,
        limits: &Limits,
    ) -> Result<(PackedState, Effect)> {
        let (board, state) = self.kernel.unpack(packed);
        let mut position = GridPosition::from_parts(&board, state).wrap();
        let effect = self.grid.play(&mut position, step, chance, watch, limits)?;
        Ok((self.pack(GridPosition::of(&position)), effect))
    }

    fn swaps(&self, packed: &PackedState) -> Vec<Swap> {
        let mut swaps = Vec::with_capacity(32);
        self.kernel.swaps(packed, &mut swaps);
        swaps
    }
}

impl Backend for PlanesBackend {
    fn start(&self, seed: Seed, limits: &Limits) -> Result<Position> {
        self.deal(seed, limits).map(Form::wrap)
    }

    fn board(&self, position: &Position) -> Board {
        self.kernel.unpack(PackedState::of(position)).0
    }

    fn state(&self, position: &Position) -> GameState {
        self.kernel.unpack(PackedState::of(position)).1.trimmed_for(&self.level)
    }

    fn observe(&self, position: &Position, seen: &mut Observation) {
        let board = self.level.start.board();
        seen.clear(board.rows() * board.columns());
        let Observation { colours, tiles, jelly, .. } = seen;
        let out = ObservationBuffers { colours, tiles, jelly, legal: None };
        self.kernel.observe(PackedState::of(position), out);
    }

    fn moves(&self, position: &Position, moves: &mut Vec<Move>) {
        moves.extend(self.swaps(PackedState::of(position)).into_iter().map(Move::from));
    }

    fn has_moves(&self, position: &Position) -> bool {
        self.kernel.count_swaps(PackedState::of(position)) > 0
    }

    fn play(
        &self,
        position: &mut Position,
        step: &Move,
        chance: Chance,
        watch: Option<Watcher>,
        limits: &Limits,
    ) -> Result<Effect> {
        let packed = PackedState::of_mut(position);
        let is_legal = |swap: &Swap| packed.halt.is_none() && self.swaps(packed).contains(swap);
        let (next, effect) = match Swap::try_from(step).ok().filter(is_legal) {
            Some(swap) if watch.is_none() => self.swap(packed, swap, chance, limits)?,
            _ => self.on_grid(packed, step, chance, watch, limits)?,
        };
        *packed = next;
        Ok(effect)
    }

    fn after(
        &self,
        position: &Position,
        step: &Move,
        chance: Chance,
        limits: &Limits,
    ) -> Result<(Position, Effect)> {
        let (next, effect) =
            self.swap(PackedState::of(position), step.try_into()?, chance, limits)?;
        Ok((next.wrap(), effect))
    }

    fn evaluate(&self, position: &Position, scoring: Scoring) -> f64 {
        scoring.mobility(self.kernel.count_swaps(PackedState::of(position)))
    }

    fn remaining(&self, position: &Position) -> Option<u64> {
        Some(self.kernel.candies_left(PackedState::of(position)))
    }

    fn jelly_cover(&self, position: &Position) -> u64 {
        self.kernel.jelly_cover(PackedState::of(position))
    }

    fn ingredient_heights(&self, position: &Position) -> Vec<u64> {
        self.kernel.ingredient_heights(PackedState::of(position))
    }
}
