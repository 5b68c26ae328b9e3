//! The cascades of many boards, a vector at a time.

use super::board::Packed;
use super::layout::Layout;
use super::planes::Planes;
use crate::kernels::lanes::{Kernel, Lanes, dispatch};
use crate::rules::Cascade;

impl<const W: usize, const P: usize> Packed<W, P> {
    /// Plays rounds on each board until one finds no run.
    pub(crate) fn settle_all(layout: &Layout, boards: &mut [Self]) -> Vec<Cascade> {
        dispatch(SettleAll { layout, boards })
    }
}

struct SettleAll<'a, const W: usize, const P: usize> {
    layout: &'a Layout,
    boards: &'a mut [Packed<W, P>],
}

impl<const W: usize, const P: usize> Kernel for SettleAll<'_, W, P> {
    type Output = Vec<Cascade>;

    #[inline(always)]
    fn run<V: Lanes>(self) -> Vec<Cascade> {
        let Self { layout, boards } = self;
        let mut cascades = vec![Cascade::default(); boards.len()];
        for (boards, cascades) in boards.chunks_mut(V::COUNT).zip(cascades.chunks_mut(V::COUNT)) {
            let mut planes = Planes::<V, W, P>::gather(boards);
            while let runs = planes.runs(layout)
                && runs.nonzero() != 0
            {
                let crushed = planes.crush(layout);
                for lane in runs.lanes() {
                    cascades[lane].add(crushed.lane(lane));
                }
            }
            planes.scatter(boards);
        }
        cascades
    }
}
