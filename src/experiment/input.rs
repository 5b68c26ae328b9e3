//! Text files that the user names, as one axis of an experiment's grid.

use std::io::Read;
use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, ArgMatches, value_parser};
use flate2::Crc;

use super::Value;
use super::design::Factor;
use crate::play::Agent;
use crate::{Error, Result, files, inputs};

const MAX_BYTES: u64 = 1 << 24;
const SAMPLE_NAME: &str = "built-in";
/// The files may follow their flag, or stand alone.
const ARGUMENTS: [&str; 2] = ["files", "flagged files"];

/// The files that an experiment takes. See [`Experiment::files`](super::Experiment::files).
#[derive(Clone, Debug)]
pub(super) struct InputKind {
    pub(super) name: &'static str,
    pub(super) endings: &'static [&'static str],
    pub(super) sample: &'static str,
}

/// One file. It is read once, so saving it again during a run changes no row.
#[derive(Debug)]
pub(super) struct Input {
    pub(super) path: PathBuf,
    /// Its name in the rows, without its folder, which may be another on each machine.
    name: String,
    pub(super) text: String,
}

/// What the command line gives the trials to read.
#[derive(Debug, Default)]
pub(super) struct Inputs {
    /// The files of `--folder`, in the order of their trials.
    pub(super) folder: Vec<PathBuf>,
    /// The switches that were given with `--folder`.
    pub(super) switches: Vec<&'static str>,
    /// The files that are the values of the first parameter, if it takes files.
    pub(super) files: Vec<Input>,
    /// The values of the parameter of players, if there is one.
    pub(super) players: Vec<Agent>,
}

impl InputKind {
    pub(super) fn arguments(&self) -> [Arg; 2] {
        let Self { name, endings, .. } = self;
        let [alone, flagged] = ARGUMENTS.map(|id| {
            let paths = Arg::new(id).value_name("PATH").value_parser(value_parser!(PathBuf));
            paths.num_args(1..).action(ArgAction::Append)
        });
        let plural: &str = format!("{name}s").leak();
        [
            alone.help(format!("Each {name}'s file, or a folder of them ({})", endings.join(", "))),
            flagged.long(plural).alias(name).help(format!("Another way to name the {plural}")),
        ]
    }

    pub(super) fn are_named(matches: &ArgMatches) -> bool {
        ARGUMENTS.iter().any(|id| matches.contains_id(id))
    }

    /// The files that were named, each once and in one order however they were typed.
    pub(super) fn read(&self, matches: &ArgMatches, quick: bool) -> Result<Vec<Input>> {
        let mut found = Vec::new();
        for path in ARGUMENTS.iter().filter_map(|id| matches.get_many::<PathBuf>(id)).flatten() {
            let paths = if path.is_dir() {
                inputs::in_folder(path, self.endings)?
            } else {
                vec![path.clone()]
            };
            for path in paths {
                found.push(Input::read(&path)?);
            }
        }
        if found.is_empty() && quick {
            found.push(Input::new(Path::new(SAMPLE_NAME), self.sample.into()));
        }
        found.sort_by(|a, b| a.name.cmp(&b.name));
        found.dedup_by(|a, b| a.name == b.name && a.text == b.text);
        if let Some([a, b]) = found.array_windows().find(|[a, b]| a.name == b.name) {
            let (a, b) = (a.path.display(), b.path.display());
            return Err(Error::input(format!("{a} and {b} differ but have one name: rename one")));
        }
        if found.is_empty() {
            return Err(Error::input(format!(
                "no {} is named: give files or a folder, or --quick for a built-in one",
                self.name
            )));
        }
        Ok(found)
    }

    /// Paired, so that neither a file's name nor its place changes a seed.
    pub(super) fn factor(&self, inputs: &[Input]) -> Factor {
        let values = inputs.iter().map(|input| input.name.clone()).collect();
        Factor { name: self.name.into(), values, paired: true }
    }
}

impl Input {
    fn new(path: &Path, text: String) -> Self {
        // A control character would drive the terminal, and cannot stand in an SVG file.
        let escaped =
            |c: char| if c.is_control() { c.escape_default().collect() } else { c.into() };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let name = name.chars().map::<String, _>(escaped).collect::<String>();
        Self { path: path.into(), name: Value::from(name.as_str()).0, text }
    }

    fn read(path: &Path) -> Result<Self> {
        files::read(path, |file| {
            let mut bytes = Vec::new();
            file.take(MAX_BYTES).read_to_end(&mut bytes)?;
            if !file.fill_buf()?.is_empty() {
                return Err(Error::input("the file may hold at most 16 MiB"));
            }
            Ok(Self::new(path, files::decode_text(bytes)?))
        })
    }
}

pub(super) fn checksum(inputs: &[Input]) -> u32 {
    let mut crc = Crc::new();
    for input in inputs {
        crc.update(input.text.as_bytes());
        // No text holds this byte, so a line that moves to the next file changes the sum.
        crc.update(&[0]);
    }
    crc.sum()
}
