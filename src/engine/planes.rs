//! Swaps under a level's rules, on the packed kernel.

use std::cmp::Reverse;
use std::sync::Arc;

use super::backend::Backend;
use super::grid;
use super::objective::Chance;
use super::observation::Observation;
use super::position::{Form, Position};
use crate::board::{Board, Cell, Fault, Lattice, Move, Swap, Tile};
use crate::games::bias::Effort;
use crate::games::grid::Grid;
use crate::games::swap::SwapGame;
use crate::games::watcher::Watcher;
use crate::kernels::packed::{self, LevelKernel, ObservationBuffers, PackedState, Turn};
use crate::rules::{
    Cascade, Effect, Ending, GameState, Level, Remedy, Scoring, Start, not_at_rest,
};
use crate::{Error, Limits, Result, Rng, Seed};

pub(crate) struct PlanesBackend {
    level: Arc<Level>,
    pub(crate) kernel: Box<dyn LevelKernel>,
    /// A given board that is at rest, before its random numbers and before any watchdog.
    given: Option<PackedState>,
    has_contents: bool,
}

impl PlanesBackend {
    pub(super) fn new(level: &Arc<Level>) -> Self {
        let deals = matches!(&level.start, Start::Random(deal) if grid::rejection_is_feasible(deal, Lattice::Square));
        let (kernel, has_contents) =
            (packed::level_kernel(level, deals), level.highest_contents() > 0);
        let mut backend = Self { level: level.clone(), kernel, given: None, has_contents };
        if let Start::Board(_) = level.start {
            backend.given = backend.lay_out_at_rest(Seed::default(), Limits::none()).ok();
        }
        backend
    }

    /// For playing a game in each lane of a vector, if the kernel takes the level.
    pub(crate) fn for_lanes(level: &Arc<Level>) -> Option<Self> {
        packed::suits(level).then(|| Self::new(level))
    }

    /// The first position of a seed's game.
    pub(crate) fn deal(&self, seed: Seed, limits: &Limits) -> Result<PackedState> {
        let packed = if let Some(mut given) = self.given.clone() {
            given.draw_from(&self.first_rng(seed));
            given
        } else if let Some(dealt) = self.kernel.deal(seed, limits)? {
            dealt
        } else {
            self.lay_out_at_rest(seed, limits)?
        };
        Ok(self.rescued((self.kernel.begin(&packed), Effect::default()), limits)?.0)
    }

    fn first_rng(&self, seed: Seed) -> Rng {
        self.level.resumed.random.map_or_else(|| seed.for_candies().rng(), Rng::from_state)
    }

    /// The first board, dealt if it is random, before anything has moved.
    fn lay_out(&self, seed: Seed, limits: &Limits) -> Result<PackedState> {
        let Level { start, rules, resumed, .. } = &*self.level;
        let board = match start {
            Start::Random(deal) => {
                &grid::deal_board::<SwapGame>(rules, deal, seed.for_board(), limits)?.board
            }
            Start::Board(board) | Start::Settled(board) => board,
        };
        let random = Some(self.first_rng(seed).state());
        Ok(self.pack_first(board, GameState { random, ..resumed.clone() }))
    }

    /// A position whose goals and jelly are as the level begins.
    fn pack_first(&self, board: &Board, state: GameState) -> PackedState {
        let (needed, jelly) = (self.level.needs_on(board), self.level.first_jelly().cloned());
        self.kernel.pack(board, &GameState { needed, jelly, ..state })
    }

    fn lay_out_at_rest(&self, seed: Seed, limits: &Limits) -> Result<PackedState> {
        let packed = self.lay_out(seed, limits)?;
        if packed.halt.is_some() {
            return Ok(packed);
        } else if !matches!(self.level.start, Start::Settled(_)) {
            return self.require_rest(&packed).map(|()| packed);
        }
        // Settling clears no jelly, as it scores no points.
        let (board, state) = self.kernel.unpack(&self.kernel.settle(&packed, true, limits)?.0);
        Ok(self.pack_first(&board, state))
    }

    /// What the level's board settles to.
    pub(super) fn settle(&self, seed: Seed, limits: &Limits) -> Result<(Board, Cascade)> {
        let is_for_play = matches!(self.level.start, Start::Settled(_));
        let (packed, cascade) =
            self.kernel.settle(&self.lay_out(seed, limits)?, is_for_play, limits)?;
        if packed.halt == Some(Ending::EndlessCascade) {
            return Err(Error::limit(Ending::EndlessCascade));
        }
        Ok((self.kernel.unpack(&packed).0, if is_for_play { Cascade::default() } else { cascade }))
    }

    /// Fails, naming the cell, if something would move before the first move.
    fn require_rest(&self, packed: &PackedState) -> Result<()> {
        if let Some(cell) = self.kernel.first_run(packed) {
            return Err(not_at_rest("candy", cell, "is part of a run", false));
        }
        let fallen = self.kernel.fallen(packed);
        if fallen == *packed {
            return Ok(());
        }
        let [board, fallen] = [packed, &fallen].map(|it| self.kernel.unpack(it).0);
        let has_moved =
            |&cell: &Cell| board.get(cell).is_loose() && board.get(cell) != fallen.get(cell);
        let lowest = board.cells().filter(has_moved).min_by_key(|cell| Reverse(cell.row));
        let cell = lowest.expect("a tile has moved");
        let tile = board.get(cell);
        Err(not_at_rest(&tile.noun(), cell, "would fall, slide or leave", tile.candy().is_some()))
    }

