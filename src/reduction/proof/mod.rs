//! The finite part of the induction in `docs/reduction-proof.md`, which proves the construction for
//! crushing all runs together on boards of every size.

mod cases;
mod places;
mod script;
#[cfg(test)]
mod tests;

use serde::Serialize;

use super::circuit::Part;
use super::layout::{Construction, Strip};
use super::{Goal, together};
use crate::{Limits, Result};

/// Gives the strips of a part that is linked to these clauses. Tests pass one that damages them.
type Builder<'a> = &'a (dyn Fn(together::Layout, Part, &[usize]) -> Vec<Strip> + Sync);

/// What the local cases came to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct ProofReport {
    pub(crate) boards: u64,
    pub(crate) swaps: u64,
    pub(crate) rounds: u64,
}

/// Checks the premises of the induction, and then each of its local cases.
pub(crate) fn prove(goal: Goal, limits: &Limits) -> Result<ProofReport> {
    let build: Builder = &|layout, part, linked| layout.strips(part, linked);
    places::check(goal, build).map_err(|error| error.at("a premise of the proof fails"))?;
    cases::check(&cases::all(), goal, build, limits)
}
