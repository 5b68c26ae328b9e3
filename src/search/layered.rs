//! Breadth-first search that merges equal positions: the engine of exact and beam search.
//!
//! Positions fall into layers, by the moves played or by [`Game::remaining`], and every move leads to
//! a later layer. So a layer is complete before it is expanded, and afterwards only each node's
//! last move is kept, on a trail.
//!
//! A layer is expanded in waves. First threads play blocks of nodes and sort the children by hash
//! into shards. Then threads merge one shard each, taking the blocks in order. No lock is needed,
//! and nothing depends on the number of threads.

use std::sync::atomic::AtomicUsize;

use rustc_hash::FxHashMap;

use super::halt::Halt;
use super::last_moves::{self, LAST_MOVES};
use super::table::{Node, Table};
use super::trail::Trail;
use super::value::LineValue;
use super::wave::{Arrival, Best, Bins, Block, Wave};
use super::{Answer, Game, Query, Total};
use crate::rules::Score;
use crate::{Error, Limits, Result, Stop, parallel};

const MAX_SHARDS: usize = 64;
/// A table for fewer nodes than this is not worth a task.
const MIN_SHARD_NODES: usize = 256;
const BLOCKS_PER_WAVE: usize = 64;
/// The children of a wave take about this much, or a small share of the memory limit.
const WAVE_BYTES: usize = 8 << 20;
/// The children of a block smaller than this are not worth a task.
const MIN_BLOCK_BYTES: usize = 24 << 10;
/// The nodes that are evaluated together, between looks at the limits.
const BATCH_BYTES: usize = 128 << 10;

/// The tables of the layers to come, for the positions of one range of hashes.
type Shard<G> = FxHashMap<u64, Table<G>>;

/// Searches with at most `width` positions a layer. Claims a proof only if none was dropped.
pub(super) fn search<G: Game>(
    game: &G,
    start: &G::Position,
    query: &Query,
    width: usize,
    limits: &Limits,
) -> Result<Answer<G::Move>> {
    let guide: Guide<G> = &|positions, left, values| game.evaluate_all(positions, left, values);
    guided(game, start, query, (width, guide), limits)
}

/// Stands in for [`Game::evaluate_all`].
pub(super) type Guide<'a, G> =
    &'a (dyn Fn(&[&<G as Game>::Position], Option<u64>, &mut Vec<f64>) -> Result<()> + Sync);

/// As [`search`], with another guess at the points to come.
pub(super) fn guided<G: Game>(
    game: &G,
    start: &G::Position,
    query: &Query,
    (width, guide): (usize, Guide<G>),
    limits: &Limits,
) -> Result<Answer<G::Move>> {
    let by_moves = query.max_moves.is_some() || query.fewest || width < usize::MAX;
    let mut search = Search {
        game,
        query,
        limits,
        remaining_at_start: game.remaining(start).filter(|_| !by_moves),
        node_bytes: size_of::<Arrival<G>>() + game.heap_bytes(start),
        shards: (0..MAX_SHARDS).map(|_| Shard::default()).collect(),
        bins: Vec::new(),
        trail: Trail::new(),
        best: Best { value: LineValue::at_start(game, start, query), link: None, lines: 1 },
        nodes: 0,
        branching: 8,
        dropped_any: false,
        is_in_order_of_length: by_moves || game.remaining(start).is_none(),
        expanded: (game.can_repeat() && !query.counting).then(FxHashMap::default),
    };
    let root = Node { position: start.clone(), score: Score(0), lines: 1, link: None };
    let stop =
        search.run(root, width, guide).err().map(|halt| halt.into_stop(limits)).transpose()?;
    search.answer(stop)
}

struct Search<'a, G: Game> {
    game: &'a G,
    query: &'a Query,
    limits: &'a Limits,
    /// Set if layers go by [`Game::remaining`] rather than by moves.
    remaining_at_start: Option<u64>,
    node_bytes: usize,
    shards: Vec<Shard<G>>,
    /// For each block of a wave, its children by shard.
    bins: Vec<Bins<G>>,
    trail: Trail<G::Move>,
    best: Best<G::Move>,
    nodes: u64,
    /// The children of a node in the last wave, from which the next is sized.
    branching: usize,
    dropped_any: bool,
    /// Whether every shorter line is seen before a longer one.
    is_in_order_of_length: bool,
    /// In a game that can repeat, the best score with which each position has been expanded.
    expanded: Option<FxHashMap<G::Position, Score>>,
}

