//! A position in each lane.

use std::ops::Range;

use super::super::planes::{Planes, Swaps};
use super::super::streams::Streams;
use super::super::view::View;
use super::super::words::Words;
use super::book::{Book, Parts};
use crate::kernels::lanes::Lanes;
use crate::kernels::pattern::{ACROSS, Neighbourhood, RIGHT, UPWARD};
use crate::rules::Goal;

pub(super) const MOST_GOALS: usize = 4;

// The planes of `State::kinds`. A bomb is in both. Where there is no colour, the first holds a
// colour bomb and the second an ingredient.
pub(super) const ROW: usize = 0;
pub(super) const COLUMN: usize = 1;

// The masks that do not fall.
pub(super) const LOCKS: usize = 0;
pub(super) const CHOCOLATE: usize = 1;
/// The three bits of a blocker's layers.
pub(super) const LAYERS: usize = 2;
/// At least one layer of jelly, and then two.
pub(super) const JELLY: usize = 5;
// A throttled column's history lies at the top of its slot: the four bits of its last colour, and
// whether that has come at least twice running, and three times.
pub(super) const LAST: usize = 7;
pub(super) const TWICE: usize = 11;
pub(super) const THRICE: usize = 12;
const MASKS: usize = 13;

pub(super) fn masks_in_use(has: Parts, is_throttled: bool) -> Vec<usize> {
    let when = |is_used: bool, masks: Range<usize>| masks.filter(move |_| is_used);
    when(has.covers, LOCKS..JELLY)
        .chain(when(has.jelly, JELLY..LAST))
        .chain(when(is_throttled, LAST..MASKS))
        .collect()
}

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
pub(super) type One<const W: usize, const P: usize> = State<u64, W, P>;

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
    pub(super) fn lane(&self, book: &Book<W, P>, lane: usize) -> One<W, P> {
        let mut one = One::empty();
        unrolled!(P, |plane| one.colours.0[plane] = self.colours.0[plane].lane(lane));
        one.kinds.0 = [self.kinds.0[ROW].lane(lane), self.kinds.0[COLUMN].lane(lane)];
        (one.streams.0, one.entered) = (self.streams.0.lane(lane), self.entered.lane(lane));
        unrolled!(MOST_GOALS, |goal| one.needed[goal] = self.needed[goal].lane(lane));
        for &mask in &book.masks {
            one.masks[mask] = self.masks[mask].lane(lane);
        }
        one
    }

    /// Puts `one` in the lanes in which `here` is all ones.
    #[inline(always)]
    pub(super) fn set(&mut self, book: &Book<W, P>, here: V, one: &One<W, P>) {
        apart!(V, {
            unrolled!(P, |plane| self.colours.0[plane].set(here, one.colours.0[plane]));
            self.kinds.0[ROW].set(here, one.kinds.0[ROW]);
            self.kinds.0[COLUMN].set(here, one.kinds.0[COLUMN]);
            self.streams.0 = here.choose(V::splat(one.streams.0), self.streams.0);
            self.entered = here.choose(V::splat(one.entered), self.entered);
            unrolled!(MOST_GOALS, |goal| {
                self.needed[goal] = here.choose(V::splat(one.needed[goal]), self.needed[goal]);
            });
            for &mask in &book.masks {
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
    pub(super) fn gaps(&self, book: &Book<W, P>) -> Words<V, W> {
        let mut taken = self.colours.occupied();
        if book.has.kinds | book.has.covers {
            taken = taken | self.kinds.occupied() | self.covers();
        }
        Words::splat(book.cells) & !taken
    }

    /// The legal swaps, in the lanes that have no run.
    #[inline(always)]
    pub(super) fn swaps(&self, book: &Book<W, P>) -> Swaps<V, W> {
        apart!(V, {
            let view = View::of_swaps(self.colours, &book.layout).swapping(self.loose());
            let swaps = Swaps { across: view.legal(&ACROSS), upward: view.legal(&UPWARD) };
            if book.has.kinds { swaps.with(self.pairs(book)) } else { swaps }
        })
    }

    /// The swaps that set both candies off, run or no run.
    #[inline(always)]
    pub(super) fn pairs(&self, book: &Book<W, P>) -> Swaps<V, W> {
        let (specials, bombs, candies) = (self.specials(), self.colour_bombs(), self.candies());
        let layout = &book.layout;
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
    pub(super) fn credit_points(&mut self, book: &Book<W, P>, points: V, tally: &mut Tally<V>) {
        for (number, goal) in book.goals.iter().enumerate() {
            if let Goal::Score(_) = goal {
                self.credit(number, points, tally);
            }
        }
    }

    /// All ones in the lanes that have met the goals.
    #[inline(always)]
    pub(super) fn has_won(&self, book: &Book<W, P>) -> V {
        let [first, second, third, fourth] = self.needed;
        if book.goals.is_empty() { V::zero() } else { (first | second | third | fourth).is_zero() }
    }
}
