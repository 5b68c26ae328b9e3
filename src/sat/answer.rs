//! What a solver found, and how to read it in the format of the SAT competition or of MiniSat.

use std::process::ExitStatus;
use std::time::Duration;

use super::{Assignment, Refutation};
use crate::{Error, Result};

/// What a solver found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// A value for every variable, checked against every clause. `None` if unsatisfiable.
    pub model: Option<Assignment>,
    /// The time spent solving, without the time spent checking.
    pub time: Duration,
    /// The clauses that varisat added to its proof, which is about one a conflict. Unlike the time,
    /// it is the same on every run. `None` for another solver.
    pub lemmas: Option<u64>,
    /// What varisat refuted last, if anything.
    pub(crate) refutation: Option<Refutation>,
}

pub(super) enum Answer {
    Model(Assignment),
    /// Satisfiable, by a model that the solver writes only if it is given a file for it.
    ModelWithheld,
    Unsatisfiable,
}

/// Reads what a solver printed or wrote to its result file. Fails if it gave up.
pub(super) fn parse(text: &str, status: ExitStatus, variables: usize) -> Result<Answer> {
    let lines = || text.lines().map(str::trim);
    let words_after = |mark| {
        let lines = lines().map(str::split_whitespace);
        lines.filter_map(move |mut words| (words.next() == Some(mark)).then_some(words)).flatten()
    };
    let model = |words: &mut dyn Iterator<Item = &str>| {
        Ok(Answer::Model(Assignment::from_words(variables, words)?.completed(variables)))
    };
    let says = |verdicts: &[&str]| lines().any(|line| verdicts.contains(&line));
    let (satisfiable, unsatisfiable) =
        (says(&["SAT", "SATISFIABLE"]), says(&["UNSAT", "UNSATISFIABLE"]));
    let has_v_lines = words_after("v").next().is_some();
    match words_after("s").collect::<Vec<_>>()[..] {
        ["SATISFIABLE"] if variables > 0 && !has_v_lines => {
            Err(Error::input("it said SATISFIABLE but printed no model on `v` lines"))
        }
        ["SATISFIABLE"] => model(&mut words_after("v")),
        ["UNSATISFIABLE"] => Ok(Answer::Unsatisfiable),
        ["UNKNOWN" | "INDETERMINATE"] => Err(Error::limit("it gave up")),
        [] if unsatisfiable && !satisfiable => Ok(Answer::Unsatisfiable),
        [] if satisfiable && !unsatisfiable => {
            match lines().skip_while(|&line| line != "SAT").nth(1) {
                _ if has_v_lines => model(&mut words_after("v")),
                Some(literals) => model(&mut literals.split_whitespace()),
                None => Ok(Answer::ModelWithheld),
            }
        }
        [] if says(&["c UNKNOWN", "UNKNOWN", "INDET", "INDETERMINATE", "*** INTERRUPTED ***"]) => {
            Err(Error::limit("it gave up"))
        }
        _ => Err(Error::input(format!(
            "expected one line `s SATISFIABLE` or `s UNSATISFIABLE` from it ({status})"
        ))),
    }
}
