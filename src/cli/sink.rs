//! An output file that is filled by long work.

use std::io::{self, Write};
use std::path::Path;

use crate::{Error, Result, files};

/// A place to write, which names its file if writing fails.
pub(super) struct Sink<'a> {
    out: &'a mut dyn Write,
    path: Option<&'a Path>,
}

impl Sink<'_> {
    fn blame(&self, error: io::Error) -> io::Error {
        match self.path.filter(|path| !files::is_standard_stream(path)) {
            Some(path) => io::Error::new(error.kind(), Error::from(error).in_file(path)),
            None => error,
        }
    }
}

impl Write for Sink<'_> {
    fn write(&mut self, rows: &[u8]) -> io::Result<usize> {
        self.out.write(rows).map_err(|error| self.blame(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush().map_err(|error| self.blame(error))
    }
}

/// As [`files::write`], but a path is optional, and `fill`'s own errors are not laid on the file.
pub(super) fn with_sink<T>(
    path: Option<&Path>,
    fill: impl FnOnce(&mut Sink) -> Result<T>,
) -> Result<T> {
    let Some(file) = path else { return fill(&mut Sink { out: &mut io::sink(), path }) };
    let mut filled = None;
    let written = files::write(file, |out| {
        filled.insert(fill(&mut Sink { out, path })).as_ref().map(drop).map_err(Error::clone)
    });
    match filled {
        Some(Err(error)) => Err(error),
        filled => written.and_then(|()| filled.expect("a file that was written was filled")),
    }
}
