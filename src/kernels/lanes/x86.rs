//! [`Lanes`] for AVX2 and AVX-512. This is the only module with `unsafe` code.
//!
//! An intrinsic is unsafe on a processor that lacks it. The two vector types are private, and only
//! [`dispatch`] names them, after the processor has reported their features. So no method below can
//! be reached on a processor that lacks its instructions.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, BitXor, Not};
use std::sync::LazyLock;

use super::{InstructionSet, Kernel, LaneSet, Lanes};

static HAS_SLOW_PEXT: LazyLock<bool> = LazyLock::new(|| {
    let vendor = __cpuid(0);
    let name = [vendor.ebx, vendor.edx, vendor.ecx].map(u32::to_le_bytes);
    runs_pext_in_microcode(name.as_flattened(), __cpuid(1).eax)
});

/// Before Zen 3, whose family is 0x19, AMD's `pext` takes some cycles for each bit that it keeps.
fn runs_pext_in_microcode(vendor: &[u8], signature: u32) -> bool {
    let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
    matches!(vendor, b"AuthenticAMD" | b"HygonGenuine") && family < 0x19
}

pub(super) fn dispatch<K: Kernel>(kernel: K) -> K::Output {
    #[inline(always)]
    fn on<V: Lanes, K: Kernel>(kernel: K) -> K::Output {
        V::apart(
            #[inline(always)]
            || kernel.run::<V>(),
        )
    }

    // The current set is never better than `instruction_set::best()`, which checked its features.
    match InstructionSet::current() {
        InstructionSet::Portable => on::<u64, K>(kernel),
        InstructionSet::Avx2 => on::<Avx2, K>(kernel),
        InstructionSet::Avx512 => on::<Avx512, K>(kernel),
    }
}

#[inline(never)]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[inline(never)]
#[target_feature(enable = "bmi1,bmi2,popcnt,avx512f,avx512bw,avx512dq,avx512vl,avx512vpopcntdq")]
fn with_avx512<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// Defines methods whose bodies are intrinsics that touch no memory.
macro_rules! intrinsics {
    ($(fn $name:ident($($parameters:tt)*) -> $output:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name($($parameters)*) -> $output {
            // SAFETY: the processor has these instructions, as the module's comment shows.
            unsafe { $body }
        }
    )*};
}

/// Defines a vector type with its bit operators, and its conversions to and from arrays.
macro_rules! vector {
    ($name:ident($register:ty), $and:ident, $or:ident, $xor:ident) => {
        #[derive(Clone, Copy)]
        struct $name($register);

        impl $name {
            #[inline(always)]
            fn read<T: Integer>(numbers: &[T]) -> Self {
                let numbers = &numbers[..size_of::<$register>() / size_of::<T>()];
                // SAFETY: the slice is as long as the register, for which any bits are valid.
                Self(unsafe { numbers.as_ptr().cast::<$register>().read_unaligned() })
            }

            #[inline(always)]
            fn write<T: Integer>(self, numbers: &mut [T]) {
                let numbers = &mut numbers[..size_of::<$register>() / size_of::<T>()];
                // SAFETY: the slice is as long as the register, and any bits are valid integers.
                unsafe { numbers.as_mut_ptr().cast::<$register>().write_unaligned(self.0) }
            }
        }

        impl BitAnd for $name {
            type Output = Self;
            intrinsics! { fn bitand(self, other: Self) -> Self { Self($and(self.0, other.0)) } }
        }

        impl BitOr for $name {
            type Output = Self;
            intrinsics! { fn bitor(self, other: Self) -> Self { Self($or(self.0, other.0)) } }
        }

        impl BitXor for $name {
            type Output = Self;
            intrinsics! { fn bitxor(self, other: Self) -> Self { Self($xor(self.0, other.0)) } }
        }

        impl Not for $name {
            type Output = Self;
            inlined! { fn not(self) -> Self { self ^ Self::splat(u64::MAX) } }
        }
    };
}

/// A type with no padding, for which any bits are valid.
trait Integer {}
impl Integer for u16 {}
impl Integer for u64 {}

/// For each set of four lanes, the numbers of its members' 32-bit halves.
const HALVES: [[u64; 4]; 16] = {
    let mut table = [[0; 4]; 16];
    let mut set: usize = 1;
    while set < 16 {
        let (lowest, [second, third, fourth, _]) =
            (set.trailing_zeros() as u64, table[set & (set - 1)]);
        table[set] = [(2 * lowest) | (2 * lowest + 1) << 32, second, third, fourth];
        set += 1;
    }
    table
};

vector!(Avx2(__m256i), _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256);

