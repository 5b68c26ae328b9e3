//! New candies and ingredients come in.

use super::super::words::Words;
use super::compiled::Compiled;
use super::masks::{LAST, THRICE, TWICE};
use super::odds::Odds;
use super::state::{COLUMN, State, Tally};
use crate::kernels::lanes::Lanes;
use crate::rules::{Remedy, Watchdog};

impl<V: Lanes, const W: usize, const P: usize> State<V, W, P> {
    /// Ends a round in the `active` lanes, as the watchdog would have it.
    #[inline(always)]
    pub(super) fn refill(&mut self, level: &Compiled<W, P>, active: V, tally: &mut Tally<V>) {
        if level.has.ingredients | level.has_remedy(Remedy::Bias) {
            self.refill_with_care(level, active, tally);
        } else {
            self.fill(level, active);
        }
    }

    #[inline(always)]
    fn refill_with_care(&mut self, level: &Compiled<W, P>, active: V, tally: &mut Tally<V>) {
        apart!(V, {
            let old = self.colours.occupied();
            self.take_out_ingredients(level, tally);
            if !level.has_remedy(Remedy::Bias) {
                return self.fill(level, active);
            }
            let unfilled = *self;
            self.fill(level, active);
            let is_starved = self.colours.runs(&level.layout).is_zero()
                & self.swaps(level).count().is_less(V::splat(level.fewest_swaps()))
                & tally.biased_refills.is_less(V::splat(Watchdog::MOST_BIASED_REFILLS))
                & active;
            tally.biased_refills = tally.biased_refills.minus(is_starved);
            for lane in is_starved.lanes() {
                let mut one = unfilled.lane(level, lane);
                one.streams.0 = self.streams.0.lane(lane);
                self.set(level, V::only(lane), &one.redrawn::<V>(level, old.lane(lane)));
            }
        });
    }

    /// Fills the gaps of the `active` lanes: column by column, each from the bottom up.
    #[inline(always)]
    pub(super) fn fill(&mut self, level: &Compiled<W, P>, active: V) {
        apart!(V, {
            let gaps = self.gaps(level).within(active);
            match &level.odds {
                Odds::None => return,
                Odds::Uniform(colours) => {
                    let (mut streams, mut planes) = (self.streams, self.colours);
                    streams.fill(&level.layout, &mut planes, gaps, *colours);
                    (self.streams, self.colours) = (streams, planes);
                }
                Odds::Throttled(colours) => self.fill_throttled(level, gaps, *colours),
                Odds::Weighted(thresholds) => self.fill_weighted(level, gaps, thresholds),
            }
            if level.ingredients > 0 {
                self.bring_in_ingredient(level, gaps);
            }
        });
    }

    #[inline(always)]
    fn fill_weighted(&mut self, level: &Compiled<W, P>, mut gaps: Words<V, W>, thresholds: &[u64]) {
        let (mut streams, mut planes) = (self.streams, self.colours);
        while !gaps.is_empty() {
            let fraction = streams.fraction(gaps.any().is_zero());
            let mut code = V::splat(thresholds.len() as u64 + 1);
            for &threshold in thresholds {
                code = code.plus(fraction.is_less(V::splat(threshold)));
            }
            let cell = gaps.first_by_column(&level.layout);
            gaps = gaps ^ cell;
            planes.plant(cell, code);
        }
        (self.streams, self.colours) = (streams, planes);
    }

    #[inline(always)]
    fn fill_throttled(&mut self, level: &Compiled<W, P>, mut gaps: Words<V, W>, colours: u16) {
        let (mut streams, mut planes, masks) = (self.streams, self.colours, &mut self.masks);
        while !gaps.is_empty() {
            let cell = gaps.first_by_column(&level.layout);
            let slot = cell.slots(&level.layout);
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
    fn bring_in_ingredient(&mut self, level: &Compiled<W, P>, fed: Words<V, W>) {
        let layout = &level.layout;
        let is_due =
            self.entered.is_less(V::splat(level.ingredients)) & self.ingredients().any().is_zero();
        let mut cell = fed.within(is_due).first_by_column(layout);
        let mut top = cell;
        while !cell.is_empty() {
            top = (cell & fed) | top.within((cell & fed).any().is_zero());
            cell = cell.raised(layout);
        }
        top = top & !Words::splat(level.exits);
        self.colours.keep(!top);
        self.kinds.0[COLUMN] = self.kinds.0[COLUMN] | top;
        self.entered = self.entered.minus(!top.any().is_zero());
    }
}
