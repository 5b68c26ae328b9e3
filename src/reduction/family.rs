//! The gadget check: every position of every board in a family of small formulas.

use std::sync::atomic::{AtomicU64, Ordering};

use serde::Serialize;

use super::explore::{Explored, explore};
use super::play::{Disagreement, Play};
use super::{Goal, Reduction};
use crate::sat::{Formula, Literal};
use crate::{Error, Limits, Result, parallel};

/// The counts of variables and clauses for which the quick family has every formula.
const QUICK_SIZES: [(usize, usize); 6] = [(1, 1), (1, 2), (1, 3), (2, 1), (2, 2), (3, 1)];
/// The quick family also takes formulas this far apart from F. A prime varies every clause.
const QUICK_STRIDE: usize = 2039;
/// The formulas that are explored between two looks for a failure.
const BATCH: usize = 4096;

/// A set of small formulas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Family {
    /// Every formula of the smallest sizes, and a sample of F
    Quick,
    /// Family F: three variables, any two clauses, and on each side of them nothing, an empty
    /// clause or a one-literal clause
    Full,
}

/// What a gadget check covered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct FamilyReport {
    pub(crate) formulas: u64,
    pub(crate) positions: u64,
    pub(crate) swaps: u64,
}

impl Family {
    /// Explores each formula's board. Fails with the first formula that breaks a guarantee.
    pub(crate) fn check(self, goal: Goal, limits: &Limits) -> Result<FamilyReport> {
        let formulas = self.formulas();
        let [done, positions, swaps] = [0; 3].map(AtomicU64::new);
        let check = |formula| -> Result<()> {
            limits.check()?;
            let explored = explore_formula(formula, goal, |play, literal| play.set(literal))?;
            positions.fetch_add(explored.positions, Ordering::Relaxed);
            swaps.fetch_add(explored.swaps, Ordering::Relaxed);
            let done = done.fetch_add(1, Ordering::Relaxed) + 1;
            limits.report("formulas", done, Some(formulas.len() as u64));
            Ok(())
        };
        for batch in formulas.chunks(BATCH) {
            parallel::map(batch, check).into_iter().collect::<Result<()>>()?;
        }
        let [formulas, positions, swaps] = [done, positions, swaps].map(AtomicU64::into_inner);
        Ok(FamilyReport { formulas, positions, swaps })
    }

    pub(super) fn formulas(self) -> Vec<Formula> {
        match self {
            Self::Full => family_f().collect(),
            Self::Quick => {
                let smallest = QUICK_SIZES.into_iter().flat_map(every_formula);
                smallest.chain(family_f().step_by(QUICK_STRIDE)).collect()
            }
        }
    }
}

/// Explores the board of `formula`, and names the formula in any error.
pub(super) fn explore_formula(
    formula: &Formula,
    goal: Goal,
    set: impl FnMut(&mut Play<'_>, Literal) -> Result<(), Disagreement>,
) -> Result<Explored> {
    let reduction = Reduction::new(formula, goal)?;
    explore(&reduction, &reduction.board(), set)
        .map_err(|disagreement| Error::from(disagreement).at(formula.to_one_line()))
}

/// Every set of literals over this many variables.
fn every_clause(variables: usize) -> Vec<Vec<i32>> {
    let literals: Vec<_> = (1..=variables as i32).flat_map(|number| [number, -number]).collect();
    let subset = |bits: usize| {
        let places = (0..literals.len()).filter(|place| bits >> place & 1 == 1);
        places.map(|place| literals[place]).collect()
    };
    (0..1 << literals.len()).map(subset).collect()
}

fn every_formula((variables, clauses): (usize, usize)) -> impl Iterator<Item = Formula> {
    let choices: Vec<_> = every_clause(variables).into_iter().map(Some).collect();
    product(variables, vec![choices; clauses])
}

fn family_f() -> impl Iterator<Item = Formula> {
    let middle: Vec<_> = every_clause(3).into_iter().map(Some).collect();
    let short = every_clause(3).into_iter().filter(|clause| clause.len() <= 1);
    let side: Vec<_> = short.map(Some).chain([None]).collect();
    product(3, vec![side.clone(), middle.clone(), middle, side])
}

/// Every formula that takes one choice from each slot, where `None` adds no clause.
fn product(variables: usize, slots: Vec<Vec<Option<Vec<i32>>>>) -> impl Iterator<Item = Formula> {
    (0..slots.iter().map(Vec::len).product()).map(move |mut index: usize| {
        let clauses = slots.iter().filter_map(|choices| {
            let choice = &choices[index % choices.len()];
            index /= choices.len();
            choice.as_ref()
        });
        Formula::new(variables, clauses).expect("the literals are in range")
    })
}

#[cfg(test)]
mod tests {
    use rustc_hash::FxHashSet;

    use super::*;

    #[test]
    fn the_quick_family_keeps_every_guarantee() {
        for goal in [Goal::Satisfy, Goal::MaxSat] {
            let report = Family::Quick.check(goal, &Limits::default()).unwrap();
            // 84, 272 and 193 formulas of 1, 2 and 3 variables, with 3^n positions each.
            assert_eq!(report, FamilyReport { formulas: 549, positions: 7911, swaps: 13_854 });
        }
    }

    #[test]
    fn family_f_has_every_formula_that_it_should() {
        let formulas = Family::Full.formulas();
        assert_eq!(formulas.len(), 8 * 64 * 64 * 8);
        // Three clauses with a short one at each end arise twice.
        let different: FxHashSet<_> = formulas.iter().collect();
        assert_eq!(different.len(), formulas.len() - 7 * 64 * 7);
    }
}
