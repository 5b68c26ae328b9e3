//! Beam search for a game whose own kernel plays and ranks children by the batch.
//!
//! The game sorts children into layers of comparable positions, such as those with as many candies
//! left. A layer is split by hash into buckets that fit the cache, and each keeps its own best. How
//! many there are depends only on the width, so the threads cannot affect the result.

mod bucket;
mod game;
mod trail;

use bucket::Bucket;
use game::Arrival;
pub(crate) use game::{Child, Entry, Niches, Rank, Ranked, Successors};
use trail::Trail;

use super::value::LineValue;
use super::{Answer, Query};
use crate::rules::Score;
use crate::{Limits, Stop, parallel};

const LEAST_BUCKET: usize = 256;
const MOST_SHARDS: usize = 256;
/// The parents that one task expands, and the tasks between two merges.
const BLOCK: usize = 256;
const BLOCKS_PER_WAVE: usize = 32;

/// Searches with about `width` positions a layer, until none is left or the query's target is met.
/// The answer is optimal if no position was dropped. Of equal lines, it has that of the first layer.
pub(crate) fn search<G: Ranked>(
    game: &G,
    root: Entry<G>,
    query: &Query,
    width: usize,
    limits: &Limits,
) -> Answer<G::Move> {
    let shards = (width / LEAST_BUCKET).clamp(1, MOST_SHARDS);
    let mut search = Search {
        game,
        limits,
        room: width.div_ceil(shards),
        shards: (0..shards).map(|_| Vec::new()).collect(),
        cutoffs: Vec::new(),
        bins: Vec::new(),
        trail: Trail::default(),
        best: (LineValue::of(Score(0), None), Vec::new()),
        nodes: 0,
    };
    let stop = search.run(root, query).err();
    let is_whole = search.is_whole();
    let mut answer = search.best.0.answer(query, search.best.1);
    (answer.nodes, answer.stop) = (search.nodes, stop);
    if is_whole && stop.is_none() && answer.reached.is_none() {
        (answer.optimal, answer.reached) = (true, query.target.map(|_| false));
    }
    answer
}

struct Search<'a, G: Ranked> {
    game: &'a G,
    limits: &'a Limits,
    /// The entries that a bucket keeps.
    room: usize,
    /// For each range of hashes, a bucket for each layer.
    shards: Vec<Vec<Bucket<G>>>,
    cutoffs: Vec<Rank>,
    /// For each block of a wave, its children by shard.
    bins: Vec<Vec<Vec<Arrival<G>>>>,
    trail: Trail<G::Move>,
    best: (LineValue, Vec<G::Move>),
    nodes: u64,
}

impl<G: Ranked> Search<'_, G> {
    fn run(&mut self, root: Entry<G>, query: &Query) -> Result<(), Stop> {
        let (mut layer, mut parents, mut branching) = (0, vec![vec![root]], 1);
        loop {
            let blocks: Vec<_> = parents.iter().flat_map(|part| part.chunks(BLOCK)).collect();
            let held = parents.iter().map(|part| part.capacity() * size_of::<Entry<G>>()).sum();
            for wave in blocks.chunks(BLOCKS_PER_WAVE) {
                self.check(held)?;
                let (count, before) =
                    (wave.iter().map(|block| block.len() as u64).sum::<u64>(), self.nodes);
                self.limits.afford(count * branching)?;
                self.play(layer, wave)?;
                self.limits.spend(self.nodes - before);
                branching = (self.nodes - before) / count;
                self.merge(layer, wave.len());
                self.limits.report("nodes", self.nodes, None);
            }
            layer += 1;
            if layer >= self.cutoffs.len() || self.best.0.meets(query) {
                return Ok(());
            }
            if self.trail.is_overgrown(self.room.saturating_mul(self.shards.len())) {
                let buckets = self.shards.iter_mut().flatten();
                self.trail.prune(buckets.flat_map(Bucket::parents_mut).collect());
            }
            let (room, buckets) =
                (self.room, self.shards.iter_mut().flat_map(|shard| shard.get_mut(layer)));
            parents = parallel::map(buckets.filter(|bucket| !bucket.is_empty()), |bucket| {
                bucket.take(room)
            });
        }
    }

    fn is_whole(&self) -> bool {
        self.shards.iter().flatten().all(|bucket| bucket.cutoff == Rank::MIN)
    }

    fn check(&self, held: usize) -> Result<(), Stop> {
        let buckets = self.shards.iter().flatten().map(Bucket::bytes);
        let bins = self.bins.iter().flatten().map(|bin| bin.capacity() * size_of::<Arrival<G>>());
        if held + self.trail.bytes() + buckets.chain(bins).sum::<usize>() > self.limits.memory() {
            return Err(Stop::MemoryLimit);
        }
        self.limits.check()
    }

    fn play(&mut self, layer: usize, blocks: &[&[Entry<G>]]) -> Result<(), Stop> {
        while self.bins.len() < blocks.len() {
            self.bins.push(self.shards.iter().map(|_| Vec::new()).collect());
        }
        let (mut tasks, cutoffs, is_whole) = (Vec::new(), &self.cutoffs, self.is_whole());
        for (&block, bins) in blocks.iter().zip(&mut self.bins) {
            let first = self.trail.extend(block.iter().map(|entry| (entry.parent, entry.step)))?;
            tasks
                .push((block, Successors { nodes: 0, cutoffs, is_whole, first, bins, best: None }));
        }
        let played = parallel::map(tasks, |(block, mut successors)| {
            self.limits.check()?;
            self.game.expand(layer, block, &mut successors);
            Ok((successors.nodes, successors.best))
        });
        for (nodes, best) in played.into_iter().collect::<Result<Vec<_>, Stop>>()? {
            self.nodes += nodes;
            if let Some((value, parent, step)) = best
                && value.rank() > self.best.0.rank()
            {
                self.best = (value, self.trail.line(parent, step));
            }
        }
        Ok(())
    }

    /// Moves the children in the bins of the first `blocks` blocks into the buckets.
    fn merge(&mut self, layer: usize, blocks: usize) {
        let mut inboxes: Vec<Vec<_>> = self.shards.iter().map(|_| Vec::new()).collect();
        for bins in &mut self.bins[..blocks] {
            inboxes.iter_mut().zip(bins).for_each(|(inbox, bin)| inbox.push(bin));
        }
        let room = self.room;
        parallel::map(self.shards.iter_mut().zip(inboxes), |(shard, inbox)| {
            for bin in inbox {
                for (layer, entry) in &*bin {
                    let layer = *layer as usize;
                    if shard.len() <= layer {
                        shard.resize_with(layer + 1, Bucket::default);
                    }
                    shard[layer].put(entry, room);
                }
                bin.clear();
            }
        });
        let layers = self.shards.iter().map(Vec::len).max().unwrap_or(0);
        self.cutoffs.resize(layers, Rank::MIN);
        for (later, cutoff) in self.cutoffs.iter_mut().enumerate().skip(layer + 1) {
            let of_shard =
                |shard: &Vec<Bucket<G>>| shard.get(later).map_or(Rank::MIN, |bucket| bucket.cutoff);
            *cutoff = self.shards.iter().map(of_shard).min().unwrap_or(Rank::MIN);
        }
    }
}
