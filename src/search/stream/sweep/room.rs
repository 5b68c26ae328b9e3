//! Making room for a wave, by merging records early or by spilling them.

use std::collections::BTreeMap;

use super::{LAYERS_IN_SPARE, Sweep, buckets_of, most_threads};
use crate::rules::Score;
use crate::search::checkpoint::Folder;
use crate::search::halt::Halt;
use crate::search::stream::frontier::{Bucket, Frontier, Layer, LayerPart, SHARDS};
use crate::search::stream::merge::Merger;
use crate::search::stream::scratch::Scratch;
use crate::search::stream::worker::Plan;
use crate::{Error, memory, parallel};

/// A layer is merged again once it has grown by one part in this many.
const GROWTH_WORTH_MERGING: usize = 8;
/// About what a bucket and its buffer take, apart from chunks.
const BUCKET_BYTES: usize = 128;
/// What the allocator wastes beside its share of the spare memory.
const ALLOCATOR_BYTES: usize = 8 << 20;

/// The part of a layer that is in memory.
#[derive(Clone, Copy, Default)]
struct Held {
    bytes: usize,
    bound: Score,
}

impl Sweep<'_> {
    /// The bytes that count against the limit: the records, and the buffers that do not fit the
    /// spare memory. Those are reckoned for the most threads, so that threads cannot affect it.
    pub(super) fn bytes(&self) -> usize {
        let (layers, spare) = (self.held(), self.limits.spare_memory());
        let half_open_chunks = spare / LAYERS_IN_SPARE / 2;
        let buffers =
            layers.len() * (half_open_chunks + most_threads(spare) * SHARDS * BUCKET_BYTES);
        let excess = (buffers + ALLOCATOR_BYTES).saturating_sub(spare / 2).min(spare);
        excess + layers.values().map(|held| held.bytes).sum::<usize>()
    }

    /// Tries to free `needed` bytes.
    pub(super) fn make_room(
        &mut self,
        needed: usize,
        scratch: Option<&mut Scratch>,
    ) -> Result<(), Halt> {
        let memory = self.limits.whole_memory();
        let is_crowded = self.bytes() + needed > memory - memory / 8;
        if is_crowded {
            self.tidy()?;
        }
        let Some(scratch) = scratch else { return Ok(()) };
        // If merging has freed little, it would soon have to be done again.
        let must_spill = is_crowded && self.bytes() + needed > memory - memory / 3;
        if scratch.is_checkpoint_due(must_spill) {
            self.checkpoint(scratch)
        } else if must_spill {
            self.spill((memory / 3).saturating_sub(needed), scratch)
        } else {
            Ok(())
        }
    }

    /// Spills all records, so that another run can go on from here.
    pub(super) fn checkpoint(&mut self, scratch: &mut Scratch) -> Result<(), Halt> {
        let started = std::time::Instant::now();
        self.spill(0, scratch)?;
        scratch.commit(self.progress, started).map_err(disk_trouble)
    }

    /// Spills the layers whose turns are furthest off, until at most `kept` bytes are left.
    fn spill(&mut self, kept: usize, scratch: &mut Scratch) -> Result<(), Halt> {
        let mut bytes = 0;
        let beyond = self.held().into_iter().filter(|(_, held)| {
            bytes += held.bytes;
            bytes > kept
        });
        let layers: Vec<_> = beyond.map(|(layer, held)| (layer, held.bound)).collect();
        let buckets = |layer, shard| buckets_of(&self.frontiers, layer, shard);
        scratch.add(&layers, &buckets).map_err(disk_trouble)?;
        for (layer, _) in layers {
            self.frontiers
                .iter_mut()
                .for_each(|frontier| *frontier.part(layer) = LayerPart::default());
            self.tidy_bytes.remove(&layer);
        }
        Ok(())
    }

    /// Merges equal records ahead of their layers' turns.
    fn tidy(&mut self) -> Result<(), Halt> {
        for (layer, held) in self.held() {
            let tidy = self.tidy_bytes.get(&layer).copied().unwrap_or(0);
            if held.bytes > tidy + tidy / GROWTH_WORTH_MERGING {
                self.limits.check()?;
                let bytes = merge(&self.plan, layer, &mut self.frontiers)?;
                self.tidy_bytes.insert(layer, bytes);
            }
        }
        memory::release();
        Ok(())
    }

    fn held(&self) -> BTreeMap<Layer, Held> {
        let mut layers = BTreeMap::<_, Held>::new();
        for (layer, part) in self.frontiers.iter().flat_map(Frontier::layers) {
            let held = layers.entry(layer).or_default();
            (held.bytes, held.bound) = (held.bytes + part.bytes(), held.bound.max(part.bound));
        }
        layers
    }
}

/// Leaves one record for each of a layer's keys, and returns their bytes.
fn merge(plan: &Plan, layer: Layer, frontier: &mut [Frontier]) -> Result<usize, Halt> {
    let (words, &Plan { tags, chunk_words, .. }) = (plan.words(layer.stage), plan);
    let mut shards: Vec<Vec<&mut Bucket>> = (0..SHARDS).map(|_| Vec::new()).collect();
    for frontier in frontier {
        shards
            .iter_mut()
            .zip(&mut frontier.part(layer).buckets)
            .for_each(|(all, own)| all.push(own));
    }
    let merged = parallel::map(shards.chunks_mut(8), |shards| {
        let (mut merger, mut bytes) = (Merger::default(), 0);
        for buckets in shards {
            merger.begin(buckets.iter().map(|bucket| bucket.bytes()).sum());
            for bucket in buckets.iter_mut() {
                let taken: Bucket = std::mem::take(bucket);
                taken.chunks().for_each(|records| merger.add(records, words, tags));
            }
            merger.finish(words, tags, |run| {
                bytes += size_of_val(run);
                buckets[0].push(run, words, chunk_words);
                Ok(())
            })?;
        }
        Ok(bytes)
    });
    merged.into_iter().sum()
}

fn disk_trouble(error: Error) -> Halt {
    Folder::as_stop(error).map_or_else(Halt::from, Halt::from)
}
