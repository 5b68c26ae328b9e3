//! A position in each lane.

use smallvec::SmallVec;

use super::super::planes::{Planes, Swaps};
use super::super::streams::Streams;
use super::super::view::View;
use super::super::words::Words;
use super::compiled::Compiled;
use super::masks::{MASKS, MaskSet};
use crate::kernels::lanes::Lanes;
use crate::kernels::pattern::{ACROSS, Neighbourhood, RIGHT, UPWARD};
use crate::rules::{Goal, Item};

// The planes of `State::kinds`. A bomb is in both. Where there is no colour, the first holds a
// colour bomb.
pub(super) const ROW: usize = 0;
pub(super) const COLUMN: usize = 1;

/// What a level does not use stays zero. A candy under a cover keeps its colour and its kind.
#[derive(Clone)]
pub(super) struct State<V, const W: usize, const P: usize> {
    pub(super) colours: Planes<V, W, P>,
    pub(super) streams: Streams<V>,
    pub(super) kinds: Planes<V, W, 2>,
    /// What each goal needs, how much of each stream is used, and the swaps that each cannon waits.
    pub(super) counters: SmallVec<[V; 4]>,
    /// The ingredients that have come in with the refill.
    pub(super) entered: V,
    pub(super) masks: [Words<V, W>; MASKS],
}

/// A single position.
pub(super) type Scalar<const W: usize, const P: usize> = State<u64, W, P>;

/// What a swap has done so far, besides its cascade.
#[derive(Clone, Copy)]
pub(super) struct Tally<V, const W: usize> {
    pub(super) progress: V,
    /// A bit for the mask of each part that spreads, if it has lost a layer.
    pub(super) worn: V,
    pub(super) biased_refills: V,
    /// All ones if the belts have yet to move.
    pub(super) awaits_belts: V,
    /// The cells that the last round emptied.
    pub(super) cleared: Words<V, W>,
    /// Those of them in which it made a special candy.
    pub(super) made: Words<V, W>,
}

impl<V: Lanes, const W: usize> Tally<V, W> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        let zero = V::zero();
        Self {
            progress: zero,
            worn: zero,
            biased_refills: zero,
            awaits_belts: zero,
            cleared: Words::none(),
            made: Words::none(),
        }
    }
}

impl<V: Lanes, const W: usize, const P: usize> State<V, W, P> {
    #[inline(always)]
    pub(super) fn empty(level: &Compiled<W, P>) -> Self {
        Self {
            colours: Planes::empty(),
            streams: Streams(V::zero()),
            kinds: Planes::empty(),
            counters: SmallVec::from_elem(V::zero(), level.counters()),
            entered: V::zero(),
            masks: [Words::none(); MASKS],
        }
    }

    #[inline(always)]
    pub(super) fn lane(&self, level: &Compiled<W, P>, lane: usize) -> Scalar<W, P> {
        let mut one = Scalar::empty(level);
        unrolled!(P, |plane| one.colours.0[plane] = self.colours.0[plane].lane(lane));
        one.kinds.0 = [self.kinds.0[ROW].lane(lane), self.kinds.0[COLUMN].lane(lane)];
        (one.streams.0, one.entered) = (self.streams.0.lane(lane), self.entered.lane(lane));
        for (own, counter) in one.counters.iter_mut().zip(&self.counters) {
            *own = counter.lane(lane);
        }
        for mask in level.masks {
            one.masks[mask] = self.masks[mask].lane(lane);
        }
        one
    }

    /// Puts `one` in the lanes in which `here` is all ones.
    #[inline(always)]
    pub(super) fn set(&mut self, level: &Compiled<W, P>, here: V, one: &Scalar<W, P>) {
        apart!(V, {
            unrolled!(P, |plane| self.colours.0[plane].set(here, one.colours.0[plane]));
            self.kinds.0[ROW].set(here, one.kinds.0[ROW]);
            self.kinds.0[COLUMN].set(here, one.kinds.0[COLUMN]);
            self.streams.0 = here.choose(V::splat(one.streams.0), self.streams.0);
            self.entered = here.choose(V::splat(one.entered), self.entered);
            for (counter, &own) in self.counters.iter_mut().zip(&one.counters) {
                *counter = here.choose(V::splat(own), *counter);
            }
            for mask in level.masks {
                self.masks[mask].set(here, one.masks[mask]);
            }
        });
    }

    /// As `clone_from`, but only of what the level uses.
    #[inline(always)]
    pub(super) fn restore(&mut self, level: &Compiled<W, P>, other: &Self) {
        (self.colours, self.kinds) = (other.colours, other.kinds);
        (self.streams, self.entered) = (other.streams, other.entered);
        for (counter, &saved) in self.counters.iter_mut().zip(&other.counters) {
            *counter = saved;
        }
        for mask in level.masks {
            self.masks[mask] = other.masks[mask];
        }
    }

