//! New candies, in empty cells.

use super::super::planes::Planes;
use super::super::words::Words;
use super::compiled::Compiled;
use super::masks::{LAST, THRICE, TWICE};
use super::odds::Odds;
use super::state::State;
use crate::games::bias::Draw;
use crate::kernels::lanes::Lanes;
use crate::rules::Spawner;

impl<V: Lanes, const W: usize, const P: usize> State<V, W, P> {
    /// Fills `gaps` column by column, each from the bottom up, and gives those that got a candy.
    #[inline(always)]
    pub(super) fn spawn(&mut self, level: &Compiled<W, P>, gaps: Words<V, W>) -> Words<V, W> {
        apart!(V, {
            match &level.odds {
                Odds::None => return Words::none(),
                Odds::Given => return self.spawn_one_by_one(level, gaps, None),
                Odds::Uniform(colours) => {
                    let (mut streams, mut planes) = (self.streams, self.colours);
                    streams.fill(&level.layout, &mut planes, gaps, *colours);
                    (self.streams, self.colours) = (streams, planes);
                }
                Odds::Throttled(colours) => self.fill_throttled(level, gaps, *colours),
                Odds::Weighted(thresholds) => self.fill_weighted(level, gaps, thresholds),
            }
            gaps
        })
    }

    /// As [`Self::spawn`], with the colours that `draw` gives, or else with those of the streams.
    #[inline(always)]
    pub(super) fn spawn_one_by_one(
        &mut self,
        level: &Compiled<W, P>,
        gaps: Words<V, W>,
        mut draw: Option<Draw>,
    ) -> Words<V, W> {
        apart!(V, {
            let mut fed = Words::none();
            for lane in gaps.any().lanes() {
                let (mut gaps, mut new) = (gaps.lane(lane), Planes::<u64, W, P>::empty());
                while !gaps.is_empty() {
                    let cell = gaps.first_by_column(&level.layout);
                    let column = level.graph.column_feeding(cell);
                    let colour = match (&mut draw, &level.spawner) {
                        (Some(draw), _) => draw(column),
                        (None, Spawner::Streams(streams)) => {
                            let used = &mut self.counters[level.goals.len() + column];
                            let next = streams[column].get(used.lane(lane) as usize);
                            *used = if next.is_some() { used.minus(V::only(lane)) } else { *used };
                            next.map(|colour| colour.number())
                        }
                        _ => None,
                    };
                    new.plant(cell, colour.unwrap_or(0).into());
                    gaps = gaps ^ cell;
                }
                unrolled!(P, |plane| {
                    let cells = Words::splat(new.0[plane].0).within(V::only(lane));
                    (self.colours.0[plane], fed) = (self.colours.0[plane] | cells, fed | cells);
                });
            }
            fed
        })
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
            let slot = level.graph.entrance_of(cell).slots(&level.layout);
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
}
