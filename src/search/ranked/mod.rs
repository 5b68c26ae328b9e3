//! Beam search for a game whose own kernel plays and ranks children by the batch.
//!
//! The game sorts children into layers of comparable positions, such as those with as many candies
//! left. A layer is split by hash into shelves that fit the cache, and each keeps its own best. How
//! many there are depends only on the width, so the threads cannot affect the result.

mod shelf;
mod trail;

use std::hash::Hash;

use shelf::Shelf;
use trail::{Place, Trail};

use super::query::Worth;
use super::table::stable_hash;
use super::{Answer, Query};
use crate::rules::Score;
use crate::{Limits, Stop, parallel};

const LEAST_SHELF: usize = 256;
const MOST_SHELVES: usize = 256;
/// The parents that one task expands, and the tasks between two merges.
const BLOCK: usize = 256;
const BLOCKS_PER_WAVE: usize = 32;

/// How good a position looks beside others of its layer. Higher is better.
pub(crate) type Rank = i32;

pub(crate) trait Ranked: Sync + Sized {
    type Position: Copy + Eq + Hash + Send + Sync;
    type Move: Copy + Send + Sync;

    /// The share of the beam's width that a layer has, in hundredths.
    fn share(&self, _layer: usize) -> usize {
        100
    }

    /// Plays every move of the `parents`, which lie in `layer`, and tells `brood` of each.
    fn expand(&self, layer: usize, parents: &[Entry<Self>], brood: &mut Brood<Self>);
}

/// A position, with the best line known to reach it.
pub(crate) struct Entry<G: Ranked> {
    pub(crate) position: G::Position,
    pub(crate) score: u32,
    /// The last move of the line. The root's means nothing.
    pub(crate) step: G::Move,
    rank: Rank,
    parent: Place,
    hash: u16,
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
type Arrival<G> = (u32, Entry<G>);

/// Takes in the children of a block of parents.
pub(crate) struct Brood<'a, G: Ranked> {
    /// The moves that were played.
    pub(crate) nodes: u64,
    /// For each layer, a rank that no shelf would keep.
    cutoffs: &'a [Rank],
    is_whole: bool,
    first: Place,
    bins: &'a mut [Vec<Arrival<G>>],
    best: Option<(Worth, Place, G::Move)>,
}

impl<G: Ranked> Brood<'_, G> {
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
        let (hash, parent) = (stable_hash(&position), self.first.after(parent));
        let entry = Entry { position, score, step, rank, parent, hash: (hash >> 24) as u16 };
        let shelf = ((hash >> 48) as usize * self.bins.len()) >> 16;
        self.bins[shelf].push((layer as u32, entry));
    }

    /// Notes a line that may end with this child.
    #[inline(always)]
    pub(crate) fn finish(&mut self, child: Child<G::Move>, penalty: Score) {
        let worth = Worth::of(Score(child.score.into()), Some(penalty));
        if self.best.is_none_or(|(best, ..)| worth.rank() > best.rank()) {
            self.best = Some((worth, self.first.after(child.parent), child.step));
        }
    }
}

/// Searches with about `width` positions a layer, until none is left or the query's target is met.
/// The answer is optimal if no position was dropped. Of equal lines, it has that of the first layer.
pub(crate) fn search<G: Ranked>(
    game: &G,
    root: Entry<G>,
    query: &Query,
    width: usize,
    limits: &Limits,
) -> Answer<G::Move> {
    let shelves = (width / LEAST_SHELF).clamp(1, MOST_SHELVES);
    let mut search = Search {
        game,
        limits,
        room: width.div_ceil(shelves),
        racks: (0..shelves).map(|_| Vec::new()).collect(),
        cutoffs: Vec::new(),
        bins: Vec::new(),
        trail: Trail::default(),
        best: (Worth::of(Score(0), None), Vec::new()),
        nodes: 0,
    };
    let stop = search.run(root, query).err();
    let is_whole = search.is_whole();
    let mut answer = Answer::unproved(query, search.best.0, search.best.1);
    (answer.nodes, answer.stop) = (search.nodes, stop);
    if is_whole && stop.is_none() && answer.reached.is_none() {
        (answer.optimal, answer.reached) = (true, query.target.map(|_| false));
    }
    answer
}

struct Search<'a, G: Ranked> {
    game: &'a G,
    limits: &'a Limits,
    /// The entries that a shelf keeps.
    room: usize,
    /// For each range of hashes, a shelf for each layer.
    racks: Vec<Vec<Shelf<G>>>,
    cutoffs: Vec<Rank>,
    /// For each block of a wave, its children by rack.
    bins: Vec<Vec<Vec<Arrival<G>>>>,
    trail: Trail<G::Move>,
    best: (Worth, Vec<G::Move>),
    nodes: u64,
}

