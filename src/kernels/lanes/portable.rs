//! A plain word as a vector of one lane.

use super::{LaneSet, Lanes};

/// The lowest bit of each of the four 16-bit numbers in a word.
const LOW_BITS: u64 = 0x0001_0001_0001_0001;
/// Multiplying by this copies a word to four places, 15 bits apart.
const COPIES: u64 = 1 | 1 << 15 | 1 << 30 | 1 << 45;

impl Lanes for u64 {
    const COUNT: usize = 1;

    inlined! {
        fn splat(word: u64) -> Self { word }
        fn load(words: &[u64]) -> Self { words[0] }
        fn store(self, words: &mut [u64]) { words[0] = self }
        fn plus(self, other: Self) -> Self { self.wrapping_add(other) }
        fn minus(self, other: Self) -> Self { self.wrapping_sub(other) }
        fn times(self, other: Self) -> Self { self.wrapping_mul(other) }
        fn times_low(self, other: Self) -> Self { u64::from(self as u32) * u64::from(other as u32) }
        fn left(self, count: u32) -> Self { self << count }
        fn right(self, count: u32) -> Self { self >> count }
        fn left_by(self, counts: Self) -> Self { if counts < 64 { self << counts } else { 0 } }
        fn right_by(self, counts: Self) -> Self { if counts < 64 { self >> counts } else { 0 } }
        fn ones(self) -> Self { self.count_ones().into() }
        fn is_zero(self) -> Self { u64::from(self == 0).wrapping_neg() }
        fn is_less(self, other: Self) -> Self { u64::from(self < other).wrapping_neg() }
        fn nonzero(self) -> LaneSet { (self != 0).into() }
        fn packing(_: LaneSet) -> Self { 0 }
        fn permute(self, _: Self) -> Self { self }
    }

    #[inline(never)]
    fn apart<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn close_gaps(mut word: u64, mut gaps: u64) -> u64 {
        while gaps != 0 {
            let start = gaps.trailing_zeros();
            let length = (gaps >> start).trailing_ones();
            let below = (1 << start) - 1;
            word = (word & below) | (word.unbounded_shr(length) & !below);
            gaps = gaps.unbounded_shr(length) & !below;
        }
        word
    }

    #[inline(always)]
    fn to_planes<const P: usize>(numbers: &[u16; 64]) -> [u64; P] {
        let mut planes = [0; P];
        for (index, four) in numbers.as_chunks::<4>().0.iter().enumerate() {
            let word = four.iter().rev().fold(0, |word, &number| word << 16 | u64::from(number));
            for (bit, plane) in planes.iter_mut().enumerate() {
                let gathered = ((word >> bit) & LOW_BITS).wrapping_mul(COPIES) >> 45;
                *plane |= (gathered & 0xf) << (4 * index);
            }
        }
        planes
    }

    #[inline(always)]
    fn from_planes<const P: usize>(planes: [u64; P], numbers: &mut [u16; 64]) {
        for (index, four) in numbers.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            let mut word = 0;
            for (bit, plane) in planes.iter().enumerate() {
                word |= ((((plane >> (4 * index)) & 0xf) * COPIES) & LOW_BITS) << bit;
            }
            *four = [0, 16, 32, 48].map(|shift| (word >> shift) as u16);
        }
    }
}