// Conversion goes through bytes, because a vector holds twice as many of them.
impl Avx2 {
    intrinsics! {
        fn narrow(self, next: Self, byte: usize) -> Self {
            let (down, low) = (_mm_cvtsi32_si128(8 * byte as i32), _mm256_set1_epi16(0xff));
            let first = _mm256_and_si256(_mm256_srl_epi16(self.0, down), low);
            let second = _mm256_and_si256(_mm256_srl_epi16(next.0, down), low);
            Self(_mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packus_epi16(first, second)))
        }
        fn widen(self, high: Self) -> [Self; 2] {
            [Self(_mm256_unpacklo_epi8(self.0, high.0)), Self(_mm256_unpackhi_epi8(self.0, high.0))]
        }
        fn bit_of_each(self, bit: usize) -> u64 { u64::from(_mm256_movemask_epi8(self.left(7 - bit as u32).0) as u32) }
        fn spread(ones: u64, start: usize, bit: usize) -> Self {
            // `widen` works within each half of the vector, so the middle quarters change places.
            let byte = |index| (start as i64 / 8 + index) * 0x0101_0101_0101_0101;
            let bytes = _mm256_shuffle_epi8(Self::splat(ones).0, _mm256_setr_epi64x(byte(0), byte(2), byte(1), byte(3)));
            let own = Self::splat(0x8040_2010_0804_0201).0;
            let set = _mm256_cmpeq_epi8(_mm256_and_si256(bytes, own), own);
            Self(_mm256_and_si256(set, _mm256_set1_epi8(1 << bit)))
        }
    }
}

impl Lanes for Avx2 {
    const COUNT: usize = 4;

    #[inline(always)]
    fn apart<T>(work: impl FnOnce() -> T) -> T {
        // SAFETY: the processor has these instructions, as the module's comment shows.
        unsafe { with_avx2(work) }
    }

    inlined! {
        fn load(words: &[u64]) -> Self { Self::read(words) }
        fn store(self, words: &mut [u64]) { self.write(words) }
        fn packing(set: LaneSet) -> Self { Self::read(&HALVES[set as usize % 16]) }
    }

    intrinsics! {
        fn splat(word: u64) -> Self { Self(_mm256_set1_epi64x(word as i64)) }
        fn plus(self, other: Self) -> Self { Self(_mm256_add_epi64(self.0, other.0)) }
        fn minus(self, other: Self) -> Self { Self(_mm256_sub_epi64(self.0, other.0)) }
        fn times_low(self, other: Self) -> Self { Self(_mm256_mul_epu32(self.0, other.0)) }
        fn left(self, count: u32) -> Self { Self(_mm256_sllv_epi64(self.0, Self::splat(u64::from(count % 64)).0)) }
        fn right(self, count: u32) -> Self { Self(_mm256_srlv_epi64(self.0, Self::splat(u64::from(count % 64)).0)) }
        fn left_by(self, counts: Self) -> Self { Self(_mm256_sllv_epi64(self.0, counts.0)) }
        fn right_by(self, counts: Self) -> Self { Self(_mm256_srlv_epi64(self.0, counts.0)) }
        fn is_zero(self) -> Self { Self(_mm256_cmpeq_epi64(self.0, _mm256_setzero_si256())) }
        fn is_less(self, other: Self) -> Self { Self(_mm256_cmpgt_epi64(other.0, self.0)) }
        fn nonzero(self) -> LaneSet { _mm256_movemask_pd(_mm256_castsi256_pd(self.is_zero().0)) as u32 ^ Self::ALL }
        fn permute(self, order: Self) -> Self { Self(_mm256_permutevar8x32_epi32(self.0, order.0)) }
        fn close_gaps(word: u64, gaps: u64) -> u64 {
            if *HAS_SLOW_PEXT { u64::close_gaps(word, gaps) } else { _pext_u64(word, !gaps) }
        }
        fn ones(self) -> Self {
            let table = _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
            let nibbles = Self::splat(0x0f0f_0f0f_0f0f_0f0f);
            let low = _mm256_shuffle_epi8(table, (self & nibbles).0);
            let high = _mm256_shuffle_epi8(table, (self.right(4) & nibbles).0);
            Self(_mm256_sad_epu8(_mm256_add_epi8(low, high), _mm256_setzero_si256()))
        }
    }

    #[inline(always)]
    fn to_planes<const P: usize>(numbers: &[u16; 64]) -> [u64; P] {
        let mut planes = [0; P];
        for start in [0, 32] {
            let (first, second) =
                (Self::read(&numbers[start..]), Self::read(&numbers[start + 16..]));
            for (bit, plane) in planes.iter_mut().enumerate() {
                *plane |= first.narrow(second, bit / 8).bit_of_each(bit % 8) << start;
            }
        }
        planes
    }

