//! The kernel behind one interface, whatever the size of its planes.

use super::super::Layout;
use super::super::planes::Swaps;
use super::super::words::Words;
use super::PackedState;
#[cfg(feature = "python")]
use super::SwapStatus;
use super::compiled::{self, Compiled};
use super::deal::Dealer;
use super::masks::{CHOCOLATE, JELLY, LAYERS, LOCKS};
use super::observe::ObservationBuffers;
use super::request::{Games, GamesRequest, Totals};
use super::state::{Scalar, Tally};
use super::turn::ROUNDS_A_CHECK;
use crate::board::{Board, Swap};
use crate::kernels::lanes::Ones;
use crate::rules::{Cascade, Effect, Ending, GameState, Level};
use crate::{Limits, Result, Seed};

/// A level, ready to be played on planes of some size.
pub(crate) trait LevelKernel: Send + Sync {
    /// `game_state` must be whole: no part of it is made up.
    fn pack(&self, board: &Board, game_state: &GameState) -> PackedState;

    fn unpack(&self, packed: &PackedState) -> (Board, GameState);

    /// The first position of a seed's game, if it can be dealt here.
    fn start(&self, seed: Seed, limits: &Limits) -> Result<Option<PackedState>>;

    /// Appends the legal swaps in reading order, whether or not the game has halted.
    fn swaps(&self, packed: &PackedState, swaps: &mut Vec<Swap>);

    /// Whether a position with no fixed cell has no run and no floating candy.
    fn is_at_rest(&self, packed: &PackedState) -> bool;

    fn count_swaps(&self, packed: &PackedState) -> usize;

    /// Plays a legal swap, unless it is declined. In a `preview`, nothing is left to chance.
    fn play(
        &self,
        packed: &PackedState,
        swap: Swap,
        is_preview: bool,
        limits: &Limits,
    ) -> Result<Option<(PackedState, Effect)>>;

    /// Plays the swap that is due in each position, a vector at a time. One that is declined stays
    /// due.
    #[cfg(feature = "python")]
    fn play_each(
        &self,
        states: &mut [PackedState],
        statuses: &mut [SwapStatus],
        limits: &Limits,
    ) -> Result<()>;

    /// Shows a position without building its board, and says whether it marked a legal swap.
    fn observe(&self, packed: &PackedState, out: ObservationBuffers) -> bool;

    /// Plays each seed's game to its end, or until it is declined.
    fn games(&self, request: GamesRequest) -> Result<Vec<Option<Totals>>>;

    /// The loose candies, and twice the locked ones.
    fn candies_left(&self, packed: &PackedState) -> u64;

    /// The hits that it takes to lay all jelly bare.
    fn jelly_cover(&self, packed: &PackedState) -> u64;

    /// For each ingredient, one more than the cells under it. A cell counts once for each hit that
    /// it takes.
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

    fn start(&self, seed: Seed, limits: &Limits) -> Result<Option<PackedState>> {
        let Some(dealer) = &self.dealer else { return Ok(None) };
        let Some(mut state) = dealer.deal(&self.level, seed, limits)? else { return Ok(None) };
        let is_going =
            state.has_won(&self.level) == 0 && self.level.conclude(&mut state, true).is_some();
        Ok(is_going.then(|| state.packed(&self.level, None)))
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
        is_preview: bool,
        limits: &Limits,
    ) -> Result<Option<(PackedState, Effect)>> {
        let (mut state, mut tally, mut cascade) =
            (Scalar::of(&self.level, packed), Tally::new(), Cascade::default());
        let (mut opening, mut halt) = (self.level.layout.pack_swap(swap).alone(), None);
        loop {
            cascade.add(state.round(&self.level, &opening, &mut tally).lane(0));
            if !is_preview {
                state.refill(&self.level, u64::MAX, &mut tally);
            } else if self.level.has.ingredients {
                state.take_out_ingredients(&self.level, &mut tally);
            }
            if state.colours.runs(&self.level.layout) == 0 {
                break;
            } else if cascade.rounds == self.level.max_rounds && !is_preview {
                halt = Some(Ending::EndlessCascade);
                break;
            } else if cascade.rounds % ROUNDS_A_CHECK == 0 {
                limits.check()?;
            }
            opening = Swaps::none();
        }
        let effect = self.level.finish(&mut state, tally, cascade, &mut halt, is_preview)?;
        Ok(effect.map(|effect| (state.packed(&self.level, halt), effect)))
    }

    #[cfg(feature = "python")]
    fn play_each(
        &self,
        states: &mut [PackedState],
        statuses: &mut [SwapStatus],
        limits: &Limits,
    ) -> Result<()> {
        super::batched_step::play(&self.level, states, statuses, limits)
    }

    fn observe(&self, packed: &PackedState, out: ObservationBuffers) -> bool {
        Scalar::of(&self.level, packed).observe(&self.level, out)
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
        state.candies().ones() + 2 * state.masks[LOCKS].ones()
    }

    fn jelly_cover(&self, packed: &PackedState) -> u64 {
        let state = Scalar::of(&self.level, packed);
        cover(&state, state.masks[JELLY])
    }

    fn ingredient_heights(&self, packed: &PackedState) -> Vec<u64> {
        let state = Scalar::of(&self.level, packed);
        let height = |place| {
            let under =
                Words::single(place).under_lowest(&self.level.layout) & Words(self.level.cells);
            let under = under & self.level.order.around(place, self.level.layout.rows, 0);
            1 + (under & !state.covers()).ones() + cover(&state, under)
        };
        state.ingredients().places().map(height).collect()
    }
}

/// The hits that it takes to uncover `cells`.
fn cover<const W: usize, const P: usize>(state: &Scalar<W, P>, cells: Words<u64, W>) -> u64 {
    let layers: u64 = (0..3).map(|bit| (state.masks[LAYERS + bit] & cells).ones() << bit).sum();
    layers + ((state.masks[LOCKS] | state.masks[CHOCOLATE]) & cells).ones()
}
