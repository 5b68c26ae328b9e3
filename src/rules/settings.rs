//! A level as people write it: keys in a TOML file, with flags of the same names laid over them.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use toml::{Spanned, Value};

use super::level_keys::{self, KEYS};
use super::{Invalid, Level};
use crate::board::{Board, decode_text};
use crate::{Error, Result, files};

const MAX_BYTES: u64 = 1 << 24;

/// Keys and values, each of which knows where it came from, so that an error can say.
#[derive(Debug, Default)]
pub(crate) struct Settings {
    file: Option<PathBuf>,
    entries: BTreeMap<String, Entry>,
}

#[derive(Debug)]
struct Entry {
    value: Value,
    /// Its line in the file, or `None` for a flag.
    line: Option<usize>,
}

impl Settings {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let settings = files::read(path, |input| {
            let mut bytes = Vec::new();
            if input.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
                return Err(Error::input("a level file may hold at most 16 MiB"));
            }
            let settings = Self::parse(&decode_text(bytes)?)?;
            if settings.entries.is_empty() {
                return Err(Error::input("the level file sets nothing"));
            }
            Ok(settings)
        })?;
        Ok(Self { file: Some(path.into()), ..settings })
    }

    pub(super) fn parse(text: &str) -> Result<Self> {
        let line_at = |offset| 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        let at_line = |offset, message: &str| {
            Error::input(message).at(format_args!("line {}", line_at(offset)))
        };
        let table: BTreeMap<Spanned<String>, Value> = toml::from_str(text)
            .map_err(|error| at_line(error.span().map_or(0, |span| span.start), error.message()))?;
        let mut entries = BTreeMap::new();
        for (key, value) in table {
            let (offset, key) = (key.span().start, key.into_inner());
            if !KEYS.contains(&key.as_str()) {
                let message = format!("unknown key `{key:.40}`: expected {}", KEYS.join(", "));
                return Err(at_line(offset, &message));
            }
            entries.insert(key, Entry { value, line: Some(line_at(offset)) });
        }
        Ok(Self { file: None, entries })
    }

    /// Sets `key` as a flag does, if the flag was given.
    pub(crate) fn set(&mut self, key: &str, value: Option<impl Into<Value>>) {
        debug_assert!(KEYS.contains(&key));
        if let Some(value) = value {
            self.entries.insert(key.into(), Entry { value: value.into(), line: None });
        }
    }

    /// The level. A `board` given here takes the place of the settings' own.
    pub(crate) fn level(&self, board: Option<Board>) -> Result<Level> {
        level_keys::level(self, board).map_err(|invalid| {
            let Some(entry) = self.entries.get(invalid.key) else { return invalid.into() };
            let Some(line) = entry.line else {
                return Error::input(invalid.reason).at(format_args!("--{}", invalid.key));
            };
            let error = Error::from(invalid).at(format_args!("line {line}"));
            match &self.file {
                Some(path) => error.in_file(path),
                None => error,
            }
        })
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.entries.contains_key(key)
    }

    /// The value of `key`, if it is set. `convert` gives `None` unless the value is as `expected`.
    pub(super) fn get<'a, T>(
        &'a self,
        key: &'static str,
        expected: &str,
        convert: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Result<Option<T>, Invalid> {
        let Some(Entry { value, .. }) = self.entries.get(key) else { return Ok(None) };
        let refusal = || format!("expected {expected}, not {:.40}", value.to_string());
        convert(value).map(Some).ok_or_else(|| Invalid::new(key, refusal()))
    }

    /// Refuses `key`, which has no effect given `ruling`, unless a flag has overruled the file.
    pub(super) fn refuse_unused(
        &self,
        key: &'static str,
        ruling: &str,
        reason: &str,
    ) -> Result<(), Invalid> {
        let is_flag = |key: &str| self.entries.get(key).is_some_and(|entry| entry.line.is_none());
        super::require(!self.has(key) || (is_flag(ruling) && !is_flag(key)), key, reason)
    }
}
