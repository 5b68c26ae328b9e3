//! Records on disk, in a folder for each question.
//!
//! A checkpoint puts all records in files and then replaces the manifest. A file that the manifest
//! names is never changed or removed. So whenever the process dies, the manifest gives a whole state
//! of the search, and any other file is a stray.

use std::fs::File;
use std::io::{BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use flate2::Crc;
use serde::{Deserialize, Serialize};

use super::frontier::{Bucket, Layer, SHARDS};
use super::progress::Progress;
use crate::rules::Score;
use crate::search::checkpoint::Folder;
use crate::{Error, Result, parallel};

const RECORDS_A_READ: usize = 1 << 12;
const BYTES_A_WRITE: usize = 1 << 18;
/// The most work that a kill can lose.
const CHECKPOINT_EVERY: Duration = Duration::from_secs(600);
/// Where records must be spilled anyway, checkpoints may take one part in this many of the time.
const CHECKPOINT_SHARE: u32 = 40;

/// Gives each thread's bucket for a layer and a shard.
type Buckets<'f, 'a> = dyn Fn(Layer, usize) -> Vec<&'a Bucket> + Sync + 'f;

pub(super) struct Scratch {
    folder: Folder,
    state: State,
    /// The files that the manifest names.
    committed: Vec<String>,
    /// When the last checkpoint ended, and how long it took.
    checkpoint: (Instant, Duration),
}

#[derive(Default, Serialize, Deserialize)]
struct State {
    progress: Option<Progress>,
    /// The number of the next file.
    next: u64,
    spills: Vec<Spill>,
}

/// A file of one layer's records, shard after shard, as little-endian words.
#[derive(Clone, Serialize, Deserialize)]
struct Spill {
    number: u64,
    layer: Layer,
    #[serde(rename = "hope")]
    bound: Score,
    /// For each shard, where it ends and its CRC-32.
    shards: Vec<(u64, u32)>,
}

impl State {
    fn names(&self) -> Vec<String> {
        self.spills.iter().map(Spill::name).collect()
    }
}

impl Spill {
    fn name(&self) -> String {
        format!("{}.records", self.number)
    }

    fn span(&self, shard: usize) -> std::ops::Range<u64> {
        shard.checked_sub(1).map_or(0, |before| self.shards[before].0)..self.shards[shard].0
    }

    fn write(&mut self, path: &Path, buckets: &Buckets) -> std::io::Result<()> {
        let mut out = BufWriter::with_capacity(BYTES_A_WRITE, File::create(path)?);
        let (mut end, mut bytes) = (0, Vec::new());
        for shard in 0..SHARDS {
            let mut crc = Crc::new();
            for chunk in buckets(self.layer, shard).into_iter().flat_map(Bucket::chunks) {
                bytes.clear();
                bytes.extend(chunk.iter().flat_map(|word| word.to_le_bytes()));
                crc.update(&bytes);
                out.write_all(&bytes)?;
                end += bytes.len() as u64;
            }
            self.shards.push((end, crc.sum()));
        }
        out.flush()
    }
}

impl Scratch {
    /// Opens the question's own folder within `parent`, with whatever an earlier run saved there.
    pub(super) fn open(parent: &Path, question: String) -> Result<Self> {
        let folder = Folder::open(parent, question)?;
        let state: State = folder.load()?.unwrap_or_default();
        let (committed, checkpoint) = (state.names(), (Instant::now(), Duration::ZERO));
        folder.remove_strays(&committed)?;
        Ok(Self { folder, state, committed, checkpoint })
    }

    pub(super) fn progress(&self) -> Option<Progress> {
        self.state.progress
    }

    /// The layer and the bound of each file.
    pub(super) fn layers(&self) -> impl Iterator<Item = (Layer, Score)> {
        self.state.spills.iter().map(|spill| (spill.layer, spill.bound))
    }

    fn spills_of(&self, layer: Layer) -> impl Iterator<Item = &Spill> {
        self.state.spills.iter().filter(move |spill| spill.layer == layer)
    }

    pub(super) fn bytes(&self, layer: Layer, shard: usize) -> usize {
        let spans = self.spills_of(layer).map(|spill| spill.span(shard));
        spans.map(|span| (span.end - span.start) as usize).sum()
    }

    /// Shows `visit` the records of a shard, which have so many `words`. If they prove to be
    /// damaged, that is an error.
    pub(super) fn read(
        &self,
        layer: Layer,
        shard: usize,
        words: usize,
        visit: &mut dyn FnMut(&[u64]),
    ) -> Result<()> {
        let (mut bytes, mut records) = (Vec::new(), Vec::new());
        for spill in self.spills_of(layer).filter(|spill| !spill.span(shard).is_empty()) {
            let (span, mut crc) = (spill.span(shard), Crc::new());
            let mut read = || -> std::io::Result<()> {
                let mut file = File::open(self.folder.path().join(spill.name()))?;
                file.seek(SeekFrom::Start(span.start))?;
                for start in span.clone().step_by(8 * words * RECORDS_A_READ) {
                    bytes.resize((8 * words * RECORDS_A_READ).min((span.end - start) as usize), 0);
                    file.read_exact(&mut bytes)?;
                    crc.update(&bytes);
                    records.clear();
                    records
                        .extend(bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)));
                    visit(&records);
                }
                Ok(())
            };
            read().map_err(|error| self.folder.damaged(&format!("{} ({error})", spill.name())))?;
            if crc.sum() != spill.shards[shard].1 {
                return Err(self.folder.damaged(&spill.name()));
            }
        }
        Ok(())
    }

    /// Adds the `buckets` of these layers, which have these bounds. If it fails, none is added.
    pub(super) fn add(&mut self, layers: &[(Layer, Score)], buckets: &Buckets) -> Result<()> {
        let numbered = (self.state.next..).zip(layers);
        self.state.next += layers.len() as u64;
        let written = parallel::map(numbered, |(number, &(layer, bound))| {
            let mut spill = Spill { number, layer, bound, shards: Vec::new() };
            let path = self.folder.path().join(spill.name());
            spill.write(&path, buckets).map_err(|error| Error::from(error).in_file(&path))?;
            Ok(spill)
        });
        self.state.spills.extend(written.into_iter().collect::<Result<Vec<_>>>()?);
        Ok(())
    }

    /// Lets go of the files of a layer that is finished.
    pub(super) fn forget(&mut self, layer: Layer) -> Result<()> {
        if self.spills_of(layer).next().is_none() {
            return Ok(());
        }
        self.state.spills.retain(|spill| spill.layer != layer);
        self.remove_strays()
    }

    pub(super) fn is_checkpoint_due(&self, is_spilling: bool) -> bool {
        let (ended, cost) = self.checkpoint;
        let pause = if is_spilling { cost * CHECKPOINT_SHARE } else { CHECKPOINT_EVERY };
        ended.elapsed() >= pause.min(CHECKPOINT_EVERY)
    }

    /// Ends a checkpoint, once all records have been added. If it fails, the last one stands.
    pub(super) fn commit(&mut self, progress: Progress, started: Instant) -> Result<()> {
        self.state.progress = Some(progress);
        let names = self.state.names();
        for name in names.iter().filter(|name| !self.committed.contains(name)) {
            let path = self.folder.path().join(name);
            let synced = File::options().write(true).open(&path).and_then(|file| file.sync_data());
            synced.map_err(|error| Error::from(error).in_file(&path))?;
        }
        // Until the new manifest is on the disk, either may be the one that is found.
        self.committed.extend(names.iter().cloned());
        self.folder.save(&self.state)?;
        (self.committed, self.checkpoint) = (names, (Instant::now(), started.elapsed()));
        self.remove_strays()
    }

    /// Removes the records that neither this run nor the manifest needs.
    fn remove_strays(&self) -> Result<()> {
        self.folder.remove_strays(&[self.state.names(), self.committed.clone()].concat())
    }

    /// Leaves only the last checkpoint.
    pub(super) fn close(mut self) -> Result<()> {
        self.state.spills.clear();
        self.remove_strays()
    }

    /// Removes the folder of a search that is over.
    pub(super) fn remove(self) -> Result<()> {
        self.folder.remove()
    }
}
