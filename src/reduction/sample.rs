//! Assignments with which to probe the board of an unsatisfiable formula.

use crate::sat::{Assignment, Formula, Literal};
use crate::{Rng, Seed};

const WALK_STEPS: usize = 5000;

/// Sample number `index`: a value for every variable, in a random order of play.
///
/// Odd samples are uniform. Those stop the verdict wire within a few clauses, so even samples are
/// near misses, which take it much further.
pub(super) fn sample(formula: &Formula, seed: Seed, index: u16) -> Vec<Literal> {
    let mut rng = seed.child(index.into()).rng();
    let mut values = Assignment::from_values((0..formula.variables()).map(|_| rng.below(2) == 1));
    if index.is_multiple_of(2) {
        values = near_miss(formula, values, &mut rng);
    }
    let mut literals: Vec<_> = values.literals().collect();
    rng.shuffle(&mut literals);
    literals
}

/// Repairs the first false clause again and again, and keeps the values that got furthest.
fn near_miss(formula: &Formula, mut values: Assignment, rng: &mut Rng) -> Assignment {
    let mut best = (0, values.clone());
    for _ in 0..WALK_STEPS {
        let mut clauses = formula.clauses().zip(formula.clause_values(&values)).enumerate();
        let first_false = clauses.find(|(_, (_, satisfied))| !satisfied);
        drop(clauses);
        let Some((leading, (clause, _))) = first_false else { return values };
        if leading > best.0 {
            best = (leading, values.clone());
        }
        let Some(&literal) = clause.get(rng.below(clause.len())) else { break };
        values.set(literal);
    }
    best.1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_near_miss_fails_only_near_the_end() {
        let formula = Formula::pigeonhole(5, 4).unwrap();
        let mut values = Assignment::unset(20);
        sample(&formula, Seed(0), 0).into_iter().for_each(|literal| values.set(literal));
        assert_eq!(values.literals().count(), 20);
        let leading = formula.clause_values(&values).take_while(|&satisfied| satisfied).count();
        assert!((40..45).contains(&leading), "{leading}");
    }
}
