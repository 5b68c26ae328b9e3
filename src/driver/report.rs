//! What a request found.

use std::fmt::{self, Display};
use std::time::Duration;

use serde::Serialize;
use serde_json::{Value, json};

use super::request::{Method, Request};
use crate::board::Move;
use crate::engine::Gain;
use crate::rules::{NetScore, Score};
use crate::search::{Algorithm, Answer, Recommendation};
use crate::{Error, Result, Stop};

/// The result of a [`Request`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The line, or in a game of chance the next move.
    pub finding: Finding,
    /// What its score measures.
    pub gain: Gain,
    /// The limit on moves, after defaults.
    pub max_moves: Option<usize>,
    /// The target, after defaults.
    pub target: Option<Score>,
    /// The search that repeats the finding, if the request did not choose it.
    pub settings: Option<SearchSettings>,
    /// What each first move is worth, if that was asked in a game with no chance.
    pub values: Option<Vec<MoveValue>>,
    /// The clauses that varisat learned, which is about one a conflict, if it ran.
    pub lemmas: Option<u64>,
    /// How long it all took.
    pub time: Duration,
    /// What was asked.
    pub request: Request,
}

/// What a search found.
#[derive(Clone, Debug)]
pub enum Finding {
    /// The best line, and what is proved.
    Line(Answer<Move>),
    /// In a game of chance, the next move.
    NextMove(Recommendation<Move>),
}

/// The settings that repeat a result on any machine. As text they are the command's flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "algorithm", rename_all = "kebab-case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is a `Method`, with that field of a `Request`")]
pub enum SearchSettings {
    Exact,
    DepthFirst,
    Sat,
    Beam { width: usize },
    Mcts { iterations: u64 },
    Nrpa { iterations: u64 },
    Expert { nodes: u64 },
}

/// The best line that was found to begin with a move.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MoveValue {
    /// The move.
    #[serde(rename = "move")]
    pub step: Move,
    /// The line's score, or `None` if a limit stopped its search before it was proved.
    pub score: Option<NetScore>,
    /// Whether it is proved that no line with this move scores more.
    pub optimal: bool,
    /// The search that repeats the rest of the line, if the request did not choose it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settings: Option<SearchSettings>,
}

impl From<Algorithm> for SearchSettings {
    fn from(algorithm: Algorithm) -> Self {
        match algorithm {
            Algorithm::Exact => Self::Exact,
            Algorithm::DepthFirst => Self::DepthFirst,
            Algorithm::Beam { width } => Self::Beam { width },
            Algorithm::Mcts { iterations, .. } => Self::Mcts { iterations },
            Algorithm::Nrpa { iterations, .. } => Self::Nrpa { iterations },
        }
    }
}

impl Display for SearchSettings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("--algorithm ")?;
        match self {
            Self::Exact => f.write_str("exact"),
            Self::DepthFirst => f.write_str("depth-first"),
            Self::Sat => f.write_str("sat"),
            Self::Beam { width } => write!(f, "beam --width {width}"),
            Self::Mcts { iterations } => write!(f, "mcts --iterations {iterations}"),
            Self::Nrpa { iterations } => write!(f, "nrpa --iterations {iterations}"),
            Self::Expert { nodes } => write!(f, "expert --nodes {nodes}"),
        }
    }
}

impl Report {
    /// The line. Fails in a game of chance, where only the next move is found.
    pub fn line(self) -> Result<Answer<Move>> {
        match self.finding {
            Finding::Line(answer) => Ok(answer),
            Finding::NextMove(_) => Err(Error::input("a game of chance has no line to be found")),
        }
    }

    /// The limit that ended the search early.
    pub fn stop(&self) -> Option<Stop> {
        match &self.finding {
            Finding::Line(answer) => answer.stop,
            Finding::NextMove(next) => next.stop,
        }
    }

