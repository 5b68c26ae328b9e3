//! A board at rest as a short string of bits, which leaves out the empty space above its columns.
//!
//! Each plane in use takes as many bits as there are candies and columns. It lists the columns from
//! the foot up, with one empty cell after each that is not full.

use super::planes::Planes;
use super::words::Words;
use super::{Layout, Packed};
use crate::kernels::lanes::{Lanes, MAX_LANES};

/// Four planes of four words, and one more for whatever a search keeps beside a key.
pub(super) const MOST_WORDS: usize = 17;

impl Layout {
    /// The length of the key of a board with so many candies.
    pub(crate) fn key_bits(&self, candies: u64) -> usize {
        self.packing().1 * self.plane_bits(candies)
    }

    /// All that decides how a board becomes a key.
    pub(crate) fn describe(&self) -> String {
        let (words, planes) = self.packing();
        format!("{}x{} in {planes} planes of {words} words", self.rows, self.columns)
    }

    #[inline(always)]
    fn plane_bits(&self, candies: u64) -> usize {
        (candies as usize + self.columns).min(self.rows * self.columns)
    }

    /// How many columns one of `W` words holds.
    #[inline(always)]
    fn slots_in<const W: usize>(&self, word: usize) -> u32 {
        ((self.columns + W - 1 - word) / W) as u32
    }
}

impl<V: Lanes, const W: usize, const P: usize> Planes<V, W, P> {
    /// Writes the first words of each lane's key, and returns its candies.
    #[inline(always)]
    pub(super) fn write_keys(mut self, layout: &Layout, keys: &mut [[u64; MAX_LANES]]) -> V {
        let (starts, candies) = self.close_up(layout);
        let (longest, cells) = (
            candies.plus(V::splat(layout.columns as u64)),
            V::splat((layout.rows * layout.columns) as u64),
        );
        let plane_bits = longest.is_less(cells).choose(longest, cells);
        for (index, key) in keys.iter_mut().enumerate() {
            let (mut bits, mut first) = (V::zero(), V::zero().minus(V::splat(64 * index as u64)));
            for plane in &self.0 {
                unrolled!(W, |word| {
                    // A shift that is negative is also too long, and gives nothing.
                    let (piece, at) = (plane.0[word], first.plus(starts.0[word]));
                    bits = bits | piece.left_by(at) | piece.right_by(V::zero().minus(at));
                });
                first = first.plus(plane_bits);
            }
            bits.store(key);
        }
        candies
    }

    /// The inverse of [`Self::write_keys`], for boards that all have so many candies.
    #[inline(always)]
    pub(super) fn read_keys(layout: &Layout, candies: u64, keys: &[[u64; MAX_LANES]]) -> Self {
        let (plane_bits, planes) =
            (V::splat(layout.plane_bits(candies) as u64), layout.packing().1);
        let (one, column) = (V::splat(1), V::splat((1 << layout.rows) - 1));
        let (mut boards, mut start) = (Self::empty(), V::zero());
        for word in 0..W {
            let mut rest = [V::zero(); P];
            for (index, key) in keys.iter().enumerate() {
                let (key, mut at) = (V::load(key), start.minus(V::splat(64 * index as u64)));
                for (plane, bits) in rest.iter_mut().enumerate() {
                    if plane < planes {
                        *bits = *bits | key.right_by(at) | key.left_by(V::zero().minus(at));
                        at = at.plus(plane_bits);
                    }
                }
            }
            for slot in 0..layout.slots_in::<W>(word) {
                let mut occupied = V::zero();
                unrolled!(P, |plane| occupied = occupied | rest[plane]);
                let cells = occupied & !occupied.plus(one) & column;
                let kept = ((cells.left(1) | one) & column).ones();
                unrolled!(P, |plane| {
                    let bits = &mut boards.0[plane].0[word];
                    *bits = *bits | (rest[plane] & cells).left(slot * layout.stride);
                    rest[plane] = rest[plane].right_by(kept);
                });
                start = start.plus(kept);
            }
        }
        boards
    }

    /// Takes the spare cells out of each word. Returns where each word then starts within its
    /// plane, and the candies.
    #[inline(always)]
    fn close_up(&mut self, layout: &Layout) -> (Words<V, W>, V) {
        let (occupied, stride) = (self.occupied(), V::splat(layout.stride.into()));
        let columns = V::splat(layout.floor * ((1 << layout.rows) - 1));
        let (mut starts, mut length) = (Words::<V, W>::none(), V::zero());
        unrolled!(W, |word| {
            starts.0[word] = length;
            let slots = layout.slots_in::<W>(word);
            let cells = (occupied.0[word].left(1) | V::splat(layout.floor)) & columns;
            // The slots up to the one in hand, from the top one down.
            let mut low = V::splat(u64::MAX.unbounded_shr(64 - slots * layout.stride));
            for _ in 0..slots {
                let lower = low.right_by(stride);
                let kept = (cells & (low ^ lower)).ones();
                unrolled!(P, |plane| {
                    let bits = &mut self.0[plane].0[word];
                    *bits = (*bits & low) | (*bits & !low).right_by(stride.minus(kept));
                });
                (length, low) = (length.plus(kept), lower);
            }
        });
        (starts, occupied.ones())
    }
}

impl<const W: usize, const P: usize> Packed<W, P> {
    /// Fills `key` with the board's key, and zeros after it.
    pub(crate) fn write_key(self, layout: &Layout, key: &mut [u64]) {
        let mut keys = [[0; MAX_LANES]; MOST_WORDS + 1];
        self.write_keys(layout, &mut keys[..key.len()]);
        key.iter_mut().zip(&keys).for_each(|(word, lanes)| *word = lanes[0]);
    }

    pub(crate) fn from_key(layout: &Layout, candies: u64, key: &[u64]) -> Self {
        let mut keys = [[0; MAX_LANES]; MOST_WORDS];
        keys.iter_mut().zip(key).for_each(|(lanes, &word)| lanes[0] = word);
        Self::read_keys(layout, candies, &keys[..key.len()])
    }
}
