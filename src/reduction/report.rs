//! A verification with its board's measures, as `match3 verify --json` prints it.

use serde::Serialize;

use super::circuit::Goal;
use super::instance::Reduction;
use super::play::Disagreement;
use super::verify::{Method, Verification};
use crate::board::Swap;
use crate::rules::Score;
use crate::sat::Assignment;

#[derive(Serialize)]
pub(crate) struct Report {
    pub(crate) file: String,
    pub(crate) variables: usize,
    pub(crate) clauses: usize,
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    pub(crate) swaps: usize,
    pub(crate) target: Score,
    pub(crate) gap: Score,
    pub(crate) satisfiable: bool,
    pub(crate) reachable: Option<bool>,
    pub(crate) method: Method,
    pub(crate) agree: Option<bool>,
    /// The same, by its other name in the manual.
    confirmed: Option<bool>,
    pub(crate) max_sat: bool,
    pub(crate) cost: Option<u64>,
    pub(crate) score: Score,
    pub(crate) nodes: Option<u64>,
    pub(crate) replayed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) assignment: Option<Assignment>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) moves: Option<Vec<Swap>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) disagreement: Option<Disagreement>,
}

impl Report {
    pub(crate) fn of(file: String, reduction: &Reduction, found: Verification) -> Self {
        Self {
            file,
            variables: reduction.formula().variables(),
            clauses: reduction.problem().formula().clauses().len(),
            rows: reduction.size().rows,
            columns: reduction.size().columns,
            swaps: reduction.swaps(),
            target: reduction.target(),
            gap: reduction.gap(),
            satisfiable: found.satisfiable(),
            reachable: found.reachable,
            method: found.method,
            agree: found.agree(),
            confirmed: found.agree(),
            max_sat: reduction.goal() == Goal::MaxSat,
            cost: found.cost,
            score: found.score,
            nodes: found.nodes,
            replayed: found.replayed,
            assignment: found.solution.model,
            moves: found.moves,
            disagreement: found.disagreement,
        }
    }
}
