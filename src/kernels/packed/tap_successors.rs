//! Every tap of a batch of collapse boards, with the features by which a beam ranks the results.

use super::features::{Features, TabuColour};
use super::groups::WORDS;
use super::planes::Planes;
use super::words::Words;
use super::{Layout, Packed};
use crate::board::Cell;
use crate::kernels::lanes::{Kernel, Lanes, MAX_LANES, dispatch};

/// Some cell of a group, by its place in the planes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tap(u8);

impl Tap {
    pub(crate) fn cell(self, layout: &Layout) -> Cell {
        layout.cell(usize::from(self.0 / 64), u32::from(self.0 % 64))
    }
}

/// What a tap leads to, in each lane.
pub(crate) struct TapSuccessors<V, const P: usize> {
    boards: Planes<V, WORDS, P>,
    seeds: Words<V, WORDS>,
    /// The candies that went.
    pub(crate) tapped: [u64; MAX_LANES],
    pub(crate) features: Features,
}

impl<V: Lanes, const P: usize> TapSuccessors<V, P> {
    #[inline(always)]
    pub(crate) fn board(&self, lane: usize) -> Packed<WORDS, P> {
        let mut board = Packed::empty();
        unrolled!(P, |plane| board.0[plane] = self.boards.0[plane].lane(lane));
        board
    }

    #[inline(always)]
    pub(crate) fn tap(&self, lane: usize) -> Tap {
        let (seed, mut place) = (self.seeds.lane(lane), 0);
        unrolled!(WORDS, |word| place |= usize::from(seed.0[word] != 0) * 64 * word);
        Tap(place as u8 | seed.any().trailing_zeros() as u8)
    }
}

/// Receives the results of taps. Its methods must be `#[inline(always)]`.
pub(crate) trait TapVisitor<const P: usize> {
    fn parents(&self) -> usize;
    fn parent(&self, index: usize) -> Packed<WORDS, P>;
    /// Sees a tap of the parent with this index.
    fn see<V: Lanes>(&mut self, parent: usize, successors: &TapSuccessors<V, P>, lane: usize);
}

/// Plays every tap of the visitor's parents that the tabu colour allows. It sees them in the
/// same order on any processor.
pub(crate) fn expand_taps<const P: usize>(
    layout: &Layout,
    tabu: TabuColour,
    visitor: impl TapVisitor<P>,
) {
    dispatch(ExpandTaps { layout, tabu, visitor });
}

struct ExpandTaps<'a, T, const P: usize> {
    layout: &'a Layout,
    tabu: TabuColour,
    visitor: T,
}

impl<T: TapVisitor<P>, const P: usize> Kernel for ExpandTaps<'_, T, P> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Self { layout: &layout, tabu, mut visitor } = self;
        let mut boards = [Packed::empty(); MAX_LANES];
        let mut results = Vec::<TapSuccessors<V, P>>::new();
        for first in (0..visitor.parents()).step_by(V::COUNT) {
            let count = V::COUNT.min(visitor.parents() - first);
            for (lane, board) in boards[..count].iter_mut().enumerate() {
                *board = visitor.parent(first + lane);
            }
            let parents = Planes::<V, WORDS, P>::gather(&boards[..count]);
            let (mut groups, own) = (parents.groups(&layout), parents.of_code(tabu.code));
            let is_spared = V::splat(tabu.most_pieces).is_less(groups.pieces(&layout, own))
                & V::splat(tabu.spent_at).is_less(own.ones())
                & !(groups.unlisted & !own).any().is_zero();
            groups.unlisted = groups.unlisted & !own.within(is_spared);
            results.clear();
            while !groups.is_empty() {
                let (seeds, group) = groups.take_each(&layout);
                let boards = parents.without_cells(&layout, group);
                let features = Features::of(&layout, tabu, boards);
                results.push(TapSuccessors {
                    boards,
                    seeds,
                    tapped: group.ones().to_array(),
                    features,
                });
            }
            for lane in 0..count {
                for successors in &results {
                    if successors.tapped[lane] == 0 {
                        break;
                    }
                    visitor.see(first + lane, successors, lane);
                }
            }
        }
    }
}
