//! Working through JSON lines of boards on all threads, with a line of output for each, in order.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

use serde_json::{Value, json};

use crate::{Error, ErrorKind, Limits, Result, console, files};

/// The report for a line, and whether its question was settled.
pub(super) type Outcome = (Value, Result<()>);

/// Runs `work` on each line that is not blank, until `limits` are reached. A line that fails is
/// named, and the rest still run. Then the worst failure is that of the whole.
pub(super) fn run(
    path: &Path,
    limits: &Limits,
    out: &mut dyn Write,
    work: &(dyn Fn(&str) -> Result<Outcome> + Sync),
) -> Result<()> {
    let mut bytes = Vec::new();
    files::read(path, |file| Ok(file.read_to_end(&mut bytes)?))?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let lines = numbered_lines(&text);
    if lines.is_empty() {
        return Err(Error::input("there is no line of JSON").in_file(path));
    }

    // Each board has threads of its own, so that none waits on another while its time runs.
    let threads = rayon::current_num_threads();
    let (workers, next) = (threads.min(lines.len()), AtomicUsize::new(0));
    let (mut written, mut failures) = (0, Vec::new());
    std::thread::scope(|scope| {
        let (sender, outcomes) = mpsc::channel();
        for worker in 0..workers {
            let pool =
                rayon::ThreadPoolBuilder::new().num_threads((threads + worker) / workers).build();
            let pool =
                pool.map_err(|error| Error::input(format!("cannot start threads: {error}")))?;
            let (sender, next, lines) = (sender.clone(), &next, &lines);
            scope.spawn(move || {
                while limits.check().is_ok()
                    && let index = next.fetch_add(1, Ordering::Relaxed)
                    && let Some(&(_, line)) = lines.get(index)
                    && sender.send((index, pool.install(|| work(line)))).is_ok()
                {}
            });
        }
        drop(sender);
        let mut waiting = BTreeMap::new();
        for (index, outcome) in outcomes {
            waiting.insert(index, outcome);
            while let Some(outcome) = waiting.remove(&written) {
                failures.extend(write(out, path, lines[written].0, outcome)?);
                written += 1;
                limits.report("boards", written as u64, Some(lines.len() as u64));
            }
            out.flush()?;
        }
        Ok::<_, Error>(())
    })?;
    if written < lines.len() {
        limits.check().map_err(|stop| Error::from(stop).at(format!("after {written} lines")))?;
    }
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
        Ok(outcome) => outcome,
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
