//! Opening inputs and writing outputs. The path `-` is standard input or output.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::Path;

use crate::{Error, Result};

const BUFFER_BYTES: usize = 1 << 16;

pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// How messages name the input at `path`.
pub(crate) fn display_name(path: &Path) -> String {
    if is_standard_stream(path) { "standard input".into() } else { path.display().to_string() }
}

/// Hands the file's bytes to `parse`, and puts the file's name on any error.
pub(crate) fn read<T>(path: &Path, parse: impl FnOnce(&mut dyn BufRead) -> Result<T>) -> Result<T> {
    let parsed = if is_standard_stream(path) {
        parse(&mut io::stdin().lock())
    } else {
        File::open(path)
            .map_err(Error::from)
            .and_then(|file| parse(&mut BufReader::with_capacity(BUFFER_BYTES, file)))
    };
    parsed.map_err(|error| error.in_file(path))
}

/// Writes a file whole or not at all: `fill` writes a temporary file, which then takes the name.
pub(crate) fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    if is_standard_stream(path) {
        return write_buffered(io::stdout().lock(), fill);
    }
    replace(path, fill).map_err(|error| error.in_file(path))
}

fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let existing = fs::metadata(path).ok();
    // Renaming over a device or a pipe would destroy it.
    if existing.as_ref().is_some_and(|found| !found.is_file()) {
        return write_buffered(File::options().write(true).open(path)?, fill);
    }
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty());
    // Unlike a plain temporary file, one opened here gets the user's usual permissions.
    let temporary = tempfile::Builder::new()
        .prefix(".match3-")
        .make_in(folder.unwrap_or(Path::new(".")), |name| File::create_new(name))?;
    write_buffered(temporary.as_file(), fill)?;
    if let Some(existing) = existing {
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    temporary.as_file().sync_all()?;
    temporary.persist(&target).map_err(|failure| failure.error)?;
    Ok(())
}

fn write_buffered(sink: impl Write, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut sink = BufWriter::with_capacity(BUFFER_BYTES, sink);
    fill(&mut sink)?;
    Ok(sink.flush()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("board.txt");
        write(&path, |out| Ok(out.write_all(b"old")?)).unwrap();
        let failed = write(&path, |out| {
            out.write_all(&[b'x'; 2 * BUFFER_BYTES])?;
            Err(Error::input("stopped"))
        });
        assert!(failed.unwrap_err().to_string().ends_with("board.txt: stopped"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
