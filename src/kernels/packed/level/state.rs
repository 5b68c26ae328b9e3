//! A position in each lane.

use super::super::planes::{Planes, Swaps};
use super::super::streams::Streams;
use super::super::view::View;
use super::super::words::Words;
use super::compiled::{Compiled, MOST_GOALS};
use super::masks::{CHOCOLATE, LAYERS, LOCKS, MASKS};
use crate::kernels::lanes::Lanes;
use crate::kernels::pattern::{ACROSS, Neighbourhood, RIGHT, UPWARD};
use crate::rules::Goal;

// The planes of `State::kinds`. A bomb is in both. Where there is no colour, the first holds a
// colour bomb and the second an ingredient.
pub(super) const ROW: usize = 0;
pub(super) const COLUMN: usize = 1;

/// What a level does not use stays zero.
#[derive(Clone, Copy)]
pub(super) struct State<V, const W: usize, const P: usize> {
    pub(super) colours: Planes<V, W, P>,
    pub(super) streams: Streams<V>,
    pub(super) kinds: Planes<V, W, 2>,
    pub(super) needed: [V; MOST_GOALS],
    /// The ingredients that have come in with the refill.
    pub(super) entered: V,
    pub(super) masks: [Words<V, W>; MASKS],
}

/// A single position.
pub(super) type Scalar<const W: usize, const P: usize> = State<u64, W, P>;

/// What a swap has done so far, besides its cascade.
#[derive(Clone, Copy)]
pub(super) struct Tally<V> {
    pub(super) progress: V,
    /// Nonzero if any went.
    pub(super) chocolate: V,
    pub(super) biased_refills: V,
}

impl<V: Lanes> Tally<V> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { progress: V::zero(), chocolate: V::zero(), biased_refills: V::zero() }
    }
}

impl<V: Lanes, const W: usize, const P: usize> State<V, W, P> {
    #[inline(always)]
    pub(super) fn empty() -> Self {
        Self {
            colours: Planes::empty(),
            streams: Streams(V::zero()),
            kinds: Planes::empty(),
            needed: [V::zero(); MOST_GOALS],
            entered: V::zero(),
            masks: [Words::none(); MASKS],
        }
    }

    #[inline(always)]
    pub(super) fn lane(&self, level: &Compiled<W, P>, lane: usize) -> Scalar<W, P> {
        let mut one = Scalar::empty();
        unrolled!(P, |plane| one.colours.0[plane] = self.colours.0[plane].lane(lane));
        one.kinds.0 = [self.kinds.0[ROW].lane(lane), self.kinds.0[COLUMN].lane(lane)];
        (one.streams.0, one.entered) = (self.streams.0.lane(lane), self.entered.lane(lane));
        unrolled!(MOST_GOALS, |goal| one.needed[goal] = self.needed[goal].lane(lane));
        for &mask in &level.masks {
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
            unrolled!(MOST_GOALS, |goal| {
                self.needed[goal] = here.choose(V::splat(one.needed[goal]), self.needed[goal]);
            });
            for &mask in &level.masks {
                self.masks[mask].set(here, one.masks[mask]);
            }
        });
    }

    #[inline(always)]
    pub(super) fn blockers(&self) -> Words<V, W> {
        self.masks[LAYERS] | self.masks[LAYERS + 1] | self.masks[LAYERS + 2]
    }

    /// The cells that hold a blocker, chocolate or a lock.
    #[inline(always)]
    pub(super) fn covers(&self) -> Words<V, W> {
        self.blockers() | self.masks[CHOCOLATE] | self.masks[LOCKS]
    }

    /// The tiles that fall, and can be swapped.
    #[inline(always)]
    pub(super) fn loose(&self) -> Words<V, W> {
        (self.colours.occupied() | self.kinds.occupied()) & !self.masks[LOCKS]
    }

    #[inline(always)]
    pub(super) fn ingredients(&self) -> Words<V, W> {
        self.kinds.0[COLUMN] & !self.colours.occupied()
    }

    #[inline(always)]
    pub(super) fn colour_bombs(&self) -> Words<V, W> {
        self.kinds.0[ROW] & !self.colours.occupied()
    }

    #[inline(always)]
    pub(super) fn candies(&self) -> Words<V, W> {
        (self.colours.occupied() | self.kinds.0[ROW]) & !self.masks[LOCKS]
    }

    #[inline(always)]
    pub(super) fn specials(&self) -> Words<V, W> {
        self.kinds.occupied() & !self.ingredients()
    }

    #[inline(always)]
    pub(super) fn gaps(&self, level: &Compiled<W, P>) -> Words<V, W> {
        let mut taken = self.colours.occupied();
        if level.has.kinds | level.has.covers {
            taken = taken | self.kinds.occupied() | self.covers();
        }
        Words::splat(level.cells) & !taken
    }

    /// The legal swaps, in the lanes that have no run.
    #[inline(always)]
    pub(super) fn swaps(&self, level: &Compiled<W, P>) -> Swaps<V, W> {
        apart!(V, {
            let view = View::of_swaps(self.colours, &level.layout).swapping(self.loose());
            let swaps = Swaps { across: view.legal(&ACROSS), upward: view.legal(&UPWARD) };
            if level.has.kinds { swaps.with(self.pairs(level)) } else { swaps }
        })
    }

    /// The swaps that set both candies off, run or no run.
    #[inline(always)]
    pub(super) fn pairs(&self, level: &Compiled<W, P>) -> Swaps<V, W> {
        let (specials, bombs, candies) = (self.specials(), self.colour_bombs(), self.candies());
        let layout = &level.layout;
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
    pub(super) fn credit(&mut self, goal: usize, gained: V, tally: &mut Tally<V>) {
        let needed = &mut self.needed[goal % MOST_GOALS];
        let gained = gained.is_less(*needed).choose(gained, *needed);
        (*needed, tally.progress) = (needed.minus(gained), tally.progress.plus(gained));
    }

    #[inline(always)]
    pub(super) fn credit_points(
        &mut self,
        level: &Compiled<W, P>,
        points: V,
        tally: &mut Tally<V>,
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
        let [first, second, third, fourth] = self.needed;
        if level.goals.is_empty() { V::zero() } else { (first | second | third | fourth).is_zero() }
    }
}
