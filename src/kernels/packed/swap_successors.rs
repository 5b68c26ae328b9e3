//! Every swap of a batch of boards under the bare rule.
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

/// The fields of a note's first word: a parent's index, and then counts of up to 512.
const PARENT_BITS: u32 = 24;
const COUNT_BITS: u32 = 10;

/// The boards whose swaps are to be played.
pub(crate) enum Parents<'a> {
    /// Keys of boards with so many candies.
    Keys(u64, ChunksExact<'a, u64>),
    /// As [`Packed::to_words`] gives them.
    Words(ChunksExact<'a, u64>),
}

/// The form in which the resulting boards are given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    Nothing,
    /// In as many words as their parents' keys.
    Keys,
    Words,
}

/// Some boards that swaps have led to.
pub(crate) struct SwapSuccessors {
    pub(crate) len: usize,
    notes: [Batch; 2],
    /// These are set only if keys were asked for.
    pub(crate) candies: Batch,
    pub(crate) of_first_colour: Batch,
    words: Vec<Batch>,
}

type Batch = [u64; BATCH + MAX_LANES];

impl SwapSuccessors {
    /// The index of the board that a swap was played on, and its cascade, whose doubled candies
    /// wrap if they pass a word.
    #[inline(always)]
    pub(crate) fn swap(&self, index: usize) -> (usize, Cascade) {
        let (note, doubled) = (self.notes[0][index], self.notes[1][index]);
        let [chains, candies, triples, rounds] =
            [0, 1, 2, 3].map(|field| note >> field_at(field) & ((1 << COUNT_BITS) - 1));
        (
            note as usize & ((1 << PARENT_BITS) - 1),
            Cascade { chains, candies, triples, rounds, doubled },
        )
    }

    #[inline(always)]
    pub(crate) fn write(&self, index: usize, board: &mut [u64]) {
        board.iter_mut().zip(&self.words).for_each(|(word, batch)| *word = batch[index]);
    }
}

#[inline(always)]
const fn field_at(field: u32) -> u32 {
    PARENT_BITS + field * COUNT_BITS
}

impl<const W: usize, const P: usize> Packed<W, P> {
    /// Plays every swap of the parents, in an order that depends on the processor.
    pub(crate) fn play_every_swap(
        layout: &Layout,
        parents: Parents,
        wanted: Wanted,
        see: &mut dyn FnMut(&SwapSuccessors),
    ) {
        dispatch(ExpandSwaps::<W, P> { layout, parents, wanted, see });
    }
}

struct ExpandSwaps<'a, 'b, const W: usize, const P: usize> {
    layout: &'a Layout,
    parents: Parents<'b>,
    wanted: Wanted,
    see: &'a mut dyn FnMut(&SwapSuccessors),
}

struct Stacks<const W: usize, const P: usize> {
    /// At rest, with the swaps left to play and the indices of their keys.
    parents: Stack<W, P>,
    swaps: Stack<W, 2>,
    indices: Stack<1, 1>,
    /// In the middle of a cascade. A note is a word of fields, and the doubled candies.
    falling: Stack<W, P>,
    notes: Stack<2, 1>,
    /// Those that have come to rest in the last round, if they are wanted.
    settled: Stack<W, P>,
}

