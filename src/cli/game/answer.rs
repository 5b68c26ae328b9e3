//! What `match3 search` prints. As text it is a list of swaps under comments, which `replay` reads.

use std::io::Write;

use serde_json::json;

use crate::board::{self, Swap};
use crate::rules::Score;
use crate::search::{Answer, Recommendation};
use crate::{Error, Result, console};

/// What was asked, once the defaults are filled in.
pub(super) struct Question {
    pub(super) swaps: Option<usize>,
    pub(super) target: Option<Score>,
    pub(super) fewest: bool,
}

/// Prints the answer, and then fails if the question is still open.
pub(super) fn print(
    out: &mut dyn Write,
    question: &Question,
    answer: &Answer<Swap>,
    as_json: bool,
) -> Result<()> {
    if as_json {
        let report = json!({
            "score": answer.score,
            "moves": answer.moves,
            "optimal": answer.optimal,
            "nodes": answer.nodes,
            "max_swaps": question.swaps,
            "target": question.target,
            "reached": answer.reached,
            "fewest_swaps": (question.fewest && answer.fewest).then_some(answer.moves.len()),
            "optimal_lines": answer.optimal_count,
            "stop": answer.stop,
        });
        console::print_json(out, &report)?;
    } else {
        print_text(out, question, answer)?;
    }
    match (answer.stop, answer.reached) {
        (_, Some(true)) if answer.fewest || !question.fewest => Ok(()),
        (Some(stop), _) => Err(Error::limit(format!("{stop}, so the question is still open"))),
        (None, None) if question.target.is_some() => {
            Err(Error::limit("the target was not reached, and only exact search can rule it out"))
        }
        (None, _) => Ok(()),
    }
}

fn print_text(out: &mut dyn Write, question: &Question, answer: &Answer<Swap>) -> Result<()> {
    let within = match question.swaps {
        Some(1) => "within 1 swap".into(),
        Some(swaps) => format!("within {swaps} swaps"),
        None => "with no limit on swaps".into(),
    };
    if let Some(target) = question.target {
        let verdict = match answer.reached {
            Some(true) => "yes, reached",
            Some(false) => "no, unreachable",
            None => "unknown, not reached",
        };
        writeln!(out, "# target {target}: {verdict} {within}")?;
    }
    if question.fewest && answer.reached == Some(true) {
        let bound = if answer.fewest { "" } else { "at most " };
        writeln!(out, "# fewest swaps: {bound}{}", answer.moves.len())?;
    }
    let proof = if answer.optimal { "optimal" } else { "not proved optimal" };
    writeln!(out, "# score: {}, {proof} {within}", answer.score)?;
    if let Some(count) = answer.optimal_count {
        writeln!(out, "# optimal lines: {count}")?;
    }
    writeln!(out, "# nodes: {}", answer.nodes)?;
    board::write_swaps(out, &answer.moves)
}

pub(super) fn print_advice(
    out: &mut dyn Write,
    horizon: usize,
    advice: &Recommendation<Swap>,
    as_json: bool,
) -> Result<()> {
    let Recommendation { step, value, playouts, nodes, stop, .. } = *advice;
    if as_json {
        let report = json!({
            "score": value,
            "moves": step.as_slice(),
            "optimal": false,
            "nodes": nodes,
            "max_swaps": horizon,
            "playouts": playouts,
            "stop": stop,
        });
        console::print_json(out, &report)?;
    } else {
        writeln!(
            out,
            "# estimated score: {value:.2} within {horizon} swaps, the mean of {playouts} playouts"
        )?;
        writeln!(out, "# nodes: {nodes}")?;
        board::write_swaps(out, step.as_slice())?;
    }
    stop.map_or(Ok(()), |stop| Err(stop.into()))
}
