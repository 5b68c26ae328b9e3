//! One bit for each cell of each lane's board.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::Layout;
use crate::board::Cell;
use crate::kernels::lanes::{Lanes, Ones};
use crate::kernels::pattern::{Offset, RIGHT, UP};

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

    #[inline(always)]
    pub(super) fn none() -> Self {
        Self::each(V::zero())
    }

    /// The cells of the lanes in which `lanes` is all ones.
    #[inline(always)]
    pub(super) fn within(self, lanes: V) -> Self {
        self & Self::each(lanes)
    }

    #[inline(always)]
    pub(super) fn lane(self, lane: usize) -> Words<u64, W> {
        let mut cells = Words::none();
        unrolled!(W, |word| cells.0[word] = self.0[word].lane(lane));
        cells
    }

    /// Gives the lanes in which `lanes` is all ones these cells.
    #[inline(always)]
    pub(super) fn set(&mut self, lanes: V, cells: Words<u64, W>) {
        unrolled!(W, |word| self.0[word] = lanes.choose(V::splat(cells.0[word]), self.0[word]));
    }

    /// Whether no lane has a cell.
    #[inline(always)]
    pub(super) fn is_empty(self) -> bool {
        self.any().nonzero() == 0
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

    /// All ones in the lanes that have any cell.
    #[inline(always)]
    pub(super) fn has_any(self) -> V {
        !self.any().is_zero()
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

/// Shapes. A result may reach past the board's last row or column.
impl<V: Lanes, const W: usize> Words<V, W> {
    /// The cell under each.
    #[inline(always)]
    pub(super) fn lowered(self, layout: &Layout) -> Self {
        self.at(UP, layout) & Self::each(V::splat(layout.under[1]))
    }

    /// The cell over each.
    #[inline(always)]
    pub(super) fn raised(self, layout: &Layout) -> Self {
        (self & Self::each(V::splat(layout.under[1]))).at(-UP, layout)
    }

    /// The cells so many rows under these, which all have that many under them.
    #[inline(always)]
    pub(super) fn sunk(mut self, rows: u32) -> Self {
        unrolled!(W, |word| self.0[word] = self.0[word].right(rows));
        self
    }

    /// Those of these cells that are in an unbroken stack on one of `bases`. None of them is in the
    /// bottom row, or is itself a base.
    #[inline(always)]
    pub(super) fn stacked_on(mut self, bases: Self) -> Self {
        // The addition carries up through a stack.
        unrolled!(W, |word| {
            let cells = self.0[word];
            self.0[word] = cells & !cells.plus(bases.0[word].left(1) & cells);
        });
        self
    }

    /// All cells in the rows of these.
    #[inline(always)]
    pub(super) fn whole_rows(self, layout: &Layout) -> Self {
        let (mut cells, mut distance) = (self.any(), layout.stride);
        while distance < 64 {
            cells = cells | cells.left(distance) | cells.right(distance);
            distance *= 2;
        }
        Self::each(cells)
    }

    /// The cells that share an edge with one of these.
    #[inline(always)]
    pub(super) fn beside(self, layout: &Layout) -> Self {
        self.lowered(layout)
            | self.raised(layout)
            | self.at(RIGHT, layout)
            | self.at(-RIGHT, layout)
    }

    /// In each column, the cells under the lowest of these, or all if it has none.
    #[inline(always)]
    pub(super) fn under_lowest(mut self, layout: &Layout) -> Self {
        let (floor, top) = (V::splat(layout.floor), V::splat(layout.top()));
        // The subtraction borrows up to the lowest cell. `top` keeps it inside the slot.
        unrolled!(W, |word| self.0[word] =
            ((self.0[word] | top).minus(floor) ^ top) & !self.0[word]);
        self
    }

    /// The top bit of each slot that has a cell.
    #[inline(always)]
    pub(super) fn slots(mut self, layout: &Layout) -> Self {
        let (rest, top) = (V::splat(layout.under[1]), V::splat(layout.top()));
        unrolled!(W, |word| self.0[word] = ((self.0[word] & rest).plus(rest) | self.0[word]) & top);
        self
    }

    /// The cells that have one of these up to sixteen rows above them.
    #[inline(always)]
    pub(super) fn under_any(self, layout: &Layout) -> Self {
        let mut under = self.lowered(layout);
        for rows in [1, 2, 4, 8] {
            let kept = V::splat(layout.floor * ((1 << layout.stride.saturating_sub(rows)) - 1));
            unrolled!(W, |word| under.0[word] = under.0[word] | (under.0[word].right(rows) & kept));
        }
        under
    }

    /// The inverse of [`Self::slots`]: all cells of those slots.
    #[inline(always)]
    pub(super) fn whole_columns(mut self, layout: &Layout) -> Self {
        unrolled!(W, |word| {
            let tops = self.0[word];
            self.0[word] = tops | tops.minus(tops.right(layout.stride - 1));
        });
        self
    }

    /// All cells to the left of each lane's column.
    #[inline(always)]
    pub(super) fn left_of(layout: &Layout, column: V) -> Self {
        let (mut cells, one) = (Self::none(), V::splat(1));
        unrolled!(W, |word| {
            let slots = column.plus(V::splat((W - 1 - word) as u64)).right(W.ilog2());
            cells.0[word] = one.left_by(slots.times_low(V::splat(layout.stride.into()))).minus(one);
        });
        cells
    }

    /// The number of the leftmost column that has a cell, or else one that is past them all.
    #[inline(always)]
    pub(super) fn first_column(self, layout: &Layout) -> V {
        let mut first = V::splat(u32::MAX.into());
        unrolled!(W, |word| {
            let before = self.0[word].minus(V::splat(1)) & !self.0[word] & V::splat(layout.top());
            let column = before.ones().left(W.ilog2()).plus(V::splat(word as u64));
            first = column.is_less(first).choose(column, first);
        });
        first
    }

    /// The lowest cell of the leftmost column that has one.
    #[inline(always)]
    pub(super) fn first_by_column(self, layout: &Layout) -> Self {
        if const { W == 1 } {
            return Self::each(self.0[0].lowest_bit());
        }
        let slots = Words([self.any()]).slots(layout).0[0];
        let so_far = slots ^ slots.minus(V::splat(1));
        (self & Self::each(so_far)).take_first(&mut !V::zero())
    }
}

impl<const W: usize> Words<u64, W> {
    /// The one cell at a place: the word times 64, plus the bit.
    #[inline(always)]
    pub(super) fn single(place: usize) -> Self {
        let mut cell = Self::none();
        cell.0[place / 64 % W] = 1 << (place % 64);
        cell
    }

    /// One cell of the board.
    pub(super) fn only(layout: &Layout, cell: Cell) -> Self {
        Self::single(layout.place(cell))
    }

    /// The place of each cell.
    #[inline(always)]
    pub(super) fn places(self) -> impl Iterator<Item = usize> {
        (0..W).flat_map(move |word| Ones(self.0[word]).map(move |bit| 64 * word + bit))
    }
}
