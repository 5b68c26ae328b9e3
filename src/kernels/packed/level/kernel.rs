//! The kernel behind one interface, whatever the size of its planes.

use super::super::Layout;
use super::super::planes::Swaps;
use super::super::view::View;
use super::super::words::Words;
use super::PackedState;
use super::compiled::{self, Compiled};
use super::deal::Dealer;
use super::masks::{COUNTS, JELLY};
use super::observe::ObservationBuffers;
use super::request::{Games, GamesRequest, Totals};
use super::state::{Scalar, Tally};
use super::turn::{Conclusion, Turn};
#[cfg(feature = "python")]
use super::{Attempt, BatchBuffers, batched_observe, batched_step};
use crate::board::{Board, Cell, Swap};
use crate::games::bias::Effort;
use crate::kernels::lanes::Ones;
use crate::kernels::pattern::Neighbourhood;
use crate::rules::{Cascade, Effect, Ending, GameState, Level};
use crate::{Limits, Result, Seed};

/// A level, ready to be played on planes of some size.
pub(crate) trait LevelKernel: Send + Sync {
    /// `game_state` must be whole: no part of it is made up.
    fn pack(&self, board: &Board, game_state: &GameState) -> PackedState;

    fn unpack(&self, packed: &PackedState) -> (Board, GameState);

    /// The first board of a seed's game, if it can be dealt here.
    fn deal(&self, seed: Seed, limits: &Limits) -> Result<Option<PackedState>>;

    /// Notes whether a first board has already ended the game, or else lets the watchdog see it.
    fn begin(&self, packed: &PackedState) -> PackedState;

    /// Plays rounds until one finds no run. With `falls`, a board that has none falls first.
    fn settle(
        &self,
        packed: &PackedState,
        falls: bool,
        limits: &Limits,
    ) -> Result<(PackedState, Cascade)>;

    /// The first cell that is in a run.
    fn first_run(&self, packed: &PackedState) -> Option<Cell>;

    /// The position once its tiles have fallen, slid and left, with no refill.
    fn fallen(&self, packed: &PackedState) -> PackedState;

    /// Appends the legal swaps in reading order, whether or not the game has halted.
    fn swaps(&self, packed: &PackedState, swaps: &mut Vec<Swap>);

    /// Whether a position of plain candies has no run and no floating candy.
    fn is_at_rest(&self, packed: &PackedState) -> bool;

    fn count_swaps(&self, packed: &PackedState) -> usize;

    /// Plays a legal swap.
    fn play(&self, packed: &PackedState, swap: Swap, turn: Turn) -> Result<(PackedState, Effect)>;

    /// Tries a swap in each of some games, a vector at a time.
    #[cfg(feature = "python")]
    fn play_each(&self, states: &mut [PackedState], attempts: &mut [Attempt]);

    /// Shows a position without building its board.
    fn observe(&self, packed: &PackedState, out: ObservationBuffers);

    /// Shows some of the games, with their legal swaps.
    #[cfg(feature = "python")]
    fn observe_each(&self, states: &[PackedState], games: &[usize], out: &mut BatchBuffers);

    /// Plays each seed's game to its end, or until it is declined.
    fn games(&self, request: GamesRequest) -> Result<Vec<Option<Totals>>>;

    /// The candies, and the layers of their covers.
    fn candies_left(&self, packed: &PackedState) -> u64;

    /// The hits that it takes to lay all jelly bare.
    fn jelly_cover(&self, packed: &PackedState) -> u64;

    /// For each tile that can leave, one more than the cells on its way out. A cell counts once for
    /// each hit that it takes.
    fn ingredient_heights(&self, packed: &PackedState) -> Vec<u64>;
}

