//! A hash that is the same in every run and release.

use std::hash::{Hash, Hasher};

/// It orders a search's work, and it names scratch folders, so it must not change.
#[inline]
pub(crate) fn stable_hash(position: &impl Hash) -> u64 {
    let mut hasher = FoldingHasher(0);
    position.hash(&mut hasher);
    hasher.finish()
}

struct FoldingHasher(u64);

impl Hasher for FoldingHasher {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        for word in words {
            self.write_u64(u64::from_le_bytes(*word));
        }
        if !rest.is_empty() {
            self.write_u64(rest.iter().fold(1, |word, &byte| word << 8 | u64::from(byte)));
        }
    }

    #[inline]
    fn write_u64(&mut self, word: u64) {
        // Folding the halves of the product lets high bits affect low ones.
        let product = u128::from(self.0 ^ word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
        self.0 = (product >> 64) as u64 ^ product as u64;
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0.wrapping_mul(0xbf58_476d_1ce4_e5b9)
    }
}
