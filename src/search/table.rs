//! A set of positions, each with the best line known to reach it.

use std::hint::black_box;

use super::Game;
use super::trail::Link;
use crate::rules::Score;

/// Nodes are kept in chunks of one size, so that the next layer takes the pages that this one frees.
const CHUNK: usize = 512;
const FREE: u32 = u32::MAX;

pub(super) struct Node<G: Game> {
    pub(super) position: G::Position,
    pub(super) score: Score,
    /// The lines that reach the position with this score. It sticks at `u64::MAX`.
    pub(super) lines: u64,
    /// `None` at the start of play.
    pub(super) link: Option<Link<G::Move>>,
}

/// Nodes in the order of their first arrival, which keeps the search's results reproducible.
pub(super) struct Table<G: Game> {
    pub(super) chunks: Vec<Vec<Node<G>>>,
    len: usize,
    /// Open addressing, at most two thirds full.
    index: Vec<Slot>,
    heap_bytes: usize,
}

/// Part of the hash is kept, so that growing the index need not read the nodes.
#[derive(Clone, Copy)]
struct Slot {
    hash: u32,
    node: u32,
}

impl<G: Game> Table<G> {
    pub(super) fn with_capacity(nodes: usize) -> Self {
        let index = vec![Slot { hash: 0, node: FREE }; nodes + nodes / 2 + 8];
        Self {
            chunks: vec![Vec::with_capacity(nodes.next_power_of_two().min(CHUNK))],
            len: 0,
            index,
            heap_bytes: 0,
        }
    }

    /// Brings what some insertions will need into the cache. Unlike theirs, these loads do not
    /// wait for each other.
    #[inline]
    pub(super) fn prefetch(&self, hashes: impl Iterator<Item = u32> + Clone) {
        black_box(hashes.clone().fold(0, |all, hash| all ^ self.index[self.home(hash)].node));
        for hash in hashes {
            let slot = self.index[self.probe(self.home(hash), hash)];
            if slot.node != FREE {
                let node = &self.chunks[slot.node as usize / CHUNK][slot.node as usize % CHUNK];
                black_box((node.score, node.lines, node.link.is_some()));
            }
        }
    }

    /// Adds `node`, or merges it with the one that has its position. With `by_score`, nodes whose
    /// scores differ stay apart.
    #[inline]
    pub(super) fn insert(&mut self, game: &G, hash: u32, node: Node<G>, by_score: bool) {
        let mut place = self.probe(self.home(hash), hash);
        while let found = self.index[place].node
            && found != FREE
        {
            let known = &mut self.chunks[found as usize / CHUNK][found as usize % CHUNK];
            if known.position == node.position && (!by_score || known.score == node.score) {
                if node.score > known.score {
                    *known = node;
                } else if node.score == known.score {
                    known.lines = known.lines.saturating_add(node.lines);
                }
                return;
            }
            place = self.probe(self.next(place), hash);
        }
        self.index[place] = Slot { hash, node: self.len as u32 };
        self.heap_bytes += game.heap_bytes(&node.position);
        if self.len == CHUNK * self.chunks.len() {
            self.chunks.push(Vec::with_capacity(CHUNK));
        }
        self.chunks[self.len / CHUNK].push(node);
        self.len += 1;
        if 3 * self.len > 2 * self.index.len() {
            self.grow();
        }
    }

    pub(super) fn bytes(&self) -> usize {
        let room = self.chunks.first().map_or(0, Vec::capacity) * self.chunks.len();
        room * size_of::<Node<G>>() + size_of_val(&*self.index) + self.heap_bytes
    }

    #[inline]
    fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.index.len() as u64) >> 32) as usize
    }

    #[inline]
    fn next(&self, place: usize) -> usize {
        if place + 1 == self.index.len() { 0 } else { place + 1 }
    }

    /// The first slot from `place` on that is free or has this hash.
    #[inline]
    fn probe(&self, mut place: usize, hash: u32) -> usize {
        while self.index[place].node != FREE && self.index[place].hash != hash {
            place = self.next(place);
        }
        place
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![Slot { hash: 0, node: FREE }; 2 * self.index.len()];
        let slots = std::mem::replace(&mut self.index, larger);
        for slot in slots.into_iter().filter(|slot| slot.node != FREE) {
            let mut place = self.home(slot.hash);
            while self.index[place].node != FREE {
                place = self.next(place);
            }
            self.index[place] = slot;
        }
    }
}