/// The kernel for a level that [`suits`](super::suits) it. `deals` says that its first board is
/// drawn blindly until it has no run.
pub(crate) fn level_kernel(level: &Level, deals: bool) -> Box<dyn LevelKernel> {
    let layout = compiled::layout(level).expect("the level suits the kernel");
    // Each packing costs time to compile, so the less common share the widest.
    match layout.packing() {
        (1, 3) => Box::new(PackedKernel::<1, 3>::new(level, layout, deals)),
        (1, 4) => Box::new(PackedKernel::<1, 4>::new(level, layout, deals)),
        (2, 3) => Box::new(PackedKernel::<2, 3>::new(level, layout, deals)),
        _ => Box::new(PackedKernel::<4, 4>::new(level, layout.widest(), deals)),
    }
}

struct PackedKernel<const W: usize, const P: usize> {
    level: Compiled<W, P>,
    dealer: Option<Dealer<W, P>>,
}

impl<const W: usize, const P: usize> PackedKernel<W, P> {
    fn new(level: &Level, layout: Layout, deals: bool) -> Self {
        let compiled = Compiled::new(level, layout);
        Self { dealer: Dealer::of(level, &compiled).filter(|_| deals), level: compiled }
    }
}

impl<const W: usize, const P: usize> LevelKernel for PackedKernel<W, P> {
    fn pack(&self, board: &Board, game_state: &GameState) -> PackedState {
        Scalar::pack(&self.level, board, game_state).packed(&self.level, game_state.halt)
    }

    fn unpack(&self, packed: &PackedState) -> (Board, GameState) {
        let state = Scalar::of(&self.level, packed);
        (state.board(&self.level), GameState { halt: packed.halt, ..state.game_state(&self.level) })
    }

    fn deal(&self, seed: Seed, limits: &Limits) -> Result<Option<PackedState>> {
        let Some(dealer) = &self.dealer else { return Ok(None) };
        Ok(dealer.deal(&self.level, seed, limits)?.map(|state| state.packed(&self.level, None)))
    }

    fn begin(&self, packed: &PackedState) -> PackedState {
        let (level, mut state) = (&self.level, Scalar::of(&self.level, packed));
        let conclusion = match level.ending(&state, packed.halt) {
            Some(ending) => Conclusion::Halts(ending),
            None => level.guard(&mut state, true),
        };
        level.concluded(&state, conclusion)
    }

    fn settle(
        &self,
        packed: &PackedState,
        falls: bool,
        limits: &Limits,
    ) -> Result<(PackedState, Cascade)> {
        let (level, mut state, mut tally) =
            (&self.level, Scalar::of(&self.level, packed), Tally::new());
        if falls && state.colours.runs(&level.layout) == 0 {
            state.drop_loose(level);
            state.refill(level, u64::MAX, &mut tally);
        }
        let mut turn = Turn { is_preview: false, bias: Some(Effort::Quick), watch: None, limits };
        let (cascade, is_endless) = match state.colours.runs(&level.layout) {
            0 => Default::default(),
            _ => level.cascade(&mut state, None, &mut Tally::new(), &mut turn)?,
        };
        Ok((state.packed(level, is_endless.then_some(Ending::EndlessCascade)), cascade))
    }

    fn first_run(&self, packed: &PackedState) -> Option<Cell> {
        let (order, colours) = (&self.level.order, Scalar::of(&self.level, packed).colours);
        let runs = View::of_runs(colours, &self.level.layout).crushed();
        runs.places().map(|place| order.cells[order.rank(place)]).min()
    }

    fn fallen(&self, packed: &PackedState) -> PackedState {
        let mut state = Scalar::of(&self.level, packed);
        state.drop_loose(&self.level);
        state.fill(&self.level, 0, &mut Tally::new(), None);
        state.packed(&self.level, packed.halt)
    }

