//! Writing a file whole or not at all, and never over an input.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{BUFFER_BYTES, display_name, is_standard_stream};
use crate::{Error, Result};

/// How the name of a file that is still being written begins.
pub(crate) const TEMPORARY_PREFIX: &str = ".match3-";
/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// The temporary files that are being written. A signal runs no destructor to remove them.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Fails if one of a command's `outputs` would replace one of its `inputs`, or another output.
pub(crate) fn require_apart(outputs: &[Option<&Path>], inputs: &[Option<&Path>]) -> Result<()> {
    let outputs = || outputs.iter().flatten().filter(|path| !is_standard_stream(path));
    for (index, output) in outputs().enumerate() {
        let Some(file) = regular_file(output) else { continue };
        let is_same = |other: &&&Path| regular_file(other).as_ref() == Some(&file);
        let cause = if let Some(input) = inputs.iter().flatten().find(is_same) {
            format!("the output would replace the input {}: name another file", display_name(input))
        } else if outputs().take(index).any(|other| is_same(&other)) {
            "two outputs need different files".into()
        } else {
            continue;
        };
        return Err(Error::input(cause).in_file(output));
    }
    Ok(())
}

/// The one name of the file that `path` leads to or would make, unless that is a pipe or a device.
fn regular_file(path: &Path) -> Option<PathBuf> {
    let path = if is_standard_stream(path) { Path::new("/dev/stdin") } else { path };
    match fs::metadata(path) {
        Ok(file) => fs::canonicalize(path).ok().filter(|_| file.is_file()),
        Err(_) => Some(fs::canonicalize(folder_of(path)).ok()?.join(path.file_name()?)),
    }
}

/// Writes a file whole or not at all: `fill` writes a temporary file, which then takes the name.
pub(crate) fn write<T>(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let mut result = None;
    let fill: Fill = Box::new(|out| fill(out).map(|value| result = Some(value)));
    if is_standard_stream(path) {
        write_buffered(&mut io::stdout().lock(), fill)?;
    } else {
        write_named(path, fill).map_err(|error| error.in_file(path))?;
    }
    Ok(result.expect("the file was filled"))
}

/// Boxed, so that what takes it is compiled once.
type Fill<'a> = Box<dyn FnOnce(&mut dyn Write) -> Result<()> + 'a>;

fn write_named(path: &Path, fill: Fill) -> Result<()> {
    let mut target = path.to_path_buf();
    for _ in 0..MAX_LINKS {
        // Names such as /dev/stdout lead to a file that others have open and are writing too.
        if is_descriptor(&target) {
            return match target.file_name().and_then(|number| number.to_str()) {
                Some("1") => write_buffered(&mut io::stdout().lock(), fill),
                Some("2") => write_buffered(&mut io::stderr(), fill),
                _ => write_buffered(&mut File::options().append(true).open(path)?, fill),
            };
        }
        let Ok(link) = fs::read_link(&target) else { break };
        target = folder_of(&target).join(link);
    }
    // Renaming would replace even a file that may not be written, so ask first.
    let mut existing = match File::options().write(true).open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            return replace(&target, None, fill);
        }
        opened => opened?,
    };
    let metadata = existing.metadata()?;
    // Renaming over a device or a pipe would destroy it.
    if !metadata.is_file() {
        return write_buffered(&mut existing, fill);
    }
    drop(existing);
    if metadata.permissions().readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only").into());
    }
    replace(&target, Some(&metadata), fill)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether `path` is the number of a file that this process has open.
fn is_descriptor(path: &Path) -> bool {
    let resolved = [folder_of(path), Path::new("/dev/fd")].map(fs::canonicalize);
    matches!(resolved, [Ok(folder), Ok(descriptors)] if folder == descriptors)
}

fn replace(target: &Path, old: Option<&Metadata>, fill: Fill) -> Result<()> {
    // A new file gets the user's usual permissions. A replacement is private until it is whole.
    let mut options = File::options();
    options.write(true).create_new(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(
        &mut options,
        if old.is_some() { 0o600 } else { 0o666 },
    );
    let mut listed = unfinished();
    let mut temporary = tempfile::Builder::new()
        .prefix(TEMPORARY_PREFIX)
        .make_in(folder_of(target), |name| options.open(name))?;
    let name = temporary.path().to_path_buf();
    listed.push(name.clone());
    drop(listed);
    let written = write_buffered(temporary.as_file_mut(), fill).and_then(|()| {
        old.map_or(Ok(()), |old| copy_access(old, temporary.as_file()))?;
        temporary.as_file().sync_all()?;
        Ok(temporary.persist(target).map(drop).map_err(|failure| failure.error)?)
    });
    unfinished().retain(|other| *other != name);
    written
}

/// Gives `new` the permissions of the file that it replaces, and its owners where that is allowed.
fn copy_access(old: &Metadata, new: &File) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
        let _ = fchown(new, Some(old.uid()), None);
        // Another group must not gain what the old one was allowed.
        if fchown(new, None, Some(old.gid())).is_err() {
            return new.set_permissions(PermissionsExt::from_mode(old.mode() & !0o070));
        }
    }
    new.set_permissions(old.permissions())
}

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the temporary files, for a process that is about to die. No more are made while the
/// result is held.
pub(crate) fn remove_unfinished() -> impl Sized {
    let listed = unfinished();
    for name in listed.iter() {
        let _ = fs::remove_file(name);
    }
    listed
}

fn write_buffered(sink: &mut dyn Write, fill: Fill) -> Result<()> {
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
            Err::<(), _>(Error::input("stopped"))
        });
        assert!(failed.unwrap_err().to_string().ends_with("board.txt: stopped"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
