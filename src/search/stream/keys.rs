//! What a game must offer to be searched by streaming.

use std::slice::ChunksExact;

use crate::Result;
use crate::rules::Score;

/// The moves of a game, played on keys. Equal keys at one stage are equal positions.
pub(crate) trait Keyed: Sync {
    /// All that decides what a key means and what its moves gain.
    fn describe(&self) -> String;

    /// The length of a key, which no move makes longer.
    fn key_bits(&self, stage: u64) -> usize;

    /// Plays every move from each key. The bits past a key's length mean nothing.
    fn expand(&self, stage: u64, keys: ChunksExact<u64>, successors: &mut Successors)
    -> Result<()>;

    /// As [`Game::best_gains`](crate::search::Game::best_gains).
    fn best_gains(
        &self,
        _stage: u64,
        _keys: ChunksExact<u64>,
        _moves: usize,
        _gains: &mut [Score],
    ) -> Option<Result<u64>> {
        None
    }
}

/// The keys of the positions `P` of a game that has upper bounds.
pub(crate) trait Keys<P>: Keyed {
    /// A small number that every move lowers. Positions are expanded from the highest down.
    fn stage(&self, position: &P) -> u64;

    /// The evaluation for a beam that plays to the end of the game, if the game's own is poor there.
    fn whole_game_evaluation(&self, _position: &P) -> Option<f64> {
        None
    }

    /// Fills `key` with a position's key, and zeros after it.
    fn write_key(&self, position: &P, key: &mut [u64]);
}

/// Where a move leads. The fields mean what they do in a `Game`, but the bound may be looser.
#[derive(Clone, Copy)]
pub(crate) struct Child {
    /// The index among the keys that were expanded.
    pub(crate) parent: usize,
    pub(crate) gain: Score,
    pub(crate) stage: u64,
    pub(crate) penalty: Option<Score>,
    pub(crate) upper_bound: Score,
}

/// The children of some positions.
#[derive(Default)]
pub(crate) struct Successors {
    pub(super) children: Vec<Child>,
    /// `key_words` for each child, and then any number that mean nothing.
    pub(super) keys: Vec<u64>,
    key_words: usize,
}

impl Successors {
    /// Adds a child, and returns the space for its key, which must be filled to the end.
    #[inline(always)]
    pub(crate) fn add(&mut self, child: Child) -> &mut [u64] {
        let start = self.children.len() * self.key_words;
        if self.keys.len() < start + self.key_words {
            self.keys.resize(2 * (start + self.key_words), 0);
        }
        self.children.push(child);
        &mut self.keys[start..start + self.key_words]
    }

    pub(super) fn reset(&mut self, key_words: usize) {
        self.children.clear();
        self.key_words = key_words;
    }
}