impl<G: Game> Search<'_, G> {
    fn run(&mut self, root: Node<G>, width: usize, guide: Guide<G>) -> Result<(), Halt> {
        let (mut layer, mut parts, mut ended) = (0, vec![vec![root]], Ok(()));
        while !self.is_done() && self.query.max_moves.is_none_or(|most| layer < most as u64) {
            if let Some(expanded) = &mut self.expanded {
                let count = expanded.len() + parts.iter().map(Vec::len).sum::<usize>();
                if 3 * count * self.node_bytes > self.limits.memory() {
                    return Err(Stop::MemoryLimit.into());
                }
                let nodes = parts.iter().flatten();
                expanded.extend(nodes.map(|node| (node.position.clone(), node.score)));
            }
            let is_near_end = self.query.max_moves == Some(layer as usize + LAST_MOVES);
            let is_plain = width == usize::MAX && !self.query.needs_exact_search();
            if is_near_end && is_plain && last_moves::suit(self.game, &parts) {
                let Self { game, query, limits, .. } = *self;
                ended = last_moves::keep_best(game, &mut parts, query, &mut self.nodes, limits);
                // What is left takes no time, and gives the line.
                (self.limits, self.is_in_order_of_length) = (Limits::none(), false);
            }
            self.expand(layer, parts)?;
            let next = self.shards.iter().flat_map(|shard| shard.keys()).min();
            let Some(&next) = next else { break };
            let tables = self.shards.iter_mut().filter_map(|shard| shard.remove(&next));
            (layer, parts) = (next, tables.flat_map(|table| table.chunks).collect());
            if let Some(expanded) = &self.expanded {
                let is_new = |node: &Node<G>| expanded.get(&node.position) < Some(&node.score);
                parts.iter_mut().for_each(|part| part.retain(is_new));
                parts.retain(|part| !part.is_empty());
            }
            if parts.iter().map(Vec::len).sum::<usize>() > width {
                parts = vec![self.most_promising(guide, layer, parts, width)?];
                self.dropped_any = true;
            }
        }
        ended
    }

    /// The `width` nodes with the highest score plus promise. Of equals, the earlier stays.
    fn most_promising(
        &self,
        guide: Guide<G>,
        layer: u64,
        parts: Vec<Vec<Node<G>>>,
        width: usize,
    ) -> Result<Vec<Node<G>>, Halt> {
        let moves_left = self.query.max_moves.map(|most| most as u64 - layer);
        let (limits, length) = (self.limits, BATCH_BYTES.div_ceil(self.node_bytes));
        let ranks_of = |part: &Vec<Node<G>>| {
            let mut ranks = Vec::with_capacity(part.len());
            for batch in part.chunks(length) {
                limits.check()?;
                let positions: Vec<_> = batch.iter().map(|node| &node.position).collect();
                guide(&positions, moves_left, &mut ranks)?;
            }
            ranks.iter_mut().zip(part).for_each(|(rank, node)| *rank += node.score.0 as f64);
            Ok(ranks)
        };
        let ranks: Result<Vec<_>, Halt> = parallel::map(&parts, ranks_of).into_iter().collect();
        let nodes = parts.into_iter().flatten().zip(highest(&ranks?.concat(), width));
        Ok(nodes.filter_map(|(node, stays)| stays.then_some(node)).collect())
    }

    fn is_done(&self) -> bool {
        self.best.value.meets(self.query)
    }

    /// Where the next layer is the only one to come, gives it as many shards as it is worth. Returns
    /// a guess at the nodes of each.
    fn prepare_shards(&mut self, layer_size: usize) -> usize {
        if self.remaining_at_start.is_some() {
            return 0;
        }
        let expected =
            (5 * layer_size / 2).min(self.limits.whole_memory() / 8 / size_of::<Node<G>>());
        self.shards.resize_with((expected / MIN_SHARD_NODES).clamp(1, MAX_SHARDS), Shard::default);
        expected / self.shards.len()
    }

    /// Plays every move of the nodes of a layer, which come in `parts`.
    fn expand(&mut self, layer: u64, mut parts: Vec<Vec<Node<G>>>) -> Result<(), Halt> {
        let mut waiting: usize = parts.iter().map(Vec::len).sum();
        let expected = self.prepare_shards(waiting);
        while !parts.is_empty() && !self.is_done() {
            let family_bytes = self.branching * self.node_bytes;
            let wave_size = WAVE_BYTES.min(self.limits.whole_memory() / 32) / family_bytes + 1;
            let block_size =
                (wave_size.min(waiting) / BLOCKS_PER_WAVE).max(MIN_BLOCK_BYTES / family_bytes) + 1;

            // Nodes are taken from the end, so that their memory can be given back at once.
            let chunks = parts.iter().rev().flat_map(|part| part.rchunks(block_size));
            let (mut blocks, mut taken) = (Vec::new(), 0);
            for nodes in chunks {
                if taken >= wave_size {
                    break;
                }
                let first = self.trail.len() + taken;
                u32::try_from(first + nodes.len()).map_err(|_| Stop::MemoryLimit)?;
                blocks.push(Block { first: first as u32, nodes });
                taken += nodes.len();
            }
            let held = self.bytes() + waiting * self.node_bytes;
            self.limits.afford((taken * (self.branching - 1)) as u64)?;
            self.play(layer, &blocks, held)?;
            self.merge(layer, blocks.len(), expected)?;
            drop_last(&mut parts, taken);
            waiting -= taken;
            self.limits.report("nodes", self.nodes, None);
        }
        Ok(())
    }

    fn play(&mut self, layer: u64, blocks: &[Block<G>], held: usize) -> Result<(), Halt> {
        let keeps_children = self.query.max_moves.is_none_or(|most| layer + 1 < most as u64);
        let wave = Wave {
            game: self.game,
            limits: self.limits,
            shards: self.shards.len(),
            branching: self.branching,
            keeps_children,
            is_last: !keeps_children && !self.query.is_cut_short,
            node_bytes: self.node_bytes,
            held: AtomicUsize::new(held),
        };
        while self.bins.len() < blocks.len() {
            self.bins.push(Bins::new());
        }
        let results = parallel::map(blocks.iter().zip(&mut self.bins), |(block, bins)| {
            wave.play(block, bins)
        });

        // A wave that a limit cut short counts for nothing, since how far it came is chance.
        let results = results.into_iter().collect::<Result<Vec<_>, Halt>>()?;
        let children: u64 = results.iter().map(|played| played.nodes).sum();
        let parents: usize = blocks.iter().map(|block| block.nodes.len()).sum();
        self.nodes += children;
        self.limits.spend(children);
        self.branching = children as usize / parents + 1;
        for played in results {
            self.best.consider(played.best.value, played.best.lines, || played.best.link);
            self.trail.extend(played.links);
        }
        Ok(())
    }

    /// Moves the children in the bins of the first `blocks` blocks into the tables.
    fn merge(&mut self, layer: u64, blocks: usize, expected: usize) -> Result<()> {
        let mut inboxes: Vec<Vec<_>> =
            self.shards.iter().map(|_| Vec::with_capacity(blocks)).collect();
        for bins in &mut self.bins[..blocks] {
            let filled = inboxes.iter_mut().zip(bins.by_shard()).filter(|(_, bin)| !bin.is_empty());
            filled.for_each(|(inbox, bin)| inbox.push(bin));
        }
        // Under `Max` a line that is behind may still tie, so counting must not discard it.
        let by_score = self.query.counting && self.game.total() == Total::Max;
        let layer_of = |position: &G::Position| match self.remaining_at_start {
            None => Ok(layer + 1),
            Some(at_start) => (self.game.remaining(position))
                .and_then(|remaining| at_start.checked_sub(remaining))
                .filter(|&later| later > layer)
                .ok_or_else(|| Error::check("a move did not lower `Game::remaining`")),
        };
        let merged = parallel::map(self.shards.iter_mut().zip(&mut inboxes), |(shard, inbox)| {
            for bin in inbox {
                if let Some(table) =
                    shard.get(&(layer + 1)).filter(|_| self.remaining_at_start.is_none())
                {
                    table.prefetch(bin.iter().flatten().map(|arrival| arrival.hash));
                }
                for Arrival { hash, node } in bin.iter_mut().filter_map(Option::take) {
                    let table = shard
                        .entry(layer_of(&node.position)?)
                        .or_insert_with(|| Table::with_capacity(expected));
                    table.insert(self.game, hash, node, by_score);
                }
            }
            Ok(())
        });
        merged.into_iter().collect()
    }

    fn bytes(&self) -> usize {
        let tables = self.shards.iter().flat_map(|shard| shard.values()).map(Table::bytes);
        let bins = self.bins.iter().map(Bins::bytes);
        // The map holds its old and new tables at once while it grows.
        let expanded = self.expanded.as_ref().map_or(0, |all| 2 * all.capacity() * self.node_bytes);
        tables.chain(bins).sum::<usize>() + self.trail.bytes() + expanded
    }

    fn answer(self, stop: Option<Stop>) -> Result<Answer<G::Move>> {
        let moves = self.trail.line(self.best.link.as_ref());
        let mut answer = self.best.value.answer(self.query, moves);
        (answer.nodes, answer.stop) = (self.nodes, stop);
        if stop.is_some() || self.dropped_any {
            return Ok(answer);
        }
        if self.is_done() {
            answer.fewest = self.is_in_order_of_length;
            return Ok(answer);
        }
        answer.optimal = true;
        answer.reached = self.query.target.map(|_| false);
        answer.optimal_count = self.query.counting.then_some(self.best.lines);
        if answer.optimal_count == Some(u64::MAX) {
            return Err(Error::input("the optimal lines are too many to count (2^64 - 1 or more)"));
        }
        Ok(answer)
    }
}

/// For each rank, whether it is among the `count` highest.
fn highest(ranks: &[f64], count: usize) -> Vec<bool> {
    let mut order: Vec<usize> = (0..ranks.len()).collect();
    let ahead = |a: &usize, b: &usize| ranks[*b].total_cmp(&ranks[*a]).then(a.cmp(b));
    let first_out = *order.select_nth_unstable_by(count, ahead).1;
    (0..ranks.len()).map(|index| ahead(&index, &first_out).is_lt()).collect()
}

fn drop_last<T>(parts: &mut Vec<Vec<T>>, mut count: usize) {
    while let Some(part) = parts.pop_if(|part| part.len() <= count) {
        count -= part.len();
    }
    if let Some(part) = parts.last_mut() {
        part.truncate(part.len() - count);
    }
}
