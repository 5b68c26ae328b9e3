//! What every kind of vector can do.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// The most lanes that any vector has. Buffers leave this much room past their end.
pub(crate) const MAX_LANES: usize = 8;

/// A set of lanes, one bit each.
pub(crate) type LaneSet = u32;

/// A vector of 64-bit words. Every operation acts on each lane separately unless it says otherwise.
pub(crate) trait Lanes:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    const COUNT: usize;
    const ALL: LaneSet = (1 << Self::COUNT) - 1;

    fn splat(word: u64) -> Self;
    /// The first `COUNT` words.
    fn load(words: &[u64]) -> Self;
    /// Overwrites the first `COUNT` words.
    fn store(self, words: &mut [u64]);

    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    /// The product of the low 32 bits of each.
    fn times_low(self, other: Self) -> Self;
    /// Shifts take a count below 64.
    fn left(self, count: u32) -> Self;
    fn right(self, count: u32) -> Self;
    /// These give zero for a count of 64 or more.
    fn left_by(self, counts: Self) -> Self;
    fn right_by(self, counts: Self) -> Self;
    fn ones(self) -> Self;

    /// All ones in the lanes that are zero.
    fn is_zero(self) -> Self;
    /// All ones in the lanes that are less than `other`'s. Both must be below 2⁶³.
    fn is_less(self, other: Self) -> Self;
    fn nonzero(self) -> LaneSet;
    /// The order in which [`Self::permute`] brings the lanes of `set` to the front.
    fn packing(set: LaneSet) -> Self;
    fn permute(self, order: Self) -> Self;

    /// One word without the bits in `gaps`: those above a gap move down.
    fn close_gaps(word: u64, gaps: u64) -> u64;
    /// Bit `plane` of each of 64 numbers.
    fn to_planes<const P: usize>(numbers: &[u16; 64]) -> [u64; P];
    /// The inverse of [`Self::to_planes`].
    fn from_planes<const P: usize>(planes: [u64; P], numbers: &mut [u16; 64]);

    /// Runs `work` in a function of its own, which keeps a large kernel quick to compile. Mark the
    /// closure `#[inline(always)]`.
    fn apart<T>(work: impl FnOnce() -> T) -> T;

    /// The wrapping product.
    #[inline(always)]
    fn times(self, other: Self) -> Self {
        let crossed = self.right(32).times_low(other).plus(self.times_low(other.right(32)));
        self.times_low(other).plus(crossed.left(32))
    }

    #[inline(always)]
    fn zero() -> Self {
        Self::splat(0)
    }

    #[inline(always)]
    fn lowest_bit(self) -> Self {
        self & Self::zero().minus(self)
    }

    /// `yes` where this has ones, and `no` elsewhere.
    #[inline(always)]
    fn choose(self, yes: Self, no: Self) -> Self {
        (self & yes) | (!self & no)
    }

    #[inline(always)]
    fn is_equal(self, other: Self) -> Self {
        (self ^ other).is_zero()
    }

    /// Each lane's own number.
    #[inline(always)]
    fn numbers() -> Self {
        Self::load(&[0, 1, 2, 3, 4, 5, 6, 7])
    }

    /// All ones in one lane.
    #[inline(always)]
    fn only(lane: usize) -> Self {
        Self::numbers().is_equal(Self::splat(lane as u64))
    }

    #[inline(always)]
    fn lane(self, lane: usize) -> u64 {
        self.to_array()[lane % Self::COUNT]
    }

    /// The lanes that are not zero.
    #[inline(always)]
    fn lanes(self) -> Ones {
        Ones(self.nonzero().into())
    }

    /// The lanes, then zeros.
    #[inline(always)]
    fn to_array(self) -> [u64; MAX_LANES] {
        let mut words = [0; MAX_LANES];
        self.store(&mut words);
        words
    }

    #[inline(always)]
    fn total(self) -> u64 {
        self.to_array().iter().sum()
    }
}

/// The positions of the ones in a word, lowest first.
pub(crate) struct Ones(pub(crate) u64);

impl Iterator for Ones {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let position = (self.0 != 0).then_some(self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(position)
    }
}

/// Work that can run on any kind of vector.
pub(crate) trait Kernel {
    type Output;

    fn run<V: Lanes>(self) -> Self::Output;
}
