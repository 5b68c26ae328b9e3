//! A position, packed for storage.

use smallvec::SmallVec;

use crate::Rng;
use crate::rules::Ending;

/// A position, as those words of its planes and counts that its level uses.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PackedState {
    /// The random numbers' state, the counters, and then the planes.
    pub(super) words: SmallVec<[u64; 11]>,
    pub(super) goals: u8,
    pub(super) streams: u8,
    pub(super) entered: u16,
    pub(crate) halt: Option<Ending>,
    /// Whether it has too few swaps, and blind shuffles have not mended that.
    pub(crate) needs_shuffle: bool,
}

impl PackedState {
    pub(crate) fn needed(&self) -> &[u64] {
        &self.words[1..][..self.goals.into()]
    }

    /// The swaps until each of the level's cannons can fire again.
    pub(crate) fn cannons(&self, count: usize) -> &[u64] {
        &self.words[1 + usize::from(self.goals) + usize::from(self.streams)..][..count]
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        if self.words.spilled() { 8 * self.words.capacity() } else { 0 }
    }

    pub(crate) fn draw_from(&mut self, rng: &Rng) {
        self.words[0] = rng.state();
    }

    /// Replaces what a player cannot know. Given streams have no odds to go by, so they run dry.
    pub(crate) fn determinize(&mut self, rng: &Rng) {
        self.draw_from(rng);
        self.words[1 + usize::from(self.goals)..][..self.streams.into()].fill(u64::MAX);
    }

    pub(crate) fn halted(self, ending: Ending) -> Self {
        Self { halt: Some(ending), needs_shuffle: false, ..self }
    }
}
