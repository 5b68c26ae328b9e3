//! The finite parts of the inductions in `docs/reduction-proof.md`, which prove each construction
//! on boards of every size.

mod cases;
mod induction;
mod lowest_first;
mod script;
mod table;
#[cfg(test)]
mod tests;
mod together;

pub(crate) use cases::ProofReport;
use induction::Induction;

use super::Goal;
use crate::rules::Crush;
use crate::{Limits, Result};

/// Checks the premises of the induction, and then each of its local cases.
pub(crate) fn prove(goal: Goal, crush: Crush, limits: &Limits) -> Result<ProofReport> {
    let induction = induction_for(crush);
    (induction.check_sizes(goal, &|_, _| {}))
        .map_err(|error| error.at("a premise of the proof fails"))?;
    cases::check_all(&induction.cases(goal), limits, |case| {
        let reduction = case.reduction(goal, crush)?;
        induction.table(&reduction).compare(&reduction, reduction.strips())?;
        induction.play(case, reduction, &|_, _| {})
    })
}

fn induction_for(crush: Crush) -> &'static dyn Induction {
    match crush {
        Crush::Together => &together::Together,
        Crush::LowestFirst => &lowest_first::LowestFirst,
    }
}
