//! Going through the layers in order, in waves of as many shards as the memory allows.
//!
//! A wave that is cut short keeps its parents. Its children may then be made twice, which does no
//! harm, as they merge.

mod room;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::merge::Merger;
use super::piles::{Layer, Pile, Rack, Racks, SHARDS};
use super::progress::Progress;
use super::record::Tags;
use super::scratch::Scratch;
use super::worker::{self, Leader, Plan, Tally};
use super::{Keyed, Litter};
use crate::rules::{NetScore, Score};
use crate::search::query::Worth;
use crate::search::wave::Halt;
use crate::search::{Query, Total};
use crate::{Limits, Result, Stop, parallel};

/// A wave and its children take about this share of the memory.
const WAVES_IN_MEMORY: usize = 12;
const LEAST_WAVE: usize = 2;
const LARGEST_CHUNK_WORDS: usize = 1920;

pub(super) struct Sweep<'a> {
    plan: Plan<'a>,
    query: &'a Query,
    limits: &'a Limits,
    /// Each thread's records.
    racks: Vec<Racks>,
    progress: Progress,
    /// The bytes of children for each byte of parents in the last wave, rounded up.
    growth: usize,
    /// The bytes that a layer held just after its records were last merged.
    tidy_bytes: BTreeMap<Layer, usize>,
}

impl<'a> Sweep<'a> {
    /// A sweep with no records, in search of a line that is better than the one `known`.
    pub(super) fn new(
        game: &'a dyn Keyed,
        total: Total,
        query: &'a Query,
        tags: Tags,
        known: Worth,
        limits: &'a Limits,
    ) -> Self {
        let threads = rayon::current_num_threads();
        // Each thread has a chunk open for each shard of some dozens of layers.
        let chunk_words = (limits.memory() / threads / SHARDS / 8 / 256).min(LARGEST_CHUNK_WORDS);
        Self {
            plan: Plan { game, total, max_moves: query.max_moves, tags, chunk_words },
            query,
            limits,
            racks: (0..threads).map(|_| Racks::default()).collect(),
            progress: Progress::beating(
                Some(known.rank()).filter(|rank| rank.0).map(|rank| rank.1),
            ),
            growth: 16,
            tidy_bytes: BTreeMap::new(),
        }
    }

    /// Adds the record of an opening.
    pub(super) fn plant(
        &mut self,
        mut layer: Layer,
        key: &[u64],
        score: Score,
        ceiling: Score,
        opening: usize,
    ) {
        let Plan { tags, chunk_words, max_moves, .. } = self.plan;
        layer.moves = max_moves.map_or(0, |_| layer.moves);
        let (words, rack) = (self.plan.words(layer.stage), self.racks[0].rack(layer));
        rack.open(words, chunk_words);
        rack.hope = rack.hope.max(Score(score.0 + ceiling.0));
        rack.file(&key[..words], tags.write(score, opening), tags, chunk_words);
    }

    pub(super) fn resume(&mut self, progress: Progress) {
        self.progress = progress;
    }

    pub(super) fn nodes(&self) -> u64 {
        self.progress.nodes
    }

    pub(super) fn leader(&self) -> Option<Leader> {
        self.progress.leader
    }

    /// A score that no line can pass.
    pub(super) fn upper_bound(&self, scratch: Option<&Scratch>) -> NetScore {
        let hopes = self.pending(scratch).map(|(_, hope)| hope.less(Score(0)));
        hopes.fold(self.progress.best(), Ord::max)
    }

    /// Goes on until no record is left, the target is met, or a limit is reached.
    pub(super) fn run(&mut self, scratch: Option<&mut Scratch>) -> Result<Option<Stop>> {
        self.waves(scratch).err().map(|halt| halt.into_stop(self.limits)).transpose()
    }

    /// Spills all records, so that another run can go on from here.
    pub(super) fn save(&mut self, scratch: &mut Scratch) -> Result<Option<Stop>> {
        self.checkpoint(scratch).err().map(|halt| halt.into_stop(self.limits)).transpose()
    }

