//! The watchdog's two remedies in one game, as far as blind draws go.

use super::super::streams::{Jump, Streams};
use super::super::view::View;
use super::super::words::Words;
use super::compiled::Compiled;
use super::convert::Codes;
use super::state::{Scalar, State};
use crate::Rng;
use crate::kernels::lanes::{Lanes, MAX_LANES};
use crate::kernels::pattern::Neighbourhood;
use crate::rules::Watchdog;

impl<const W: usize, const P: usize> Scalar<W, P> {
    pub(super) fn has_enough_swaps(&self, level: &Compiled<W, P>) -> bool {
        self.swaps(level).count() >= level.fewest_swaps()
    }

    /// The first refill with no run and enough swaps. Failing that it is the first whose runs have
    /// most of the `old` candies, or else the last one tried.
    #[inline(always)]
    pub(super) fn redrawn<V: Lanes>(&self, level: &Compiled<W, P>, old: Words<u64, W>) -> Self {
        apart!(V, {
            // Every refill takes as many draws, so each lane knows where its own begin.
            let draws = self.gaps(level).ones() as usize * level.odds.draws();
            let (one_refill, all_refills) = (Jump::of(draws), Jump::of(draws * V::COUNT));
            let mut starts = [self.streams.0; MAX_LANES];
            for lane in 1..V::COUNT {
                starts[lane] = Streams(starts[lane - 1]).after(one_refill).0;
            }
            let mut unfilled = State::<V, W, P>::empty();
            unfilled.set(level, !V::zero(), self);
            unfilled.streams.0 = V::load(&starts);

            let (mut fallback, mut best, mut tried) = (None, 0, 0);
            loop {
                let mut filled = unfilled;
                filled.fill(level, !V::zero());
                unfilled.streams = unfilled.streams.after(all_refills);
                let runs = View::of_runs(filled.colours, &level.layout).crushed();
                let is_calm = runs.any().is_zero();
                let is_starved =
                    filled.swaps(level).count().is_less(V::splat(level.fewest_swaps()));
                let is_good = (is_calm & !is_starved).to_array();
                let merits = (runs & Words::splat(old.0)).ones().minus(!is_calm).to_array();
                for lane in 0..V::COUNT {
                    tried += 1;
                    let is_last = tried == Watchdog::REDRAWS;
                    if is_good[lane] == 0 && merits[lane] <= best && !is_last {
                        continue;
                    }
                    let one = filled.lane(level, lane);
                    if is_good[lane] != 0 {
                        return one;
                    } else if merits[lane] > best {
                        (fallback, best) = (Some(one), merits[lane]);
                    }
                    if is_last {
                        return Self { streams: one.streams, ..fallback.unwrap_or(one) };
                    }
                }
            }
        })
    }

    /// The same candies, arranged with no run and enough swaps. `None` is declined.
    #[inline(never)]
    pub(super) fn shuffled(mut self, level: &Compiled<W, P>) -> Option<Self> {
        let candies = self.candies();
        let is_candy = |place: &usize| !(candies & Words::single(*place)).is_empty();
        let (mut places, mut count) = ([0; 256], 0);
        for place in level.order.places.iter().map(|&place| usize::from(place)).filter(is_candy) {
            places[count] = place as u8;
            count += 1;
        }
        let (mut codes, mut rng) = (Codes::of(&self), Rng::from_state(self.streams.0));
        for _ in 0..Watchdog::SHUFFLES {
            for last in (1..count).rev() {
                codes.exchange(places[last], places[rng.below(last + 1) % 256]);
            }
            self.colours = codes.planes(0);
            if self.colours.runs(&level.layout) != 0 {
                continue;
            }
            self.kinds = codes.planes(P);
            if self.has_enough_swaps(level) {
                self.streams.0 = rng.state();
                return Some(self);
            }
        }
        None
    }
}
