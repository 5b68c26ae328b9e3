//! Uniform refill in every lane, with the numbers that [`Rng`] would draw.

use super::Layout;
use super::planes::Planes;
use super::words::Words;
use crate::Rng;
use crate::kernels::lanes::Lanes;

/// PCG32's multiplier.
const MULTIPLIER: u64 = 6_364_136_223_846_793_005;

/// The state of an [`Rng`] in each lane.
#[derive(Clone, Copy)]
pub(super) struct Streams<V>(pub(super) V);

impl<V: Lanes> Streams<V> {
    /// [`Rng::below`] in each lane. The streams of the `idle` lanes do not advance.
    #[inline(always)]
    pub(super) fn below(&mut self, bound: V, idle: V) -> V {
        let state = self.0;
        let next = state.times(V::splat(MULTIPLIER)).plus(V::splat(Rng::INCREMENT));
        self.0 = idle.choose(state, next);
        let mixed = (state.right(18) ^ state).right(27) & V::splat(u32::MAX.into());
        let rotated = (mixed | mixed.left(32)).right_by(state.right(59));
        rotated.times_low(bound).right(32)
    }
}

/// Fills empty cells with the colours whose codes are `1..=colours`.
#[derive(Clone, Copy)]
pub(super) struct Spawner<const W: usize> {
    colours: u64,
    cells: [u64; W],
    /// The top row's bit in each slot.
    roof: u64,
}

impl<const W: usize> Spawner<W> {
    pub(super) fn new(layout: &Layout, colours: u16) -> Self {
        let roof = layout.floor << (layout.rows - 1);
        Self { colours: colours.into(), cells: layout.mask(|_| true), roof }
    }

    /// Fills the boards of the `active` lanes: column by column, each from the bottom up.
    #[inline(always)]
    pub(super) fn fill<V: Lanes, const P: usize>(
        &self,
        planes: &mut Planes<V, W, P>,
        streams: &mut Streams<V>,
        active: V,
    ) {
        let mut empty = Words::splat(self.cells) & Words::each(active) & !planes.occupied();
        while empty.any().nonzero() != 0 {
            let code =
                streams.below(V::splat(self.colours), empty.any().is_zero()).plus(V::splat(1));
            let cell = self.first(empty);
            empty = empty ^ cell;
            unrolled!(P, |plane| {
                let is_clear = (code & V::splat(1 << plane)).is_zero();
                planes.0[plane] = planes.0[plane] | (cell & Words::each(!is_clear));
            });
        }
    }

    /// The lowest empty cell of the leftmost column that has one.
    #[inline(always)]
    fn first<V: Lanes>(&self, empty: Words<V, W>) -> Words<V, W> {
        if W == 1 {
            return Words::each(empty.0[0].lowest_bit());
        }
        // A column with an empty cell has one in the top row, so that row shows the first slot.
        let slot = (empty.any() & V::splat(self.roof)).lowest_bit();
        let mut earlier = V::zero();
        let mut cell = empty;
        for (cell, empty) in cell.0.iter_mut().zip(&empty.0) {
            let here = *empty & slot;
            *cell = empty.lowest_bit() & !here.is_zero() & earlier.is_zero();
            earlier = earlier | here;
        }
        cell
    }
}
