//! What `match3 search` prints. As text it is a list of moves under comments, which `replay` reads.

use std::io::Write;
use std::time::Duration;

use serde::Serialize;
use serde_json::{Value, json};

use crate::board::{self, Board, Move};
use crate::engine::Gain;
use crate::rules::Score;
use crate::search::{Answer, Recommendation};
use crate::{Error, Result, Seed};

/// What was asked, once the defaults are filled in.
pub(crate) struct Question {
    pub(super) gain: Gain,
    /// What the game calls a move.
    pub(super) noun: &'static str,
    pub(super) swaps: Option<usize>,
    pub(super) target: Option<Score>,
    pub(super) fewest: bool,
    pub(super) start: Option<Dealt>,
}

/// A first board that is not the one that the user gave.
#[derive(Serialize)]
pub(super) struct Dealt {
    pub(super) board: Board,
    pub(super) seed: Seed,
}

/// What a search cost besides nodes, where that is reported.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// A solver's, which plays no move.
    pub(super) lemmas: Option<u64>,
    pub(super) time: Option<Duration>,
}

impl Question {
    /// What the search's score measures.
    fn objective(&self) -> &'static str {
        match self.gain {
            Gain::Score | Gain::Chains => "score",
            Gain::DeepestCascade => "depth",
            Gain::Progress => "progress",
            Gain::Advance => "advance",
        }
    }

    fn within(&self) -> String {
        let noun = self.noun;
        match self.swaps {
            Some(1) => format!("within 1 {noun}"),
            Some(swaps) => format!("within {swaps} {noun}s"),
            None => format!("with no limit on {noun}s"),
        }
    }

    fn print_start(&self, out: &mut dyn Write) -> Result<()> {
        let Some(Dealt { board, seed }) = &self.start else { return Ok(()) };
        writeln!(out, "# with seed {seed}, play starts from:")?;
        Ok(board.to_string().lines().try_for_each(|row| writeln!(out, "#   {row}"))?)
    }
}

/// What a search found.
pub(crate) enum Finding {
    Line(Answer<Move>, Effort),
    /// In a game of chance, the next move.
    Advice(Recommendation<Move>),
}

impl Finding {
    pub(crate) fn report(&self, question: &Question) -> Value {
        match self {
            Self::Line(answer, effort) => {
                let mut report = json!({
                    "score": answer.net(),
                    "moves": answer.moves,
                    "optimal": answer.optimal,
                    "nodes": answer.nodes,
                    "objective": question.objective(),
                    "start": question.start,
                    "max_swaps": question.swaps,
                    "target": question.target,
                    "reached": answer.reached,
                    "fewest_swaps": (question.fewest && answer.fewest).then_some(answer.moves.len()),
                    "optimal_lines": answer.optimal_count,
                    "stop": answer.stop,
                });
                if let Some(lemmas) = effort.lemmas {
                    report["lemmas"] = lemmas.into();
                }
                if let Some(time) = effort.time {
                    report["seconds"] = time.as_secs_f64().into();
                }
                report
            }
            Self::Advice(advice) => json!({
                "score": estimate(advice),
                "moves": advice.step.as_slice(),
                "optimal": false,
                "nodes": advice.nodes,
                "objective": question.objective(),
                "start": question.start,
                "max_swaps": question.swaps,
                "playouts": advice.playouts,
                "stop": advice.stop,
            }),
        }
    }

    pub(super) fn print(&self, out: &mut dyn Write, question: &Question) -> Result<()> {
        question.print_start(out)?;
        match self {
            Self::Line(answer, effort) => print_line(out, question, answer, *effort),
            Self::Advice(advice) => print_advice(out, question, advice),
        }
    }

    /// Fails if the question is still open.
    pub(super) fn require_settled(&self, question: &Question) -> Result<()> {
        let answer = match self {
            Self::Line(answer, _) => answer,
            Self::Advice(advice) => return advice.stop.map_or(Ok(()), |stop| Err(stop.into())),
        };
        match (answer.stop, answer.reached) {
            (_, Some(true)) if answer.fewest || !question.fewest => Ok(()),
            (Some(stop), _) => Err(Error::limit(format!("{stop}, so the question is still open"))),
            (None, None) if question.target.is_some() => Err(Error::limit(
                "the target was not reached, and only exact search can rule it out",
            )),
            (None, _) => Ok(()),
        }
    }
}

fn print_line(
    out: &mut dyn Write,
    question: &Question,
    answer: &Answer<Move>,
    effort: Effort,
) -> Result<()> {
    let (objective, within) = (question.objective(), question.within());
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
        writeln!(out, "# fewest {}s: {bound}{}", question.noun, answer.moves.len())?;
    }
    let proof = if answer.optimal { "optimal" } else { "not proved optimal" };
    writeln!(out, "# {objective}: {}, {proof} {within}", answer.net())?;
    if let Some(count) = answer.optimal_count {
        writeln!(out, "# optimal lines: {count}")?;
    }
    match effort.lemmas {
        Some(lemmas) => writeln!(out, "# lemmas: {lemmas}")?,
        None => writeln!(out, "# nodes: {}", answer.nodes)?,
    }
    board::write_moves(out, &answer.moves)
}

fn estimate(advice: &Recommendation<Move>) -> Option<f64> {
    (advice.playouts > 0).then_some(advice.value)
}

fn print_advice(
    out: &mut dyn Write,
    question: &Question,
    advice: &Recommendation<Move>,
) -> Result<()> {
    let Recommendation { ref step, playouts, nodes, .. } = *advice;
    let (objective, within) = (question.objective(), question.within());
    match estimate(advice) {
        Some(mean) => writeln!(
            out,
            "# estimated {objective}: {mean:.2} {within}, the mean of {playouts} playouts"
        ),
        None => writeln!(out, "# no estimate: no playout began with a {}", question.noun),
    }?;
    writeln!(out, "# nodes: {nodes}")?;
    board::write_moves(out, step.as_slice())
}
