//! A stack of boards stored word by word, so that a vector of them loads without shuffling.

use super::words::Words;
use crate::kernels::lanes::{LaneSet, Lanes, MAX_LANES};

/// The entries that one pass takes. It keeps a level's stacks in the first-level cache.
pub(super) const BATCH: usize = 128;
/// A pass adds at most a batch to a stack that holds less than one, and writes whole vectors.
const CAPACITY: usize = 2 * BATCH + MAX_LANES;

/// Each entry is `N` masks of `W` words. The words lie in place and start on a cache line, so a
/// pass reaches all its stacks from one pointer and fewer loads straddle two lines.
#[repr(C, align(64))]
pub(super) struct Stack<const W: usize, const N: usize> {
    words: [[[u64; CAPACITY]; W]; N],
    pub(super) len: usize,
}

impl<const W: usize, const N: usize> Stack<W, N> {
    pub(super) fn new() -> Self {
        Self { words: [[[0; CAPACITY]; W]; N], len: 0 }
    }

    /// Takes up to a batch off the top and returns where it lies, with zeros after it. Entries
    /// can be pushed while it is read, as long as no more are pushed than have been read.
    #[inline(always)]
    pub(super) fn take_batch<V: Lanes>(&mut self) -> std::ops::Range<usize> {
        let end = self.len;
        self.push([Words::each(V::zero()); N], V::ALL);
        self.len = end.saturating_sub(BATCH);
        self.len..end
    }

    #[inline(always)]
    pub(super) fn read<V: Lanes>(&self, index: usize) -> [Words<V, W>; N] {
        let mut entry = [Words::each(V::zero()); N];
        unrolled!(N, |mask| {
            unrolled!(W, |word| entry[mask].0[word] = V::load(&self.words[mask][word][index..]));
        });
        entry
    }

    #[inline(always)]
    pub(super) fn write<V: Lanes>(&mut self, index: usize, entry: [Words<V, W>; N]) {
        unrolled!(N, |mask| {
            unrolled!(W, |word| entry[mask].0[word].store(&mut self.words[mask][word][index..]));
        });
    }

    /// Pushes the entries in `lanes`.
    #[inline(always)]
    pub(super) fn push<V: Lanes>(&mut self, mut entry: [Words<V, W>; N], lanes: LaneSet) {
        let order = V::packing(lanes);
        unrolled!(N, |mask| {
            unrolled!(W, |word| entry[mask].0[word] = entry[mask].0[word].permute(order));
        });
        self.write(self.len, entry);
        self.len += if V::COUNT == 1 { lanes } else { lanes.count_ones() } as usize;
    }
}