    fn waves(&mut self, mut scratch: Option<&mut Scratch>) -> Result<(), Halt> {
        self.racks[0].empty_trays(self.plan.chunk_words);
        while let Some(layer) = self.pending(scratch.as_deref()).map(|(layer, _)| layer).min() {
            // The clock sets checkpoints, and they move the ends of waves, but not those of layers.
            if self.progress.is_between_layers()
                && self.leader().is_some_and(|leader| self.query.is_met_by(leader.worth()))
            {
                break;
            }
            let first = self.progress.enter(layer);
            let (end, parent_bytes) = self.wave_from(layer, first, scratch.as_deref());
            self.make_room(parent_bytes * (self.growth + 2), scratch.as_deref_mut())?;
            let tally = self.play(layer, first..end, parent_bytes, scratch.as_deref())?;
            self.growth = tally.bytes.div_ceil(parent_bytes.max(1)).max(self.growth / 2);
            self.progress.advance(end, tally);
            for racks in &mut self.racks {
                let rack = racks.rack(layer);
                rack.piles.iter_mut().take(end).for_each(|pile| *pile = Pile::default());
                if end == SHARDS {
                    *rack = Rack::default();
                }
            }
            if let Some(scratch) = scratch.as_deref_mut().filter(|_| end == SHARDS) {
                scratch.forget(layer)?;
            }
            self.limits.report("nodes", self.progress.nodes, None);
        }
        Ok(())
    }

    /// The layers that have yet to be finished, perhaps more than once, with their hopes.
    fn pending(&self, scratch: Option<&Scratch>) -> impl Iterator<Item = (Layer, Score)> {
        let held =
            self.racks.iter().flat_map(Racks::layers).map(|(layer, rack)| (layer, rack.hope));
        let all = held.chain(scratch.into_iter().flat_map(Scratch::layers));
        all.filter(|&(layer, _)| !self.progress.has_finished(layer))
    }

    fn bytes(&self) -> usize {
        self.racks.iter().map(Racks::bytes).sum()
    }

    /// The end of the wave that starts with the shard `first`, and the bytes of its records.
    fn wave_from(&self, layer: Layer, first: usize, scratch: Option<&Scratch>) -> (usize, usize) {
        let affordable = self.limits.whole_memory() / WAVES_IN_MEMORY / (self.growth + 2);
        let mut bytes = 0;
        for shard in first..SHARDS {
            let more = shard_bytes(&piles_of(&self.racks, layer, shard), layer, shard, scratch);
            if shard >= first + LEAST_WAVE && bytes + more > affordable {
                return (shard, bytes);
            }
            bytes += more;
        }
        (SHARDS, bytes)
    }

    fn play(
        &mut self,
        layer: Layer,
        shards: std::ops::Range<usize>,
        parent_bytes: usize,
        scratch: Option<&Scratch>,
    ) -> Result<Tally, Halt> {
        // Merging takes a second copy of the parents.
        let held = AtomicUsize::new(self.bytes() + parent_bytes);
        let lift = |racks: &mut Racks| std::mem::take(racks.rack(layer));
        let parents: Vec<Rack> = self.racks.iter_mut().map(lift).collect();
        let (plan, limits, bar) = (&self.plan, self.limits, self.progress.bar());
        let (words, next) = (plan.words(layer.stage), AtomicUsize::new(shards.start));
        let tallies = parallel::map(&mut self.racks, |racks| {
            let (mut merger, mut litter) = (Merger::default(), Litter::default());
            let mut tally = Tally::default();
            while let shard = next.fetch_add(1, Ordering::Relaxed)
                && shard < shards.end
            {
                let piles: Vec<_> =
                    parents.iter().filter_map(|rack| rack.piles.get(shard)).collect();
                merger.begin(shard_bytes(&piles, layer, shard, scratch));
                let mut add = |records: &[u64]| merger.add(records, words, plan.tags);
                piles.iter().flat_map(|pile| pile.chunks()).for_each(&mut add);
                scratch.map_or(Ok(()), |scratch| scratch.read(layer, shard, words, &mut add))?;
                merger.finish(words, plan.tags, |run| {
                    limits.check()?;
                    let more = worker::expand(plan, layer, run, bar, &mut litter, racks)?;
                    tally = tally.plus(more);
                    if held.fetch_add(more.bytes, Ordering::Relaxed) + more.bytes > limits.memory()
                    {
                        return Err(Stop::MemoryLimit.into());
                    }
                    Ok(())
                })?;
            }
            Ok(tally)
        });
        for (racks, rack) in self.racks.iter_mut().zip(parents) {
            *racks.rack(layer) = rack;
            racks.empty_trays(self.plan.chunk_words);
        }
        tallies
            .into_iter()
            .try_fold(Tally::default(), |sum, tally: Result<_, Halt>| Ok(sum.plus(tally?)))
    }
}

fn piles_of(racks: &[Racks], layer: Layer, shard: usize) -> Vec<&Pile> {
    racks.iter().filter_map(|racks| racks.pile(layer, shard)).collect()
}

fn shard_bytes(piles: &[&Pile], layer: Layer, shard: usize, scratch: Option<&Scratch>) -> usize {
    let held: usize = piles.iter().map(|pile| pile.bytes()).sum();
    held + scratch.map_or(0, |scratch| scratch.bytes(layer, shard))
}
