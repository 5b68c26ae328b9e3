//! One packed board, and its way into and out of a vector's lanes.

use super::layout::{Layout, PackedSwap};
use super::planes::{Planes, Swaps};
use super::words::Words;
use crate::board::Board;
use crate::kernels::lanes::{Lanes, MAX_LANES, Ones};
use crate::rules::Cascade;

/// A single board: planes with one lane.
pub(crate) type Packed<const W: usize, const P: usize> = Planes<u64, W, P>;

impl PackedSwap {
    #[inline(always)]
    pub(super) fn alone<const W: usize>(self) -> Swaps<u64, W> {
        let cell = Words::single(self.place.into());
        let upward = cell.within(u64::from(self.upward).wrapping_neg());
        Swaps { across: cell ^ upward, upward }
    }
}

impl<const W: usize> Swaps<u64, W> {
    #[inline]
    pub(crate) fn append_to(self, swaps: &mut Vec<PackedSwap>) {
        for (upward, cells) in [(false, self.across), (true, self.upward)] {
            for (word, bits) in cells.0.into_iter().enumerate() {
                for bit in Ones(bits) {
                    swaps.push(PackedSwap::new(upward, word, bit));
                }
            }
        }
    }
}

impl<const W: usize, const P: usize> Packed<W, P> {
    /// Packs a plain board that has the layout's size and colours.
    pub(crate) fn new(layout: &Layout, board: &Board) -> Self {
        let code_of = |number: u16| match layout.palette().get(usize::from(number)) {
            Some(&same) if same == number => u64::from(number),
            _ => layout.palette().partition_point(|&lower| lower < number) as u64,
        };
        let mut packed = Self::empty();
        for (column, numbers) in board.numbers().chunks_exact(layout.rows).enumerate() {
            let (word, bottom) = layout.locate(column);
            let mut bits = [0; P];
            for code in numbers.iter().rev().map(|&number| code_of(number)) {
                bits = std::array::from_fn(|plane| bits[plane] << 1 | (code >> plane) & 1);
            }
            for (plane, bits) in packed.0.iter_mut().zip(bits) {
                plane.0[word] |= bits << bottom;
            }
        }
        packed
    }

    pub(crate) fn board(&self, layout: &Layout) -> Board {
        let mut board = Board::empty(layout.rows, layout.columns).expect("the size of a board");
        for (column, numbers) in board.numbers_mut().chunks_exact_mut(layout.rows).enumerate() {
            let (word, bottom) = layout.locate(column);
            for (bit, number) in (bottom..).zip(numbers) {
                let code: u64 =
                    (0..P).map(|plane| (self.0[plane].0[word] >> bit & 1) << plane).sum();
                *number = layout.palette()[code as usize];
            }
        }
        board
    }

    /// The words of each plane in turn, and then zeros.
    #[inline(always)]
    pub(crate) fn to_words<const N: usize>(self) -> [u64; N] {
        let mut words = [0; N];
        unrolled!(P, |plane| words[plane * W..][..W].copy_from_slice(&self.0[plane].0));
        words
    }

    /// The inverse of [`Self::to_words`].
    #[inline(always)]
    pub(crate) fn from_words(words: &[u64]) -> Self {
        let mut packed = Self::empty();
        unrolled!(P, |plane| packed.0[plane].0.copy_from_slice(&words[plane * W..][..W]));
        packed
    }

    pub(crate) fn is_at_rest(&self, layout: &Layout) -> bool {
        self.runs(layout) | self.floating(layout) == 0
    }

    #[inline]
    pub(crate) fn candies(&self) -> u64 {
        self.occupied().ones()
    }

    /// How many candies there are of each colour.
    #[inline(always)]
    pub(crate) fn colour_counts(self, layout: &Layout) -> impl Iterator<Item = u64> {
        (1..layout.palette().len() as u16).map(move |code| self.of_code(code).ones())
    }

    pub(crate) fn legal_swaps(&self, layout: &Layout) -> Swaps<u64, W> {
        self.swaps(layout)
    }

    /// The board just after `swap`, before anything is crushed.
    #[inline]
    pub(crate) fn exchanged(mut self, layout: &Layout, swap: PackedSwap) -> Self {
        self.exchange(layout, swap.alone());
        self
    }

    /// Plays a legal swap.
    pub(crate) fn play(&mut self, layout: &Layout, swap: PackedSwap) -> Cascade {
        *self = self.exchanged(layout, swap);
        let mut cascade = Cascade::default();
        loop {
            cascade.add(self.crush(layout).lane(0));
            if self.runs(layout) == 0 {
                return cascade;
            }
        }
    }
}

impl<V: Lanes, const W: usize, const P: usize> Planes<V, W, P> {
    /// Puts a board in each lane. Lanes left over are empty.
    #[inline(always)]
    pub(super) fn gather(boards: &[Packed<W, P>]) -> Self {
        let mut planes = Self::empty();
        for plane in 0..P {
            for word in 0..W {
                let mut lanes = [0; MAX_LANES];
                for (lane, board) in lanes.iter_mut().zip(boards) {
                    *lane = board.0[plane].0[word];
                }
                planes.0[plane].0[word] = V::load(&lanes);
            }
        }
        planes
    }

    /// The inverse of [`Self::gather`].
    #[inline(always)]
    pub(super) fn scatter(self, boards: &mut [Packed<W, P>]) {
        for plane in 0..P {
            for word in 0..W {
                for (board, lane) in boards.iter_mut().zip(self.0[plane].0[word].to_array()) {
                    board.0[plane].0[word] = lane;
                }
            }
        }
    }
}