    /// The cells that are in any of `masks`.
    #[inline(always)]
    pub(super) fn union(&self, masks: MaskSet) -> Words<V, W> {
        let mut cells = Words::none();
        for mask in masks {
            cells = cells | self.masks[mask];
        }
        cells
    }

    /// The candies that are under no cover.
    #[inline(always)]
    pub(super) fn candies(&self, level: &Compiled<W, P>) -> Words<V, W> {
        (self.colours.occupied() | self.kinds.0[ROW]) & !self.union(level.parts.covers)
    }

    /// The tiles that fall, and can be swapped.
    #[inline(always)]
    pub(super) fn loose(&self, level: &Compiled<W, P>) -> Words<V, W> {
        self.candies(level) | self.union(level.parts.falling)
    }

    #[inline(always)]
    pub(super) fn plain_candies(&self, level: &Compiled<W, P>) -> Words<V, W> {
        let held = self.union(level.parts.covers | level.parts.candies);
        self.colours.occupied() & !self.kinds.occupied() & !held
    }

    #[inline(always)]
    pub(super) fn specials(&self, level: &Compiled<W, P>) -> Words<V, W> {
        self.kinds.occupied() & !self.union(level.parts.covers)
    }

    #[inline(always)]
    pub(super) fn gaps(&self, level: &Compiled<W, P>) -> Words<V, W> {
        let taken = self.colours.occupied() | self.kinds.0[ROW] | self.union(level.parts.all);
        Words::splat(level.cells) & !taken
    }

    #[inline(always)]
    pub(super) fn tiles_of(&self, level: &Compiled<W, P>, item: &Item) -> Words<V, W> {
        let [row, column] = self.kinds.0;
        let candies = match item {
            Item::Part(part) => return self.union(level.parts.mask_of(part)),
            Item::Colour(colour) => self.colours.of_code(colour.number()),
            Item::Striped => (row ^ column) & self.colours.occupied(),
            Item::Bomb => row & column,
            Item::ColourBomb => row & !self.colours.occupied(),
        };
        candies & !self.union(level.parts.covers)
    }

    /// The legal swaps, in the lanes that have no run.
    #[inline(always)]
    pub(super) fn swaps(&self, level: &Compiled<W, P>) -> Swaps<V, W> {
        apart!(V, {
            let view = View::of_swaps(self.colours, &level.layout).swapping(self.loose(level));
            let mut swaps = Swaps { across: view.legal(&ACROSS), upward: view.legal(&UPWARD) };
            if level.has.kinds {
                swaps = swaps.with(self.pairs(level));
            }
            if let Some([across, upward]) = level.graph.unwalled {
                swaps.across = swaps.across & Words::splat(across);
                swaps.upward = swaps.upward & Words::splat(upward);
            }
            swaps
        })
    }

    /// The swaps that set both candies off, run or no run.
    #[inline(always)]
    pub(super) fn pairs(&self, level: &Compiled<W, P>) -> Swaps<V, W> {
        let (specials, candies) = (self.specials(level), self.candies(level));
        let (bombs, layout) = (specials & !self.colours.occupied(), &level.layout);
        Swaps {
            across: (specials & specials.at(RIGHT, layout))
                | (bombs & candies.at(RIGHT, layout))
                | (candies & bombs.at(RIGHT, layout)),
            upward: (specials & specials.lowered(layout))
                | (bombs & candies.lowered(layout))
                | (candies & bombs.lowered(layout)),
        }
    }

    /// Lowers what goal number `goal` needs by as much of `gained` as it can take.
    #[inline(always)]
    pub(super) fn credit(&mut self, goal: usize, gained: V, tally: &mut Tally<V, W>) {
        let needed = &mut self.counters[goal];
        let gained = gained.is_less(*needed).choose(gained, *needed);
        (*needed, tally.progress) = (needed.minus(gained), tally.progress.plus(gained));
    }

    #[inline(always)]
    pub(super) fn credit_points(
        &mut self,
        level: &Compiled<W, P>,
        points: V,
        tally: &mut Tally<V, W>,
    ) {
        for (number, goal) in level.goals.iter().enumerate() {
            if let Goal::Score(_) = goal {
                self.credit(number, points, tally);
            }
        }
    }

    /// All ones in the lanes that have met the goals.
    #[inline(always)]
    pub(super) fn has_won(&self, level: &Compiled<W, P>) -> V {
        if level.goals.is_empty() {
            return V::zero();
        }
        let mut any = V::zero();
        for &needed in &self.counters[..level.goals.len()] {
            any = any | needed;
        }
        any.is_zero()
    }
}
