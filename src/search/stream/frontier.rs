//! The records that one thread has made for the layers to come.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::record::Tags;
use crate::rules::Score;

/// A layer's records are dealt to shards by the top byte of their hashes.
pub(super) const SHARDS: usize = 256;
const MOST_BUFFER_RECORDS: usize = 32;
/// Like chunks, buffers shrink with the memory limit.
const BUFFERS_IN_A_CHUNK: usize = 16;

/// Positions that are merged with each other. Every move leads to a later layer.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Layer {
    /// The moves played, or 0 if there is no limit on them.
    pub(super) moves: usize,
    pub(super) stage: u64,
}

impl Ord for Layer {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        (self.moves, Reverse(self.stage)).cmp(&(other.moves, Reverse(other.stage)))
    }
}

impl PartialOrd for Layer {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

/// Records in chunks of few sizes, so that freed memory is soon used again.
#[derive(Default)]
pub(super) struct Bucket {
    open: Vec<u64>,
    full: Vec<Vec<u64>>,
    full_words: usize,
}

impl Bucket {
    /// Adds records of so many words. Each chunk is filled, since room left in one is not counted.
    #[inline]
    pub(super) fn push(&mut self, mut records: &[u64], words: usize, chunk_words: usize) {
        while let room = self.open.capacity() - self.open.len()
            && room < records.len()
        {
            let (fitting, rest) = records.split_at(room / words * words);
            self.open.extend_from_slice(fitting);
            let is_small = self.full_words < chunk_words;
            self.turn_over((chunk_words / if is_small { 5 } else { 1 } / words).max(1) * words);
            records = rest;
        }
        self.open.extend_from_slice(records);
    }

    #[cold]
    fn turn_over(&mut self, chunk_words: usize) {
        let chunk = std::mem::replace(&mut self.open, Vec::with_capacity(chunk_words));
        self.full_words += chunk.len();
        self.full.extend(Some(chunk).filter(|chunk| !chunk.is_empty()));
    }

    pub(super) fn chunks(&self) -> impl Iterator<Item = &[u64]> {
        self.full.iter().chain([&self.open]).map(Vec::as_slice)
    }

    pub(super) fn bytes(&self) -> usize {
        8 * (self.full_words + self.open.len())
    }
}

/// One thread's part of a layer.
#[derive(Default)]
pub(super) struct LayerPart {
    /// A bucket for each shard, or none at all.
    pub(super) buckets: Vec<Bucket>,
    /// The words of a record.
    pub(super) words: usize,
    /// A score that no line through these records can pass.
    pub(super) bound: Score,
    /// A buffer for each shard, side by side. The buckets lie on too many pages of memory to take
    /// records one by one.
    buffers: Vec<u64>,
    buffer_records: usize,
    /// The records in each buffer.
    filled: Vec<u8>,
}

/// A part for each number of moves, and within that for each stage.
#[derive(Default)]
pub(super) struct Frontier(Vec<Vec<LayerPart>>);

impl Frontier {
    /// The parts for this many moves, up to at least that for this stage.
    pub(super) fn up_to(&mut self, Layer { moves, stage }: Layer) -> &mut [LayerPart] {
        if self.0.len() <= moves {
            self.0.resize_with(moves + 1, Vec::new);
        }
        let parts = &mut self.0[moves];
        parts.resize_with(parts.len().max(stage as usize + 1), LayerPart::default);
        parts
    }

    pub(super) fn part(&mut self, layer: Layer) -> &mut LayerPart {
        &mut self.up_to(layer)[layer.stage as usize]
    }

    /// The parts that are in use.
    pub(super) fn layers(&self) -> impl Iterator<Item = (Layer, &LayerPart)> {
        let all = self.0.iter().enumerate().flat_map(|(moves, parts)| {
            (0..).zip(parts).map(move |(stage, part)| (Layer { moves, stage }, part))
        });
        all.filter(|(_, part)| !part.buckets.is_empty())
    }

    pub(super) fn flush_buffers(&mut self, chunk_words: usize) {
        for part in self.0.iter_mut().flatten() {
            (0..part.buckets.len()).for_each(|shard| part.flush_buffer(shard, chunk_words));
        }
    }

    pub(super) fn bucket(&self, layer: Layer, shard: usize) -> Option<&Bucket> {
        self.0.get(layer.moves)?.get(layer.stage as usize)?.buckets.get(shard)
    }
}

impl LayerPart {
    pub(super) fn bytes(&self) -> usize {
        self.buckets.iter().map(Bucket::bytes).sum()
    }

    /// Makes it ready for records of so many words.
    #[cold]
    pub(super) fn open(&mut self, words: usize, chunk_words: usize) {
        self.buffer_records =
            (chunk_words / BUFFERS_IN_A_CHUNK / words).clamp(1, MOST_BUFFER_RECORDS);
        self.buckets.resize_with(SHARDS, Bucket::default);
        self.buffers.resize(SHARDS * self.buffer_records * words, 0);
        self.filled.resize(SHARDS, 0);
        self.words = words;
    }

    /// Adds the record of a key and a tag. It is in its bucket after [`Frontier::flush_buffers`].
    #[inline(always)]
    pub(super) fn file(&mut self, key: &[u64], tag: u64, tags: Tags, chunk_words: usize) {
        let (shard, words) = ((tags.hash(key) >> 56) as usize, key.len());
        let place = shard * self.buffer_records + usize::from(self.filled[shard]);
        let record = &mut self.buffers[place * words..][..words];
        record.copy_from_slice(key);
        record[words - 1] = key[words - 1] | tag;
        self.filled[shard] += 1;
        if usize::from(self.filled[shard]) == self.buffer_records {
            self.flush_buffer(shard, chunk_words);
        }
    }

    #[inline(never)]
    fn flush_buffer(&mut self, shard: usize, chunk_words: usize) {
        let records = usize::from(std::mem::take(&mut self.filled[shard]));
        let buffer =
            &self.buffers[shard * self.buffer_records * self.words..][..records * self.words];
        self.buckets[shard].push(buffer, self.words, chunk_words);
    }
}
