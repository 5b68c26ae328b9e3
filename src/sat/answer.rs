//! Reading what another solver answered, in the way of the SAT competition or of MiniSat.

use std::process::ExitStatus;

use super::Assignment;
use crate::{Error, Result};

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
