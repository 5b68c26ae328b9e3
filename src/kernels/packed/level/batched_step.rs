//! Many games whose swaps are chosen elsewhere, each played one swap further.

use super::super::planes::Swaps;
use super::PackedState;
use super::compiled::Compiled;
use super::state::{Scalar, State, Tally};
use super::turn::{Conclusion, ROUNDS_A_CHECK};
use crate::board::Swap;
use crate::kernels::lanes::{Kernel, Lanes, MAX_LANES, dispatch};
use crate::rules::{Cascade, Effect, Ending};
use crate::{Limits, Result};

/// A game's part in one step of all.
#[derive(Clone, Copy)]
pub(crate) enum SwapStatus {
    Idle,
    /// The swap is legal.
    Due(Swap),
    Played(Effect),
}

pub(super) fn play<const W: usize, const P: usize>(
    level: &Compiled<W, P>,
    states: &mut [PackedState],
    statuses: &mut [SwapStatus],
    limits: &Limits,
) -> Result<()> {
    dispatch(BatchedStep { level, states, statuses, limits })
}

struct BatchedStep<'a, const W: usize, const P: usize> {
    level: &'a Compiled<W, P>,
    states: &'a mut [PackedState],
    statuses: &'a mut [SwapStatus],
    limits: &'a Limits,
}

impl<const W: usize, const P: usize> Kernel for BatchedStep<'_, W, P> {
    type Output = Result<()>;

    #[inline(always)]
    fn run<V: Lanes>(self) -> Result<()> {
        let Self { level, states, statuses, limits } = self;
        for (states, statuses) in states.chunks_mut(V::COUNT).zip(statuses.chunks_mut(V::COUNT)) {
            // A lane that sits out holds an empty board.
            let (mut state, mut opening) = (State::<V, W, P>::empty(level), Swaps::<V, W>::none());
            let mut due = V::zero();
            for (lane, (packed, status)) in states.iter().zip(&*statuses).enumerate() {
                let SwapStatus::Due(swap) = *status else { continue };
                let (here, swap) = (V::only(lane), level.layout.pack_swap(swap).alone());
                state.set(level, here, &Scalar::of(level, packed));
                opening.across.set(here, swap.across);
                opening.upward.set(here, swap.upward);
                due = due | here;
            }
            let (mut tally, mut cascades) = (Tally::new(), [Cascade::default(); MAX_LANES]);
            let (mut active, mut rounds) = (due, 0);
            while active.nonzero() != 0 && rounds < level.max_rounds {
                let crushed = state.round(level, &opening, &mut tally);
                state.refill(level, active, &mut tally);
                for lane in active.lanes() {
                    cascades[lane].add(crushed.lane(lane));
                }
                active = state.goes_on(level, due, &mut tally);
                (opening, rounds) = (Swaps::none(), rounds + 1);
                if rounds % ROUNDS_A_CHECK == 0 {
                    limits.check()?;
                }
            }
            for lane in due.lanes() {
                let mut one = state.lane(level, lane);
                let own = Tally {
                    progress: tally.progress.lane(lane),
                    worn: tally.worn.lane(lane),
                    biased_refills: tally.biased_refills.lane(lane),
                    ..Tally::new()
                };
                match level.finish(
                    &mut one,
                    own,
                    (cascades[lane], active.lane(lane) != 0),
                    false,
                )? {
                    (_, Conclusion::NeedsShuffle | Conclusion::Halts(Ending::WatchdogFailed)) => {}
                    (effect, conclusion) => {
                        one.store(level, conclusion.halt(), &mut states[lane]);
                        statuses[lane] = SwapStatus::Played(effect);
                    }
                }
            }
        }
        Ok(())
    }
}
