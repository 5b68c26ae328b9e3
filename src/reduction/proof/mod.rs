//! The finite part of the induction in `docs/reduction-proof.md`, which proves the construction for
//! crushing all runs together on boards of every size.

mod cases;
mod places;
mod script;
#[cfg(test)]
mod tests;

pub(crate) use cases::ProofReport;
use places::Builder;

use super::Goal;
use super::layout::Construction;
use crate::{Limits, Result};

/// Checks the premises of the induction, and then each of its local cases.
pub(crate) fn prove(goal: Goal, limits: &Limits) -> Result<ProofReport> {
    let build: Builder = &|layout, part, linked| layout.strips(part, linked);
    places::check(goal, build).map_err(|error| error.at("a premise of the proof fails"))?;
    cases::check(&cases::all(), goal, build, limits)
}
