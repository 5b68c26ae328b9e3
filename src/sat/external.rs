//! Running another solver on a formula.

use std::fs::File;
use std::io::{BufWriter, Read, Write};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

use super::answer::{self, Answer};
use super::process::{Process, was_stopped};
use super::{Formula, Solution};
use crate::{Error, Limits, Result};

const POLL_INTERVAL: Duration = Duration::from_millis(2);
const MAX_OUTPUT_BYTES: u64 = 256 << 20;

pub(super) fn solve(program: &Path, formula: &Formula, limits: &Limits) -> Result<Solution> {
    let input = tempfile::Builder::new().prefix("match3-").suffix(".cnf").tempfile()?;
    let mut writer = BufWriter::new(input.as_file());
    write!(writer, "{formula}")?;
    writer.flush()?;
    let mut run = Run::to_end(program, &[input.path()], limits)?;
    let mut answer = answer::parse(&run.printed, run.status, formula.variables())?;
    // Only now is a second argument safe: other solvers would write a proof there, or refuse it.
    if matches!(answer, Answer::ModelWithheld) {
        let result = NamedTempFile::new()?;
        run = Run::to_end(program, &[input.path(), result.path()], limits)?;
        let written = read_output(result.path())?;
        let text = if written.is_empty() { &run.printed } else { &written };
        answer = match answer::parse(text, run.status, formula.variables())? {
            Answer::Unsatisfiable => {
                return Err(Error::check("it said SATISFIABLE, and then UNSATISFIABLE"));
            }
            answer => answer,
        };
    }
    let model = match answer {
        Answer::Model(model) => Some(model),
        Answer::Unsatisfiable => None,
        Answer::ModelWithheld => {
            return Err(Error::input("it said SATISFIABLE but wrote no model to its result file"));
        }
    };
    Ok(Solution { model, time: run.time, lemmas: None, refutation: None })
}

/// One run of a solver that ended by itself.
struct Run {
    printed: String,
    status: ExitStatus,
    time: Duration,
}

impl Run {
    fn to_end(program: &Path, files: &[&Path], limits: &Limits) -> Result<Self> {
        // A file, unlike a pipe, never makes the solver wait for us.
        let output = NamedTempFile::new()?;
        let started = Instant::now();
        let status = wait(start(program, files, &output)?, &output, limits)?;
        let time = started.elapsed();
        // Whatever it had printed by then may be cut short.
        if was_stopped(status) {
            return Err(Error::limit(format!("it was interrupted and gave up ({status})")));
        }
        Ok(Self { printed: read_output(output.path())?, status, time })
    }
}

/// Starts the program of that whole name, spaces and all, or else takes it for a command line.
fn start(program: &Path, files: &[&Path], output: &NamedTempFile) -> Result<Process> {
    let launch = |program: &Path, arguments: &[String]| {
        let mut command = Command::new(program);
        command.args(arguments).args(files).stdin(Stdio::null()).stdout(output.reopen()?);
        Ok(Process::start(&mut command)?)
    };
    launch(program, &[]).or_else(|error| {
        let Some(line) = program.to_str().filter(|_| !program.is_file()) else { return Err(error) };
        let words = split_words(line).ok_or_else(|| Error::input("a quote is not closed"))?;
        let (first, arguments) = words.split_first().ok_or(error)?;
        launch(first.as_ref(), arguments)
    })
}

/// The words of a command line, in which a backslash escapes only a space or a quote.
fn split_words(line: &str) -> Option<Vec<String>> {
    // No argument can hold a NUL, so that stands in for each other backslash.
    let is_escape = |at: usize| line[at + 1..].starts_with([' ', '"', '\'']);
    let hide = |(at, mark)| if mark == '\\' && !is_escape(at) { '\0' } else { mark };
    let words = shlex::split(&line.char_indices().map(hide).collect::<String>())?;
    Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

fn wait(mut process: Process, output: &NamedTempFile, limits: &Limits) -> Result<ExitStatus> {
    loop {
        let status = process.status()?;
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

fn read_output(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
