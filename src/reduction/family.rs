//! The gadget check: every position of every board in a family of small formulas.

use std::sync::atomic::{AtomicU64, Ordering};

use serde::Serialize;

use super::explore::{Explored, explore};
use super::lowest_first::WIDEST_CLAUSE;
use super::play::{Disagreement, Play};
use super::{Goal, Reduction, padding};
use crate::rules::Crush;
use crate::sat::{Formula, Literal};
use crate::{Error, Limits, Result, Seed, parallel};

/// The counts of variables and clauses for which the quick family has every formula.
const QUICK_SIZES: [(usize, usize); 6] = [(1, 1), (1, 2), (1, 3), (2, 1), (2, 2), (3, 1)];
/// The quick family also takes formulas this far apart from F. A prime varies every clause.
const QUICK_STRIDE: usize = 2039;
const RANDOM_FORMULAS: u64 = 2000;
/// The formulas that are explored between two looks for a failure.
const BATCH: usize = 4096;

/// A set of small formulas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Family {
    /// Every formula of the smallest sizes, and a sample of F
    Quick,
    /// Family F: three variables, any two clauses, and on each side of them nothing, an empty
    /// clause or a one-literal clause, at odd and even places
    Full,
    /// 2,000 random formulas of up to five variables and 14 clauses
    Random,
}

/// What a gadget check covered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct FamilyReport {
    pub(crate) formulas: u64,
    pub(crate) positions: u64,
    pub(crate) swaps: u64,
}

/// What a gadget check is run on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FamilyCheck {
    pub(crate) family: Family,
    pub(crate) goal: Goal,
    pub(crate) crush: Crush,
    /// The seed of [`Family::Random`].
    pub(crate) seed: Seed,
}

impl FamilyCheck {
    /// Explores each formula's board. Fails with the first formula that breaks a guarantee.
    pub(crate) fn run(self, limits: &Limits) -> Result<FamilyReport> {
        let formulas = self.formulas();
        let [done, positions, swaps] = [0; 3].map(AtomicU64::new);
        let check = |formula| -> Result<()> {
            limits.check()?;
            let reduction = Reduction::under(formula, self.goal, self.crush)?;
            let explored = explore_board(&reduction, |play, literal| play.set(literal))?;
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

    fn formulas(self) -> Vec<Formula> {
        // Splitting adds variables, and each of those multiplies the positions.
        let needs_no_split = |formula: &Formula| {
            self.crush == Crush::Together || formula.clauses().all(|it| it.len() <= WIDEST_CLAUSE)
        };
        match self.family {
            Family::Full => family_f().filter(needs_no_split).collect(),
            Family::Quick => {
                let smallest = QUICK_SIZES.into_iter().flat_map(every_formula);
                smallest.chain(family_f().step_by(QUICK_STRIDE)).filter(needs_no_split).collect()
            }
            Family::Random => {
                (0..RANDOM_FORMULAS).map(|index| random_formula(self.seed.child(index))).collect()
            }
        }
    }
}

/// Explores a formula's board, and names the formula in any error.
pub(super) fn explore_board(
    reduction: &Reduction,
    set: impl FnMut(&mut Play<'_>, Literal) -> Result<(), Disagreement>,
) -> Result<Explored> {
    explore(reduction, &reduction.board(), set)
        .map_err(|disagreement| Error::from(disagreement).at(reduction.formula().to_one_line()))
}

/// A formula of up to 14 clauses, with up to five variables even once its clauses are split. A
/// clause may be empty, always true or repetitive.
pub(super) fn random_formula(seed: Seed) -> Formula {
    let mut rng = seed.rng();
    loop {
        let variables = 1 + rng.below(5);
        let clauses = (0..rng.below(15)).map(|_| -> Vec<_> {
            let width = [0, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 4, 5][rng.below(20)];
            (0..width)
                .map(|_| Literal::of(rng.below(variables), rng.below(2) == 1).number())
                .collect()
        });
        let formula = Formula::new(variables, clauses).expect("the literals are in range");
        if padding::pad(&formula, WIDEST_CLAUSE).is_ok_and(|split| split.variables() <= 5) {
            return formula;
        }
    }
}

/// Every clause that holds only some of these literals.
pub(super) fn subsets(literals: &[i32]) -> Vec<Vec<i32>> {
    let subset = |bits: usize| {
        let places = (0..literals.len()).filter(|place| bits >> place & 1 == 1);
        places.map(|place| literals[place]).collect()
    };
    (0..1 << literals.len()).map(subset).collect()
}

/// The choices for one place in a formula, where `None` adds no clause.
pub(super) type Slot = Vec<Option<Vec<i32>>>;

pub(super) fn slot(clauses: impl IntoIterator<Item = Vec<i32>>) -> Slot {
    clauses.into_iter().map(Some).collect()
}

pub(super) fn or_none(mut slot: Slot) -> Slot {
    slot.push(None);
    slot
}

fn every_clause(variables: usize) -> Slot {
    let literals: Vec<_> = (1..=variables as i32).flat_map(|number| [number, -number]).collect();
    slot(subsets(&literals))
}

fn every_formula((variables, clauses): (usize, usize)) -> impl Iterator<Item = Formula> {
    product(variables, vec![every_clause(variables); clauses])
}

/// Which background colour lies beside a gadget depends on whether its clause's number, and the
/// count of clauses, are odd. So the two clauses in the middle also come one place later.
pub(super) fn family_f() -> impl Iterator<Item = Formula> {
    let middle = every_clause(3);
    let short: Vec<_> =
        middle.iter().filter(|it| it.iter().flatten().count() <= 1).cloned().collect();
    let side = or_none(short.clone());
    let always_true = vec![Some(vec![1, -1])];
    let later = vec![always_true, short.clone(), middle.clone(), middle.clone(), short];
    product(3, vec![side.clone(), middle.clone(), middle, side]).chain(product(3, later))
}

/// Every formula that takes one choice from each slot.
pub(super) fn product(variables: usize, slots: Vec<Slot>) -> impl Iterator<Item = Formula> {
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
            let check =
                FamilyCheck { family: Family::Quick, goal, crush: Crush::Together, seed: Seed(0) };
            let report = check.run(&Limits::default()).unwrap();
            // 84, 272 and 291 formulas of 1, 2 and 3 variables, with 3^n positions each.
            assert_eq!(report, FamilyReport { formulas: 647, positions: 10_557, swaps: 19_146 });
        }
    }

    #[test]
    fn family_f_has_every_formula_that_it_should() {
        let formulas = family_f().collect::<Vec<_>>();
        assert_eq!(formulas.len(), (8 * 8 + 7 * 7) * 64 * 64);
        // Three clauses with a short one at each end arise twice.
        let different: FxHashSet<_> = formulas.iter().collect();
        assert_eq!(different.len(), formulas.len() - 7 * 64 * 7);
    }
}
