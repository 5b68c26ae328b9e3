//! One bit for each cell of each lane's board.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::Layout;
use crate::kernels::lanes::Lanes;
use crate::kernels::pattern::Offset;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Words<V, const W: usize>(pub(super) [V; W]);

macro_rules! word_by_word {
    ($($operator:ident $method:ident),*) => {$(
        impl<V: Lanes, const W: usize> $operator for Words<V, W> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                unrolled!(W, |word| {
                    self.0[word] = self.0[word].$method(other.0[word]);
                });
                self
            }
        }
    )*};
}

word_by_word!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<V: Lanes, const W: usize> Not for Words<V, W> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::each(!V::zero())
    }
}

impl<V: Lanes, const W: usize> Words<V, W> {
    /// The same vector as every word.
    #[inline(always)]
    pub(super) fn each(vector: V) -> Self {
        Self([vector; W])
    }

    /// The same cells in every lane.
    #[inline(always)]
    pub(super) fn splat(mask: [u64; W]) -> Self {
        let mut words = Self::each(V::zero());
        unrolled!(W, |word| {
            words.0[word] = V::splat(mask[word]);
        });
        words
    }

    /// Nonzero in the lanes that have any cell.
    #[inline(always)]
    pub(super) fn any(self) -> V {
        let mut any = V::zero();
        unrolled!(W, |word| {
            any = any | self.0[word];
        });
        any
    }

    /// The number of cells in each lane.
    #[inline(always)]
    pub(super) fn ones(self) -> V {
        let mut ones = V::zero();
        unrolled!(W, |word| {
            ones = ones.plus(self.0[word].ones());
        });
        ones
    }

    /// Removes and returns the first cell in each `wanted` lane. Lanes that get one are wanted no more.
    #[inline(always)]
    pub(super) fn take_first(&mut self, wanted: &mut V) -> Self {
        let mut taken = *self;
        unrolled!(W, |word| {
            taken.0[word] = self.0[word].lowest_bit() & *wanted;
            *wanted = *wanted & self.0[word].is_zero();
        });
        *self = *self ^ taken;
        taken
    }

    /// Gives each cell the bit of the cell at `offset` from it. Past the top or bottom of a slot,
    /// that is a bit of the slot beside it.
    #[inline(always)]
    pub(super) fn at(self, offset: Offset, layout: &Layout) -> Self {
        let mut moved = self;
        unrolled!(W, |word| {
            let column = word as i32 + offset.right;
            let (slots, source) = (column >> const { W.ilog2() }, column as usize % W);
            let distance = slots * layout.stride as i32 + offset.up;
            let source = self.0[source];
            // Unlike the sign of `distance`, this test is settled at compile time.
            moved.0[word] = if slots > 0 || (slots == 0 && offset.up >= 0) {
                source.right(distance as u32)
            } else {
                source.left(-distance as u32)
            };
        });
        moved
    }
}
