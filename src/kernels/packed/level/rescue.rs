//! The watchdog's two remedies in one game, as far as blind draws go.

use super::super::view::View;
use super::super::words::Words;
use super::book::Book;
use super::convert::Codes;
use super::state::One;
use crate::Rng;
use crate::kernels::pattern::Neighbourhood;
use crate::rules::Watchdog;

impl<const W: usize, const P: usize> One<W, P> {
    pub(super) fn has_enough_swaps(&self, book: &Book<W, P>) -> bool {
        self.swaps(book).count() >= book.fewest_swaps()
    }

    /// The first refill with no run and enough swaps. Failing that it is the first whose runs have
    /// most of the `old` candies, or else the last one tried.
    #[inline(never)]
    pub(super) fn redrawn(mut self, book: &Book<W, P>, old: Words<u64, W>) -> Self {
        let (mut fallback, mut most_cleared) = (self, None);
        for _ in 0..Watchdog::REDRAWS {
            let mut filled = self;
            filled.fill(book, u64::MAX);
            self.streams = filled.streams;
            let runs = View::of_runs(filled.colours, &book.layout).crushed();
            if runs.is_empty() && filled.has_enough_swaps(book) {
                return filled;
            }
            let cleared = (!runs.is_empty()).then(|| (runs & old).ones());
            if cleared > most_cleared || most_cleared.is_none() {
                (fallback, most_cleared) = (filled, cleared);
            }
        }
        Self { streams: self.streams, ..fallback }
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
