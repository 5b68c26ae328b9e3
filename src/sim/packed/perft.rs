//! Perft as a pipeline in which every lane of every vector does useful work.
//!
//! Boards differ in their number of swaps and of rounds. So each step is a separate pass over a
//! stack of the boards that need it, and a pass sorts its results onto the stacks for the next.

use super::planes::{Planes, Swaps};
use super::stack::{BATCH, Stack};
use super::{Layout, Packed};
use crate::sim::PerftCount;
use crate::sim::lanes::{Kernel, Lanes, dispatch};
use crate::{Limits, Stop};

/// The passes between looks at the limits.
const CHECK_EVERY: u32 = 1 << 12;

/// The boards on their way through one swap.
struct Level<const W: usize, const P: usize> {
    /// At rest, with their swaps not yet listed.
    fresh: Stack<W, P>,
    /// At rest, with the swaps left to play in `swaps`.
    parents: Stack<W, P>,
    swaps: Stack<W, 2>,
    /// In the middle of a cascade.
    falling: Stack<W, P>,
}

#[derive(Clone, Copy)]
enum Pass {
    List,
    Swap,
    Fall,
}

impl<const W: usize, const P: usize> Packed<W, P> {
    /// Adds the sequences from up to a batch of boards to `counts`, which has an entry for each depth.
    pub(crate) fn perft(
        boards: impl Iterator<Item = Self>,
        layout: &Layout,
        counts: &mut [PerftCount],
        limits: &Limits,
    ) -> Result<(), Stop> {
        let level = |_| Level {
            fresh: Stack::new(),
            parents: Stack::new(),
            swaps: Stack::new(),
            falling: Stack::new(),
        };
        let mut levels: Vec<_> = counts.iter().map(level).collect();
        if let Some(first) = levels.first_mut() {
            boards.for_each(|board| first.fresh.push(board.0, 1));
        }
        dispatch(Perft { layout, levels, counts, limits })
    }
}

struct Perft<'a, const W: usize, const P: usize> {
    layout: &'a Layout,
    levels: Vec<Level<W, P>>,
    counts: &'a mut [PerftCount],
    limits: &'a Limits,
}

impl<const W: usize, const P: usize> Perft<'_, W, P> {
    /// The last pass that has a full batch, which bounds every stack. Failing that, the first that
    /// has any work, which fills the later ones.
    fn next_pass(&self) -> Option<(usize, Pass)> {
        let mut first_with_work = None;
        for (depth, level) in self.levels.iter().enumerate().rev() {
            let waiting = [level.falling.len, level.parents.len, level.fresh.len];
            for (pass, waiting) in [Pass::Fall, Pass::Swap, Pass::List].into_iter().zip(waiting) {
                if waiting >= BATCH {
                    return Some((depth, pass));
                } else if waiting > 0 {
                    first_with_work = Some((depth, pass));
                }
            }
        }
        first_with_work
    }
}

impl<const W: usize, const P: usize> Kernel for Perft<'_, W, P> {
    type Output = Result<(), Stop>;

    #[inline(always)]
    fn run<V: Lanes>(mut self) -> Result<(), Stop> {
        let mut passes = 0u32;
        while let Some((depth, pass)) = self.next_pass() {
            if passes.is_multiple_of(CHECK_EVERY) {
                self.limits.check()?;
            }
            passes = passes.wrapping_add(1);
            let [level, later @ ..] = &mut self.levels[depth..] else { break };
            let next = later.first_mut().map(|next| &mut next.fresh);
            match pass {
                Pass::List => level.list::<V>(self.layout),
                Pass::Swap => level.swap::<V>(self.layout, next, &mut self.counts[depth]),
                Pass::Fall => level.fall::<V>(self.layout, next, &mut self.counts[depth]),
            }
        }
        Ok(())
    }
}

impl<const W: usize, const P: usize> Level<W, P> {
    #[inline(always)]
    fn list<V: Lanes>(&mut self, layout: &Layout) {
        for index in self.fresh.take_batch::<V>().step_by(V::COUNT) {
            let planes = Planes(self.fresh.read::<V>(index));
            self.push_parents(planes, planes.swaps(layout));
        }
    }

    #[inline(always)]
    fn swap<V: Lanes>(
        &mut self,
        layout: &Layout,
        mut next: Option<&mut Stack<W, P>>,
        count: &mut PerftCount,
    ) {
        let batch = self.parents.take_batch::<V>();
        self.swaps.take_batch::<V>();
        count.sequences += batch.len() as u64;
        let mut chains = V::zero();
        for index in batch.step_by(V::COUNT) {
            let mut planes = Planes(self.parents.read::<V>(index));
            let [across, upward] = self.swaps.read(index);
            let mut swaps = Swaps { across, upward };
            let swap = swaps.take_one();
            self.push_parents(planes, swaps);
            planes.exchange(layout, swap);
            chains = chains.plus(self.round(layout, planes, &mut next));
        }
        count.chains += chains.total();
    }

    #[inline(always)]
    fn fall<V: Lanes>(
        &mut self,
        layout: &Layout,
        mut next: Option<&mut Stack<W, P>>,
        count: &mut PerftCount,
    ) {
        let mut chains = V::zero();
        for index in self.falling.take_batch::<V>().step_by(V::COUNT) {
            let planes = Planes(self.falling.read::<V>(index));
            chains = chains.plus(self.round(layout, planes, &mut next));
        }
        count.chains += chains.total();
    }

    #[inline(always)]
    fn push_parents<V: Lanes>(&mut self, planes: Planes<V, W, P>, swaps: Swaps<V, W>) {
        let lanes = swaps.any().nonzero();
        self.parents.push(planes.0, lanes);
        self.swaps.push([swaps.across, swaps.upward], lanes);
    }

    /// Plays a round, passes the boards on, and returns the chains.
    #[inline(always)]
    fn round<V: Lanes>(
        &mut self,
        layout: &Layout,
        mut planes: Planes<V, W, P>,
        next: &mut Option<&mut Stack<W, P>>,
    ) -> V {
        let chains = planes.crush(layout).chains;
        let unsettled = planes.runs(layout).nonzero();
        self.falling.push(planes.0, unsettled);
        if let Some(next) = next {
            // The empty boards that pad a batch go too, and are dropped for having no swap.
            next.push(planes.0, V::ALL ^ unsettled);
        }
        chains
    }
}
