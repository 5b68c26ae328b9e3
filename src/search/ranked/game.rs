//! What the ranked beam knows of a game.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use super::trail::Place;
use crate::rules::Score;
use crate::search::hash::stable_hash;
use crate::search::value::LineValue;

/// How good a position looks beside others of its layer. Higher is better.
pub(crate) type Rank = i32;

/// Two ways in which positions can be alike.
pub(crate) type Niches = [u16; 2];

pub(crate) trait Ranked: Sync + Sized {
    type Position: Copy + Eq + Hash + Send + Sync;
    type Move: Copy + Send + Sync;

    /// What a position loses each time that the number of better ones in each of its niches doubles.
    /// It keeps a beam from filling with near copies.
    const CROWDING: Option<[Rank; 2]> = None;

    /// The niches of the position that a move has led to. Equal positions must share the first.
    fn niches(_step: Self::Move) -> Niches {
        [0; 2]
    }

    /// Plays every move of the `parents`, which lie in `layer`, and tells `successors` of each.
    fn expand(&self, layer: usize, parents: &[Entry<Self>], successors: &mut Successors<Self>);
}

/// A position, with the best line known to reach it.
pub(crate) struct Entry<G: Ranked> {
    pub(crate) position: G::Position,
    pub(crate) score: u32,
    /// The last move of the line. The root's means nothing.
    pub(crate) step: G::Move,
    pub(super) rank: Rank,
    pub(super) parent: Place,
    pub(super) hash: u16,
}

impl<G: Ranked> Copy for Entry<G> {}

impl<G: Ranked> Clone for Entry<G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Ranked> Entry<G> {
    pub(crate) fn root(position: G::Position, step: G::Move) -> Self {
        Self { position, score: 0, step, rank: 0, parent: Place::NOWHERE, hash: 0 }
    }
}

/// A move from one of a block's parents, and the score that it brings the line to.
#[derive(Clone, Copy)]
pub(crate) struct Child<Move> {
    /// The index in the block.
    pub(crate) parent: usize,
    pub(crate) step: Move,
    pub(crate) score: u32,
}

/// An entry on its way to a layer.
pub(super) type Arrival<G> = (u32, Entry<G>);

/// Takes in the children of a block of parents.
pub(crate) struct Successors<'a, G: Ranked> {
    /// The moves that were played.
    pub(crate) nodes: u64,
    /// For each layer, a rank that no bucket would keep.
    pub(super) cutoffs: &'a [Rank],
    pub(super) is_whole: bool,
    pub(super) first: Place,
    pub(super) bins: &'a mut [Vec<Arrival<G>>],
    pub(super) best: Option<(LineValue, Place, G::Move)>,
}

impl<G: Ranked> Successors<'_, G> {
    /// Whether no position has been dropped yet. Until one is, no move may be left out.
    pub(crate) fn is_whole(&self) -> bool {
        self.is_whole
    }

    #[inline(always)]
    pub(crate) fn wants(&self, layer: usize, rank: Rank) -> bool {
        self.cutoffs.get(layer).is_none_or(|&cutoff| rank > cutoff)
    }

    /// Offers a position to a later layer.
    #[inline(always)]
    pub(crate) fn offer(
        &mut self,
        Child { parent, step, score }: Child<G::Move>,
        position: G::Position,
        layer: usize,
        rank: Rank,
    ) {
        // A niche is counted within one bucket. The hash then decides nothing, and may be a quick one.
        let (hash, range) = match G::CROWDING {
            Some(_) => (FxBuildHasher.hash_one(position), G::niches(step)[0]),
            None => (stable_hash(&position), (stable_hash(&position) >> 48) as u16),
        };
        let parent = self.first.after(parent);
        let entry = Entry { position, score, step, rank, parent, hash: (hash >> 24) as u16 };
        let bucket = (usize::from(range) * self.bins.len()) >> 16;
        self.bins[bucket].push((layer as u32, entry));
    }

    /// Notes a line that may end with this child.
    #[inline(always)]
    pub(crate) fn finish(&mut self, child: Child<G::Move>, penalty: Score) {
        let value = LineValue::of(Score(child.score.into()), Some(penalty));
        if self.best.is_none_or(|(best, ..)| value.rank() > best.rank()) {
            self.best = Some((value, self.first.after(child.parent), child.step));
        }
    }
}
