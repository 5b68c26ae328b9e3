//! A record is a few words: a key from the lowest bit up, and a tag at the top of the last word.
//!
//! The tag is the score and then the number of the opening. So of two records with one key, the
//! better has the higher last word, whichever came first.

use crate::rules::Score;

const MOST_SCORE_BITS: u32 = 48;

#[derive(Clone, Copy)]
pub(super) struct Tags {
    opening_bits: u32,
    /// The bits of the last word that are left for the key.
    shift: u32,
}

impl Tags {
    pub(super) fn can_hold(upper_bound: Score) -> bool {
        upper_bound.0 >> MOST_SCORE_BITS == 0
    }

    pub(super) fn new(upper_bound: Score, openings: usize) -> Self {
        let opening_bits = openings.next_power_of_two().ilog2();
        Self { opening_bits, shift: 64 - opening_bits - ((upper_bound.0 | 1).ilog2() + 1) }
    }

    /// The words of a record.
    pub(super) fn words(self, key_bits: usize) -> usize {
        (key_bits + 64 - self.shift as usize).div_ceil(64)
    }

    #[inline(always)]
    pub(super) fn write(self, score: Score, opening: usize) -> u64 {
        (score.0 << self.opening_bits | opening as u64) << self.shift
    }

    /// The score and the opening.
    #[inline(always)]
    pub(super) fn read(self, last_word: u64) -> (Score, usize) {
        let tag = last_word >> self.shift;
        (Score(tag >> self.opening_bits), (tag & ((1 << self.opening_bits) - 1)) as usize)
    }

    #[inline(always)]
    fn untagged(self, last_word: u64) -> u64 {
        last_word & ((1 << self.shift) - 1)
    }

    #[inline(always)]
    pub(super) fn have_one_key(self, a: &[u64], b: &[u64]) -> bool {
        let last = a.len() - 1;
        let differences = a[..last].iter().zip(b).fold(0, |all, (a, b)| all | (a ^ b));
        differences | self.untagged(a[last] ^ b[last]) == 0
    }

    /// A hash of the key, which says only where a record goes. Saved buckets depend on it.
    #[inline(always)]
    pub(super) fn hash(self, record: &[u64]) -> u64 {
        // The products do not wait for each other.
        let fold = |index: usize, word: u64| {
            let salt = 0x243f_6a88_85a3_08d3_u64.rotate_left(7 * index as u32);
            let product = u128::from(word ^ salt) * 0x9e37_79b9_7f4a_7c15;
            (product >> 64) as u64 ^ product as u64
        };
        let last = record.len() - 1;
        let first = record[..last].iter().enumerate().map(|(index, &word)| fold(index, word));
        first.fold(fold(last, self.untagged(record[last])), u64::wrapping_add)
    }
}

/// Evaluates an expression in which `$words`, if it is small, is known to the compiler.
macro_rules! with_known_words {
    ($words:ident, $body:expr) => {
        with_known_words!(@each $words, $body, 2 3 4 5)
    };
    (@each $words:ident, $body:expr, $($known:literal)*) => {
        match $words {
            $($known => {
                let $words = $known;
                $body
            })*
            _ => $body,
        }
    };
}

pub(super) use with_known_words;
