//! Working through JSON lines of boards on all threads, with a line of output for each, in order.

use std::io::Write;
use std::path::Path;
use std::sync::{PoisonError, RwLock};

use serde_json::{Value, json};

use crate::{Error, ErrorKind, Limits, Result, Stop, console, files, parallel};

/// What came of a line's search.
pub(super) struct Outcome {
    pub(super) fields: Value,
    pub(super) stop: Option<Stop>,
    pub(super) settled: Result<()>,
}

/// Runs `work` on each line that is not blank, under limits that `start` once the file is read. A
/// line that fails is named, and the rest still run. Then the worst failure is that of the whole.
pub(super) fn run(
    path: &Path,
    start: &dyn Fn() -> Limits,
    out: &mut dyn Write,
    work: &(dyn Fn(&str, &Limits) -> Result<Outcome> + Sync),
) -> Result<()> {
    let mut bytes = Vec::new();
    files::read(path, |file| Ok(file.read_to_end(&mut bytes)?))?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let lines = numbered_lines(&text);
    if lines.is_empty() {
        return Err(Error::input("there is no line of JSON").in_file(path));
    }

    let (limits, memory) = (start(), RwLock::new(()));
    let threads = limits.threads();
    let workers = threads.min(lines.len());
    let search = |(index, &(number, line))| {
        match limits.check() {
            Err(Stop::TimeLimit) => limits.overtime().check(),
            other => other,
        }
        .map_err(|stop| Error::from(stop).at(format!("after {index} lines")))?;
        let within = |sharers| {
            let turns = usize::div_ceil(lines.len() - index, workers);
            work(line, &limits.shared_by(sharers).share(1.0 / turns as f64))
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
    parallel::in_order(workers, threads, lines.iter().enumerate(), search, |(number, outcome)| {
        failures.extend(write(out, path, number, outcome)?);
        written += 1;
        limits.report("boards", written, Some(lines.len() as u64));
        Ok(out.flush()?)
    })?;
    let of_all = |what| format!("{} of {} lines {what}", failures.len(), lines.len());
    match failures.iter().max_by_key(|&&kind| (kind == ErrorKind::Check, kind != ErrorKind::Limit))
    {
        None => Ok(()),
        Some(ErrorKind::Limit) => Err(Error::limit(of_all("are still open"))),
        Some(ErrorKind::Check) => Err(Error::check(of_all("have no answer"))),
        Some(_) => Err(Error::input(of_all("have no answer"))),
    }
}

/// The lines that are not blank, counted from 1.
fn numbered_lines(text: &str) -> Vec<(usize, &str)> {
    let all = text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
    let is_padding = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\x1a');
    let trimmed = (1..).zip(all.map(|line| line.trim_matches(is_padding)));
    trimmed.filter(|(_, line)| !line.is_empty()).collect()
}

/// Writes a line's report or error. Returns the kind of its failure, if it has one.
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