impl<const W: usize, const P: usize> Kernel for ExpandSwaps<'_, '_, W, P> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Self { layout: &layout, parents, wanted, see } = self;
        let (candies, keys) = match parents {
            Parents::Keys(candies, keys) => (Some(candies), keys),
            Parents::Words(words) => (None, words),
        };
        assert!(keys.len() >> PARENT_BITS == 0);
        let mut stacks = Stacks::<W, P> {
            parents: Stack::new(),
            swaps: Stack::new(),
            indices: Stack::new(),
            falling: Stack::new(),
            notes: Stack::new(),
            settled: Stack::new(),
        };
        let mut in_lanes = [[0; MAX_LANES]; MOST_WORDS];
        let in_lanes = &mut in_lanes[..keys.clone().next().map_or(0, <[u64]>::len)];
        let (mut keys, empty) = (keys.enumerate(), [0; _]);
        let mut successors = SwapSuccessors {
            len: 0,
            notes: [empty; 2],
            candies: empty,
            of_first_colour: empty,
            words: match wanted {
                Wanted::Nothing => Vec::new(),
                Wanted::Keys => vec![empty; in_lanes.len()],
                Wanted::Words => vec![empty; W * P],
            },
        };
        loop {
            if stacks.falling.len >= BATCH || (stacks.parents.len == 0 && keys.len() == 0) {
                if stacks.falling.len == 0 {
                    return;
                }
                apart!(V, stacks.fall::<V>(&layout, wanted != Wanted::Nothing, &mut successors));
                apart!(V, stacks.write::<V>(&layout, wanted, in_lanes, &mut successors));
                see(&successors);
            } else if stacks.parents.len >= BATCH || keys.len() == 0 {
                apart!(V, stacks.swap::<V>(&layout));
            } else {
                let (mut indices, count) = ([0; MAX_LANES], V::COUNT.min(keys.len()));
                for (lane, (index, key)) in (0..V::COUNT).zip(&mut keys) {
                    indices[lane] = index as u64;
                    in_lanes.iter_mut().zip(key).for_each(|(lanes, &word)| lanes[lane] = word);
                }
                if count < V::COUNT {
                    in_lanes.iter_mut().for_each(|lanes| lanes[count..].fill(0));
                }
                let mut planes = Planes::<V, W, P>::empty();
                match candies {
                    Some(candies) => planes = Planes::read_keys(&layout, candies, in_lanes),
                    None => unrolled!(P, |plane| {
                        unrolled!(W, |word| planes.0[plane].0[word] =
                            V::load(&in_lanes[plane * W + word]));
                    }),
                }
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
            self.notes.write(place, [Words([parent, V::zero()])]);
        }
        self.falling.len += batch.len();
        self.notes.len += batch.len();
    }

    /// Plays a round on a batch, and notes the boards that come to rest.
    #[inline(always)]
    fn fall<V: Lanes>(&mut self, layout: &Layout, keeps: bool, successors: &mut SwapSuccessors) {
        let batch = self.falling.take_batch::<V>();
        self.notes.take_batch::<V>();
        for index in batch.clone().step_by(V::COUNT) {
            let mut planes = Planes(self.falling.read::<V>(index));
            let ([Words([note, doubled])], round) =
                (self.notes.read::<V>(index), planes.crush(layout));
            let doubled = doubled.plus(round.candies.left_by(note.right(field_at(3))));
            let more = round.chains.left(field_at(0))
                | round.candies.left(field_at(1))
                | round.triples.left(field_at(2))
                | V::splat(1 << field_at(3));
            self.falling.write(index, planes.0);
            self.notes.write(index, [Words([note.plus(more), doubled])]);
        }
        successors.len = 0;
        for index in batch.clone().step_by(V::COUNT) {
            let (planes, [note]) =
                (Planes(self.falling.read::<V>(index)), self.notes.read::<V>(index));
            let unsettled = planes.runs(layout).nonzero();
            let settled = ((1 << V::COUNT.min(batch.end - index)) - 1) & !unsettled;
            self.falling.push(planes.0, unsettled);
            self.notes.push([note], unsettled);
            if keeps {
                self.settled.push(planes.0, settled);
            }
            for (word, words) in note.0.into_iter().zip(&mut successors.notes) {
                word.permute(V::packing(settled)).store(&mut words[successors.len..]);
            }
            successors.len += settled.count_ones() as usize;
        }
    }

    #[inline(always)]
    fn write<V: Lanes>(
        &mut self,
        layout: &Layout,
        wanted: Wanted,
        in_lanes: &mut [[u64; MAX_LANES]],
        successors: &mut SwapSuccessors,
    ) {
        for index in self.settled.take_batch::<V>().step_by(V::COUNT) {
            let planes = Planes(self.settled.read::<V>(index));
            if wanted == Wanted::Words {
                unrolled!(P, |plane| {
                    unrolled!(W, |word| planes.0[plane].0[word]
                        .store(&mut successors.words[plane * W + word][index..]));
                });
                continue;
            }
            planes.write_keys(layout, in_lanes).store(&mut successors.candies[index..]);
            planes.of_code(1).ones().store(&mut successors.of_first_colour[index..]);
            for (lanes, batch) in in_lanes.iter().zip(&mut successors.words) {
                V::load(lanes).store(&mut batch[index..]);
            }
        }
    }
}
