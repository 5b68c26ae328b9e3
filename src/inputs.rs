//! The files of a folder that a command is asked to read.

use std::fs;
use std::path::{Path, PathBuf};

use crate::{Error, Result, console};

/// The files in `folder` whose names have one of `endings`, sorted. Everything else there is named
/// in a warning, so that success is not taken to cover it.
pub(crate) fn in_folder(folder: &Path, endings: &[&str]) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<_> = entries.map_err(|error| Error::from(error).in_file(folder))?;
    paths.sort();
    paths.retain(|path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let cause = if path.is_dir() {
            "it is a folder"
        } else if name.starts_with('.') {
            // Such as the `._NAME.cnf` that macOS leaves in archives.
            "it is hidden"
        } else if !endings.iter().any(|ending| name.ends_with(ending)) {
            "its name has no known ending"
        } else {
            return true;
        };
        console::tell(format_args!("warning: skipped {}", Error::input(cause).in_file(path)));
        false
    });
    if paths.is_empty() {
        let cause = format!("no file's name ends in {}", endings.join(", "));
        return Err(Error::input(cause).in_file(folder));
    }
    Ok(paths)
}
