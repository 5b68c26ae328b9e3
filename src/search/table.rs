//! A set of positions, each with the best line known to reach it.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::Game;
use crate::rules::Score;

/// The last move of a line, and the place on the trail where the rest of the line is found.
#[derive(Clone)]
pub(super) struct Link<Move> {
    pub(super) parent: u32,
    pub(super) step: Move,
}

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
    pub(super) nodes: Vec<Node<G>>,
    index: HashTable<Slot>,
    heap_bytes: usize,
}

/// Part of the hash is kept, so that growing the index need not read the nodes.
struct Slot {
    hash: u32,
    node: u32,
}

impl<G: Game> Table<G> {
    pub(super) fn with_capacity(nodes: usize) -> Self {
        Self {
            nodes: Vec::with_capacity(nodes),
            index: HashTable::with_capacity(nodes),
            heap_bytes: 0,
        }
    }

    /// Adds `node`, or merges it with the one that has its position. With `by_score`, nodes whose
    /// scores differ stay apart.
    #[inline]
    pub(super) fn insert(&mut self, game: &G, hash: u32, node: Node<G>, by_score: bool) {
        let widen = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let is_same = |slot: &Slot| {
            slot.hash == hash && {
                let known = &self.nodes[slot.node as usize];
                known.position == node.position && (!by_score || known.score == node.score)
            }
        };
        match self.index.entry(widen(hash), is_same, |slot| widen(slot.hash)) {
            Entry::Occupied(slot) => {
                let known = &mut self.nodes[slot.get().node as usize];
                if node.score > known.score {
                    *known = node;
                } else if node.score == known.score {
                    known.lines = known.lines.saturating_add(node.lines);
                }
            }
            Entry::Vacant(slot) => {
                slot.insert(Slot { hash, node: self.nodes.len() as u32 });
                self.heap_bytes += game.heap_bytes(&node.position);
                // Doubling would leave up to half of the memory limit unused.
                if self.nodes.len() == self.nodes.capacity() {
                    self.nodes.reserve_exact(self.nodes.len() / 2 + 16);
                }
                self.nodes.push(node);
            }
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<Node<G>>()
            + self.index.allocation_size()
            + self.heap_bytes
    }
}
