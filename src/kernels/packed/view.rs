//! Packed boards seen as a neighbourhood.
//!
//! The planes are compared once for each step that a pattern takes, and the answers are shifted.

use super::Layout;
use super::planes::Planes;
use super::words::Words;
use crate::kernels::lanes::Lanes;
use crate::kernels::pattern::{Neighbourhood, Offset, Step};

pub(super) struct View<'a, V, const W: usize> {
    layout: &'a Layout,
    occupied: Words<V, W>,
    /// For each of [`Step::ALL`], the cells that have their own candy that far away.
    pairs: [Words<V, W>; 6],
}

impl<'a, V: Lanes, const W: usize> View<'a, V, W> {
    /// A view that shows runs, but not legal swaps.
    #[inline(always)]
    pub(super) fn of_runs<const P: usize>(planes: Planes<V, W, P>, layout: &'a Layout) -> Self {
        let occupied = planes.occupied();
        let mut view = Self { layout, occupied, pairs: [occupied; 6] };
        view.compare::<P, 0>(planes);
        view.compare::<P, 1>(planes);
        view
    }

    #[inline(always)]
    pub(super) fn of_swaps<const P: usize>(planes: Planes<V, W, P>, layout: &'a Layout) -> Self {
        let mut view = Self::of_runs(planes, layout);
        view.compare::<P, 2>(planes);
        view.compare::<P, 3>(planes);
        view.compare::<P, 4>(planes);
        view.compare::<P, 5>(planes);
        view
    }

    /// The same view, in which these are the cells that can be swapped.
    #[inline(always)]
    pub(super) fn swapping(self, occupied: Words<V, W>) -> Self {
        Self { occupied, ..self }
    }

    #[inline(always)]
    fn compare<const P: usize, const STEP: usize>(&mut self, planes: Planes<V, W, P>) {
        let mut differs = Words::each(V::zero());
        unrolled!(P, |plane| {
            differs =
                differs | (planes.0[plane] ^ planes.0[plane].at(Step::ALL[STEP], self.layout));
        });
        self.pairs[STEP] = self.within_slot(self.occupied & !differs, Step::ALL[STEP].up);
    }

    /// Keeps the cells for which the cell `up` above is in the same slot.
    #[inline(always)]
    fn within_slot(&self, cells: Words<V, W>, up: i32) -> Words<V, W> {
        let under = self.layout.under[up.unsigned_abs() as usize];
        if up == 0 { cells } else { cells & Words::each(V::splat(under << (-up).max(0))) }
    }
}

impl<V: Lanes, const W: usize> Neighbourhood for View<'_, V, W> {
    type Mask = Words<V, W>;

    #[inline(always)]
    fn pair(&self, start: Offset, step: Step) -> Words<V, W> {
        self.pairs[step.index()].at(start, self.layout)
    }

    #[inline(always)]
    fn occupied(&self, offset: Offset) -> Words<V, W> {
        self.within_slot(self.occupied.at(offset, self.layout), offset.up)
    }
}
