//! A board in each lane, and the steps of play on all of them at once.

use super::Layout;
use super::words::Words;
use crate::kernels::lanes::Lanes;
use crate::kernels::pattern::{RIGHT, UP};
use crate::rules::Round;

/// Plane `p` holds bit `p` of each cell's colour code. No candy floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Planes<V, const W: usize, const P: usize>(pub(super) [Words<V, W>; P]);

/// Swaps, each marked at its left or lower cell.
#[derive(Clone, Copy)]
pub(crate) struct Swaps<V, const W: usize> {
    pub(super) across: Words<V, W>,
    pub(super) upward: Words<V, W>,
}

/// What a round crushed in each lane.
pub(super) struct Crushed<V> {
    pub(super) chains: V,
    pub(super) candies: V,
    pub(super) triples: V,
}

impl<V: Lanes> Crushed<V> {
    #[inline(always)]
    pub(super) fn lane(&self, lane: usize) -> Round {
        let Self { chains, candies, triples } = self;
        Round {
            chains: chains.lane(lane),
            candies: candies.lane(lane),
            triples: triples.lane(lane),
        }
    }
}

impl<V: Lanes, const W: usize, const P: usize> Planes<V, W, P> {
    #[inline(always)]
    pub(crate) fn empty() -> Self {
        Self([Words::each(V::zero()); P])
    }

    #[inline(always)]
    pub(super) fn occupied(self) -> Words<V, W> {
        let mut occupied = Words::each(V::zero());
        unrolled!(P, |plane| {
            occupied = occupied | self.0[plane];
        });
        occupied
    }

    /// Makes a swap in each lane that has one. No lane may have more.
    #[inline(always)]
    pub(super) fn exchange(&mut self, layout: &Layout, swap: Swaps<V, W>) {
        let first = swap.across | swap.upward;
        let second = swap.across.at(-RIGHT, layout) | swap.upward.at(-UP, layout);
        unrolled!(P, |plane| {
            let plane = &mut self.0[plane];
            let differs = (*plane & first).any().is_zero() ^ (*plane & second).any().is_zero();
            *plane = *plane ^ ((first | second) & Words::each(differs));
        });
    }

    /// As [`Self::drop_marked`], given the lowest cell of each `upright` line of three.
    #[inline(always)]
    pub(super) fn drop_runs(
        &mut self,
        layout: &Layout,
        mut marks: Words<V, W>,
        upright: Words<V, W>,
    ) {
        // These two cuts clear nearly every round, so the loop seldom repeats.
        self.cut(layout, &mut marks, upright, 3);
        self.drop_marked(layout, &mut marks);
    }

    /// Removes the marked cells, one from each column at a time, and lets the columns fall.
    #[inline(always)]
    pub(super) fn drop_marked(&mut self, layout: &Layout, marks: &mut Words<V, W>) {
        loop {
            let lowest = *marks;
            self.cut(layout, marks, lowest, 1);
            if marks.any().nonzero() == 0 {
                return;
            }
        }
    }

    #[inline(always)]
    fn cut(&mut self, layout: &Layout, marks: &mut Words<V, W>, from: Words<V, W>, length: u32) {
        let cut = Cut::new(layout, from, length);
        unrolled!(P, |plane| self.0[plane] = cut.close(self.0[plane]));
        *marks = cut.close(*marks);
    }

    /// Empties all cells but `kept`.
    #[inline(always)]
    pub(super) fn keep(&mut self, kept: Words<V, W>) {
        unrolled!(P, |plane| self.0[plane] = self.0[plane] & kept);
    }

    /// Empties `cells`, and then adds all of `other`.
    #[inline(always)]
    pub(super) fn replace(&mut self, cells: Words<V, W>, other: Self) {
        unrolled!(P, |plane| self.0[plane] = (self.0[plane] & !cells) | other.0[plane]);
    }

    /// Gives empty `cells` each lane's colour code.
    #[inline(always)]
    pub(super) fn plant(&mut self, cells: Words<V, W>, code: V) {
        unrolled!(P, |plane| {
            let is_clear = (code & V::splat(1 << plane)).is_zero();
            self.0[plane] = self.0[plane] | cells.within(!is_clear);
        });
    }

    /// The cells with this colour code, which is not 0.
    #[inline(always)]
    pub(super) fn of_code(self, code: u16) -> Words<V, W> {
        let mut differs = Words::none();
        unrolled!(P, |plane| {
            let wanted = V::splat(u64::from(code >> plane & 1).wrapping_neg());
            differs = differs | (self.0[plane] ^ Words::each(wanted));
        });
        !differs
    }
}

/// The removal of a few cells, one on top of another, from some columns.
#[derive(Clone, Copy)]
pub(super) struct Cut<V, const W: usize> {
    stays: Words<V, W>,
    falls: Words<V, W>,
    length: u32,
}

impl<V: Lanes, const W: usize> Cut<V, W> {
    /// In each column that has a cell in `from`, of `length` cells from the lowest such one up.
    #[inline(always)]
    pub(super) fn new(layout: &Layout, from: Words<V, W>, length: u32) -> Self {
        let stays = from.under_lowest(layout);
        Self { stays, falls: !stays & Words::each(V::splat(layout.under[length as usize])), length }
    }

    #[inline(always)]
    pub(super) fn close(self, cells: Words<V, W>) -> Words<V, W> {
        let mut fallen = cells;
        unrolled!(W, |word| fallen.0[word] = cells.0[word].right(self.length));
        (cells & self.stays) | (fallen & self.falls)
    }
}

impl<V: Lanes, const W: usize> Swaps<V, W> {
    #[inline(always)]
    pub(super) fn none() -> Self {
        Self { across: Words::none(), upward: Words::none() }
    }

    /// The swaps of the lanes in which `lanes` is all ones.
    #[inline(always)]
    pub(super) fn within(self, lanes: V) -> Self {
        Self { across: self.across.within(lanes), upward: self.upward.within(lanes) }
    }

    #[inline(always)]
    pub(super) fn with(self, other: Self) -> Self {
        Self { across: self.across | other.across, upward: self.upward | other.upward }
    }

    #[inline(always)]
    pub(super) fn lane(self, lane: usize) -> Swaps<u64, W> {
        Swaps { across: self.across.lane(lane), upward: self.upward.lane(lane) }
    }

    /// The cell of each that comes first in reading order, and the other.
    #[inline(always)]
    pub(super) fn cells(self, layout: &Layout) -> [Words<V, W>; 2] {
        [self.across | self.upward.at(-UP, layout), self.across.at(-RIGHT, layout) | self.upward]
    }

    /// Nonzero in the lanes that have a swap.
    #[inline(always)]
    pub(super) fn any(self) -> V {
        (self.across | self.upward).any()
    }

    #[inline(always)]
    pub(crate) fn count(self) -> V {
        self.across.ones().plus(self.upward.ones())
    }

    /// Removes one swap from each lane that has any, and returns those.
    #[inline(always)]
    pub(super) fn take_one(&mut self) -> Self {
        let mut wanted = !V::zero();
        Self {
            across: self.across.take_first(&mut wanted),
            upward: self.upward.take_first(&mut wanted),
        }
    }
}
