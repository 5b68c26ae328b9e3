//! Perft as a pipeline in which every lane of every vector does useful work.
//!
//! Boards differ in their number of swaps and of rounds. So each step is a separate pass over a
//! stack of the boards that need it, and a pass sorts its results onto the stacks for the next.

use super::planes::{Planes, Swaps};
use super::stack::{BATCH, Stack};
use super::{Layout, Packed};
use crate::kernels::lanes::{Kernel, Lanes, dispatch};
use crate::rules::PerftCount;
use crate::{Limits, Stop};

/// The passes between looks at the limits.
const CHECK_EVERY: u32 = 1 << 12;

/// The boards on their way through one swap.
struct Ply<const W: usize, const P: usize> {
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

/// The stacks for every depth. They are empty between counts, and are kept because clearing
/// fresh memory takes as long as counting a small subtree.
pub(crate) struct Pipeline<const W: usize, const P: usize>(Vec<Ply<W, P>>);

impl<const W: usize, const P: usize> Pipeline<W, P> {
    pub(crate) const BYTES_A_DEPTH: usize = size_of::<Ply<W, P>>();

    // A ply is large, and must not be built in the frame of a caller that recurses.
    #[inline(never)]
    pub(crate) fn new(depth: usize) -> Self {
        let ply = |_| Ply {
            fresh: Stack::new(),
            parents: Stack::new(),
            swaps: Stack::new(),
            falling: Stack::new(),
        };
        Self((0..depth).map(ply).collect())
    }

    /// Adds the sequences from up to a batch of boards to `counts`, which has an entry for each
    /// depth. A pipeline that was stopped must not be used again.
    pub(crate) fn count(
        &mut self,
        boards: impl Iterator<Item = Packed<W, P>>,
        layout: &Layout,
        counts: &mut [PerftCount],
        limits: &Limits,
    ) -> Result<(), Stop> {
        if let Some(first) = self.0.first_mut() {
            boards.for_each(|board| first.fresh.push(board.0, 1));
        }
        dispatch(Perft { layout, plies: &mut self.0, counts, limits })
    }
}

struct Perft<'a, const W: usize, const P: usize> {
    layout: &'a Layout,
    plies: &'a mut [Ply<W, P>],
    counts: &'a mut [PerftCount],
    limits: &'a Limits,
}

impl<const W: usize, const P: usize> Perft<'_, W, P> {
    /// The last pass that has a full batch, which bounds every stack. Failing that, the first that
    /// has any work, which fills the later ones.
    fn next_pass(&self) -> Option<(usize, Pass)> {
        let mut first_with_work = None;
        for (depth, ply) in self.plies.iter().enumerate().rev() {
            let waiting = [ply.falling.len, ply.parents.len, ply.fresh.len];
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
    fn run<V: Lanes>(self) -> Result<(), Stop> {
        // A copy on the stack cannot be changed by a store, so its masks stay in registers.
        let layout = *self.layout;
        let mut passes = 0u32;
        while let Some((depth, pass)) = self.next_pass() {
            if passes.is_multiple_of(CHECK_EVERY) {
                self.limits.check()?;
            }
            passes = passes.wrapping_add(1);
            let [ply, later @ ..] = &mut self.plies[depth..] else { break };
            let next = later.first_mut().map(|next| &mut next.fresh);
            match pass {
                Pass::List => ply.list::<V>(&layout),
                Pass::Swap => self.counts[depth].sequences += ply.swap::<V>(&layout),
                Pass::Fall => self.counts[depth].chains += ply.fall::<V>(&layout, next),
            }
        }
        Ok(())
    }
}

impl<const W: usize, const P: usize> Ply<W, P> {
    #[inline(always)]
    fn list<V: Lanes>(&mut self, layout: &Layout) {
        for index in self.fresh.take_batch::<V>().step_by(V::COUNT) {
            let planes = Planes(self.fresh.read::<V>(index));
            self.push_parents(planes, planes.swaps(layout));
        }
    }

    /// Makes one swap of each parent in a batch, and returns how many that is.
    #[inline(always)]
    fn swap<V: Lanes>(&mut self, layout: &Layout) -> u64 {
        let batch = self.parents.take_batch::<V>();
        self.swaps.take_batch::<V>();
        let falling = self.falling.len + batch.len();
        for index in batch.clone().step_by(V::COUNT) {
            let mut planes = Planes(self.parents.read::<V>(index));
            let [across, upward] = self.swaps.read(index);
            let mut swaps = Swaps { across, upward };
            let swap = swaps.take_one();
            self.push_parents(planes, swaps);
            planes.exchange(layout, swap);
            self.falling.write(self.falling.len + index - batch.start, planes.0);
        }
        self.falling.len = falling;
        batch.len() as u64
    }

    /// Plays a round on a batch, passes on the boards that come to rest, and returns the chains.
    #[inline(always)]
    fn fall<V: Lanes>(&mut self, layout: &Layout, mut next: Option<&mut Stack<W, P>>) -> u64 {
        let batch = self.falling.take_batch::<V>().step_by(V::COUNT);
        let mut chains = V::zero();
        // The processor overlaps the turns of two short loops, but not those of one long loop.
        for index in batch.clone() {
            let mut planes = Planes(self.falling.read::<V>(index));
            chains = chains.plus(planes.crush(layout).chains);
            self.falling.write(index, planes.0);
        }
        for index in batch {
            let planes = Planes(self.falling.read::<V>(index));
            let unsettled = planes.runs(layout).nonzero();
            self.falling.push(planes.0, unsettled);
            if let Some(next) = &mut next {
                // The empty boards that pad a batch go too, and are dropped for having no swap.
                next.push(planes.0, V::ALL ^ unsettled);
            }
        }
        chains.total()
    }

    #[inline(always)]
    fn push_parents<V: Lanes>(&mut self, planes: Planes<V, W, P>, swaps: Swaps<V, W>) {
        let lanes = swaps.any().nonzero();
        self.parents.push(planes.0, lanes);
        self.swaps.push([swaps.across, swaps.upward], lanes);
    }
}
