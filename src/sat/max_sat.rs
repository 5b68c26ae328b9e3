//! The least cost of a weighted formula, by calls to a SAT solver.

use std::time::Duration;

use super::weighted::Weight;
use super::{Assignment, Formula, Literal, Solution, Solver, WeightedFormula};
use crate::{Error, Limits, Result};

impl WeightedFormula {
    /// An assignment of the least cost, or no model if the hard clauses cannot all hold. That none
    /// costs less rests on a proof that was checked.
    pub(crate) fn minimise(&self, solver: &Solver, limits: &Limits) -> Result<Solution> {
        let mut total =
            Solution { model: None, time: Duration::ZERO, lemmas: None, refutation: None };
        let mut solve = |most_cost| -> Result<Option<(u128, Assignment)>> {
            let found = solver.solve_with_proof(&self.costing_at_most(most_cost)?, limits)?;
            total.time += found.time;
            total.lemmas = found.lemmas.map(|lemmas| lemmas + total.lemmas.unwrap_or(0));
            total.refutation = found.refutation.or(total.refutation.take());
            let model = found.model.map(|model| model.completed(self.formula.variables));
            Ok(model.and_then(|model| Some((self.cost(&model)?, model))))
        };
        let (mut best, mut least) = (solve(None)?, 0);
        while let Some((cost, _)) = best.as_ref().filter(|(cost, _)| *cost > least) {
            // A formula grows with its bound, so bounds double from below before they bisect.
            let bound = (2 * least).min(least.midpoint(cost - 1));
            match solve(Some(bound as usize))? {
                Some((cost, _)) if cost > bound => {
                    return Err(Error::check(format!(
                        "a model costs {cost}, past its bound {bound}"
                    )));
                }
                None => least = bound + 1,
                better => best = better,
            }
        }
        Ok(Solution { model: best.map(|(_, model)| model), ..total })
    }

    /// A formula whose models keep the hard clauses, and cost at most `bound`. It counts with the
    /// sequential weight counter of Hölldobler, Manthey and Steinke.
    fn costing_at_most(&self, bound: Option<usize>) -> Result<Formula> {
        let (mut variables, mut clauses) = (self.formula.variables, Vec::new());
        // Literal i must hold if the clauses so far cost more than i.
        let mut before: Vec<Literal> = Vec::new();
        for (clause, weight) in self.formula.clauses().zip(self.weights()) {
            let (weight, bound) = match (weight, bound) {
                (Weight::Soft(0), _) | (Weight::Soft(_), None) => continue,
                (Weight::Soft(weight), Some(bound)) if weight <= bound as u64 => {
                    (weight as usize, bound)
                }
                _ => {
                    clauses.push(clause.to_vec());
                    continue;
                }
            };
            let length = bound.min(before.len() + weight);
            Formula::check_size(variables + 1 + length, clauses.len(), 0)?;
            let is_false = Literal::of(variables, true);
            let after: Vec<_> =
                (1..=length).map(|next| Literal::of(variables + next, true)).collect();
            variables += 1 + length;
            clauses.push([clause, &[is_false]].concat());
            clauses.extend(after[..weight].iter().map(|&over| vec![!is_false, over]));
            for (index, &over) in before.iter().enumerate() {
                clauses.push(vec![!over, after[index]]);
                // Past the bound there is no literal, which forbids it.
                clauses.push(
                    [!over, !is_false]
                        .into_iter()
                        .chain(after.get(index + weight).copied())
                        .collect(),
                );
            }
            before = after;
        }
        Formula::from_literals(variables, clauses)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Seed;

    #[test]
    fn the_least_cost_is_that_of_brute_force() {
        let mut outcomes = [0; 3];
        for seed in (0..400).map(Seed) {
            let mut rng = seed.rng();
            let (variables, clauses) = (2 + rng.below(5), 1 + rng.below(24));
            let formula = Formula::random(variables, clauses, 1 + rng.below(2), seed).unwrap();
            let weight = |_| match rng.below(12) {
                0 | 1 => Weight::Hard,
                _ => Weight::Soft(rng.below(9) as u64),
            };
            let weights = Some((0..clauses).map(weight).collect());
            let problem = WeightedFormula { formula, weights };
            let least = problem.formula.assignments().filter_map(|it| problem.cost(&it)).min();
            let found = problem.minimise(&Solver::Varisat, &Limits::default()).unwrap().model;
            assert_eq!(found.map(|model| problem.cost(&model).unwrap()), least, "{problem:?}");
            outcomes[least.map_or(2, |cost| cost.min(1) as usize)] += 1;
        }
        assert!(outcomes.iter().all(|&count| count > 20), "{outcomes:?}");
    }
}
