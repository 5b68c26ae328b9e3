//! Opening inputs and writing outputs. The path `-` is standard input or output.

mod input;
mod output;

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

pub(crate) use input::{
    decode_text, error_after, find_byte, read, read_within, stream_text, with_text,
};
pub(crate) use output::{TEMPORARY_PREFIX, remove_unfinished, require_apart, write};

use crate::Error;

const BUFFER_BYTES: usize = 1 << 16;

pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// How messages name the input at `path`.
pub(crate) fn display_name(path: &Path) -> String {
    if is_standard_stream(path) { "standard input".into() } else { path.display().to_string() }
}

impl Error {
    /// Puts a file's name before the message.
    #[must_use]
    pub fn in_file(self, path: &Path) -> Self {
        self.at(display_name(path))
    }
}

/// Locks the file at `path` for as long as it is open. Gives `None` if another process holds it.
pub(crate) fn lock(path: &Path) -> io::Result<Option<File>> {
    let file = File::options().write(true).create(true).truncate(false).open(path)?;
    // Some network file systems have no locks, which is no reason not to run.
    let is_held = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
    Ok((!is_held).then_some(file))
}

/// Makes the names in `folder` outlast a power cut, on a file system that can be told to.
pub(crate) fn sync_folder(folder: &Path) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, Unsupported};
    if cfg!(not(unix)) {
        return Ok(());
    }
    match File::open(folder)?.sync_all() {
        Err(error) if matches!(error.kind(), InvalidInput | Unsupported) => Ok(()),
        synced => synced,
    }
}
