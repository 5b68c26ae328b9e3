//! Reading a CSV of rows back, checking each against the trial that belongs there.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use csv::ByteRecord;
use flate2::Crc;
use serde::{Deserialize, Serialize};

use super::design::{Design, TrialId};
use super::shard::Shard;
use crate::{Error, Result};

/// What shows that a finished file has not changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Fingerprint {
    pub(super) rows: u64,
    /// CRC-32 of the fields, so line endings and quoting do not count.
    checksum: u32,
}

/// The part of a stopped run's file that can be kept.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Kept {
    pub(super) trials: u64,
    pub(super) bytes: u64,
}

/// Reads a file's rows a trial at a time.
pub(super) struct Rows<'a> {
    design: &'a Design,
    path: PathBuf,
    reader: csv::Reader<File>,
    /// The first record not yet taken. It has no fields at the end of the file.
    next: ByteRecord,
    taken: u64,
    crc: Crc,
}

impl<'a> Rows<'a> {
    fn open_at_header(path: &Path, design: &'a Design) -> Result<Self> {
        let reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_path(path);
        let reader = reader.map_err(|error| Error::from(error).in_file(path))?;
        let (next, crc) = (ByteRecord::new(), Crc::new());
        let mut rows = Self { design, path: path.into(), reader, next, taken: 0, crc };
        rows.advance()?;
        Ok(rows)
    }

    pub(super) fn open(path: &Path, design: &'a Design) -> Result<Self> {
        let mut rows = Self::open_at_header(path, design)?;
        rows.take_header()?;
        Ok(rows)
    }

    fn advance(&mut self) -> Result<()> {
        let read = self.reader.read_byte_record(&mut self.next);
        read.map(drop).map_err(|error| Error::from(error).in_file(&self.path))
    }

    fn fault(&self, cause: impl std::fmt::Display) -> Error {
        let line = self.next.position().map_or(1, csv::Position::line);
        Error::input(format!("line {line}: {cause}")).in_file(&self.path)
    }

    /// The fault of not finding `what` next.
    fn lacks(&self, what: impl std::fmt::Display) -> Error {
        if self.next.is_empty() || self.is_at_torn_end() {
            return self.fault(format!("the file is truncated: expected {what}"));
        }
        self.fault(format!("expected {what}"))
    }

    /// Whether the reader has reached the end of a file that stops in the middle of a line.
    fn is_at_torn_end(&self) -> bool {
        let check = || -> io::Result<bool> {
            let (mut file, mut last) = (File::open(&self.path)?, [0]);
            let length = file.seek(io::SeekFrom::End(-1))? + 1;
            file.read_exact(&mut last)?;
            Ok(self.reader.position().byte() == length && last != *b"\n")
        };
        check().unwrap_or(false)
    }

    fn take_header(&mut self) -> Result<()> {
        let header = self.design.header();
        if self.next != header {
            return Err(self.lacks(format!("the header {}", header.join(","))));
        }
        self.advance()
    }

    /// Hands each row of trial `id` to `visit`. Fails if they do not come next.
    pub(super) fn take(
        &mut self,
        id: TrialId,
        visit: &mut dyn FnMut(&ByteRecord) -> Result<()>,
    ) -> Result<()> {
        let (identity, before) = (self.design.identity(id), self.taken);
        let width = identity.len() + self.design.columns.len();
        while self.next.len() == width
            && identity.iter().zip(&self.next).all(|(expected, found)| expected.as_bytes() == found)
        {
            visit(&self.next)?;
            for field in &self.next {
                self.crc.update(field);
                self.crc.update(b",");
            }
            self.taken += 1;
            self.advance()?;
        }
        if self.taken == before {
            return Err(self.lacks(format!("a row of {}", self.design.describe(id))));
        }
        Ok(())
    }

    /// The fingerprint of the rows taken. Fails if any are left, or if it is not as `expected`.
    pub(super) fn finish(self, expected: Option<Fingerprint>) -> Result<Fingerprint> {
        let fingerprint = Fingerprint { rows: self.taken, checksum: self.crc.sum() };
        let is_changed = expected.is_some_and(|expected| expected != fingerprint);
        let cause = match expected {
            _ if is_changed && self.is_at_torn_end() => {
                "the file is truncated in its last line".into()
            }
            _ if !self.next.is_empty() => {
                return Err(self.fault("this row comes after the last trial"));
            }
            Some(Fingerprint { rows, .. }) if fingerprint.rows < rows => format!(
                "the file is truncated, or rows were changed: it has {} of {rows} rows",
                fingerprint.rows
            ),
            _ if is_changed => "rows were changed, added or removed after the run finished".into(),
            _ => return Ok(fingerprint),
        };
        Err(Error::input(cause).in_file(&self.path))
    }
}

/// Checks that the file holds exactly the trials of `shard`, and fingerprints it.
pub(super) fn fingerprint(
    path: &Path,
    design: &Design,
    shard: Shard,
    expected: Option<Fingerprint>,
) -> Result<Fingerprint> {
    let mut rows = Rows::open(path, design)?;
    design.trials_of(shard).try_for_each(|id| rows.take(id, &mut |_| Ok(())))?;
    rows.finish(expected)
}

/// Finds where a stopped run can go on from. A kill can tear the last line anywhere, and can fall
/// between the rows of one trial, so the last trial in the file is never kept.
pub(super) fn salvage(path: &Path, design: &Design, shard: Shard) -> Result<Kept> {
    let mut rows = Rows::open_at_header(path, design)?;
    let mut kept = Kept::default();
    let read = rows.take_header().and_then(|()| {
        design.trials_of(shard).zip(0..).try_for_each(|(id, trials)| {
            let bytes = rows.next.position().map_or(0, csv::Position::byte);
            rows.take(id, &mut |_| Ok(()))?;
            kept = Kept { trials, bytes };
            Ok(())
        })
    });
    let damage = read.err().unwrap_or_else(|| rows.fault("this row comes after the last trial"));
    // Only the last line can be torn. Anything else is not this run's doing, and is left alone.
    rows.advance()?;
    if rows.next.is_empty() { Ok(kept) } else { Err(damage) }
}
