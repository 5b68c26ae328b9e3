//! The records that one thread has made for the layers to come.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::record::Tags;
use crate::rules::Score;

/// A layer's records are dealt to shards by the top byte of their hashes.
pub(super) const SHARDS: usize = 256;
const MOST_TRAY_RECORDS: usize = 32;
/// Trays are not counted against the memory limit, so like chunks they shrink with it.
const TRAYS_IN_A_CHUNK: usize = 16;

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

/// Records in chunks of two sizes, so that freed memory is soon used again.
#[derive(Default)]
pub(super) struct Pile {
    open: Vec<u64>,
    full: Vec<Vec<u64>>,
    full_words: usize,
}

impl Pile {
    /// Adds whole records.
    #[inline]
    pub(super) fn push(&mut self, records: &[u64], chunk_words: usize) {
        if self.open.capacity() - self.open.len() < records.len() {
            let is_small = self.full_words < chunk_words;
            self.turn_over((chunk_words / if is_small { 5 } else { 1 }).max(records.len()));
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
pub(super) struct Rack {
    /// A pile for each shard, or none at all.
    pub(super) piles: Vec<Pile>,
    /// The words of a record.
    pub(super) words: usize,
    /// A score that no line through these records can pass.
    pub(super) hope: Score,
    /// A tray for each shard, side by side. The piles lie on too many pages of memory to take
    /// records one by one.
    trays: Vec<u64>,
    tray_records: usize,
    /// The records in each tray.
    filled: Vec<u8>,
}

/// A rack for each number of moves, and within that for each stage.
#[derive(Default)]
pub(super) struct Racks(Vec<Vec<Rack>>);

impl Racks {
    /// The racks for this many moves, up to at least that for this stage.
    pub(super) fn up_to(&mut self, Layer { moves, stage }: Layer) -> &mut [Rack] {
        if self.0.len() <= moves {
            self.0.resize_with(moves + 1, Vec::new);
        }
        let racks = &mut self.0[moves];
        racks.resize_with(racks.len().max(stage as usize + 1), Rack::default);
        racks
    }

    pub(super) fn rack(&mut self, layer: Layer) -> &mut Rack {
        &mut self.up_to(layer)[layer.stage as usize]
    }

    /// The racks that are in use.
    pub(super) fn layers(&self) -> impl Iterator<Item = (Layer, &Rack)> {
        let all = self.0.iter().enumerate().flat_map(|(moves, racks)| {
            (0..).zip(racks).map(move |(stage, rack)| (Layer { moves, stage }, rack))
        });
        all.filter(|(_, rack)| !rack.piles.is_empty())
    }

    pub(super) fn empty_trays(&mut self, chunk_words: usize) {
        for rack in self.0.iter_mut().flatten() {
            (0..rack.piles.len()).for_each(|shard| rack.empty_tray(shard, chunk_words));
        }
    }

    pub(super) fn pile(&self, layer: Layer, shard: usize) -> Option<&Pile> {
        self.0.get(layer.moves)?.get(layer.stage as usize)?.piles.get(shard)
    }

    pub(super) fn bytes(&self) -> usize {
        self.layers().map(|(_, rack)| rack.bytes()).sum()
    }
}

impl Rack {
    pub(super) fn bytes(&self) -> usize {
        self.piles.iter().map(Pile::bytes).sum()
    }

    /// Makes it ready for records of so many words.
    #[cold]
    pub(super) fn open(&mut self, words: usize, chunk_words: usize) {
        self.tray_records = (chunk_words / TRAYS_IN_A_CHUNK / words).clamp(1, MOST_TRAY_RECORDS);
        self.piles.resize_with(SHARDS, Pile::default);
        self.trays.resize(SHARDS * self.tray_records * words, 0);
        self.filled.resize(SHARDS, 0);
        self.words = words;
    }

    /// Adds the record of a key and a tag. It is on its pile after [`Racks::empty_trays`].
    #[inline(always)]
    pub(super) fn file(&mut self, key: &[u64], tag: u64, tags: Tags, chunk_words: usize) {
        let (shard, words) = ((tags.hash(key) >> 56) as usize, key.len());
        let place = shard * self.tray_records + usize::from(self.filled[shard]);
        let record = &mut self.trays[place * words..][..words];
        record.copy_from_slice(key);
        record[words - 1] = key[words - 1] | tag;
        self.filled[shard] += 1;
        if usize::from(self.filled[shard]) == self.tray_records {
            self.empty_tray(shard, chunk_words);
        }
    }

    #[inline(never)]
    fn empty_tray(&mut self, shard: usize, chunk_words: usize) {
        let records = usize::from(std::mem::take(&mut self.filled[shard]));
        let tray = &self.trays[shard * self.tray_records * self.words..][..records * self.words];
        self.piles[shard].push(tray, chunk_words);
    }
}
