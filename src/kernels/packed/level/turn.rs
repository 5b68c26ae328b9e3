//! A swap and all that follows it, in one game.

use super::super::planes::Swaps;
use super::super::words::Words;
use super::PackedState;
use super::compiled::Compiled;
use super::state::{Scalar, Tally};
use crate::board::{Board, Cell, Swap};
use crate::games::bias::Effort;
use crate::games::watcher::{Cause, Change, Watcher};
use crate::rules::{Cascade, Effect, Ending, Remedy, Watchdog};
use crate::{Limits, Result};

/// A cascade looks at the limits after each so many rounds.
pub(super) const ROUNDS_A_CHECK: u64 = 256;

/// How a swap is to be played.
pub(crate) struct Turn<'a, 'w> {
    /// Whether nothing is left to chance: there is no refill, no watchdog and no spreading.
    pub(crate) is_preview: bool,
    /// How hard a watchdog that chooses refills tries, if at all.
    pub(crate) bias: Option<Effort>,
    pub(crate) watch: Option<Watcher<'w>>,
    pub(crate) limits: &'a Limits,
}

/// What has become of a position whose rounds are over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Conclusion {
    GoesOn,
    Shuffled,
    NeedsShuffle,
    Halts(Ending),
}

impl Conclusion {
    #[inline(always)]
    pub(super) fn halt(self) -> Option<Ending> {
        if let Self::Halts(ending) = self { Some(ending) } else { None }
    }
}

impl<const W: usize, const P: usize> Compiled<W, P> {
    /// The one swap in `swap`.
    #[inline(always)]
    pub(super) fn name(&self, swap: Swaps<u64, W>) -> Swap {
        let first = swap.cells(&self.layout)[0].places().next().expect("there is a swap");
        self.order.swap(self.order.rank(first), swap.across.is_empty())
    }

    /// Plays the rounds that follow a swap, and says whether they would have gone on for ever.
    /// With no swap, some tiles may be floating.
    #[inline(always)]
    pub(super) fn cascade(
        &self,
        state: &mut Scalar<W, P>,
        swap: Option<Swap>,
        tally: &mut Tally<u64, W>,
        turn: &mut Turn,
    ) -> Result<(Cascade, bool)> {
        let mut opening = swap.map_or(Swaps::none(), |swap| self.layout.pack_swap(swap).alone());
        let (mut cascade, refill) =
            (Cascade::default(), if turn.is_preview { 0 } else { u64::MAX });
        loop {
            let round = state.round(self, &opening, tally).lane(0);
            cascade.add(round);
            if swap.is_none() {
                state.drop_loose(self);
            }
            match turn.bias.filter(|_| !turn.is_preview) {
                Some(Effort::Quick) => state.refill(self, refill, tally),
                Some(_) if tally.biased_refills < Watchdog::MOST_BIASED_REFILLS => {
                    state.refill_thoroughly(self, tally, turn.limits)?;
                }
                _ => state.fill(self, refill, tally, None),
            }
            if let Some(watch) = &mut turn.watch {
                self.show(state, Cause::Round(round), [tally.cleared, tally.made], watch)?;
            }
            let awaited_belts = tally.awaits_belts;
            let goes_on = state.goes_on(self, refill, tally) != 0;
            if let Some(watch) = turn.watch.as_mut().filter(|_| tally.awaits_belts != awaited_belts)
            {
                self.show(state, Cause::Belts, [Words::none(); 2], watch)?;
            }
            if !goes_on || (cascade.rounds == self.max_rounds && !turn.is_preview) {
                return Ok((cascade, goes_on));
            } else if cascade.rounds % ROUNDS_A_CHECK == 0 {
                turn.limits.check()?;
            }
            opening = Swaps::none();
        }
    }

    #[cold]
    fn show(
        &self,
        state: &Scalar<W, P>,
        cause: Cause,
        cleared_and_made: [Words<u64, W>; 2],
        watch: Watcher,
    ) -> Result<()> {
        let [cleared, made] = &cleared_and_made.map(|cells| {
            let cells = cells.places().map(|place| self.order.cells[self.order.rank(place)]);
            let mut cells: Vec<Cell> = cells.collect();
            cells.sort_unstable();
            cells
        });
        let needed = &state.counters[..self.goals.len()];
        let snapshot = &|board: &mut Board| *board = state.board(self);
        watch(&Change { cause, cleared, made, needed, snapshot })
    }

    /// Does all that follows a swap's cascade.
    #[inline(always)]
    pub(super) fn finish(
        &self,
        state: &mut Scalar<W, P>,
        mut tally: Tally<u64, W>,
        (cascade, is_endless): (Cascade, bool),
        is_preview: bool,
    ) -> Result<(Effect, Conclusion)> {
        let score = self.scoring.score(&cascade)?;
        state.credit_points(self, score.0, &mut tally);
        let conclusion = match self.ending(state, is_endless.then_some(Ending::EndlessCascade)) {
            Some(ending) => Conclusion::Halts(ending),
            None if is_preview => Conclusion::GoesOn,
            None => {
                let may_spread = !self.parts.spreading.is_empty();
                let has_spread = may_spread && state.spread(self, u64::MAX, tally.worn) != 0;
                self.guard(state, has_spread)
            }
        };
        let rescued = tally.biased_refills > 0 || conclusion == Conclusion::Shuffled;
        let effect =
            Effect { cascade, score, progress: tally.progress, rescued, ..Effect::default() };
        Ok((effect, conclusion))
    }

    /// How a position ends the game, given any `halt` that it does not show.
    #[inline(always)]
    pub(super) fn ending(&self, state: &Scalar<W, P>, halt: Option<Ending>) -> Option<Ending> {
        let won = (state.has_won(self) != 0).then_some(Ending::Won);
        won.or(halt).or((state.has_run_out(self) != 0).then_some(Ending::Lost))
    }

    /// Lets the watchdog see a position. Where it is too late to choose a refill, one of either
    /// kind shuffles.
    pub(super) fn guard(&self, state: &mut Scalar<W, P>, is_past_refills: bool) -> Conclusion {
        if self.watchdog.is_none() || state.has_enough_swaps(self) {
            return Conclusion::GoesOn;
        } else if !is_past_refills && !self.has_remedy(Remedy::Shuffle) {
            return Conclusion::Halts(Ending::WatchdogFailed);
        }
        let Some(shuffled) = state.clone().shuffled(self) else { return Conclusion::NeedsShuffle };
        *state = shuffled;
        Conclusion::Shuffled
    }

    #[inline(always)]
    pub(super) fn concluded(&self, state: &Scalar<W, P>, conclusion: Conclusion) -> PackedState {
        let mut packed = state.packed(self, conclusion.halt());
        packed.needs_shuffle = conclusion == Conclusion::NeedsShuffle;
        packed
    }
}
