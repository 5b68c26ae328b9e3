//! One round in each lane: runs and blasts are marked, and all that is marked goes at once.

use super::super::planes::{Crushed, Planes, Swaps};
use super::super::view::View;
use super::super::words::Words;
use super::compiled::Compiled;
use super::masks::JELLY;
use super::runs::Runs;
use super::shapes::Made;
use super::state::{COLUMN, ROW, State, Tally};
use crate::kernels::lanes::Lanes;
use crate::kernels::pattern::{Neighbourhood, Step};
use crate::rules::{Crush, Goal, Item, Scoring};

impl<V: Lanes> Crushed<V> {
    /// The points, or under combo scoring the candies that have yet to be multiplied.
    #[inline(always)]
    pub(super) fn points(&self, scoring: Scoring) -> V {
        match scoring {
            Scoring::Chains => self.chains,
            Scoring::RunLength => self.triples,
            _ => self.candies,
        }
    }
}

impl<V: Lanes, const W: usize, const P: usize> State<V, W, P> {
    /// Makes `swap` in the lanes that have one, and plays a round up to its refill. A lane with
    /// neither a swap nor a run is left as it is. Points are the caller's to credit.
    #[inline(always)]
    pub(super) fn round(
        &mut self,
        level: &Compiled<W, P>,
        swap: &Swaps<V, W>,
        tally: &mut Tally<V, W>,
    ) -> Crushed<V> {
        if level.has.full_rounds {
            self.full_round(level, swap, tally)
        } else if const { W > 1 } {
            // Unoptimised, the caller's frame would otherwise overflow a thread's stack.
            apart!(V, self.plain_round(level, swap, tally))
        } else {
            self.plain_round(level, swap, tally)
        }
    }

    #[inline(always)]
    fn plain_round(
        &mut self,
        level: &Compiled<W, P>,
        swap: &Swaps<V, W>,
        tally: &mut Tally<V, W>,
    ) -> Crushed<V> {
        let layout = &level.layout;
        if swap.any().nonzero() != 0 {
            self.colours.exchange(layout, *swap);
        }
        let view = View::of_runs(self.colours, layout);
        let (runs, upright) = (view.crushed(), view.triples(Step::UP));
        let chains = view.chains(Step::RIGHT).ones().plus(view.chains(Step::UP).ones());
        let triples = view.triples(Step::RIGHT).ones().plus(upright.ones());
        self.collect(level, runs, tally);
        self.colours.drop_runs(layout, runs, upright);
        tally.cleared = runs;
        Crushed { chains, candies: runs.ones(), triples }
    }

    #[inline(always)]
    fn full_round(
        &mut self,
        level: &Compiled<W, P>,
        swap: &Swaps<V, W>,
        tally: &mut Tally<V, W>,
    ) -> Crushed<V> {
        apart!(V, {
            let layout = &level.layout;
            if swap.any().nonzero() != 0 {
                move_planes!(self, level, level.parts.moving, |plane| {
                    let mut plane = Planes([plane]);
                    plane.exchange(layout, *swap);
                    plane.0[0]
                });
                if level.has.clocks {
                    self.tick(level, !swap.any().is_zero(), tally);
                }
            }
            let mut runs = Runs::of(&View::of_runs(self.colours, layout));
            if level.crush == Crush::LowestFirst {
                runs = runs.lowest(layout, &level.order);
            }
            let [in_row, in_column] = runs.cells(layout);
            let (mut marked, mut made) = (in_row | in_column, Made::none());
            if level.makes_specials {
                made = self.make_specials(level, runs, swap.cells(layout));
            }
            if level.has.kinds {
                marked = self.blast(level, swap, marked);
            }
            let beside = (in_row | in_column).beside(layout);
            let candies = self.crush(level, marked, beside, &made, tally).ones();
            self.fall(level, tally.cleared & !tally.made);
            Crushed {
                chains: runs.starts(layout).count(),
                triples: runs.shortened(layout).count(),
                candies,
            }
        })
    }

    /// Takes all that is `marked` by a run or a blast, or is `beside` a run. Gives the candies.
    #[inline(always)]
    fn crush(
        &mut self,
        level: &Compiled<W, P>,
        marked: Words<V, W>,
        beside: Words<V, W>,
        made: &Made<V, W>,
        tally: &mut Tally<V, W>,
    ) -> Words<V, W> {
        let parts = &level.parts;
        let worn =
            (marked & self.union(parts.hit_by_blast)) | (beside & self.union(parts.hit_beside));
        let crushed = (marked | worn) & self.candies(level);
        self.collect(level, crushed | worn, tally);
        let mut cleared = crushed;
        if !worn.is_empty() {
            let covers = self.union(parts.covers);
            cleared = cleared | (self.wear(level, worn, tally) & !covers);
        }
        if level.has.jelly {
            self.clear_jelly(level, cleared, tally);
        }
        self.colours.keep(!((crushed & !(made.row | made.column)) | made.colourless));
        self.kinds.0[ROW] = (self.kinds.0[ROW] & !crushed) | made.row;
        self.kinds.0[COLUMN] = (self.kinds.0[COLUMN] & !crushed) | made.column;
        (tally.cleared, tally.made) = (cleared, made.row | made.column);
        crushed
    }

    /// Credits the goals with the tiles that are `hit`.
    #[inline(always)]
    fn collect(&mut self, level: &Compiled<W, P>, hit: Words<V, W>, tally: &mut Tally<V, W>) {
        for (number, goal) in level.goals.iter().enumerate() {
            let wanted = match goal {
                Goal::Collect(Item::Part(part), _) if part.leaves => continue,
                Goal::Collect(item, _) => self.tiles_of(level, item),
                Goal::Clear(part) => self.union(level.parts.mask_of(part)),
                _ => continue,
            };
            self.credit(number, (hit & wanted).ones(), tally);
        }
    }

    #[inline(always)]
    fn clear_jelly(
        &mut self,
        level: &Compiled<W, P>,
        cleared: Words<V, W>,
        tally: &mut Tally<V, W>,
    ) {
        let jelly = self.masks[JELLY] & cleared;
        self.masks[JELLY] = self.masks[JELLY] & (!jelly | self.masks[JELLY + 1]);
        self.masks[JELLY + 1] = self.masks[JELLY + 1] & !jelly;
        for (number, goal) in level.goals.iter().enumerate() {
            if let Goal::ClearJelly = goal {
                self.credit(number, jelly.ones(), tally);
            }
        }
    }

    /// All ones in the lanes whose swap has another round to come. Where a swap's own cascade has
    /// just ended, the belts move first, and the lanes that have a `refill` get it.
    #[inline(always)]
    pub(super) fn goes_on(
        &mut self,
        level: &Compiled<W, P>,
        refill: V,
        tally: &mut Tally<V, W>,
    ) -> V {
        let has_run = !self.colours.runs(&level.layout).is_zero();
        if level.graph.belts.is_empty() || (tally.awaits_belts & !has_run).nonzero() == 0 {
            return has_run;
        }
        apart!(V, {
            let (belts, lanes) = (&level.graph.belts, tally.awaits_belts & !has_run);
            let moving = Words::splat(belts.sources).within(lanes);
            move_planes!(self, level, level.parts.all | level.parts.counts, |plane| belts
                .apply(plane, moving));
            tally.awaits_belts = tally.awaits_belts & has_run;
            self.drop_loose(level);
            self.fill(level, lanes & refill, tally, None);
            !self.colours.runs(&level.layout).is_zero()
        })
    }
}
