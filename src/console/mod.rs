//! What `match3` and the experiment binaries share: flags, progress, signals and exit statuses.

mod flags;
mod progress;
mod signals;

use std::io::{self, BufWriter, ErrorKind::BrokenPipe, Write};

pub(crate) use flags::{LimitFlags, ThreadFlags};
pub(crate) use progress::ProgressLine;

use crate::sim::InstructionSet;
use crate::{ErrorKind, Result};

/// Runs a program that prints its results to the writer it is given, and gives its exit status.
pub(crate) fn run(program: impl FnOnce(&mut dyn Write) -> Result<()>) -> u8 {
    let mut out = BufWriter::new(io::stdout());
    let ended =
        signals::watch().and_then(|()| InstructionSet::allowed()).and_then(|_| program(&mut out));
    let flushed = out.flush();
    let status = report(ended.and_then(|()| Ok(flushed?)));
    signals::die_if_caught();
    status
}

fn report(ended: Result<()>) -> u8 {
    let Err(error) = ended else { return 0 };
    let status = match error.kind() {
        // The reader has all that it wants, as with `| head`.
        ErrorKind::Io(BrokenPipe) => return 0,
        ErrorKind::Check => 1,
        ErrorKind::Input | ErrorKind::Io(_) => 2,
        ErrorKind::Limit => 3,
    };
    tell(format_args!("error: {error}"));
    status
}

/// Prints a line to standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub(crate) fn tell(line: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// Prints `value` as one line of JSON.
pub(crate) fn print_json(out: &mut dyn Write, value: &impl serde::Serialize) -> Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    Ok(writeln!(out)?)
}
