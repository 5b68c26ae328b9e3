//! Finding the swap of a given rank in reading order, in every lane at once.

use super::super::planes::Swaps;
use super::super::words::Words;
use crate::kernels::lanes::Lanes;

/// The chosen swap is in `region`, and `rank` others there come before it.
#[derive(Clone, Copy)]
pub(super) struct Choice<V, const W: usize> {
    /// Each swap is marked at the cell by which it sorts, so a vertical one at its upper cell.
    across: Words<V, W>,
    downward: Words<V, W>,
    rank: V,
    region: Words<V, W>,
}

impl<V: Lanes, const W: usize> Choice<V, W> {
    #[inline(always)]
    pub(super) fn new(Swaps { across, upward: mut downward }: Swaps<V, W>, rank: V) -> Self {
        unrolled!(W, |word| downward.0[word] = downward.0[word].left(1));
        Self { across, downward, rank, region: !Words::none() }
    }

    #[inline(always)]
    pub(super) fn narrow_rows(&mut self, half: [u64; W]) {
        let first = self.region & Words::splat(half);
        self.narrow(first, (self.across & first).ones().plus((self.downward & first).ones()));
    }

    /// For a region within one row.
    #[inline(always)]
    pub(super) fn narrow_columns(&mut self, half: [u64; W]) {
        let first = self.region & Words::splat(half);
        // The row has one bit in each slot, so the other kind of swap can lie beside it.
        let mut both = self.downward & first;
        unrolled!(W, |word| both.0[word] = both.0[word].right(1));
        self.narrow(first, (both | (self.across & first)).ones());
    }

    /// Keeps the `first` part of the region, which has `count` swaps, or the rest.
    #[inline(always)]
    fn narrow(&mut self, first: Words<V, W>, count: V) {
        let in_first = self.rank.is_less(count);
        self.rank = self.rank.minus(count & !in_first);
        self.region = first ^ self.region.within(!in_first);
    }

    /// The chosen swap, once the region is one cell.
    #[inline(always)]
    pub(super) fn swap(&self) -> Swaps<V, W> {
        let across = (self.across & self.region).within(self.rank.is_zero());
        let mut upward = self.downward & self.region & !across;
        unrolled!(W, |word| upward.0[word] = upward.0[word].right(1));
        Swaps { across, upward }
    }
}
