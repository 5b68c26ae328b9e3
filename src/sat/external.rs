//! Running a solver that speaks the format of the SAT competition.

use std::io::{BufWriter, Read, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

use super::{Assignment, Formula, Solution};
use crate::{Error, Limits, Result};

const POLL_INTERVAL: Duration = Duration::from_millis(2);
const MAX_OUTPUT_BYTES: u64 = 256 << 20;

pub(super) fn solve(program: &Path, formula: &Formula, limits: &Limits) -> Result<Solution> {
    let input = tempfile::Builder::new().prefix("match3-").suffix(".cnf").tempfile()?;
    let mut writer = BufWriter::new(input.as_file());
    write!(writer, "{formula}")?;
    writer.flush()?;
    // A file, unlike a pipe, never makes the solver wait for us.
    let output = NamedTempFile::new()?;
    let started = Instant::now();
    let mut child = Command::new(program)
        .arg(input.path())
        .stdin(Stdio::null())
        .stdout(output.reopen()?)
        .spawn()?;
    let status = wait(&mut child, &output, limits).inspect_err(|_| {
        // These fail only if the solver has already gone.
        let _ = child.kill();
        let _ = child.wait();
    })?;
    let time = started.elapsed();
    let mut text = Vec::new();
    output.take(MAX_OUTPUT_BYTES).read_to_end(&mut text)?;
    let model = parse_answer(&String::from_utf8_lossy(&text), status, formula.variables())?;
    Ok(Solution { model, time, lemmas: None })
}

fn wait(child: &mut Child, output: &NamedTempFile, limits: &Limits) -> Result<ExitStatus> {
    loop {
        let status = child.try_wait()?;
        // Ctrl-C ends the solver too, and must not be taken for a crash.
        limits.check()?;
        if output.as_file().metadata()?.len() > MAX_OUTPUT_BYTES {
            return Err(Error::input(format!("it printed over {} MiB", MAX_OUTPUT_BYTES >> 20)));
        }
        match status {
            Some(status) => return Ok(status),
            None => std::thread::sleep(POLL_INTERVAL),
        }
    }
}

fn parse_answer(text: &str, status: ExitStatus, variables: usize) -> Result<Option<Assignment>> {
    let words_after = |mark| {
        let lines = text.lines().map(str::split_whitespace);
        lines.filter_map(move |mut words| (words.next() == Some(mark)).then_some(words)).flatten()
    };
    match words_after("s").collect::<Vec<_>>()[..] {
        ["SATISFIABLE"] if variables > 0 && words_after("v").next().is_none() => {
            Err(Error::input("it said SATISFIABLE but printed no model on `v` lines"))
        }
        ["SATISFIABLE"] => {
            Ok(Some(Assignment::from_words(variables, words_after("v"))?.completed(variables)))
        }
        ["UNSATISFIABLE"] => Ok(None),
        ["UNKNOWN"] => Err(Error::limit("it gave up")),
        _ => Err(Error::input(format!(
            "expected one line `s SATISFIABLE` or `s UNSATISFIABLE` from it ({status})"
        ))),
    }
}
