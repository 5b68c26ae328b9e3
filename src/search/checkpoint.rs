//! A search's own folder within a scratch folder, and the manifest that says how far it has come.

use std::fs::{self, File};
use std::io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
use std::path::{Path, PathBuf};

use flate2::Crc;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::stable_hash;
use crate::{Error, ErrorKind, Result, Stop, files};

const FORMAT: u32 = 1;
const MANIFEST: &str = "manifest.json";
const LOCK: &str = "lock";

pub(crate) struct Folder {
    path: PathBuf,
    question: String,
    /// Keeps other processes out for as long as it is open.
    _lock: File,
}

#[derive(Serialize, Deserialize)]
struct Manifest<S> {
    format: u32,
    checksum: u32,
    state: S,
}

#[derive(Serialize, Deserialize)]
struct State<S> {
    question: String,
    #[serde(flatten)]
    own: S,
}

impl Folder {
    /// Opens the folder for a `question`, which is all that two searches must share if one is to go
    /// on from the other.
    pub(crate) fn open(parent: &Path, question: String) -> Result<Self> {
        let path = parent.join(format!("match3-{:016x}", stable_hash(&question)));
        let lock = fs::create_dir_all(&path)
            .and_then(|()| files::lock(&path.join(LOCK)))
            .map_err(|error| Error::from(error).in_file(parent))?
            .ok_or_else(|| Error::input("another search is using it").in_file(&path))?;
        Ok(Self { path, question, _lock: lock })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// What was last saved, if anything was.
    pub(crate) fn load<S: Serialize + DeserializeOwned>(&self) -> Result<Option<S>> {
        let (path, damaged) = (self.path.join(MANIFEST), |_| self.damaged_manifest());
        if !path.exists() {
            return Ok(None);
        }
        let bytes = fs::read(&path).map_err(|error| Error::from(error).in_file(&path))?;
        let manifest: Manifest<serde_json::Value> =
            serde_json::from_slice(&bytes).map_err(damaged)?;
        if manifest.format != FORMAT {
            let message = format!("it has format {}, from a newer release", manifest.format);
            return Err(Error::input(message).in_file(&self.path));
        }
        let state: State<S> = serde_json::from_value(manifest.state).map_err(damaged)?;
        if checksum(&state)? != manifest.checksum || state.question != self.question {
            return Err(self.damaged_manifest());
        }
        // A kill may have come between the manifest and its sync.
        self.sync()?;
        Ok(Some(state.own))
    }

    /// Replaces the manifest. If it fails, either one may be found later.
    pub(crate) fn save(&self, own: &impl Serialize) -> Result<()> {
        // The manifest must not reach the disk before any files that it names.
        self.sync()?;
        let state = State { question: self.question.clone(), own };
        let manifest = Manifest { format: FORMAT, checksum: checksum(&state)?, state };
        files::write(&self.path.join(MANIFEST), |out| Ok(serde_json::to_writer(out, &manifest)?))?;
        self.sync()
    }

    /// A full disk stops a search, and any other trouble fails it.
    pub(crate) fn as_stop(error: Error) -> Result<Stop> {
        match error.kind() {
            ErrorKind::Io(StorageFull | QuotaExceeded | FileTooLarge) => Ok(Stop::DiskFull),
            _ => Err(error),
        }
    }

    pub(crate) fn damaged_manifest(&self) -> Error {
        self.damaged(MANIFEST)
    }

    pub(super) fn damaged(&self, name: &str) -> Error {
        Error::input(format!("{name} is missing or damaged: remove this folder to start again"))
            .in_file(&self.path)
    }

    /// Removes the files of records that are not `needed`, and any half manifest.
    pub(super) fn remove_strays(&self, needed: &[String]) -> Result<()> {
        let remove = || -> std::io::Result<()> {
            for entry in fs::read_dir(&self.path)? {
                let name = entry?.file_name().to_string_lossy().into_owned();
                let is_ours =
                    name.ends_with(".records") || name.starts_with(files::TEMPORARY_PREFIX);
                if is_ours && !needed.contains(&name) {
                    fs::remove_file(self.path.join(name))?;
                }
            }
            Ok(())
        };
        remove().map_err(|error| Error::from(error).in_file(&self.path))
    }

    /// Removes the folder of a search that is over.
    pub(crate) fn remove(self) -> Result<()> {
        // Without its manifest, a folder that is half removed is only a fresh start.
        let _ = fs::remove_file(self.path.join(MANIFEST));
        self.sync()?;
        self.remove_strays(&[])?;
        let _ = fs::remove_file(self.path.join(LOCK)).and_then(|()| fs::remove_dir(&self.path));
        Ok(())
    }

    fn sync(&self) -> Result<()> {
        files::sync_folder(&self.path).map_err(|error| Error::from(error).in_file(&self.path))
    }
}

fn checksum(state: &impl Serialize) -> Result<u32> {
    let mut crc = Crc::new();
    crc.update(&serde_json::to_vec(state)?);
    Ok(crc.sum())
}
