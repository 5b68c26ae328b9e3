//! The cascades of many boards, a vector at a time.

use super::planes::Planes;
use super::streams::Streams;
use super::words::Words;
use super::{Layout, Packed};
use crate::Rng;
use crate::kernels::lanes::{Kernel, Lanes, MAX_LANES, dispatch};
use crate::rules::Cascade;

/// Uniform refill for some boards.
pub(crate) struct Refill {
    pub(crate) colours: u16,
    /// A cascade stops after this many rounds, even if a run still stands.
    pub(crate) max_rounds: u64,
    /// Each board's random numbers.
    pub(crate) streams: Vec<Rng>,
}

impl<const W: usize, const P: usize> Packed<W, P> {
    /// Plays rounds on each board until one finds no run.
    pub(crate) fn settle_all(
        layout: &Layout,
        boards: &mut [Self],
        refill: Option<&mut Refill>,
    ) -> Vec<Cascade> {
        dispatch(SettleAll { layout, boards, refill })
    }
}

struct SettleAll<'a, const W: usize, const P: usize> {
    layout: &'a Layout,
    boards: &'a mut [Packed<W, P>],
    refill: Option<&'a mut Refill>,
}

impl<const W: usize, const P: usize> Kernel for SettleAll<'_, W, P> {
    type Output = Vec<Cascade>;

    #[inline(always)]
    fn run<V: Lanes>(self) -> Vec<Cascade> {
        let Self { layout, boards, mut refill } = self;
        let cells = Words::splat(layout.mask(|_| true));
        let max_rounds = refill.as_ref().map_or(u64::MAX, |refill| refill.max_rounds);
        let mut cascades = vec![Cascade::default(); boards.len()];
        for first in (0..boards.len()).step_by(V::COUNT) {
            let group = first..boards.len().min(first + V::COUNT);
            let mut planes = Planes::<V, W, P>::gather(&boards[group.clone()]);
            let mut states = [0; MAX_LANES];
            if let Some(refill) = &refill {
                for (state, stream) in states.iter_mut().zip(&refill.streams[group.clone()]) {
                    *state = stream.state();
                }
            }
            let mut streams = Streams(V::load(&states));

            for _ in 0..max_rounds {
                let runs = planes.runs(layout);
                if runs.nonzero() == 0 {
                    break;
                }
                let crushed = planes.crush(layout);
                for lane in runs.lanes() {
                    cascades[first + lane].add(crushed.lane(lane));
                }
                if let Some(refill) = &refill {
                    let gaps = cells.within(!runs.is_zero()) & !planes.occupied();
                    streams.fill(layout, &mut planes, gaps, refill.colours);
                }
            }

            planes.scatter(&mut boards[group.clone()]);
            if let Some(refill) = &mut refill {
                for (stream, state) in refill.streams[group].iter_mut().zip(streams.0.to_array()) {
                    *stream = Rng::from_state(state);
                }
            }
        }
        cascades
    }
}
