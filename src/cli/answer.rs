//! What `match3 search` prints. As text it is a list of moves under comments, which `replay` reads.

use std::fmt::{self, Display};
use std::io::Write;
use std::time::Duration;

use serde::Serialize;
use serde_json::{Value, json};

use crate::board::{self, Board, Move};
use crate::engine::Gain;
use crate::rules::{NetScore, Score};
use crate::search::{Algorithm, Answer, Recommendation};
use crate::{Error, Result, Seed};

/// What was asked, once the defaults are filled in.
pub(crate) struct Question {
    pub(super) gain: Gain,
    /// What the game calls a move.
    pub(super) noun: &'static str,
    pub(super) swaps: Option<usize>,
    pub(super) target: Option<Score>,
    pub(super) fewest: bool,
    pub(super) count: bool,
    pub(super) all_moves: bool,
    pub(super) has_budget: bool,
    pub(super) start: Option<Dealt>,
}

/// A first board that is not the one that the user gave.
#[derive(Serialize)]
pub(super) struct Dealt {
    pub(super) board: Board,
    pub(super) seed: Seed,
}

/// What a search cost besides nodes, where that is reported.
#[derive(Clone, Copy, Default)]
pub(crate) struct Effort {
    /// A solver's, which plays no move.
    pub(super) lemmas: Option<u64>,
    pub(super) time: Option<Duration>,
    /// The search that found the line, where the user did not choose it.
    pub(super) recipe: Option<Recipe>,
}

/// The settings that repeat a result.
#[derive(Clone, Copy, Serialize)]
#[serde(tag = "algorithm", rename_all = "kebab-case")]
pub(crate) enum Recipe {
    Exact,
    DepthFirst,
    Sat,
    Beam { width: usize },
    Mcts { iterations: u64 },
    Nrpa { iterations: u64 },
}

impl Recipe {
    pub(super) fn of(algorithm: Algorithm) -> Self {
        match algorithm {
            Algorithm::Exact => Self::Exact,
            Algorithm::DepthFirst => Self::DepthFirst,
            Algorithm::Beam { width } => Self::Beam { width },
            Algorithm::Mcts { iterations, .. } => Self::Mcts { iterations },
            Algorithm::Nrpa { iterations, .. } => Self::Nrpa { iterations },
        }
    }
}

/// As flags.
impl Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("--algorithm ")?;
        match self {
            Self::Exact => f.write_str("exact"),
            Self::DepthFirst => f.write_str("depth-first"),
            Self::Sat => f.write_str("sat"),
            Self::Beam { width } => write!(f, "beam --width {width}"),
            Self::Mcts { iterations } => write!(f, "mcts --iterations {iterations}"),
            Self::Nrpa { iterations } => write!(f, "nrpa --iterations {iterations}"),
        }
    }
}

/// The best line that was found to begin with a move.
#[derive(Serialize)]
pub(crate) struct Valued {
    #[serde(rename = "move")]
    pub(super) step: Move,
    /// `None` if a limit stopped its search before it was proved.
    pub(super) score: Option<NetScore>,
    pub(super) optimal: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) settings: Option<Recipe>,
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
    Line(Answer<Move>, Effort, Option<Vec<Valued>>),
    /// In a game of chance, the next move.
    Advice(Recommendation<Move>, Effort),
}

impl Finding {
    pub(crate) fn report(&self, question: &Question) -> Value {
        let (mut report, effort, values) = match self {
            Self::Line(answer, effort, values) => {
                let report = json!({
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
                    "upper_bound": answer.upper_bound,
                });
                (report, effort, values.as_ref().map(|values| json!(values)))
            }
            Self::Advice(advice, effort) => {
                let report = json!({
                    "score": estimate(advice.value, advice.playouts),
                    "moves": advice.step.as_slice(),
                    "optimal": false,
                    "nodes": advice.nodes,
                    "objective": question.objective(),
                    "start": question.start,
                    "max_swaps": question.swaps,
                    "playouts": advice.playouts,
                    "stop": advice.stop,
                });
                let values = advice.candidates.iter().map(|&(ref step, mean, playouts)| {
                    json!({ "move": step, "score": estimate(mean, playouts), "playouts": playouts })
                });
                (report, effort, question.all_moves.then(|| values.collect()))
            }
        };
        let extras = [
            ("lemmas", effort.lemmas.map(Value::from)),
            ("seconds", effort.time.map(|time| time.as_secs_f64().into())),
            ("settings", effort.recipe.map(|recipe| json!(recipe))),
            ("values", values),
        ];
        for (name, value) in extras {
            value.into_iter().for_each(|value| report[name] = value);
        }
        report
    }

