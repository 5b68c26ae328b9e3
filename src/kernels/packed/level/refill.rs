//! New candies and ingredients come in.

use super::super::words::Words;
use super::book::Book;
use super::state::{COLUMN, LAST, State, THRICE, TWICE, Tally};
use crate::kernels::lanes::Lanes;
use crate::rules::{Remedy, Spawner, Watchdog};

/// [`Streams::fraction`](super::super::streams::Streams::fraction) is below this.
const FRACTIONS: u64 = 1 << 53;

/// A spawner, in whole numbers.
pub(super) enum Odds {
    None,
    Uniform(u16),
    Throttled(u16),
    /// For each colour after the first, the least fraction that gives it or a higher one.
    Weighted(Vec<u64>),
}

impl Odds {
    pub(super) fn of(spawner: &Spawner) -> Self {
        match *spawner {
            Spawner::Uniform { colours } => Self::Uniform(colours),
            Spawner::Throttled { colours } => Self::Throttled(colours),
            Spawner::Weighted(ref weights) => {
                let colour_at =
                    |fraction| Spawner::weigh(weights, fraction as f64 / FRACTIONS as f64);
                // Rounding never makes a greater fraction give a lower colour.
                let threshold = |colour| {
                    let (mut low, mut high) = (0, FRACTIONS);
                    while low < high {
                        let middle = low.midpoint(high);
                        (low, high) = if colour_at(middle) < colour {
                            (middle + 1, high)
                        } else {
                            (low, middle)
                        };
                    }
                    low
                };
                Self::Weighted((2..=colour_at(FRACTIONS - 1)).map(threshold).collect())
            }
            Spawner::None | Spawner::Streams(_) => Self::None,
        }
    }

    /// The draws that a candy takes.
    pub(super) fn draws(&self) -> usize {
        match self {
            Self::None => 0,
            Self::Uniform(_) | Self::Throttled(_) => 1,
            Self::Weighted(_) => 2,
        }
    }
}

impl<V: Lanes, const W: usize, const P: usize> State<V, W, P> {
    /// Ends a round in the `active` lanes, as the watchdog would have it.
    #[inline(always)]
    pub(super) fn refill(&mut self, book: &Book<W, P>, active: V, tally: &mut Tally<V>) {
        if book.has.ingredients | book.has_remedy(Remedy::Bias) {
            self.refill_with_care(book, active, tally);
        } else {
            self.fill(book, active);
        }
    }

    #[inline(always)]
    fn refill_with_care(&mut self, book: &Book<W, P>, active: V, tally: &mut Tally<V>) {
        apart!(V, {
            let old = self.colours.occupied();
            self.take_out_ingredients(book, tally);
            if !book.has_remedy(Remedy::Bias) {
                return self.fill(book, active);
            }
            let unfilled = *self;
            self.fill(book, active);
            let is_starved = self.colours.runs(&book.layout).is_zero()
                & self.swaps(book).count().is_less(V::splat(book.fewest_swaps()))
                & tally.biased_refills.is_less(V::splat(Watchdog::MOST_BIASED_REFILLS))
                & active;
            tally.biased_refills = tally.biased_refills.minus(is_starved);
            for lane in is_starved.lanes() {
                let mut one = unfilled.lane(book, lane);
                one.streams.0 = self.streams.0.lane(lane);
                self.set(book, V::only(lane), &one.redrawn::<V>(book, old.lane(lane)));
            }
        });
    }

    /// Fills the gaps of the `active` lanes: column by column, each from the bottom up.
    #[inline(always)]
    pub(super) fn fill(&mut self, book: &Book<W, P>, active: V) {
        apart!(V, {
            let gaps = self.gaps(book).within(active);
            match &book.odds {
                Odds::None => return,
                Odds::Uniform(colours) => {
                    let (mut streams, mut planes) = (self.streams, self.colours);
                    streams.fill(&book.layout, &mut planes, gaps, *colours);
                    (self.streams, self.colours) = (streams, planes);
                }
                Odds::Throttled(colours) => self.fill_throttled(book, gaps, *colours),
                Odds::Weighted(thresholds) => self.fill_weighted(book, gaps, thresholds),
            }
            if book.ingredients > 0 {
                self.bring_in_ingredient(book, gaps);
            }
        });
    }

    #[inline(always)]
    fn fill_weighted(&mut self, book: &Book<W, P>, mut gaps: Words<V, W>, thresholds: &[u64]) {
        let (mut streams, mut planes) = (self.streams, self.colours);
        while !gaps.is_empty() {
            let fraction = streams.fraction(gaps.any().is_zero());
            let mut code = V::splat(thresholds.len() as u64 + 1);
            for &threshold in thresholds {
                code = code.plus(fraction.is_less(V::splat(threshold)));
            }
            let cell = gaps.first_by_column(&book.layout);
            gaps = gaps ^ cell;
            planes.plant(cell, code);
        }
        (self.streams, self.colours) = (streams, planes);
    }

    #[inline(always)]
    fn fill_throttled(&mut self, book: &Book<W, P>, mut gaps: Words<V, W>, colours: u16) {
        let (mut streams, mut planes, masks) = (self.streams, self.colours, &mut self.masks);
        while !gaps.is_empty() {
            let cell = gaps.first_by_column(&book.layout);
            let slot = cell.slots(&book.layout);
            let is_barred = !(masks[THRICE] & slot).any().is_zero();
            let choices = V::splat(colours.into()).plus(is_barred);
            let mut code = streams.below(choices, gaps.any().is_zero()).plus(V::splat(1));
            let mut last = V::zero();
            unrolled!(P, |bit| {
                last = last | (!(masks[LAST + bit] & slot).any().is_zero() & V::splat(1 << bit));
            });
            code = code.minus(is_barred & !code.is_less(last));

            let again = slot.within(code.is_equal(last));
            masks[THRICE] = (masks[THRICE] & !slot) | (masks[TWICE] & again);
            masks[TWICE] = (masks[TWICE] & !slot) | again;
            unrolled!(P, |bit| {
                let is_set = !(code & V::splat(1 << bit)).is_zero();
                masks[LAST + bit] = (masks[LAST + bit] & !slot) | slot.within(is_set);
            });
            planes.plant(cell, code);
            gaps = gaps ^ cell;
        }
        (self.streams, self.colours) = (streams, planes);
    }

    /// Where one is due, an ingredient replaces the top candy of the first column that was `fed`.
    #[inline(always)]
    fn bring_in_ingredient(&mut self, book: &Book<W, P>, fed: Words<V, W>) {
        let layout = &book.layout;
        let is_due =
            self.entered.is_less(V::splat(book.ingredients)) & self.ingredients().any().is_zero();
        let mut cell = fed.within(is_due).first_by_column(layout);
        let mut top = cell;
        while !cell.is_empty() {
            top = (cell & fed) | top.within((cell & fed).any().is_zero());
            cell = cell.raised(layout);
        }
        top = top & !Words::splat(book.exits);
        self.colours.keep(!top);
        self.kinds.0[COLUMN] = self.kinds.0[COLUMN] | top;
        self.entered = self.entered.minus(!top.any().is_zero());
    }
}
