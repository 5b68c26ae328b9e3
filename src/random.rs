//! Seeds and random numbers that mean the same on every machine and in every release.

use std::fmt::{self, Display};
use std::hash::{Hash, Hasher};
use std::num::ParseIntError;
use std::str::FromStr;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng as _;
use serde::{Deserialize, Serialize, Serializer};

/// A spreadsheet keeps 15 digits.
const MOST_EXACT: u64 = 10u64.pow(15);

/// The source of all randomness in a piece of work.
///
/// Parallel work gives each item its own seed, by [`Seed::child`], so that results do not depend on
/// which thread took which item. It parses from a number, with or without the `s` that `match3 play`
/// writes before one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Seed(pub u64);

impl Seed {
    /// Makes a seed text, where R, pandas or a spreadsheet would round its 20 digits. R would
    /// read hexadecimal as a number too.
    pub(crate) const MARK: &str = "s";

    /// The seed of item `index` of the work that has this seed.
    #[must_use]
    pub fn child(self, index: u64) -> Self {
        Self(scramble(scramble(self.0).wrapping_add(index)))
    }

    /// The seed of the part called `name` of the work that has this seed.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        name.bytes().fold(self.child(name.len() as u64), |seed, byte| seed.child(byte.into()))
    }

    /// The seed from which a game with this seed draws its new candies.
    pub(crate) fn for_candies(self) -> Self {
        self.child(0)
    }

    /// The seed from which the player of a game with this seed draws its choices.
    pub(crate) fn for_player(self) -> Self {
        self.child(1)
    }

    /// The seed of the random board on which a game with this seed starts.
    pub(crate) fn for_board(self) -> Self {
        self.child(2)
    }

    /// Writes a number if any reader of JSON would keep it whole, and otherwise text.
    pub(crate) fn serialize_exactly<S: Serializer>(
        &self,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        match self.0 {
            number @ ..MOST_EXACT => serializer.serialize_u64(number),
            number => serializer.collect_str(&format_args!("{}{number}", Self::MARK)),
        }
    }

    /// The random numbers of this seed.
    pub fn rng(self) -> Rng {
        Rng::from_state(scramble(self.0))
    }
}

/// SplitMix64's bijection, so that nearby seeds give unrelated streams.
fn scramble(value: u64) -> u64 {
    let mixed = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ (mixed >> 31)
}

impl Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Seed {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        text.strip_prefix(Self::MARK).unwrap_or(text).parse().map(Self)
    }
}

/// A stream of random numbers: PCG32.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rng(Pcg32);

impl Rng {
    /// PCG's default increment. The vector kernels step the same generator.
    pub(crate) const INCREMENT: u64 = 1_442_695_040_888_963_407;

    /// A number in `0..bound`, or 0 if `bound` is 0.
    ///
    /// A bound below 2³² takes exactly one draw, which lets many games step in lockstep. Each
    /// result's chance is then within 2⁻³² of `1 / bound`.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        match u32::try_from(bound) {
            Ok(bound) => ((u64::from(self.0.next_u32()) * u64::from(bound)) >> 32) as usize,
            Err(_) => ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize,
        }
    }

    /// A number in `0.0..1.0`.
    pub fn fraction(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Puts `items` in a uniformly random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// A new seed, drawn from this stream.
    pub fn seed(&mut self) -> Seed {
        Seed(self.0.next_u64())
    }

    pub(crate) fn from_state(state: u64) -> Self {
        Self(Pcg32::from_state(state, Self::INCREMENT >> 1))
    }

    pub(crate) fn state(&self) -> u64 {
        self.0.state()
    }
}

impl Hash for Rng {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.state().hash(hasher);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Saved results name their seeds, so these values must never change.
    #[test]
    fn a_seed_means_the_same_in_every_release() {
        assert_eq!(Seed(1).child(2), Seed(13_608_149_317_741_381_227));
        assert_eq!(Seed(1).named("board"), Seed(11_026_901_103_400_440_108));
        let mut rng = Seed(1).rng();
        assert_eq!([(); 4].map(|()| rng.below(1000)), [302, 993, 10, 292]);
    }
}
