//! The formula that goes on a board: never without a variable or a clause, and with long clauses split.

use rustc_hash::FxHashSet;

use crate::Result;
use crate::sat::{Assignment, Formula, Literal};

/// `formula` with an unused variable if it has none, and a clause that is always true if it has none.
///
/// A clause of more than `widest` different literals becomes a row of clauses, linked by new
/// variables: `1 2 3 4` becomes `1 2 5` and `-5 3 4`.
pub(super) fn pad(formula: &Formula, widest: usize) -> Result<Formula> {
    let (mut variables, mut clauses) = (formula.variables().max(1), Vec::new());
    for clause in formula.clauses() {
        let mut seen = FxHashSet::default();
        let different: Vec<_> = clause.iter().filter(|&literal| seen.insert(literal)).collect();
        let mut piece = Vec::new();
        for (place, literal) in different.iter().enumerate() {
            if piece.len() + 1 == widest && place + 1 < different.len() {
                variables += 1;
                piece.push(variables as i32);
                clauses.push(std::mem::replace(&mut piece, vec![-(variables as i32)]));
            }
            piece.push(literal.number());
        }
        clauses.push(piece);
    }
    if clauses.is_empty() {
        clauses.push(vec![1, -1]);
    }
    Formula::new(variables, clauses)
}

/// For each clause of `padded`, the clause that it comes from in a formula of `given` variables.
pub(super) fn origins(padded: &Formula, given: usize) -> Vec<usize> {
    let is_link = |literal: &Literal| literal.variable() >= given && literal.value();
    let origin = |ended: &mut usize, clause: &[Literal]| {
        let is_last_piece = !clause.last().is_some_and(is_link);
        Some(std::mem::replace(ended, *ended + usize::from(is_last_piece)))
    };
    padded.clauses().scan(0, origin).collect()
}

/// `values`, which sets the first `given` variables of `padded`, with values for the rest that
/// satisfy every piece of each clause that `values` does.
pub(super) fn extend(padded: &Formula, given: usize, values: &Assignment) -> Assignment {
    let mut extended = values.completed(padded.variables());
    for clause in padded.clauses() {
        if let [earlier @ .., link] = clause
            && link.variable() >= given
            && link.value()
        {
            let is_needed = !earlier.iter().any(|&literal| extended.holds(literal));
            extended.set(Literal::of(link.variable(), is_needed));
        }
    }
    extended
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splitting_keeps_the_models() {
        let clauses =
            [&[1, 2, -3, 4, 5, -6][..], &[-1, -1, -2, 3, 3], &[6, -5, -4, -2], &[2, -2, 1, 3]];
        let formula = Formula::new(6, clauses).unwrap();
        let padded = pad(&formula, 3).unwrap();
        assert_eq!((padded.variables(), padded.clauses().len()), (11, 9));
        assert_eq!(origins(&padded, 6), [0, 0, 0, 0, 1, 2, 2, 3, 3]);
        assert!(padded.clauses().all(|clause| clause.len() == 3));
        for values in formula.assignments() {
            let extended = extend(&padded, 6, &values);
            assert_eq!(extended.completed(6), values);
            assert_eq!(padded.is_satisfied_by(&extended), formula.is_satisfied_by(&values));
        }
        let mut models = padded.assignments().filter(|values| padded.is_satisfied_by(values));
        assert!(models.all(|values| formula.is_satisfied_by(&values)));
    }
}