    fn swaps(&self, packed: &PackedState, swaps: &mut Vec<Swap>) {
        let Swaps { across, upward } = Scalar::of(&self.level, packed).swaps(&self.level);
        // Two bits for each cell, in reading order.
        let mut sorted = [[0; 2]; W];
        for (cells, is_downward) in [(across, 0), (upward, 1)] {
            for (word, bits) in cells.0.into_iter().enumerate() {
                for bit in Ones(bits) {
                    let key =
                        2 * self.level.order.rank(64 * word + bit + is_downward) + is_downward;
                    sorted[key / 128 % W][key / 64 % 2] |= 1 << (key % 64);
                }
            }
        }
        for (word, &keys) in sorted.as_flattened().iter().enumerate() {
            for key in Ones(keys) {
                swaps.push(self.level.order.swap(32 * word + key / 2, key % 2 == 1));
            }
        }
    }

    fn is_at_rest(&self, packed: &PackedState) -> bool {
        Scalar::of(&self.level, packed).colours.is_at_rest(&self.level.layout)
    }

    fn count_swaps(&self, packed: &PackedState) -> usize {
        Scalar::of(&self.level, packed).swaps(&self.level).count() as usize
    }

    fn play(
        &self,
        packed: &PackedState,
        swap: Swap,
        mut turn: Turn,
    ) -> Result<(PackedState, Effect)> {
        let (level, mut state, mut tally) =
            (&self.level, Scalar::of(&self.level, packed), Tally::new());
        let rounds = level.cascade(&mut state, Some(swap), &mut tally, &mut turn)?;
        let (effect, conclusion) = level.finish(&mut state, tally, rounds, turn.is_preview)?;
        Ok((level.concluded(&state, conclusion), effect))
    }

    #[cfg(feature = "python")]
    fn play_each(&self, states: &mut [PackedState], attempts: &mut [Attempt]) {
        batched_step::play(&self.level, states, attempts);
    }

    fn observe(&self, packed: &PackedState, out: ObservationBuffers) {
        self.level.observe(packed, out);
    }

    #[cfg(feature = "python")]
    fn observe_each(&self, states: &[PackedState], games: &[usize], out: &mut BatchBuffers) {
        batched_observe::show(&self.level, states, games, out);
    }

    fn games(&self, request: GamesRequest) -> Result<Vec<Option<Totals>>> {
        let GamesRequest { seeds, policy, max_swaps, start, watch, limits } = request;
        let watch = watch.map(|watch| watch as _);
        Games::play(
            &self.level,
            self.dealer.as_ref(),
            GamesRequest { seeds, policy, max_swaps, start, watch, limits },
        )
    }

    fn candies_left(&self, packed: &PackedState) -> u64 {
        let state = Scalar::of(&self.level, packed);
        let covers = state.union(self.level.parts.covers);
        (state.candies(&self.level) | covers).ones() + hits_to_open(&self.level, &state, covers)
    }

    fn jelly_cover(&self, packed: &PackedState) -> u64 {
        let state = Scalar::of(&self.level, packed);
        hits_to_open(&self.level, &state, state.masks[JELLY])
    }

    fn ingredient_heights(&self, packed: &PackedState) -> Vec<u64> {
        let (level, state) = (&self.level, Scalar::of(&self.level, packed));
        let height = |place| {
            let descent = level.graph.descents.get(level.order.rank(place))?;
            let (cells, fixed) = (Words(descent.cells), state.union(level.parts.fixed));
            Some(1 + descent.detour + (cells & !fixed).ones() + hits_to_open(level, &state, cells))
        };
        state.union(level.parts.leaving).places().filter_map(height).collect()
    }
}

/// The layers of the fixed parts in `cells`.
fn hits_to_open<const W: usize, const P: usize>(
    level: &Compiled<W, P>,
    state: &Scalar<W, P>,
    cells: Words<u64, W>,
) -> u64 {
    let fixed = cells & state.union(level.parts.fixed);
    if fixed.is_empty() {
        return 0;
    }
    let further = level.parts.counts.map(|bit| (state.masks[bit] & fixed).ones() << (bit - COUNTS));
    fixed.ones() + further.sum::<u64>()
}
