//! Solving a formula, by the built-in solver or another program.

use std::path::PathBuf;

use super::{Formula, Solution, built_in, external};
use crate::{Error, Limits, Result};

/// A SAT solver.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Solver {
    /// The built-in solver, varisat. It says "unsatisfiable" only once its proof has been checked.
    #[default]
    Varisat,
    /// A program that takes a DIMACS file as its last argument, and answers in the format of the
    /// SAT competition or as MiniSat does. It gives no proof.
    ///
    /// If no program has the whole name, it is split into words as by a shell: `cadical -q`. A
    /// backslash escapes only a space or a quote, so a Windows path keeps its own.
    Program(PathBuf),
}

impl Solver {
    /// Decides `formula`. Fails if a limit is reached, or if the answer does not pass its check.
    pub fn solve(&self, formula: &Formula, limits: &Limits) -> Result<Solution> {
        limits.check()?;
        let solution = match self {
            Self::Varisat => built_in::solve(formula, limits)?,
            Self::Program(program) => external::solve(program, formula, limits)
                .map_err(|error| error.at(format_args!("solver {}", program.display())))?,
        };
        if let Some(model) = &solution.model
            && let Some(index) = formula.clause_values(model).position(|satisfied| !satisfied)
        {
            return Err(Error::check(format!("the solver's model fails clause {}", index + 1)));
        }
        Ok(solution)
    }

    /// As [`Self::solve`], but what another solver refutes, varisat must refute too.
    pub(crate) fn solve_with_proof(&self, formula: &Formula, limits: &Limits) -> Result<Solution> {
        let solution = self.solve(formula, limits)?;
        if solution.model.is_some() || *self == Self::Varisat {
            return Ok(solution);
        }
        match Self::Varisat.solve(formula, limits)? {
            Solution { model: Some(_), .. } => {
                Err(Error::check("the solver says unsatisfiable, but varisat found a model"))
            }
            proved => Ok(proved),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::{ErrorKind, Seed, Stop};

    fn solve(formula: &Formula) -> Solution {
        Solver::Varisat.solve(formula, &Limits::default()).unwrap()
    }

    #[test]
    fn varisat_agrees_with_brute_force() {
        let mut verdicts = [0; 2];
        for index in 0..600 {
            let mut rng = Seed(index).rng();
            let variables = 1 + rng.below(8);
            let count = rng.below(5 * variables);
            // Any literals at all, so that clauses can be repetitive, always true or (rarely) empty.
            let clauses = (0..count).map(|_| -> Vec<_> {
                (0..rng.below(300).div_ceil(75))
                    .map(|_| (1 + rng.below(variables) as i32) * [1, -1][rng.below(2)])
                    .collect()
            });
            let formula = Formula::new(variables, clauses).unwrap();
            let expected = formula.assignments().any(|values| formula.is_satisfied_by(&values));
            let set = solve(&formula).model.map(|model| model.literals().count());
            assert_eq!(set, expected.then_some(variables), "{formula}");
            verdicts[usize::from(expected)] += 1;
        }
        assert!(verdicts.iter().all(|&count| count > 100), "{verdicts:?}");
    }

    #[test]
    fn effort_repeats_and_grows_with_difficulty() {
        let lemmas = |holes| solve(&Formula::pigeonhole(holes + 1, holes).unwrap()).lemmas.unwrap();
        assert_eq!(lemmas(5), lemmas(5));
        assert!(lemmas(6) > 10 * lemmas(3));
    }

    #[test]
    fn limits_stop_a_hopeless_run() {
        let formula = Formula::pigeonhole(21, 20).unwrap();
        let brief = Limits::default().with_time(Duration::from_millis(20));
        assert_eq!(Solver::Varisat.solve(&formula, &brief).unwrap_err(), Stop::TimeLimit.into());
        let small = Limits::default().with_memory(1 << 16);
        assert_eq!(Solver::Varisat.solve(&formula, &small).unwrap_err().kind(), ErrorKind::Limit);
    }
}
