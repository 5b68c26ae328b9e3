//! Every swap of a batch of boards under the bare rule, from keys to keys.
//!
//! As in [perft](super::perft), each step is a pass over a stack of the boards that need it.

use std::slice::ChunksExact;

use super::keys::MOST_WORDS;
use super::planes::{Planes, Swaps};
use super::stack::{BATCH, Stack};
use super::words::Words;
use super::{Layout, Packed};
use crate::kernels::lanes::{Kernel, Lanes, MAX_LANES, dispatch};
use crate::rules::Cascade;

/// A board that a swap has led to.
pub(crate) struct SwapSuccessor<'a> {
    /// The index of the key that the swap was played on.
    pub(crate) parent: usize,
    /// Its doubled candies wrap if they pass a word.
    pub(crate) cascade: Cascade,
    pub(crate) candies: u64,
    pub(crate) of_first_colour: u64,
    keys: &'a [[u64; MAX_LANES]],
    lane: usize,
}

impl SwapSuccessor<'_> {
    /// Fills as many words as its parent's key came in.
    #[inline(always)]
    pub(crate) fn write_key(&self, key: &mut [u64]) {
        key.iter_mut()
            .zip(self.keys)
            .for_each(|(word, lanes)| *word = lanes[self.lane % MAX_LANES]);
    }
}

impl<const W: usize, const P: usize> Packed<W, P> {
    /// Plays every swap of the boards with these keys, in an order that depends on the processor.
    pub(crate) fn swap_from_keys(
        layout: &Layout,
        candies: u64,
        keys: ChunksExact<u64>,
        see: impl FnMut(&SwapSuccessor),
    ) {
        dispatch(ExpandSwaps::<_, W, P> { layout, candies, keys, see });
    }
}

struct ExpandSwaps<'a, F, const W: usize, const P: usize> {
    layout: &'a Layout,
    candies: u64,
    keys: ChunksExact<'a, u64>,
    see: F,
}

struct Stacks<const W: usize, const P: usize> {
    /// At rest, with the swaps left to play and the indices of their keys.
    parents: Stack<W, P>,
    swaps: Stack<W, 2>,
    indices: Stack<1, 1>,
    /// In the middle of a cascade. A note is a parent's index and the fields of a [`Cascade`].
    falling: Stack<W, P>,
    notes: Stack<3, 2>,
    /// Those that have come to rest in the last round, and their notes.
    settled: Stack<W, P>,
    settled_notes: Stack<3, 2>,
}

impl<F: FnMut(&SwapSuccessor), const W: usize, const P: usize> Kernel for ExpandSwaps<'_, F, W, P> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Self { layout: &layout, candies, keys, mut see } = self;
        let mut stacks = Stacks::<W, P> {
            parents: Stack::new(),
            swaps: Stack::new(),
            indices: Stack::new(),
            falling: Stack::new(),
            notes: Stack::new(),
            settled: Stack::new(),
            settled_notes: Stack::new(),
        };
        let mut in_lanes = [[0; MAX_LANES]; MOST_WORDS];
        let in_lanes = &mut in_lanes[..keys.clone().next().map_or(0, <[u64]>::len)];
        let mut keys = keys.enumerate();
        loop {
            if stacks.falling.len >= BATCH || (stacks.parents.len == 0 && keys.len() == 0) {
                if stacks.falling.len == 0 {
                    return;
                }
                stacks.fall::<V>(&layout);
                stacks.show::<V>(&layout, in_lanes, &mut see);
            } else if stacks.parents.len >= BATCH || keys.len() == 0 {
                stacks.swap::<V>(&layout);
            } else {
                let (mut indices, count) = ([0; MAX_LANES], V::COUNT.min(keys.len()));
                for (lane, (index, key)) in (0..V::COUNT).zip(&mut keys) {
                    indices[lane] = index as u64;
                    in_lanes.iter_mut().zip(key).for_each(|(lanes, &word)| lanes[lane] = word);
                }
                if count < V::COUNT {
                    in_lanes.iter_mut().for_each(|lanes| lanes[count..].fill(0));
                }
                let planes = Planes::<V, W, P>::read_keys(&layout, candies, in_lanes);
                stacks.push_parents(planes, planes.swaps(&layout), V::load(&indices));
            }
        }
    }
}

