//! Vectors of 64-bit words, and the choice of instruction set at run time.
//!
//! A kernel is written once, generic over [`Lanes`], and started by [`dispatch`]. Everything that it
//! calls must be `#[inline(always)]`: only code inlined into the dispatcher is compiled for the
//! chosen instructions. For the same reason kernels use plain loops rather than closures, but for
//! [`Lanes::apart`].

/// Marks each of a list of short functions `#[inline(always)]`.
macro_rules! inlined {
    ($($function:item)*) => { $(#[inline(always)] $function)* };
}

mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::fmt::{self, Display};
use std::ops::{BitAnd, BitOr, BitXor, Not};
use std::sync::OnceLock;

use crate::{Error, Result};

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

    /// All ones in one lane.
    #[inline(always)]
    fn only(lane: usize) -> Self {
        Self::load(&[0, 1, 2, 3, 4, 5, 6, 7]).is_equal(Self::splat(lane as u64))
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

/// The instructions that the simulator runs on. All give the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum InstructionSet {
    /// Plain 64-bit integers, on any processor.
    Portable,
    /// Four boards at a time, on x86-64 with AVX2 and BMI2.
    Avx2,
    /// Eight boards at a time, on x86-64 with AVX-512 (F, BW, DQ, VL and VPOPCNTDQ).
    Avx512,
}

impl InstructionSet {
    const ALL: [Self; 3] = [Self::Portable, Self::Avx2, Self::Avx512];

    /// The set in use: the best that the processor has, and no better than the one named by the
    /// environment variable `MATCH3_SIMD` (`portable`, `avx2` or `avx512`).
    pub fn current() -> Self {
        static CHOSEN: OnceLock<InstructionSet> = OnceLock::new();
        *CHOSEN.get_or_init(|| Self::best().min(Self::allowed().unwrap_or(Self::Portable)))
    }

    /// The best set that `MATCH3_SIMD` allows. Fails if it names none.
    pub(crate) fn allowed() -> Result<Self> {
        let name = std::env::var_os("MATCH3_SIMD").filter(|name| !name.is_empty());
        let Some(name) = name else { return Ok(Self::Avx512) };
        Self::ALL.into_iter().find(|set| name.eq_ignore_ascii_case(set.to_string())).ok_or_else(
            || Error::input(format!("MATCH3_SIMD is {name:?}: expected portable, avx2 or avx512")),
        )
    }

    fn best() -> Self {
        #[cfg(target_arch = "x86_64")]
        return x86::best();
        #[cfg(not(target_arch = "x86_64"))]
        Self::Portable
    }
}

impl Display for InstructionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        })
    }
}

/// Runs `kernel` on the [current](InstructionSet::current) instruction set.
pub(crate) fn dispatch<K: Kernel>(kernel: K) -> K::Output {
    #[cfg(target_arch = "x86_64")]
    return x86::dispatch(kernel);
    #[cfg(not(target_arch = "x86_64"))]
    kernel.run::<u64>()
}