impl<G: Ranked> Search<'_, G> {
    fn run(&mut self, root: Entry<G>, query: &Query) -> Result<(), Stop> {
        let (mut layer, mut parents) = (0, vec![vec![root]]);
        loop {
            let blocks: Vec<_> = parents.iter().flat_map(|part| part.chunks(BLOCK)).collect();
            let held = parents.iter().map(|part| part.capacity() * size_of::<Entry<G>>()).sum();
            for wave in blocks.chunks(BLOCKS_PER_WAVE) {
                self.check(held)?;
                self.play(layer, wave)?;
                self.merge(layer, wave.len());
                self.limits.report("nodes", self.nodes, None);
            }
            layer += 1;
            if layer >= self.cutoffs.len() || query.is_met_by(self.best.0) {
                return Ok(());
            }
            if self.trail.is_overgrown(self.room.saturating_mul(self.racks.len())) {
                let shelves = self.racks.iter_mut().flatten();
                self.trail.prune(shelves.flat_map(Shelf::parents_mut).collect());
            }
            let (room, shelves) = (
                room_in(self.game, layer, self.room),
                self.racks.iter_mut().flat_map(|rack| rack.get_mut(layer)),
            );
            parents =
                parallel::map(shelves.filter(|shelf| !shelf.is_empty()), |shelf| shelf.take(room));
        }
    }

    fn is_whole(&self) -> bool {
        self.racks.iter().flatten().all(|shelf| shelf.cutoff == Rank::MIN)
    }

    fn check(&self, held: usize) -> Result<(), Stop> {
        let shelves = self.racks.iter().flatten().map(Shelf::bytes);
        let bins = self.bins.iter().flatten().map(|bin| bin.capacity() * size_of::<Arrival<G>>());
        if held + self.trail.bytes() + shelves.chain(bins).sum::<usize>() > self.limits.memory() {
            return Err(Stop::MemoryLimit);
        }
        self.limits.check()
    }

    fn play(&mut self, layer: usize, blocks: &[&[Entry<G>]]) -> Result<(), Stop> {
        while self.bins.len() < blocks.len() {
            self.bins.push(self.racks.iter().map(|_| Vec::new()).collect());
        }
        let (mut tasks, cutoffs, is_whole) = (Vec::new(), &self.cutoffs, self.is_whole());
        for (&block, bins) in blocks.iter().zip(&mut self.bins) {
            let first = self.trail.extend(block.iter().map(|entry| (entry.parent, entry.step)))?;
            tasks.push((block, Brood { nodes: 0, cutoffs, is_whole, first, bins, best: None }));
        }
        let played = parallel::map(tasks, |(block, mut brood)| {
            self.limits.check()?;
            self.game.expand(layer, block, &mut brood);
            Ok((brood.nodes, brood.best))
        });
        for (nodes, best) in played.into_iter().collect::<Result<Vec<_>, Stop>>()? {
            self.nodes += nodes;
            if let Some((worth, parent, step)) = best
                && worth.rank() > self.best.0.rank()
            {
                self.best = (worth, self.trail.line(parent, step));
            }
        }
        Ok(())
    }

    /// Moves the children in the bins of the first `blocks` blocks onto the shelves.
    fn merge(&mut self, layer: usize, blocks: usize) {
        let mut inboxes: Vec<Vec<_>> = self.racks.iter().map(|_| Vec::new()).collect();
        for bins in &mut self.bins[..blocks] {
            inboxes.iter_mut().zip(bins).for_each(|(inbox, bin)| inbox.push(bin));
        }
        let (game, room) = (self.game, self.room);
        parallel::map(self.racks.iter_mut().zip(inboxes), |(rack, inbox)| {
            for bin in inbox {
                for (layer, entry) in &*bin {
                    let layer = *layer as usize;
                    if rack.len() <= layer {
                        rack.resize_with(layer + 1, Shelf::default);
                    }
                    rack[layer].put(entry, room_in(game, layer, room));
                }
                bin.clear();
            }
        });
        let layers = self.racks.iter().map(Vec::len).max().unwrap_or(0);
        self.cutoffs.resize(layers, Rank::MIN);
        for (later, cutoff) in self.cutoffs.iter_mut().enumerate().skip(layer + 1) {
            let of_rack =
                |rack: &Vec<Shelf<G>>| rack.get(later).map_or(Rank::MIN, |shelf| shelf.cutoff);
            *cutoff = self.racks.iter().map(of_rack).min().unwrap_or(Rank::MIN);
        }
    }
}

fn room_in(game: &impl Ranked, layer: usize, room: usize) -> usize {
    room.saturating_mul(game.share(layer)).div_ceil(100)
}
