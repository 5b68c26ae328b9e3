//! The watchdog's two remedies in one game, as far as blind draws go.

use super::super::streams::{Leap, Streams};
use super::super::view::View;
use super::super::words::Words;
use super::book::Book;
use super::convert::Codes;
use super::state::{One, State};
use crate::Rng;
use crate::kernels::lanes::{Lanes, MAX_LANES};
use crate::kernels::pattern::Neighbourhood;
use crate::rules::Watchdog;

impl<const W: usize, const P: usize> One<W, P> {
    pub(super) fn has_enough_swaps(&self, book: &Book<W, P>) -> bool {
        self.swaps(book).count() >= book.fewest_swaps()
    }

    /// The first refill with no run and enough swaps. Failing that it is the first whose runs have
    /// most of the `old` candies, or else the last one tried.
    #[inline(always)]
    pub(super) fn redrawn<V: Lanes>(&self, book: &Book<W, P>, old: Words<u64, W>) -> Self {
        apart!(V, {
            // Every refill takes as many draws, so each lane knows where its own begin.
            let draws = self.gaps(book).ones() as usize * book.odds.draws();
            let (one_refill, all_refills) = (Leap::of(draws), Leap::of(draws * V::COUNT));
            let mut starts = [self.streams.0; MAX_LANES];
            for lane in 1..V::COUNT {
                starts[lane] = Streams(starts[lane - 1]).after(one_refill).0;
            }
            let mut unfilled = State::<V, W, P>::empty();
            unfilled.set(book, !V::zero(), self);
            unfilled.streams.0 = V::load(&starts);

            let (mut fallback, mut best, mut tried) = (None, 0, 0);
            loop {
                let mut filled = unfilled;
                filled.fill(book, !V::zero());
                unfilled.streams = unfilled.streams.after(all_refills);
                let runs = View::of_runs(filled.colours, &book.layout).crushed();
                let is_calm = runs.any().is_zero();
                let is_starved = filled.swaps(book).count().is_less(V::splat(book.fewest_swaps()));
                let is_good = (is_calm & !is_starved).to_array();
                let merits = (runs & Words::splat(old.0)).ones().minus(!is_calm).to_array();
                for lane in 0..V::COUNT {
                    tried += 1;
                    let is_last = tried == Watchdog::REDRAWS;
                    if is_good[lane] == 0 && merits[lane] <= best && !is_last {
                        continue;
                    }
                    let one = filled.lane(book, lane);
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
    pub(super) fn shuffled(mut self, book: &Book<W, P>) -> Option<Self> {
        let candies = self.candies();
        let is_candy = |place: &usize| !(candies & Words::single(*place)).is_empty();
        let (mut places, mut count) = ([0; 256], 0);
        for place in book.order.places.iter().map(|&place| usize::from(place)).filter(is_candy) {
            places[count] = place as u8;
            count += 1;
        }
        let (mut codes, mut rng) = (Codes::of(&self), Rng::from_state(self.streams.0));
        for _ in 0..Watchdog::SHUFFLES {
            for last in (1..count).rev() {
                codes.exchange(places[last], places[rng.below(last + 1) % 256]);
            }
            self.colours = codes.planes(0);
            if self.colours.runs(&book.layout) != 0 {
                continue;
            }
            self.kinds = codes.planes(P);
            if self.has_enough_swaps(book) {
                self.streams.0 = rng.state();
                return Some(self);
            }
        }
        None
    }
}
