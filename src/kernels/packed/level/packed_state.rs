//! A position, packed for storage.

use smallvec::SmallVec;

use crate::Rng;
use crate::rules::Ending;

/// A position, as those words of its planes and counts that its level uses.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PackedState {
    /// The random numbers' state, what each goal needs, and then the planes.
    pub(super) words: SmallVec<[u64; 11]>,
    pub(super) goals: u8,
    pub(super) entered: u16,
    pub(crate) halt: Option<Ending>,
}

impl PackedState {
    pub(crate) fn needed(&self) -> &[u64] {
        &self.words[1..][..self.goals.into()]
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        if self.words.spilled() { 8 * self.words.capacity() } else { 0 }
    }

    pub(crate) fn draw_from(&mut self, rng: &Rng) {
        self.words[0] = rng.state();
    }
}
