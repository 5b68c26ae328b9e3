//! What follows a swap's cascade in one game.

use super::super::planes::Swaps;
use super::compiled::{Compiled, MOST_POINTS};
use super::state::{Scalar, Tally};
use crate::Result;
use crate::board::Swap;
use crate::rules::{Cascade, Effect, Ending, Remedy};

/// A cascade looks at the limits after each so many rounds.
pub(super) const ROUNDS_A_CHECK: u64 = 256;

impl<const W: usize, const P: usize> Compiled<W, P> {
    /// The one swap in `swap`.
    #[inline(always)]
    pub(super) fn name(&self, swap: Swaps<u64, W>) -> Swap {
        let first = swap.cells(&self.layout)[0].places().next().expect("there is a swap");
        self.order.swap(self.order.rank(first), swap.across.is_empty())
    }

    /// Ends a swap or a deal that did not halt the game. Says whether it shuffled, unless declined.
    pub(super) fn conclude(&self, state: &mut Scalar<W, P>, is_past_refills: bool) -> Option<bool> {
        if self.watchdog.is_none() || state.has_enough_swaps(self) {
            return Some(false);
        }
        let may_shuffle = is_past_refills || self.has_remedy(Remedy::Shuffle);
        *state = may_shuffle.then(|| state.shuffled(self))??;
        Some(true)
    }

    /// Does all that follows a swap's cascade, and gives the swap's effect, unless it is declined.
    #[inline(always)]
    pub(super) fn finish(
        &self,
        state: &mut Scalar<W, P>,
        mut tally: Tally<u64>,
        cascade: Cascade,
        halt: &mut Option<Ending>,
        is_preview: bool,
    ) -> Result<Option<Effect>> {
        let score = self.scoring.score(&cascade)?;
        state.credit_points(self, score.0.min(MOST_POINTS), &mut tally);
        let mut rescued = tally.biased_refills > 0;
        if state.has_won(self) != 0 {
            *halt = Some(Ending::Won);
        } else if halt.is_none() && !is_preview {
            let may_spread = self.has.chocolate && tally.chocolate == 0;
            let has_spread = may_spread && state.spread_chocolate(self, u64::MAX) != 0;
            let Some(is_shuffled) = self.conclude(state, has_spread) else { return Ok(None) };
            rescued |= is_shuffled;
        }
        Ok(Some(Effect { cascade, score, progress: tally.progress, rescued, ..Effect::default() }))
    }
}
