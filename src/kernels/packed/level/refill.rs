//! The end of a round: tiles leave, and new ones come in and slide until the board is at rest.

use super::super::words::Words;
use super::compiled::Compiled;
use super::convert::kind_of;
use super::state::{State, Tally};
use crate::board::{Colour, Part, Tile};
use crate::games::bias::Draw;
use crate::kernels::lanes::Lanes;
use crate::rules::{Remedy, Watchdog};

impl<V: Lanes, const W: usize, const P: usize> State<V, W, P> {
    /// Ends a round in the `active` lanes, as the watchdog would have it.
    #[inline(always)]
    pub(super) fn refill(&mut self, level: &Compiled<W, P>, active: V, tally: &mut Tally<V, W>) {
        if !level.has_remedy(Remedy::Bias) {
            return self.fill(level, active, tally, None);
        }
        apart!(V, {
            let mut unfilled = Self::empty(level);
            unfilled.restore(level, self);
            self.fill(level, active, tally, None);
            let is_starved = self.colours.runs(&level.layout).is_zero()
                & self.swaps(level).count().is_less(V::splat(level.fewest_swaps()))
                & tally.biased_refills.is_less(V::splat(Watchdog::MOST_BIASED_REFILLS))
                & active;
            tally.biased_refills = tally.biased_refills.minus(is_starved);
            for lane in is_starved.lanes() {
                let mut one = unfilled.lane(level, lane);
                one.streams.0 = self.streams.0.lane(lane);
                self.set(level, V::only(lane), &one.redrawn::<V>(level));
            }
        });
    }

    /// Brings a board to rest whose tiles have fallen. Only the `active` lanes get new ones, in the
    /// colours that `draw` gives, or else the spawner.
    #[inline(always)]
    pub(super) fn fill(
        &mut self,
        level: &Compiled<W, P>,
        active: V,
        tally: &mut Tally<V, W>,
        mut draw: Option<Draw>,
    ) {
        if !level.has.full_refills && draw.is_none() {
            if active.nonzero() != 0 {
                self.spawn(level, self.gaps(level).within(active));
            }
            return;
        }
        apart!(V, {
            let graph = &level.graph;
            let open = if graph.has_slides { self.open_cells(level) } else { !Words::none() };
            let mut fed = Words::none();
            loop {
                self.take_out(level, tally);
                let gaps = (self.gaps(level) & open).within(active);
                for &stage in &graph.stages {
                    let gaps = gaps & Words::splat(stage);
                    fed = fed
                        | match &mut draw {
                            _ if gaps.is_empty() => continue,
                            Some(draw) => self.spawn_one_by_one(level, gaps, Some(draw)),
                            None => self.spawn(level, gaps),
                        };
                }
                if !graph.has_slides || !self.slide(level, !open) {
                    break;
                }
                self.drop_loose(level);
            }
            if !level.cannons.is_empty() || level.ingredients > 0 {
                self.replace_new_candies(level, fed);
            }
        });
    }

    /// Puts each cannon's tile, and then an ingredient, in an entrance that has been `fed`.
    #[inline(always)]
    fn replace_new_candies(&mut self, level: &Compiled<W, P>, fed: Words<V, W>) {
        apart!(V, {
            let mut new = fed & self.colours.occupied();
            let cannons = level.cannons.iter().zip(&level.graph.cannons);
            for (counter, (cannon, &cell)) in (level.first_cannon()..).zip(cannons) {
                let loaded = (new & Words::splat(cell)).within(self.counters[counter].is_zero());
                if loaded.is_empty() {
                    continue;
                }
                let alike = self.tiles_of(level, &cannon.item()).ones();
                let cell = loaded.within(alike.is_less(V::splat(cannon.most.into())));
                if cell.is_empty() {
                    continue;
                }
                self.put(level, cell, cannon.tile, cannon.keeps_colour);
                self.counters[counter] =
                    self.counters[counter] | (cell.has_any() & V::splat(cannon.every.into()));
                new = new ^ cell;
            }
            if level.ingredients == 0 {
                return;
            }
            let mut is_due = self.entered.is_less(V::splat(level.ingredients))
                & !self.union(level.parts.mask_of(&Part::INGREDIENT)).has_any();
            if is_due.nonzero() == 0 {
                return;
            }
            let mut head = Words::none();
            for chute in &level.graph.chutes {
                let is_first = is_due & (fed & Words::splat(chute.cells)).has_any();
                (head, is_due) =
                    (head | Words::splat(chute.head).within(is_first), is_due & !is_first);
            }
            let entrance = level.order.highest(head & !self.union(level.parts.fixed));
            let cell = entrance & new & !Words::splat(level.graph.exits);
            self.put(level, cell, Part::INGREDIENT.into(), false);
            self.entered = self.entered.minus(cell.has_any());
        });
    }

    /// Puts `tile` in cells that are empty or hold a plain candy.
    #[inline(always)]
    pub(super) fn put(
        &mut self,
        level: &Compiled<W, P>,
        cells: Words<V, W>,
        tile: Tile,
        keeps_colour: bool,
    ) {
        if !keeps_colour {
            self.colours.keep(!cells);
            self.colours.plant(cells, V::splat(tile.colour().map_or(0, Colour::number).into()));
        }
        self.kinds.plant(cells, V::splat(kind_of(tile)));
        for mask in level.parts.masks_of(tile) {
            self.masks[mask] = self.masks[mask] | cells;
        }
    }
}