impl<const W: usize, const P: usize> Stacks<W, P> {
    #[inline(always)]
    fn push_parents<V: Lanes>(&mut self, planes: Planes<V, W, P>, swaps: Swaps<V, W>, indices: V) {
        let lanes = swaps.any().nonzero();
        self.parents.push(planes.0, lanes);
        self.swaps.push([swaps.across, swaps.upward], lanes);
        self.indices.push([Words([indices])], lanes);
    }

    /// Makes one swap of each parent in a batch.
    #[inline(always)]
    fn swap<V: Lanes>(&mut self, layout: &Layout) {
        let batch = self.parents.take_batch::<V>();
        self.swaps.take_batch::<V>();
        self.indices.take_batch::<V>();
        for index in batch.clone().step_by(V::COUNT) {
            let mut planes = Planes(self.parents.read::<V>(index));
            let ([across, upward], [Words([parent])]) =
                (self.swaps.read(index), self.indices.read(index));
            let mut swaps = Swaps { across, upward };
            let (swap, place) = (swaps.take_one(), self.falling.len + index - batch.start);
            self.push_parents(planes, swaps, parent);
            planes.exchange(layout, swap);
            self.falling.write(place, planes.0);
            self.notes.write(place, [Words([parent, V::zero(), V::zero()]), Words::none()]);
        }
        self.falling.len += batch.len();
        self.notes.len += batch.len();
    }

    /// Plays a round on a batch.
    #[inline(always)]
    fn fall<V: Lanes>(&mut self, layout: &Layout) {
        let batch = self.falling.take_batch::<V>();
        self.notes.take_batch::<V>();
        for index in batch.clone().step_by(V::COUNT) {
            let mut planes = Planes(self.falling.read::<V>(index));
            let [Words([parent, rounds, doubled]), Words([chains, candies, triples])] =
                self.notes.read::<V>(index);
            let round = planes.crush(layout);
            let doubled = doubled.plus(round.candies.left_by(rounds));
            let counts = [
                chains.plus(round.chains),
                candies.plus(round.candies),
                triples.plus(round.triples),
            ];
            self.falling.write(index, planes.0);
            self.notes
                .write(index, [Words([parent, rounds.plus(V::splat(1)), doubled]), Words(counts)]);
        }
        for index in batch.clone().step_by(V::COUNT) {
            let (planes, note) =
                (Planes(self.falling.read::<V>(index)), self.notes.read::<V>(index));
            let unsettled = planes.runs(layout).nonzero();
            let settled = ((1 << V::COUNT.min(batch.end - index)) - 1) & !unsettled;
            self.falling.push(planes.0, unsettled);
            self.notes.push(note, unsettled);
            self.settled.push(planes.0, settled);
            self.settled_notes.push(note, settled);
        }
    }

    /// Shows `see` the boards that have come to rest.
    #[inline(always)]
    fn show<V: Lanes>(
        &mut self,
        layout: &Layout,
        keys: &mut [[u64; MAX_LANES]],
        see: &mut impl FnMut(&SwapSuccessor),
    ) {
        let batch = self.settled.take_batch::<V>();
        self.settled_notes.take_batch::<V>();
        for index in batch.clone().step_by(V::COUNT) {
            let planes = Planes(self.settled.read::<V>(index));
            let left = planes.write_keys(layout, keys).to_array();
            let first = planes.of_code(1).ones().to_array();
            for lane in 0..V::COUNT.min(batch.end - index) {
                let [Words([parent, rounds, doubled]), Words([chains, candies, triples])] =
                    self.settled_notes.read::<u64>(index + lane);
                see(&SwapSuccessor {
                    parent: parent as usize,
                    cascade: Cascade { chains, candies, triples, rounds, doubled },
                    candies: left[lane],
                    of_first_colour: first[lane],
                    keys,
                    lane,
                });
            }
        }
    }
}
