//! Working through a file of boards on all threads, with a line of output for each, in order.

use std::io::Write;
use std::path::Path;
use std::sync::{PoisonError, RwLock};

use serde_json::{Value, json};

use crate::board::{self, Section};
use crate::rules::Variant;
use crate::{Error, ErrorKind, Limits, Result, Stop, console, files, parallel};

const MAX_GIBIBYTES: u64 = 1;
const MAX_LINES: usize = 1 << 25;

/// What came of a board's search.
pub(super) struct Outcome {
    pub(super) fields: Value,
    pub(super) stop: Option<Stop>,
    pub(super) settled: Result<()>,
}

/// Runs `work` on each board, under limits that `start` once the file is read. A board that
/// fails is named, and the rest still run. Then the worst failure is that of the whole.
pub(super) fn run(
    path: &Path,
    game: Option<Variant>,
    start: &dyn Fn() -> Limits,
    out: &mut dyn Write,
    work: &(dyn Fn(&Section, &Limits) -> Result<Outcome> + Sync),
) -> Result<()> {
    let bytes = files::read(path, |file| {
        // A line of binary data fails by itself.
        files::read_within(
            path,
            &mut files::stream_text(file),
            MAX_GIBIBYTES,
            MAX_LINES,
            |_| Ok(()),
        )
    })?;
    let text = String::from_utf8_lossy(&bytes);
    let boards =
        board::sections(&text, game.map(Variant::name)).map_err(|error| error.in_file(path))?;
    if boards.is_empty() {
        return Err(Error::input("there is no board here").in_file(path));
    }

    let (limits, memory) = (start(), RwLock::new(()));
    let threads = limits.threads();
    let workers = threads.min(boards.len());
    let search = |(index, section): (usize, &Section)| {
        let number = section.line;
        match limits.check() {
            Err(Stop::TimeLimit) => limits.overtime().check(),
            other => other,
        }
        .map_err(|stop| Error::from(stop).at(format!("after {index} lines")))?;
        let within = |sharers| {
            let turns = usize::div_ceil(boards.len() - index, workers);
            work(section, &limits.shared_by(sharers).share(1.0 / turns as f64))
        };
        let stop = |outcome: &Result<Outcome>| outcome.as_ref().ok()?.stop;
        let shared = memory.read().unwrap_or_else(PoisonError::into_inner);
        let outcome = within(workers);
        drop(shared);
        if workers == 1 || stop(&outcome) != Some(Stop::MemoryLimit) {
            return Ok((number, outcome));
        }
        // What a board can find must not depend on how many others ran beside it.
        let _alone = memory.write().unwrap_or_else(PoisonError::into_inner);
        let again = within(1);
        let is_late =
            matches!(stop(&again), Some(Stop::TimeLimit | Stop::Interrupt)) || again.is_err();
        Ok((number, if is_late { outcome } else { again }))
    };
    let (mut written, mut failures) = (0, Vec::new());
    parallel::in_order(
        workers,
        threads,
        boards.iter().enumerate(),
        search,
        |(number, outcome)| {
            failures.extend(write(out, path, number, outcome)?);
            written += 1;
            limits.report("boards", written, Some(boards.len() as u64));
            Ok(out.flush()?)
        },
    )?;
    let of_all = |what| format!("{} of {} lines {what}", failures.len(), boards.len());
    match failures.iter().max_by_key(|&&kind| (kind == ErrorKind::Check, kind != ErrorKind::Limit))
    {
        None => Ok(()),
        Some(ErrorKind::Limit) => Err(Error::limit(of_all("are still open"))),
        Some(ErrorKind::Check) => Err(Error::check(of_all("have no answer"))),
        Some(_) => Err(Error::input(of_all("have no answer"))),
    }
}

/// Writes a board's report or error. Returns the kind of its failure, if it has one.
fn write(
    out: &mut dyn Write,
    path: &Path,
    number: usize,
    outcome: Result<Outcome>,
) -> Result<Option<ErrorKind>> {
    let (report, ended) = match outcome {
        Ok(Outcome { fields, settled, .. }) => (fields, settled),
        Err(error) => (json!({ "error": error.to_string() }), Err(error)),
    };
    let mut row = serde_json::Map::from_iter([("line".to_owned(), number.into())]);
    if let Value::Object(fields) = report {
        row.extend(fields);
    }
    console::print_json(out, &row)?;
    Ok(ended.err().map(|error| {
        let error = error.at(format!("line {number}")).in_file(path);
        console::tell(format_args!("error: {error}"));
        error.kind()
    }))
}
