//! Finding out whether a file would lose anything by being written again.

use std::io::{self, BufRead, Write};
use std::path::Path;

use crate::{Result, files};

/// Whether the file at `path` holds what `fill` writes, or the start of it, and nothing else.
pub(super) fn is_start_of(
    path: &Path,
    fill: &dyn Fn(&mut dyn Write) -> Result<()>,
) -> Result<bool> {
    files::read(path, |file| {
        let mut comparison = Comparison { file, differs: false };
        fill(&mut comparison)?;
        Ok(!comparison.differs && comparison.file.fill_buf()?.is_empty())
    })
}

struct Comparison<'a> {
    file: &'a mut dyn BufRead,
    differs: bool,
}

impl Write for Comparison<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let found = self.file.fill_buf()?;
        if found.is_empty() {
            return Ok(bytes.len());
        }
        let length = found.len().min(bytes.len());
        self.differs |= found[..length] != bytes[..length];
        self.file.consume(length);
        Ok(length)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
