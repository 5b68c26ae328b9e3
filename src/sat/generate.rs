//! Families of formulas. One seed gives one formula, in every release.

use rustc_hash::FxHashSet;

use super::{Assignment, Formula, Literal};
use crate::{Error, Result, Rng, Seed};

impl Formula {
    /// Uniform random k-SAT: each clause takes `width` different variables and negates each with
    /// probability ½. Clauses are drawn independently, so one can repeat.
    pub fn random(variables: usize, clauses: usize, width: usize, seed: Seed) -> Result<Self> {
        check_shape(variables, clauses, width)?;
        let mut rng = seed.rng();
        let clauses = (0..clauses).map(|_| random_clause(variables, width, &mut rng)).collect();
        Ok(Self { variables, clauses })
    }

    /// A satisfiable formula and the model planted in it: as [`Self::random`], but a clause that
    /// the model does not satisfy is drawn again.
    pub fn planted(
        variables: usize,
        clauses: usize,
        width: usize,
        seed: Seed,
    ) -> Result<(Self, Assignment)> {
        check_shape(variables, clauses, width)?;
        let mut rng = seed.rng();
        let model = Assignment::from_values((0..variables).map(|_| rng.below(2) == 1));
        let clauses = std::iter::repeat_with(|| random_clause(variables, width, &mut rng))
            .filter(|clause| clause.iter().any(|&literal| model.holds(literal)))
            .take(clauses)
            .collect();
        Ok((Self { variables, clauses }, model))
    }

    /// Says that each pigeon has a hole and no two share one, which can be satisfied only if there
    /// are enough holes. DIMACS variable `pigeon * holes + hole + 1` puts a pigeon in a hole.
    pub fn pigeonhole(pigeons: usize, holes: usize) -> Result<Self> {
        let variables = pigeons.saturating_mul(holes);
        let clashes = variables.saturating_mul(pigeons.saturating_sub(1)) / 2;
        let literals = variables.saturating_add(2 * clashes);
        Self::check_size(variables.max(holes), pigeons.saturating_add(clashes), literals)?;
        let sits = |pigeon, hole| Literal::of(pigeon * holes + hole, true);
        let mut clauses: Vec<_> = (0..pigeons)
            .map(|pigeon| (0..holes).map(|hole| sits(pigeon, hole)).collect())
            .collect();
        for hole in 0..holes {
            for first in 0..pigeons {
                let clash = |second| vec![!sits(first, hole), !sits(second, hole)];
                clauses.extend((first + 1..pigeons).map(clash));
            }
        }
        Ok(Self { variables, clauses })
    }
}

fn check_shape(variables: usize, clauses: usize, width: usize) -> Result<()> {
    if !(1..=variables).contains(&width) {
        return Err(Error::input(format!(
            "a clause's width must be from 1 to the number of variables, {variables}, not {width}"
        )));
    }
    Formula::check_size(variables, clauses, clauses.saturating_mul(width))
}

fn random_clause(variables: usize, width: usize, rng: &mut Rng) -> Vec<Literal> {
    // Floyd's sampling: one draw a variable, however few are left.
    let mut chosen = FxHashSet::default();
    for last in variables - width..variables {
        if !chosen.insert(rng.below(last + 1)) {
            chosen.insert(last);
        }
    }
    let mut chosen: Vec<_> = chosen.into_iter().collect();
    chosen.sort_unstable();
    chosen.into_iter().map(|variable| Literal::of(variable, rng.below(2) == 1)).collect()
}

#[cfg(test)]
mod tests {
    use rustc_hash::FxHashMap;

    use super::*;

    #[test]
    fn random_clauses_are_uniform() {
        let formula = Formula::random(5, 80_000, 3, Seed(1)).unwrap();
        let mut counts = FxHashMap::default();
        formula.clauses().for_each(|clause| *counts.entry(clause).or_insert(0) += 1);
        // Ten sets of variables with eight signs each; the standard deviation is 31.
        assert_eq!(counts.len(), 80);
        assert!(counts.values().all(|count| (860..1140).contains(count)), "{counts:?}");
    }

    #[test]
    fn a_planted_model_satisfies_its_formula() {
        for width in 1..=6 {
            let (formula, model) = Formula::planted(6, 200, width, Seed(2)).unwrap();
            assert_eq!(formula.satisfied_clauses(&model), 200);
        }
    }

    #[test]
    fn pigeonhole_models_are_the_ways_to_seat_the_pigeons() {
        for (pigeons, holes, expected) in [(3, 3, 6), (4, 3, 0), (1, 0, 0), (0, 2, 1)] {
            let formula = Formula::pigeonhole(pigeons, holes).unwrap();
            let models = formula.assignments().filter(|values| formula.is_satisfied_by(values));
            assert_eq!(models.count(), expected);
        }
    }

    #[test]
    fn impossible_and_huge_shapes_are_refused() {
        assert!(Formula::random(2, 1, 3, Seed(0)).is_err());
        assert!(Formula::planted(2, 1, 0, Seed(0)).is_err());
        assert!(Formula::random(9, usize::MAX, 3, Seed(0)).is_err());
        assert!(Formula::pigeonhole(usize::MAX, usize::MAX).is_err());
        assert!(Formula::pigeonhole(0, usize::MAX).is_err());
    }
}