    #[inline(always)]
    fn from_planes<const P: usize>(planes: [u64; P], numbers: &mut [u16; 64]) {
        for start in [0, 32] {
            let mut bytes = [Self::zero(); 2];
            for (bit, &plane) in planes.iter().enumerate() {
                bytes[bit / 8] = bytes[bit / 8] | Self::spread(plane, start, bit % 8);
            }
            let [first, second] = bytes[0].widen(bytes[1]);
            first.write(&mut numbers[start..]);
            second.write(&mut numbers[start + 16..]);
        }
    }
}

vector!(Avx512(__m512i), _mm512_and_si512, _mm512_or_si512, _mm512_xor_si512);

impl Avx512 {
    intrinsics! {
        fn bit_of_each(self, bit: usize) -> u64 { _mm512_test_epi16_mask(self.0, _mm512_set1_epi16(1 << bit)).into() }
        fn spread(ones: u64, bit: usize) -> Self { Self(_mm512_maskz_set1_epi16(ones as u32, 1 << bit)) }
    }
}

impl Lanes for Avx512 {
    const COUNT: usize = 8;

    #[inline(always)]
    fn apart<T>(work: impl FnOnce() -> T) -> T {
        // SAFETY: the processor has these instructions, as the module's comment shows.
        unsafe { with_avx512(work) }
    }

    inlined! {
        fn load(words: &[u64]) -> Self { Self::read(words) }
        fn store(self, words: &mut [u64]) { self.write(words) }
    }

    intrinsics! {
        fn splat(word: u64) -> Self { Self(_mm512_set1_epi64(word as i64)) }
        fn plus(self, other: Self) -> Self { Self(_mm512_add_epi64(self.0, other.0)) }
        fn minus(self, other: Self) -> Self { Self(_mm512_sub_epi64(self.0, other.0)) }
        fn times(self, other: Self) -> Self { Self(_mm512_mullo_epi64(self.0, other.0)) }
        fn times_low(self, other: Self) -> Self { Self(_mm512_mul_epu32(self.0, other.0)) }
        fn left(self, count: u32) -> Self { Self(_mm512_sllv_epi64(self.0, Self::splat(u64::from(count % 64)).0)) }
        fn right(self, count: u32) -> Self { Self(_mm512_srlv_epi64(self.0, Self::splat(u64::from(count % 64)).0)) }
        fn left_by(self, counts: Self) -> Self { Self(_mm512_sllv_epi64(self.0, counts.0)) }
        fn right_by(self, counts: Self) -> Self { Self(_mm512_srlv_epi64(self.0, counts.0)) }
        fn ones(self) -> Self { Self(_mm512_popcnt_epi64(self.0)) }
        fn is_zero(self) -> Self { Self(_mm512_movm_epi64(_mm512_testn_epi64_mask(self.0, self.0))) }
        fn is_less(self, other: Self) -> Self { Self(_mm512_movm_epi64(_mm512_cmplt_epi64_mask(self.0, other.0))) }
        fn nonzero(self) -> LaneSet { _mm512_test_epi64_mask(self.0, self.0).into() }
        fn packing(set: LaneSet) -> Self { Self(_mm512_maskz_compress_epi64(set as u8, _mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7))) }
        fn permute(self, order: Self) -> Self { Self(_mm512_permutexvar_epi64(order.0, self.0)) }
        fn close_gaps(word: u64, gaps: u64) -> u64 { _pext_u64(word, !gaps) }
    }

    #[inline(always)]
    fn to_planes<const P: usize>(numbers: &[u16; 64]) -> [u64; P] {
        let (low, high) = (Self::read(numbers), Self::read(&numbers[32..]));
        let mut planes = [0; P];
        for (bit, plane) in planes.iter_mut().enumerate() {
            *plane = low.bit_of_each(bit) | high.bit_of_each(bit) << 32;
        }
        planes
    }

    #[inline(always)]
    fn from_planes<const P: usize>(planes: [u64; P], numbers: &mut [u16; 64]) {
        let (mut low, mut high) = (Self::zero(), Self::zero());
        for (bit, plane) in planes.iter().enumerate() {
            (low, high) = (low | Self::spread(*plane, bit), high | Self::spread(plane >> 32, bit));
        }
        low.write(numbers);
        high.write(&mut numbers[32..]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pext_is_avoided_on_zen_1_and_2_alone() {
        let [zen_1, zen_2, zen_3, haswell] = [0x0080_0f12, 0x0083_0f10, 0x00a0_0f11, 0x0003_06c3];
        let on_amd =
            [zen_1, zen_2, zen_3].map(|chip| runs_pext_in_microcode(b"AuthenticAMD", chip));
        assert_eq!(on_amd, [true, true, false]);
        assert!(!runs_pext_in_microcode(b"GenuineIntel", haswell));
    }
}
