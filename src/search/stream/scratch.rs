//! Records on disk, in a folder for each question.
//!
//! A spill writes new files and then replaces the manifest, and only then removes the files that
//! are done with. So whenever the process dies, the manifest names a whole state of the search.

use std::fs::{self, File, TryLockError};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use flate2::Crc;
use serde::{Deserialize, Serialize};

use super::piles::{Layer, Pile, SHARDS};
use super::progress::Progress;
use crate::rules::Score;
use crate::search::stable_hash;
use crate::{Error, Result, files};

const FORMAT: u32 = 1;
const MANIFEST: &str = "manifest.json";
const LOCK: &str = "lock";
const RECORDS_A_READ: usize = 1 << 12;

pub(super) struct Scratch {
    folder: PathBuf,
    state: State,
    /// Keeps other processes out for as long as it is open.
    _lock: File,
}

#[derive(Serialize, Deserialize)]
struct Manifest<S> {
    format: u32,
    checksum: u32,
    state: S,
}

#[derive(Clone, Serialize, Deserialize)]
struct State {
    question: String,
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
    hope: Score,
    /// For each shard, where it ends and its CRC-32.
    shards: Vec<(u64, u32)>,
}

impl Spill {
    fn name(&self) -> String {
        format!("{}.records", self.number)
    }

    fn span(&self, shard: usize) -> std::ops::Range<u64> {
        shard.checked_sub(1).map_or(0, |before| self.shards[before].0)..self.shards[shard].0
    }
}

impl Scratch {
    /// Opens the question's own folder within `parent`, with whatever an earlier run saved there.
    pub(super) fn open(parent: &Path, question: String) -> Result<Self> {
        let folder = parent.join(format!("match3-{:016x}", stable_hash(&question)));
        let lock = fs::create_dir_all(&folder)
            .and_then(|()| File::create(folder.join(LOCK)))
            .map_err(|error| Error::from(error).in_file(parent))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Error::input("another search is using it").in_file(&folder),
            TryLockError::Error(error) => Error::from(error).in_file(&folder),
        })?;
        let state = State { question, progress: None, next: 0, spills: Vec::new() };
        let mut scratch = Self { folder, state, _lock: lock };
        let path = scratch.folder.join(MANIFEST);
        if path.exists() {
            let bytes = fs::read(&path).map_err(|error| Error::from(error).in_file(&path))?;
            scratch.state = scratch.parse(&bytes)?;
        }
        scratch.remove_strays()?;
        Ok(scratch)
    }

    fn parse(&self, bytes: &[u8]) -> Result<State> {
        let damaged = |_| self.damaged(MANIFEST);
        let manifest: Manifest<serde_json::Value> =
            serde_json::from_slice(bytes).map_err(damaged)?;
        if manifest.format != FORMAT {
            let message = format!("it has format {}, from a newer release", manifest.format);
            return Err(Error::input(message).in_file(&self.folder));
        }
        let state: State = serde_json::from_value(manifest.state).map_err(damaged)?;
        let is_sound =
            checksum(&state)? == manifest.checksum && state.question == self.state.question;
        if is_sound { Ok(state) } else { Err(self.damaged(MANIFEST)) }
    }

    fn damaged(&self, name: &str) -> Error {
        Error::input(format!("{name} is missing or damaged: remove this folder to start again"))
            .in_file(&self.folder)
    }

    pub(super) fn progress(&self) -> Option<Progress> {
        self.state.progress
    }

    /// The layer and the hope of each file.
    pub(super) fn layers(&self) -> impl Iterator<Item = (Layer, Score)> {
        self.state.spills.iter().map(|spill| (spill.layer, spill.hope))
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
                let mut file = File::open(self.folder.join(spill.name()))?;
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
            read().map_err(|error| self.damaged(&format!("{} ({error})", spill.name())))?;
            if crc.sum() != spill.shards[shard].1 {
                return Err(self.damaged(&spill.name()));
            }
        }
        Ok(())
    }

    /// Adds the `piles` of these layers, which have these hopes. If it fails, nothing has changed.
    pub(super) fn save<'a>(
        &mut self,
        progress: Progress,
        layers: &[(Layer, Score)],
        piles: &dyn Fn(Layer, usize) -> Vec<&'a Pile>,
    ) -> Result<()> {
        let mut state = State { progress: Some(progress), ..self.state.clone() };
        state.spills.retain(|spill| !progress.has_finished(spill.layer));
        let written = layers.iter().try_for_each(|&(layer, hope)| {
            let mut spill = Spill { number: state.next, layer, hope, shards: Vec::new() };
            self.write(&mut spill, piles)?;
            state.next += 1;
            state.spills.push(spill);
            Ok(())
        });
        let saved = written.and_then(|()| {
            let manifest = Manifest { format: FORMAT, checksum: checksum(&state)?, state: &state };
            files::write(&self.folder.join(MANIFEST), |out| {
                Ok(serde_json::to_writer(out, &manifest)?)
            })
        });
        if saved.is_ok() {
            self.state = state;
        }
        saved.and(self.remove_strays())
    }

    fn write<'a>(
        &self,
        spill: &mut Spill,
        piles: &dyn Fn(Layer, usize) -> Vec<&'a Pile>,
    ) -> Result<()> {
        files::write(&self.folder.join(spill.name()), |out| {
            let (mut end, mut bytes) = (0, Vec::new());
            for shard in 0..SHARDS {
                let mut crc = Crc::new();
                for chunk in piles(spill.layer, shard).into_iter().flat_map(Pile::chunks) {
                    bytes.clear();
                    bytes.extend(chunk.iter().flat_map(|word| word.to_le_bytes()));
                    crc.update(&bytes);
                    out.write_all(&bytes)?;
                    end += bytes.len() as u64;
                }
                spill.shards.push((end, crc.sum()));
            }
            Ok(())
        })
    }

    /// Removes the records that the manifest does not name, and any file left half written.
    fn remove_strays(&self) -> Result<()> {
        let remove = || -> std::io::Result<()> {
            for entry in fs::read_dir(&self.folder)? {
                let name = entry?.file_name().to_string_lossy().into_owned();
                let is_ours =
                    name.ends_with(".records") || name.starts_with(files::TEMPORARY_PREFIX);
                if is_ours && self.state.spills.iter().all(|spill| spill.name() != name) {
                    fs::remove_file(self.folder.join(name))?;
                }
            }
            Ok(())
        };
        remove().map_err(|error| Error::from(error).in_file(&self.folder))
    }

    /// Removes the folder of a search that is over.
    pub(super) fn remove(mut self) -> Result<()> {
        // Without its manifest, a folder that is half removed is only a fresh start.
        let _ = fs::remove_file(self.folder.join(MANIFEST));
        self.state.spills.clear();
        self.remove_strays()?;
        let _ = fs::remove_file(self.folder.join(LOCK)).and_then(|()| fs::remove_dir(&self.folder));
        Ok(())
    }
}

fn checksum(state: &State) -> Result<u32> {
    let mut crc = Crc::new();
    crc.update(&serde_json::to_vec(state)?);
    Ok(crc.sum())
}
