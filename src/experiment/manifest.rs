//! The JSON file that says how a set of rows was made.

use std::path::Path;
use std::time::SystemTime;
use std::{env, fs, thread};

use serde::{Deserialize, Serialize};

use super::design::Design;
use super::rows::Fingerprint;
use super::shard::Shard;
use crate::{Error, Result, files};

/// Rises whenever older releases could misread the files.
const FORMAT: u64 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Manifest {
    format: u64,
    #[serde(flatten)]
    pub(super) design: Design,
    pub(super) shard: Shard,
    /// Set once every row is on disk.
    pub(super) finished: Option<Fingerprint>,
    /// The processes that made the rows: more than one after resuming or merging.
    pub(super) runs: Vec<Run>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Run {
    command: Vec<String>,
    #[serde(default)]
    version: String,
    started_unix_time: u64,
    threads: usize,
    machine: Machine,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Machine {
    host: Option<String>,
    system: String,
    processor: Option<String>,
    cores: Option<usize>,
    slurm_job: Option<String>,
}

impl Manifest {
    pub(super) fn new(design: Design, shard: Shard) -> Self {
        Self { format: FORMAT, design, shard, finished: None, runs: Vec::new() }
    }

    pub(super) fn read(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u64,
        }
        files::read(path, |file| {
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes)?;
            let text = files::decode_text(bytes)?;
            let Versioned { format } = match serde_json::from_str(&text) {
                Err(error) if error.is_eof() => return Err(Error::input("the file is truncated")),
                parsed => parsed?,
            };
            if format != FORMAT {
                return Err(Error::input(format!(
                    "the manifest is in format {format}, and this release reads format {FORMAT}"
                )));
            }
            let mut manifest: Self = serde_json::from_str(&text)?;
            for run in manifest.runs.iter_mut().filter(|run| run.version.is_empty()) {
                run.version.clone_from(&manifest.design.version);
            }
            manifest.design.validate()?;
            Ok(manifest)
        })
    }

    pub(super) fn save(&self, path: &Path) -> Result<()> {
        files::write(path, |out| {
            serde_json::to_writer_pretty(&mut *out, self)?;
            Ok(writeln!(out)?)
        })
    }
}

impl Run {
    pub(super) fn this_process(threads: usize) -> Self {
        Self {
            command: env::args_os().map(|word| word.to_string_lossy().into()).collect(),
            version: env!("CARGO_PKG_VERSION").into(),
            started_unix_time: SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs()),
            threads,
            machine: Machine::this_one(),
        }
    }
}

impl Machine {
    fn this_one() -> Self {
        let host = fs::read_to_string("/proc/sys/kernel/hostname")
            .or_else(|_| env::var("HOSTNAME").or_else(|_| env::var("COMPUTERNAME")));
        let processors = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let model = processors.lines().find_map(|line| line.strip_prefix("model name"));
        Self {
            host: host.ok().map(|name| name.trim().into()),
            system: format!("{} {}", env::consts::OS, env::consts::ARCH),
            processor: model.map(|rest| rest.trim_start_matches([':', ' ', '\t']).into()),
            cores: thread::available_parallelism().ok().map(usize::from),
            slurm_job: env::var("SLURM_JOB_ID").ok(),
        }
    }
}