    /// Plays a legal swap.
    #[inline]
    fn swap(
        &self,
        packed: &PackedState,
        swap: Swap,
        chance: Chance,
        limits: &Limits,
    ) -> Result<(PackedState, Effect)> {
        let (is_preview, bias) = (chance == Chance::None, Some(Effort::Quick));
        let played = self.kernel.play(packed, swap, Turn { is_preview, bias, watch: None, limits });
        match &played {
            Ok((next, _)) if next.needs_shuffle => self.rescued(played?, limits),
            Ok((next, _)) if next.halt == Some(Ending::WatchdogFailed) => {
                let bias = self.effort_after_failure(packed, swap, chance, limits)?;
                self.turn(packed, swap, chance, bias, None, limits)
            }
            _ => played,
        }
    }

    /// Plays a swap as a session does, so that an illegal one changes nothing.
    #[cfg(feature = "python")]
    pub(crate) fn play_swap(&self, packed: &mut PackedState, swap: Swap) -> Result<Effect> {
        let mut position = packed.clone().wrap();
        let played = self.play(&mut position, &swap.into(), Chance::Real, None, Limits::none());
        played.inspect(|_| packed.clone_from(PackedState::of(&position)))
    }

    /// How a watchdog plays a swap at which its quick try has failed.
    #[cold]
    fn effort_after_failure(
        &self,
        packed: &PackedState,
        swap: Swap,
        chance: Chance,
        limits: &Limits,
    ) -> Result<Option<Effort>> {
        let remedy = self.level.rules.acting_watchdog().map(|watchdog| watchdog.remedy);
        if (chance, remedy) != (Chance::Real, Some(Remedy::Bias)) {
            return Ok(Some(Effort::Quick));
        }
        let (tried, _) = self.turn(packed, swap, chance, Some(Effort::Thorough), None, limits)?;
        // A watchdog that fails leaves no trace of its tries, least of all points.
        Ok((tried.halt != Some(Ending::WatchdogFailed)).then_some(Effort::Thorough))
    }

    fn turn(
        &self,
        packed: &PackedState,
        swap: Swap,
        chance: Chance,
        bias: Option<Effort>,
        watch: Option<Watcher>,
        limits: &Limits,
    ) -> Result<(PackedState, Effect)> {
        let turn = Turn { is_preview: chance == Chance::None, bias, watch, limits };
        self.rescued(self.kernel.play(packed, swap, turn)?, limits)
    }

    fn rescued(
        &self,
        (state, effect): (PackedState, Effect),
        limits: &Limits,
    ) -> Result<(PackedState, Effect)> {
        if !state.needs_shuffle {
            return Ok((state, effect));
        }
        Ok(match self.shuffled(&state, limits)? {
            Some(shuffled) => (shuffled, Effect { rescued: true, ..effect }),
            None => (state.halted(Ending::WatchdogFailed), effect),
        })
    }

    /// The search that follows the kernel's blind shuffles is the one that every game has.
    #[cold]
    fn shuffled(&self, packed: &PackedState, limits: &Limits) -> Result<Option<PackedState>> {
        let ((mut board, state), rules) = (self.kernel.unpack(packed), &self.level.rules);
        let mut grid = Grid::new(&board).with_walls(&rules.fixtures.walls);
        let mut rng = Rng::from_state(state.random.unwrap_or(0));
        let wanted = rules.watchdog.map_or(0, |watchdog| watchdog.min_swaps);
        if !grid::shuffle::<SwapGame>(&mut grid, wanted, &mut rng, limits)? {
            return Ok(None);
        }
        for place in grid.places_where(|piece| piece.is_candy()) {
            board.set(grid.cell(place), grid.pieces[place].tile(&rules.parts));
        }
        Ok(Some(self.kernel.pack(&board, &GameState { random: Some(rng.state()), ..state })))
    }

    /// What is wrong with a swap that is not legal.
    fn refusal(&self, packed: &PackedState, swap: Swap) -> Error {
        let board = self.kernel.unpack(packed).0;
        if let Err(illegal) = swap.check_shape(board.rows(), board.columns()) {
            return illegal.into();
        }
        let has = |test: fn(Tile) -> bool| swap.cells().iter().any(|&cell| test(board.get(cell)));
        let fault = if has(|tile| tile.part().is_some_and(|part| part.is_cover())) {
            Fault::Locked
        } else if has(|tile| !tile.is_loose()) {
            Fault::NoCandy
        } else if self.level.rules.fixtures.walls.contains(&swap) {
            Fault::Wall
        } else {
            Fault::NoRun
        };
        swap.illegal(fault).into()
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
        let Observation { colours, tiles, jelly, contents, .. } = seen;
        contents.resize(if self.has_contents { tiles.len() } else { 0 }, 0);
        let out = ObservationBuffers { colours, tiles, jelly, contents };
        let packed = PackedState::of(position);
        self.kernel.observe(packed, out);
        let waits = packed.cannons(self.level.rules.fixtures.cannons.len());
        seen.cannons.extend(waits.iter().map(|&wait| wait as u16));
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
        let (packed, swap) = (PackedState::of_mut(position), Swap::try_from(step)?);
        if let Some(ending) = packed.halt {
            return Err(ending.before(step));
        } else if !self.swaps(packed).contains(&swap) {
            return Err(self.refusal(packed, swap));
        }
        let is_biased = self.level.rules.watchdog.is_some_and(|it| it.remedy == Remedy::Bias);
        let mut bias = Some(Effort::Quick);
        // A watcher is to see only the try that stands.
        if watch.is_some() && is_biased {
            let (tried, _) = self.turn(packed, swap, chance, bias, None, limits)?;
            if tried.halt == Some(Ending::WatchdogFailed) {
                bias = self.effort_after_failure(packed, swap, chance, limits)?;
            }
        }
        let (next, effect) = match watch {
            None => self.swap(packed, swap, chance, limits),
            watch => self.turn(packed, swap, chance, bias, watch, limits),
        }?;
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