    /// Fails with [`ErrorKind::Limit`](crate::ErrorKind::Limit) if the question is still open. A
    /// budget asks only for the best that it can buy.
    pub fn require_settled(&self) -> Result<()> {
        let Request { count, fewest, .. } = self.request;
        let answer = match &self.finding {
            Finding::Line(answer) => answer,
            Finding::NextMove(next) => return next.stop.map_or(Ok(()), |stop| Err(stop.into())),
        };
        // A line that meets a bound is optimal even if its search was stopped.
        let is_solved =
            answer.optimal && !count && self.values.iter().flatten().all(|value| value.optimal);
        match (answer.stop, answer.reached) {
            (_, Some(true)) if answer.fewest || !fewest => Ok(()),
            (_, None | Some(false)) if is_solved => Ok(()),
            (Some(stop), _) => Err(Error::limit(format!("{stop}, so the question is still open"))),
            (None, None) if self.target.is_some() && !self.request.has_budget() => Err(
                Error::limit("the target was not reached, and only exact search can rule it out"),
            ),
            (None, _) => Ok(()),
        }
    }

    /// Whether a solver gave no line, so that there is no score either.
    pub(crate) fn lacks_line(&self) -> bool {
        let Finding::Line(answer) = &self.finding else { return false };
        let is_proved = answer.optimal || answer.reached == Some(true);
        self.request.algorithm == Some(Method::Sat) && answer.moves.is_empty() && !is_proved
    }

    pub(crate) fn objective(&self) -> &'static str {
        match self.gain {
            Gain::Score | Gain::Chains => "score",
            Gain::DeepestCascade => "depth",
            Gain::Progress => "progress",
            Gain::Advance => "advance",
        }
    }

    /// As `match3 search --json` prints it, which fills in `start`.
    pub(crate) fn to_json(&self) -> Value {
        let Request { fewest, all_moves, budget, nodes, algorithm, .. } = self.request;
        let (mut report, values) = match &self.finding {
            Finding::Line(answer) => {
                let report = json!({
                    "score": (!self.lacks_line()).then(|| answer.net()),
                    "moves": answer.moves,
                    "optimal": answer.optimal,
                    "nodes": answer.nodes,
                    "objective": self.objective(),
                    "start": null,
                    "max_swaps": self.max_moves,
                    "target": self.target,
                    "reached": answer.reached,
                    "fewest_swaps": (fewest && answer.fewest).then_some(answer.moves.len()),
                    "optimal_lines": answer.optimal_count,
                    "stop": answer.stop,
                    "upper_bound": answer.upper_bound,
                });
                (report, self.values.as_ref().map(|values| json!(values)))
            }
            Finding::NextMove(next) => {
                let estimate = |mean: f64, playouts: u64| (playouts > 0).then_some(mean);
                let report = json!({
                    "score": estimate(next.value, next.playouts),
                    "moves": next.step.as_slice(),
                    "optimal": false,
                    "nodes": next.nodes,
                    "objective": self.objective(),
                    "start": null,
                    "max_swaps": self.max_moves,
                    "playouts": next.playouts,
                    "stop": next.stop,
                });
                let values = next.candidates.iter().map(|&(ref step, mean, playouts)| {
                    json!({ "move": step, "score": estimate(mean, playouts), "playouts": playouts })
                });
                (report, all_moves.then(|| values.collect()))
            }
        };
        // These two are measured against each other. The other reports are the same on every run.
        let is_rival = matches!(algorithm, Some(Method::DepthFirst | Method::Sat));
        let is_timed = budget.is_some() || (is_rival && nodes.is_none());
        let extras = [
            ("lemmas", self.lemmas.map(Value::from)),
            ("seconds", is_timed.then(|| self.time.as_secs_f64().into())),
            ("settings", self.settings.map(|settings| json!(settings))),
            ("values", values),
        ];
        for (name, value) in extras {
            value.into_iter().for_each(|value| report[name] = value);
        }
        report
    }
}
