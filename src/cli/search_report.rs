//! What `match3 search` prints as text: a list of moves under comments, which `replay` reads.

use std::io::Write;

use crate::Result;
use crate::board::{self, Move};
use crate::search::{Answer, Finding, MoveValue, Recommendation, Report};

/// `noun` is what the game calls a move.
pub(super) fn print(out: &mut dyn Write, report: &Report, noun: &str) -> Result<()> {
    let within = match report.max_moves {
        Some(1) => format!("within 1 {noun}"),
        Some(moves) => format!("within {moves} {noun}s"),
        None => format!("with no limit on {noun}s"),
    };
    let mut printer = Printer { out, report, noun, within };
    let (nodes, moves) = match &report.finding {
        Finding::Line(answer) => printer.line(answer).map(|()| (answer.nodes, &answer.moves[..])),
        Finding::NextMove(next) => {
            printer.estimates(next).map(|()| (next.nodes, next.step.as_slice()))
        }
    }?;
    match report.lemmas {
        Some(lemmas) => writeln!(out, "# lemmas: {lemmas}")?,
        None => writeln!(out, "# nodes: {nodes}")?,
    }
    if let Some(settings) = report.settings {
        writeln!(out, "# repeat with: {settings}")?;
    }
    board::write_moves(out, moves)
}

struct Printer<'a> {
    out: &'a mut dyn Write,
    report: &'a Report,
    noun: &'a str,
    within: String,
}

impl Printer<'_> {
    fn line(&mut self, answer: &Answer<Move>) -> Result<()> {
        let Self { out, report, noun, within } = self;
        if let Some(target) = report.target {
            let verdict = match answer.reached {
                Some(true) => "yes, reached",
                Some(false) => "no, unreachable",
                None => "unknown, not reached",
            };
            writeln!(out, "# target {target}: {verdict} {within}")?;
        }
        if report.request.fewest && answer.reached == Some(true) {
            let bound = if answer.fewest { "" } else { "at most " };
            writeln!(out, "# fewest {noun}s: {bound}{}", answer.moves.len())?;
        }
        let proof = if answer.optimal { "optimal" } else { "not proved optimal" };
        if report.lacks_line() {
            writeln!(out, "# the solver gave no line")?;
        } else {
            writeln!(out, "# {}: {}, {proof} {within}", report.objective(), answer.net())?;
        }
        if let Some(count) = answer.optimal_count {
            writeln!(out, "# optimal lines: {count}")?;
        }
        let was_cut_short = answer.stop.is_some() || report.request.has_budget();
        if let Some(bound) = answer.upper_bound.filter(|_| was_cut_short && !answer.optimal) {
            writeln!(out, "# upper bound: {bound}")?;
        }
        for MoveValue { step, score, optimal, .. } in report.values.iter().flatten() {
            let proof = if *optimal { "" } else { "at least " };
            match score {
                Some(score) => writeln!(out, "# after {step}: {proof}{score}")?,
                None => writeln!(out, "# after {step}: unknown")?,
            }
        }
        Ok(())
    }

    fn estimates(&mut self, next: &Recommendation<Move>) -> Result<()> {
        let (Self { out, report, within, .. }, Recommendation { value, playouts, .. }) =
            (self, next);
        match playouts {
            0 => writeln!(out, "# no estimate: no playout was finished"),
            _ => writeln!(
                out,
                "# estimated {}: {value:.2} {within}, the mean of {playouts} playouts",
                report.objective()
            ),
        }?;
        for (step, mean, playouts) in next.candidates.iter().filter(|_| report.request.all_moves) {
            match playouts {
                0 => writeln!(out, "# after {step}: unknown")?,
                _ => writeln!(out, "# after {step}: {mean:.2}, the mean of {playouts}")?,
            }
        }
        Ok(())
    }
}
