//! Every tap of a batch of collapse boards, with the counts by which a beam judges each result.

use super::groups::WORDS;
use super::planes::Planes;
use super::signs::{Hoard, Signs};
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
pub(crate) struct Prospects<V, const P: usize> {
    boards: Planes<V, WORDS, P>,
    seeds: Words<V, WORDS>,
    /// The candies that went.
    pub(crate) tapped: [u64; MAX_LANES],
    pub(crate) signs: Signs,
}

impl<V: Lanes, const P: usize> Prospects<V, P> {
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
pub(crate) trait Prospector<const P: usize> {
    fn parents(&self) -> usize;
    fn parent(&self, index: usize) -> Packed<WORDS, P>;
    /// Sees a tap of the parent with this index.
    fn see<V: Lanes>(&mut self, parent: usize, prospects: &Prospects<V, P>, lane: usize);
}

/// Plays every tap of the prospector's parents that the hoard allows. It sees them in the same
/// order on any processor.
pub(crate) fn prospect<const P: usize>(
    layout: &Layout,
    hoard: Hoard,
    prospector: impl Prospector<P>,
) {
    dispatch(Prospecting { layout, hoard, prospector });
}

struct Prospecting<'a, T, const P: usize> {
    layout: &'a Layout,
    hoard: Hoard,
    prospector: T,
}

impl<T: Prospector<P>, const P: usize> Kernel for Prospecting<'_, T, P> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Self { layout: &layout, hoard, mut prospector } = self;
        let mut boards = [Packed::empty(); MAX_LANES];
        let mut results = Vec::<Prospects<V, P>>::new();
        for first in (0..prospector.parents()).step_by(V::COUNT) {
            let count = V::COUNT.min(prospector.parents() - first);
            for (lane, board) in boards[..count].iter_mut().enumerate() {
                *board = prospector.parent(first + lane);
            }
            let parents = Planes::<V, WORDS, P>::gather(&boards[..count]);
            let (mut groups, own) = (parents.groups(&layout), parents.of_code(hoard.code));
            let is_spared = V::splat(hoard.most_pieces).is_less(groups.pieces(&layout, own))
                & V::splat(hoard.spent_at).is_less(own.ones())
                & !(groups.unlisted & !own).any().is_zero();
            groups.unlisted = groups.unlisted & !own.within(is_spared);
            results.clear();
            while !groups.is_empty() {
                let (seeds, group) = groups.take_each(&layout);
                let boards = parents.without_cells(&layout, group);
                let signs = Signs::of(&layout, hoard, boards);
                results.push(Prospects { boards, seeds, tapped: group.ones().to_array(), signs });
            }
            for lane in 0..count {
                for prospects in &results {
                    if prospects.tapped[lane] == 0 {
                        break;
                    }
                    prospector.see(first + lane, prospects, lane);
                }
            }
        }
    }
}