    pub(super) fn print(&self, out: &mut dyn Write, question: &Question) -> Result<()> {
        question.print_start(out)?;
        let (effort, nodes, moves) = match self {
            Self::Line(answer, effort, values) => {
                print_verdict(out, question, answer)?;
                for Valued { step, score, optimal, .. } in values.iter().flatten() {
                    let proof = if *optimal { "" } else { "at least " };
                    match score {
                        Some(score) => writeln!(out, "# after {step}: {proof}{score}")?,
                        None => writeln!(out, "# after {step}: unknown")?,
                    }
                }
                (effort, answer.nodes, answer.moves.as_slice())
            }
            Self::Advice(advice, effort) => {
                print_estimates(out, question, advice)?;
                (effort, advice.nodes, advice.step.as_slice())
            }
        };
        match effort.lemmas {
            Some(lemmas) => writeln!(out, "# lemmas: {lemmas}")?,
            None => writeln!(out, "# nodes: {nodes}")?,
        }
        if let Some(recipe) = effort.recipe {
            writeln!(out, "# repeat with: {recipe}")?;
        }
        board::write_moves(out, moves)
    }

    /// Fails if the question is still open. A budget asks only for the best that it can buy.
    pub(super) fn require_settled(&self, question: &Question) -> Result<()> {
        let (answer, values) = match self {
            Self::Line(answer, _, values) => (answer, values),
            Self::Advice(advice, _) => return advice.stop.map_or(Ok(()), |stop| Err(stop.into())),
        };
        // A line that meets a bound is optimal even if its search was stopped.
        let is_solved =
            answer.optimal && !question.count && values.iter().flatten().all(|value| value.optimal);
        match (answer.stop, answer.reached) {
            (_, Some(true)) if answer.fewest || !question.fewest => Ok(()),
            (_, None | Some(false)) if is_solved => Ok(()),
            (Some(stop), _) => Err(Error::limit(format!("{stop}, so the question is still open"))),
            (None, None) if question.target.is_some() && !question.has_budget => Err(Error::limit(
                "the target was not reached, and only exact search can rule it out",
            )),
            (None, _) => Ok(()),
        }
    }
}

fn print_verdict(out: &mut dyn Write, question: &Question, answer: &Answer<Move>) -> Result<()> {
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
    let was_cut_short = answer.stop.is_some() || question.has_budget;
    if let Some(bound) = answer.upper_bound.filter(|_| was_cut_short && !answer.optimal) {
        writeln!(out, "# upper bound: {bound}")?;
    }
    Ok(())
}

fn estimate(mean: f64, playouts: u64) -> Option<f64> {
    (playouts > 0).then_some(mean)
}

fn print_estimates(
    out: &mut dyn Write,
    question: &Question,
    advice: &Recommendation<Move>,
) -> Result<()> {
    let (objective, within, playouts) = (question.objective(), question.within(), advice.playouts);
    match estimate(advice.value, playouts) {
        Some(mean) => writeln!(
            out,
            "# estimated {objective}: {mean:.2} {within}, the mean of {playouts} playouts"
        ),
        None => writeln!(out, "# no estimate: no playout began with a {}", question.noun),
    }?;
    for (step, mean, playouts) in advice.candidates.iter().filter(|_| question.all_moves) {
        match estimate(*mean, *playouts) {
            Some(mean) => writeln!(out, "# after {step}: {mean:.2}, the mean of {playouts}")?,
            None => writeln!(out, "# after {step}: unknown")?,
        }
    }
    Ok(())
}
