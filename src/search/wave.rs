//! Playing every move of a block of nodes: the part of a layered search that one thread does alone.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::Game;
use super::halt::Halt;
use super::hash::stable_hash;
use super::table::Node;
use super::trail::{Link, Links};
use super::value::LineValue;
use crate::rules::Score;
use crate::{Limits, Stop};

/// Positions are played in batches of about this size, between which the limits are checked.
const BATCH_BYTES: usize = 12 << 10;

/// The best of the lines seen: the first with the highest score, and how many have that score.
pub(super) struct Best<Move> {
    pub(super) value: LineValue,
    pub(super) link: Option<Link<Move>>,
    pub(super) lines: u64,
}

impl<Move> Best<Move> {
    pub(super) const NONE: Self =
        Self { value: LineValue::of(Score(0), None), link: None, lines: 0 };

    /// Takes in so many later `lines` that are worth the same.
    #[inline]
    pub(super) fn consider(
        &mut self,
        value: LineValue,
        lines: u64,
        link: impl FnOnce() -> Option<Link<Move>>,
    ) {
        if value.rank() > self.value.rank() {
            *self = Self { value, link: link(), lines };
        } else if value.rank() == self.value.rank() {
            self.lines = self.lines.saturating_add(lines);
        }
    }
}

/// A node on its way to a table.
pub(super) struct Arrival<G: Game> {
    pub(super) hash: u32,
    pub(super) node: Node<G>,
}

/// The children of a block. They lie together, since many small lists would miss the cache.
pub(super) struct Bins<G: Game> {
    /// Shard after shard.
    arrivals: Vec<Option<Arrival<G>>>,
    /// Where each shard's end.
    ends: Vec<usize>,
}

impl<G: Game> Bins<G> {
    pub(super) fn new() -> Self {
        Self { arrivals: Vec::new(), ends: Vec::new() }
    }

    /// A counting sort.
    fn fill(&mut self, children: Vec<(u8, Arrival<G>)>, shards: usize) {
        let shard = |range: u8| (usize::from(range) * shards) >> 8;
        self.ends.clear();
        self.ends.resize(shards, 0);
        children.iter().for_each(|&(range, _)| self.ends[shard(range)] += 1);
        let mut start = 0;
        for end in &mut self.ends {
            (*end, start) = (start, start + *end);
        }
        self.arrivals.clear();
        if self.arrivals.capacity() < children.len() {
            // Growing it would copy it, and might wait for the thread that made it.
            self.arrivals = Vec::with_capacity(children.len() + children.len() / 8);
        }
        self.arrivals.resize_with(children.len(), || None);
        for (range, arrival) in children {
            let end = &mut self.ends[shard(range)];
            self.arrivals[*end] = Some(arrival);
            *end += 1;
        }
    }

    pub(super) fn by_shard(&mut self) -> impl Iterator<Item = &mut [Option<Arrival<G>>]> {
        let (mut rest, mut start) = (&mut self.arrivals[..], 0);
        self.ends
            .iter()
            .map_while(move |&end| rest.split_off_mut(..end - std::mem::replace(&mut start, end)))
    }

    pub(super) fn bytes(&self) -> usize {
        self.arrivals.capacity() * size_of::<Option<Arrival<G>>>()
    }
}

/// Consecutive nodes, of which the first has place `first` on the trail.
pub(super) struct Block<'a, G: Game> {
    pub(super) first: u32,
    pub(super) nodes: &'a [Node<G>],
}

/// What the blocks that are played together share.
pub(super) struct Wave<'a, G> {
    pub(super) game: &'a G,
    pub(super) limits: &'a Limits,
    pub(super) shards: usize,
    /// A guess at the children of a node.
    pub(super) branching: usize,
    /// False in the last layer, whose children need only be scored.
    pub(super) keeps_children: bool,
    /// Whether play ends with these moves.
    pub(super) is_last: bool,
    pub(super) node_bytes: usize,
    /// The bytes that the search holds, which grow as children are kept.
    pub(super) held: AtomicUsize,
}

/// What playing a block found.
pub(super) struct Played<Move> {
    pub(super) best: Best<Move>,
    pub(super) nodes: u64,
    /// The block's part of the trail.
    pub(super) links: Links<Move>,
}

impl<G: Game> Wave<'_, G> {
    /// Plays the block's moves, and sorts the children into `bins` by their hashes.
    pub(super) fn play(
        &self,
        block: &Block<G>,
        bins: &mut Bins<G>,
    ) -> Result<Played<G::Move>, Halt> {
        let batch = (BATCH_BYTES / self.node_bytes).max(1);
        let links = block.nodes.iter().map(|node| node.link.clone()).collect();
        let mut played = Played { best: Best::NONE, nodes: 0, links };
        // A list that grows can take the allocator's lock from another thread.
        let (mut moves, mut results) = (Vec::with_capacity(64), Vec::with_capacity(2 * batch));
        let (mut plays, mut parents) =
            (Vec::with_capacity(2 * batch), Vec::with_capacity(2 * batch));
        let expected = if self.keeps_children { block.nodes.len() * self.branching } else { 0 };
        let mut children = Vec::with_capacity(expected + expected / 4);
        for (offset, node) in block.nodes.iter().enumerate() {
            self.game.moves(&node.position, &mut moves);
            parents.resize(parents.len() + moves.len(), offset);
            plays.extend(moves.drain(..).map(|step| (&node.position, step)));
            if plays.len() < batch && offset + 1 < block.nodes.len() {
                continue;
            }
            for (plays, parents) in plays.chunks(2 * batch).zip(parents.chunks(2 * batch)) {
                self.admit(plays.len())?;
                self.game.apply_all(plays, &mut results, self.limits)?;
                played.nodes += plays.len() as u64;
                for (number, (position, gain)) in results.drain(..).enumerate() {
                    let parent = &block.nodes[parents[number]];
                    let score = self.game.total().after(parent.score, gain)?;
                    let place = block.first + parents[number] as u32;
                    let link = || Some(Link { parent: place, step: plays[number].1.clone() });
                    let value = LineValue::at(self.game, &position, score, self.is_last);
                    played.best.consider(value, parent.lines, link);
                    if self.keeps_children {
                        let hash = stable_hash(&position);
                        let node = Node { position, score, lines: parent.lines, link: link() };
                        children.push((
                            (hash >> 56) as u8,
                            Arrival { hash: (hash >> 24) as u32, node },
                        ));
                    }
                }
            }
            plays.clear();
            parents.clear();
        }
        bins.fill(children, self.shards);
        Ok(played)
    }

    /// Fails if the limits leave no room for `count` more children.
    fn admit(&self, count: usize) -> Result<(), Stop> {
        self.limits.check()?;
        let bytes = if self.keeps_children { count * self.node_bytes } else { 0 };
        if self.held.fetch_add(bytes, Ordering::Relaxed) + bytes > self.limits.memory() {
            return Err(Stop::MemoryLimit);
        }
        Ok(())
    }
}
