//! A level as people write it: keys in a TOML file, with flags of the same names laid over them.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue};
use toml::{Spanned, Value};

use super::Invalid;
use super::options::{Kind, OptionSpec};
use crate::{Error, Result, files};

const MAX_BYTES: u64 = 1 << 24;

/// A level's options by name, each with a value as it is written after its flag.
///
/// ```
/// use match3_lab::rules::{Settings, Spawner};
///
/// let level = Settings::default().with("refill", "uniform")?.with("colours", 5)?.level()?;
/// assert_eq!(level.rules.spawner, Spawner::Uniform { colours: 5 });
/// # Ok::<(), match3_lab::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Settings {
    file: Option<PathBuf>,
    entries: BTreeMap<&'static str, Entry>,
}

#[derive(Clone, Debug)]
struct Entry {
    value: Value,
    origin: Origin,
    /// In a level file, the line of each table that the value holds.
    table_lines: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Origin {
    Flag,
    /// This line of the level file.
    Line(usize),
    /// The game that is being resumed.
    Saved,
}

impl Settings {
    /// The same settings with the option `key` set. Fails if there is no such option.
    pub fn with(self, key: &str, value: impl Display) -> Result<Self> {
        self.with_entry(key, &value, Origin::Flag)
    }

    /// Takes the option `key` from a saved game, unless it is set.
    pub(super) fn or_saved(self, key: &str, value: impl Display) -> Result<Self> {
        if self.has(key) { Ok(self) } else { self.with_entry(key, &value, Origin::Saved) }
    }

    fn with_entry(mut self, key: &str, value: &dyn Display, origin: Origin) -> Result<Self> {
        let option = OptionSpec::find(key).map_err(Error::input)?;
        let value = option.kind.read(&value.to_string());
        self.entries.insert(option.key, Entry { value, origin, table_lines: Vec::new() });
        Ok(self)
    }

    /// The names among which the option `key` chooses. There are none if it takes another value.
    pub fn choices(key: &str) -> &'static [&'static str] {
        match OptionSpec::find(key) {
            Ok(OptionSpec { kind: Kind::Choice(names), .. }) => names,
            _ => &[],
        }
    }

    pub(crate) fn read(path: &Path) -> Result<Self> {
        Self::of_file(&Self::bytes_of(path)?, path)
    }

    pub(crate) fn bytes_of(path: &Path) -> Result<Vec<u8>> {
        files::read(path, |input| {
            let mut bytes = Vec::new();
            if input.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
                return Err(Error::input("a level file may hold at most 16 MiB"));
            }
            Ok(bytes)
        })
    }

    /// The settings in the `bytes` of the file at `path`.
    pub(crate) fn of_file(bytes: &[u8], path: &Path) -> Result<Self> {
        let settings = files::with_text(bytes, Self::parse).map_err(|error| error.in_file(path))?;
        if settings.entries.is_empty() {
            return Err(Error::input("the level file sets nothing").in_file(path));
        }
        Ok(Self { file: Some(path.into()), ..settings })
    }

    pub(crate) fn parse(text: &str) -> Result<Self> {
        let mut entries = BTreeMap::new();
        for (key, value) in from_toml::<BTreeMap<Spanned<String>, Value>>(text)? {
            // This table says what play should do, and has no effect on it.
            if key.get_ref() == "gadget" && value.is_table() {
                continue;
            }
            let line = line_at(text, key.span().start);
            let option = OptionSpec::find(key.get_ref()).map_err(|why| at_line(line, &why))?;
            let table_lines = table_lines(text, option.key, &value);
            entries.insert(option.key, Entry { value, origin: Origin::Line(line), table_lines });
        }
        Ok(Self { file: None, entries })
    }

    pub(super) fn blame(&self, invalid: Invalid) -> Error {
        let line = match self.origin(invalid.key) {
            None => return invalid.into(),
            Some(Origin::Saved) => return Error::from(invalid).at("the saved game"),
            Some(Origin::Flag) => {
                return Error::input(invalid.reason).at(format_args!("--{}", invalid.key));
            }
            Some(Origin::Line(line)) => {
                let lines = &self.entries[invalid.key].table_lines;
                invalid.table.and_then(|table| lines.get(table).copied()).unwrap_or(line)
            }
        };
        let error = Error::from(invalid).at(format_args!("line {line}"));
        match &self.file {
            Some(path) => error.in_file(path),
            None => error,
        }
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        self.entries.contains_key(key)
    }

    pub(crate) fn is_flag(&self, key: &str) -> bool {
        self.origin(key) == Some(Origin::Flag)
    }

    fn origin(&self, key: &str) -> Option<Origin> {
        self.entries.get(key).map(|entry| entry.origin)
    }

    /// The value of `key`, if it is set.
    pub(super) fn get<T: DeserializeOwned>(&self, key: &'static str) -> Result<Option<T>, Invalid> {
        let kind = OptionSpec::find(key).map_err(|why| Invalid::new(key, why))?.kind;
        let Some(Entry { value, .. }) = self.entries.get(key) else { return Ok(None) };
        let refusal = || format!("expected {}, not {:.40}", kind.expected(), value.to_string());
        let admitted = kind.admit(value).and_then(|value| value.try_into().ok());
        admitted.map(Some).ok_or_else(|| Invalid::new(key, refusal()))
    }

    /// Refuses `key`, which has no effect given `ruling`, unless a flag has overruled the file. A
    /// saved game's rules are compared later, as a whole.
    pub(super) fn refuse_unused(
        &self,
        key: &'static str,
        ruling: &str,
        reason: &str,
    ) -> Result<(), Invalid> {
        let is_allowed = match self.origin(key) {
            None | Some(Origin::Saved) => true,
            Some(Origin::Line(_)) => self.is_flag(ruling),
            Some(Origin::Flag) => false,
        };
        super::require(is_allowed, key, reason)
    }
}

/// Parses the text of a level's file. An error names its line.
pub(crate) fn from_toml<T: DeserializeOwned>(text: &str) -> Result<T> {
    toml::from_str(text).map_err(|error| {
        at_line(line_at(text, error.span().map_or(0, |span| span.start)), error.message())
    })
}

/// The line on which each table in the `value` of `key` starts. Named ones are in sorted order.
fn table_lines(text: &str, key: &str, value: &Value) -> Vec<usize> {
    /// No level may have more tables under one key.
    const MOST: usize = 65;
    let has_tables = value.is_table() || value.get(0).is_some_and(Value::is_table);
    let Some(Ok(file)) = has_tables.then(|| DeTable::parse(text)) else { return Vec::new() };
    let starts: Vec<usize> = match file.get_ref().get(key).map(Spanned::get_ref) {
        Some(DeValue::Array(tables)) => tables.iter().map(|table| table.span().start).collect(),
        Some(DeValue::Table(tables)) => tables.keys().map(|name| name.span().start).collect(),
        _ => Vec::new(),
    };
    starts.into_iter().take(MOST).map(|start| line_at(text, start)).collect()
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

fn at_line(line: usize, message: &str) -> Error {
    Error::input(message).at(format_args!("line {line}"))
}
