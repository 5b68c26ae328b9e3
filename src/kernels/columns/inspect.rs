//! Questions about the whole board: its legal swaps, runs and floating candies.

use super::Columns;
use crate::board::{Cell, Swap};
use crate::kernels::lanes::{Kernel, Lanes, Ones, dispatch};
use crate::kernels::pattern::{ACROSS, HERE, Neighbourhood, UPWARD};

impl Columns {
    /// The legal swaps of a board with no run, in order.
    pub(in crate::kernels) fn legal_swaps(&self) -> Vec<Swap> {
        let mut swaps = dispatch(LegalSwaps(self));
        swaps.sort_unstable();
        swaps
    }

    pub(in crate::kernels) fn count_swaps(&self) -> usize {
        dispatch(LegalSwaps(self)).len()
    }

    /// A cell that is in a run, if any is.
    pub(in crate::kernels) fn cell_in_run(&self) -> Option<Cell> {
        for_depth!(self.shape.depth, self.find_run())
    }

    /// A candy with an empty cell under it, if there is one.
    pub(in crate::kernels) fn floating_candy(&self) -> Option<Cell> {
        for_depth!(self.shape.depth, self.find_floating())
    }

    pub(in crate::kernels) fn candies(&self) -> u64 {
        for_depth!(self.shape.depth, self.count_candies())
    }

    fn count_candies<const P: usize>(&self) -> u64 {
        self.indices().map(|index| self.window::<u64, P, true>(index).occupied(HERE).ones()).sum()
    }

    fn find_run<const P: usize>(&self) -> Option<Cell> {
        self.indices().find_map(|index| {
            let triples = self.window::<u64, P, true>(index).any_triples();
            Ones(triples).next().map(|bit| self.shape.cell(index, bit))
        })
    }

    fn find_floating<const P: usize>(&self) -> Option<Cell> {
        (0..self.shape.columns).find_map(|column| {
            let mut floor = 1;
            (self.shape.start(column)..self.shape.start(column + 1)).find_map(|index| {
                let occupied = self.window::<u64, P, true>(index).occupied(HERE);
                let floating = occupied & !(occupied << 1 | floor);
                floor = occupied >> 63;
                Ones(floating).next().map(|bit| self.shape.cell(index, bit))
            })
        })
    }

    #[inline(always)]
    pub(super) fn indices(&self) -> std::ops::Range<usize> {
        self.shape.start(0)..self.shape.start(self.shape.columns)
    }

    #[inline(always)]
    fn list_swaps<V: Lanes, const P: usize>(&self) -> Vec<Swap> {
        let mut swaps = Vec::new();
        for index in self.indices().step_by(V::COUNT) {
            let window = self.window::<V, P, true>(index);
            let (across, upward) = (window.legal(&ACROSS), window.legal(&UPWARD));
            for lane in Ones((across | upward).nonzero().into()) {
                for bit in Ones(across.to_array()[lane]) {
                    swaps.push(Swap::right_of(self.shape.cell(index + lane, bit)));
                }
                for bit in Ones(upward.to_array()[lane]) {
                    swaps.push(Swap::below(self.shape.cell(index + lane, bit + 1)));
                }
            }
        }
        swaps
    }
}

struct LegalSwaps<'a>(&'a Columns);

impl Kernel for LegalSwaps<'_> {
    type Output = Vec<Swap>;

    #[inline(always)]
    fn run<V: Lanes>(self) -> Vec<Swap> {
        let Self(columns) = self;
        for_depth!(columns.shape.depth, columns.list_swaps::<V>())
    }
}
