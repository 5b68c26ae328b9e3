//! A board in each lane, and the steps of play on all of them at once.

use super::Layout;
use super::view::View;
use super::words::Words;
use crate::kernels::lanes::Lanes;
use crate::kernels::pattern::{ACROSS, HERE, Neighbourhood, RIGHT, Step, UP, UPWARD};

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

    /// Nonzero in the lanes that have a run.
    #[inline(always)]
    pub(super) fn runs(self, layout: &Layout) -> V {
        View::of_runs(self, layout).any_triples().any()
    }

    /// Nonzero in the lanes that have a candy above an empty cell.
    #[inline(always)]
    pub(super) fn floating(self, layout: &Layout) -> V {
        let view = View::of_runs(self, layout);
        (view.occupied(UP) & !view.occupied(HERE)).any()
    }

    /// The legal swaps, in the lanes that have no run.
    #[inline(always)]
    pub(super) fn swaps(self, layout: &Layout) -> Swaps<V, W> {
        let view = View::of_swaps(self, layout);
        Swaps { across: view.legal(&ACROSS), upward: view.legal(&UPWARD) }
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

    /// Removes every run, and lets the columns fall.
    #[inline(always)]
    pub(super) fn crush(&mut self, layout: &Layout) -> Crushed<V> {
        let view = View::of_runs(*self, layout);
        let (mut marks, upright) = (view.crushed(), view.triples(Step::UP));
        let crushed = Crushed {
            chains: view.chains(Step::RIGHT).ones().plus(view.chains(Step::UP).ones()),
            candies: marks.ones(),
            triples: view.triples(Step::RIGHT).ones().plus(upright.ones()),
        };
        // These two cuts clear nearly every round, so the loop seldom repeats.
        self.cut(layout, &mut marks, upright, 3);
        self.drop_marked(layout, &mut marks);
        crushed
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

    /// In each column that has a cell in `from`, removes `length` cells from the lowest such one up.
    #[inline(always)]
    fn cut(&mut self, layout: &Layout, marks: &mut Words<V, W>, from: Words<V, W>, length: u32) {
        let (floor, top) = (V::splat(layout.floor), V::splat(layout.under[0] ^ layout.under[1]));
        unrolled!(W, |word| {
            // The subtraction borrows up to the lowest cell. `top` keeps it inside the slot.
            let stays = ((from.0[word] | top).minus(floor) ^ top) & !from.0[word];
            let falls = !stays & V::splat(layout.under[length as usize]);
            unrolled!(P, |plane| {
                let plane = &mut self.0[plane];
                plane.0[word] = (plane.0[word] & stays) | (plane.0[word].right(length) & falls);
            });
            marks.0[word] = (marks.0[word] & stays) | (marks.0[word].right(length) & falls);
        });
    }
}

impl<V: Lanes, const W: usize> Swaps<V, W> {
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
