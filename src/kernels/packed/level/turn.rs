//! One game, swap by swap.

use super::super::planes::Swaps;
use super::super::words::Words;
use super::book::{Book, MOST_POINTS};
use super::games::{Games, Match, Totals};
use super::state::{CHOCOLATE, JELLY, LAYERS, LOCKS, One, Tally};
#[cfg(feature = "python")]
use super::{Glance, Turn};
use super::{Record, Rulebook};
use crate::board::{Board, Swap};
use crate::kernels::lanes::Ones;
use crate::rules::{Cascade, Effect, Ending, Remedy, Standing};
use crate::{Limits, Result, Seed};

/// A cascade looks at the limits after each so many rounds.
pub(super) const ROUNDS_A_CHECK: u64 = 256;

impl<const W: usize, const P: usize> Book<W, P> {
    /// The one swap in `swap`.
    #[inline(always)]
    pub(super) fn name(&self, swap: Swaps<u64, W>) -> Swap {
        let first = swap.cells(&self.layout)[0].places().next().expect("there is a swap");
        self.order.swap(self.order.rank(first), swap.across.is_empty())
    }

    /// Ends a swap or a deal that did not halt the game. Says whether it shuffled, unless declined.
    fn conclude(&self, state: &mut One<W, P>, is_past_refills: bool) -> Option<bool> {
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
        state: &mut One<W, P>,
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

impl<const W: usize, const P: usize> Rulebook for Book<W, P> {
    fn pack(&self, board: &Board, standing: &Standing) -> Record {
        One::pack(self, board, standing).record(self, standing.halt)
    }

    fn unpack(&self, record: &Record) -> (Board, Standing) {
        let state = One::of(self, record);
        (state.board(self), Standing { halt: record.halt, ..state.standing(self) })
    }

    fn start(&self, seed: Seed, limits: &Limits) -> Result<Option<Record>> {
        let Some(mut state) = self.deal(seed, limits)? else { return Ok(None) };
        let is_going = state.has_won(self) == 0 && self.conclude(&mut state, true).is_some();
        Ok(is_going.then(|| state.record(self, None)))
    }

    fn swaps(&self, record: &Record, swaps: &mut Vec<Swap>) {
        let Swaps { across, upward } = One::of(self, record).swaps(self);
        // Two bits for each cell, in reading order.
        let mut sorted = [[0; 2]; W];
        for (cells, is_downward) in [(across, 0), (upward, 1)] {
            for (word, bits) in cells.0.into_iter().enumerate() {
                for bit in Ones(bits) {
                    let key = 2 * self.order.rank(64 * word + bit + is_downward) + is_downward;
                    sorted[key / 128 % W][key / 64 % 2] |= 1 << (key % 64);
                }
            }
        }
        for (word, &keys) in sorted.as_flattened().iter().enumerate() {
            for key in Ones(keys) {
                swaps.push(self.order.swap(32 * word + key / 2, key % 2 == 1));
            }
        }
    }

    fn is_at_rest(&self, record: &Record) -> bool {
        One::of(self, record).colours.is_at_rest(&self.layout)
    }

    fn count_swaps(&self, record: &Record) -> usize {
        One::of(self, record).swaps(self).count() as usize
    }

    fn play(
        &self,
        record: &Record,
        swap: Swap,
        is_preview: bool,
        limits: &Limits,
    ) -> Result<Option<(Record, Effect)>> {
        let (mut state, mut tally, mut cascade) =
            (One::of(self, record), Tally::new(), Cascade::default());
        let (mut opening, mut halt) = (self.layout.pack_swap(swap).alone(), None);
        loop {
            cascade.add(state.round(self, &opening, &mut tally).lane(0));
            if !is_preview {
                state.refill(self, u64::MAX, &mut tally);
            } else if self.has.ingredients {
                state.take_out_ingredients(self, &mut tally);
            }
            if state.colours.runs(&self.layout) == 0 {
                break;
            } else if cascade.rounds == self.max_rounds && !is_preview {
                halt = Some(Ending::EndlessCascade);
                break;
            } else if cascade.rounds % ROUNDS_A_CHECK == 0 {
                limits.check()?;
            }
            opening = Swaps::none();
        }
        let effect = self.finish(&mut state, tally, cascade, &mut halt, is_preview)?;
        Ok(effect.map(|effect| (state.record(self, halt), effect)))
    }

    #[cfg(feature = "python")]
    fn play_each(&self, records: &mut [Record], turns: &mut [Turn], limits: &Limits) -> Result<()> {
        super::in_step::play(self, records, turns, limits)
    }

    #[cfg(feature = "python")]
    fn glance(&self, record: &Record, glance: Glance) -> bool {
        One::of(self, record).glance(self, record.halt.is_none(), glance)
    }

    fn games(&self, terms: Match) -> Result<Vec<Option<Totals>>> {
        let Match { seeds, policy, max_swaps, start, watch, limits } = terms;
        let watch = watch.map(|watch| watch as _);
        Games::play(self, Match { seeds, policy, max_swaps, start, watch, limits })
    }

    fn candies_left(&self, record: &Record) -> u64 {
        let state = One::of(self, record);
        state.candies().ones() + 2 * state.masks[LOCKS].ones()
    }

    fn jelly_cover(&self, record: &Record) -> u64 {
        let state = One::of(self, record);
        cover(&state, state.masks[JELLY])
    }

    fn ingredient_heights(&self, record: &Record) -> Vec<u64> {
        let state = One::of(self, record);
        let height = |place| {
            let under = Words::single(place).under_lowest(&self.layout) & Words(self.cells);
            let under = under & self.order.around(place, self.layout.rows, 0);
            1 + (under & !state.covers()).ones() + cover(&state, under)
        };
        state.ingredients().places().map(height).collect()
    }
}

/// The hits that it takes to uncover `cells`.
fn cover<const W: usize, const P: usize>(state: &One<W, P>, cells: Words<u64, W>) -> u64 {
    let layers: u64 = (0..3).map(|bit| (state.masks[LAYERS + bit] & cells).ones() << bit).sum();
    layers + ((state.masks[LOCKS] | state.masks[CHOCOLATE]) & cells).ones()
}
