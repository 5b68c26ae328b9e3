//! Packed boards seen as a neighbourhood, which finds their runs and legal swaps.
//!
//! The planes are compared once for each step that a pattern takes, and the answers are shifted.

use super::Layout;
use super::planes::{Crushed, Planes, Swaps};
use super::words::Words;
use crate::kernels::lanes::Lanes;
use crate::kernels::pattern::{ACROSS, HERE, Neighbourhood, Offset, Step, UP, UPWARD};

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

impl<V: Lanes, const W: usize, const P: usize> Planes<V, W, P> {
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

    /// Removes every run, and lets the columns fall.
    #[inline(always)]
    pub(super) fn crush(&mut self, layout: &Layout) -> Crushed<V> {
        let view = View::of_runs(*self, layout);
        let (marks, upright) = (view.crushed(), view.triples(Step::UP));
        let crushed = Crushed {
            chains: view.chains(Step::RIGHT).ones().plus(view.chains(Step::UP).ones()),
            candies: marks.ones(),
            triples: view.triples(Step::RIGHT).ones().plus(upright.ones()),
        };
        self.drop_runs(layout, marks, upright);
        crushed
    }
}
