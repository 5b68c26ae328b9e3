//! Going through the layers in order, in waves of as many shards as the memory allows.
//!
//! A wave that is cut short keeps its parents. Its children may then be made twice, which does no
//! harm, as they merge.

mod room;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::frontier::{Bucket, Frontier, Layer, LayerPart, SHARDS};
use super::keys::{Keyed, Successors};
use super::merge::Merger;
use super::progress::Progress;
use super::record::Tags;
use super::scratch::Scratch;
use super::worker::{self, Leader, Plan, Tally};
use crate::rules::{NetScore, Score};
use crate::search::halt::Halt;
use crate::search::value::LineValue;
use crate::search::{Query, Total};
use crate::{Limits, Result, Stop, parallel};

/// A wave and its children take about this share of the memory.
const WAVES_IN_MEMORY: usize = 12;
const LEAST_WAVE: usize = 2;
/// About what a thread needs besides its records, however small its chunks.
const LEAST_BYTES_A_THREAD: usize = 16 << 20;
const LARGEST_CHUNK_WORDS: usize = 1920;
/// The open chunks of this many layers would take all of the spare memory.
const LAYERS_IN_SPARE: usize = 128;

pub(super) struct Sweep<'a> {
    plan: Plan<'a>,
    query: &'a Query,
    limits: &'a Limits,
    /// Each thread's records.
    frontiers: Vec<Frontier>,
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
        known: LineValue,
        limits: &'a Limits,
    ) -> Self {
        let spare = limits.spare_memory();
        let threads = rayon::current_num_threads().min(most_threads(spare));
        // Each thread has a chunk open for each shard of each layer.
        let chunk_words = (spare / threads / SHARDS / 8 / LAYERS_IN_SPARE).min(LARGEST_CHUNK_WORDS);
        Self {
            plan: Plan { game, total, max_moves: query.max_moves, tags, chunk_words },
            query,
            limits,
            frontiers: (0..threads).map(|_| Frontier::default()).collect(),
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
        upper_bound: Score,
        opening: usize,
    ) {
        let Plan { tags, chunk_words, max_moves, .. } = self.plan;
        layer.moves = max_moves.map_or(0, |_| layer.moves);
        let (words, part) = (self.plan.words(layer.stage), self.frontiers[0].part(layer));
        part.open(words, chunk_words);
        part.bound = part.bound.max(Score(score.0 + upper_bound.0));
        part.file(&key[..words], tags.write(score, opening), tags, chunk_words);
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
        let bounds = self.pending(scratch).map(|(_, bound)| bound.less(Score(0)));
        bounds.fold(self.progress.best(), Ord::max)
    }

    /// Goes on until no record is left, the target is met, or a limit is reached.
    pub(super) fn run(&mut self, scratch: Option<&mut Scratch>) -> Result<Option<Stop>> {
        // Each thread that took a turn would keep memory of its own.
        let ended = parallel::on_at_most(self.frontiers.len(), || self.waves(scratch))?;
        ended.err().map(|halt| halt.into_stop(self.limits)).transpose()
    }

    /// Spills all records, so that another run can go on from here.
    pub(super) fn save(&mut self, scratch: &mut Scratch) -> Result<Option<Stop>> {
        self.checkpoint(scratch).err().map(|halt| halt.into_stop(self.limits)).transpose()
    }

    fn waves(&mut self, mut scratch: Option<&mut Scratch>) -> Result<(), Halt> {
        self.frontiers[0].flush_buffers(self.plan.chunk_words);
        while let Some(layer) = self.pending(scratch.as_deref()).map(|(layer, _)| layer).min() {
            // The clock sets checkpoints, and they move the ends of waves, but not those of layers.
            if self.progress.is_between_layers() {
                if self.leader().is_some_and(|leader| leader.value().meets(self.query)) {
                    break;
                }
                self.limits.afford(1)?;
            }
            let first = self.progress.enter(layer);
            let (end, parent_bytes) = self.wave_from(layer, first, scratch.as_deref());
            self.make_room(parent_bytes * (self.growth + 2), scratch.as_deref_mut())?;
            let tally = self.play(layer, first..end, parent_bytes, scratch.as_deref())?;
            self.growth = tally.bytes.div_ceil(parent_bytes.max(1)).max(self.growth / 2);
            self.progress.advance(end, tally);
            self.limits.spend(tally.nodes);
            for frontier in &mut self.frontiers {
                let part = frontier.part(layer);
                part.buckets.iter_mut().take(end).for_each(|bucket| *bucket = Bucket::default());
                if end == SHARDS {
                    *part = LayerPart::default();
                }
            }
            if let Some(scratch) = scratch.as_deref_mut().filter(|_| end == SHARDS) {
                scratch.forget(layer)?;
            }
            self.limits.report("nodes", self.progress.nodes, None);
        }
        Ok(())
    }

    /// The layers that have yet to be finished, perhaps more than once, with their bounds.
    fn pending(&self, scratch: Option<&Scratch>) -> impl Iterator<Item = (Layer, Score)> {
        let held = self
            .frontiers
            .iter()
            .flat_map(Frontier::layers)
            .map(|(layer, part)| (layer, part.bound));
        let all = held.chain(scratch.into_iter().flat_map(Scratch::layers));
        all.filter(|&(layer, _)| !self.progress.has_finished(layer))
    }

    /// The end of the wave that starts with the shard `first`, and the bytes of its records.
    fn wave_from(&self, layer: Layer, first: usize, scratch: Option<&Scratch>) -> (usize, usize) {
        let affordable = self.limits.whole_memory() / WAVES_IN_MEMORY / (self.growth + 2);
        let mut bytes = 0;
        for shard in first..SHARDS {
            let more =
                shard_bytes(&buckets_of(&self.frontiers, layer, shard), layer, shard, scratch);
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
        let lift = |frontier: &mut Frontier| std::mem::take(frontier.part(layer));
        let parents: Vec<LayerPart> = self.frontiers.iter_mut().map(lift).collect();
        let (plan, limits, bar) = (&self.plan, self.limits, self.progress.bar());
        let (words, next) = (plan.words(layer.stage), AtomicUsize::new(shards.start));
        let tallies = parallel::map(&mut self.frontiers, |frontier| {
            let (mut merger, mut successors) = (Merger::default(), Successors::default());
            let mut tally = Tally::default();
            while let shard = next.fetch_add(1, Ordering::Relaxed)
                && shard < shards.end
            {
                let buckets: Vec<_> =
                    parents.iter().filter_map(|part| part.buckets.get(shard)).collect();
                merger.begin(shard_bytes(&buckets, layer, shard, scratch));
                let mut add = |records: &[u64]| merger.add(records, words, plan.tags);
                buckets.iter().flat_map(|bucket| bucket.chunks()).for_each(&mut add);
                scratch.map_or(Ok(()), |scratch| scratch.read(layer, shard, words, &mut add))?;
                merger.finish(words, plan.tags, |run| {
                    limits.check()?;
                    let more = worker::expand(plan, layer, run, bar, &mut successors, frontier)?;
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
        for (frontier, part) in self.frontiers.iter_mut().zip(parents) {
            *frontier.part(layer) = part;
            frontier.flush_buffers(self.plan.chunk_words);
        }
        tallies
            .into_iter()
            .try_fold(Tally::default(), |sum, tally: Result<_, Halt>| Ok(sum.plus(tally?)))
    }
}

fn most_threads(spare_memory: usize) -> usize {
    (spare_memory / LEAST_BYTES_A_THREAD).max(2)
}

fn buckets_of(frontier: &[Frontier], layer: Layer, shard: usize) -> Vec<&Bucket> {
    frontier.iter().filter_map(|frontier| frontier.bucket(layer, shard)).collect()
}

fn shard_bytes(
    buckets: &[&Bucket],
    layer: Layer,
    shard: usize,
    scratch: Option<&Scratch>,
) -> usize {
    let held: usize = buckets.iter().map(|bucket| bucket.bytes()).sum();
    held + scratch.map_or(0, |scratch| scratch.bytes(layer, shard))
}
