//! The formula itself.

use super::{Assignment, Literal, literal};
use crate::{Error, Result};

/// A formula in conjunctive normal form. It displays as DIMACS.
///
/// Clauses are kept as given: they may be empty, repeat a literal, or be always true.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Formula {
    pub(super) variables: usize,
    pub(super) clauses: Vec<Vec<Literal>>,
}

impl Formula {
    /// The most variables that a formula may have: 2²², far more than fit on a board.
    pub const MAX_VARIABLES: usize = literal::MAX_VARIABLES;
    /// The most clauses that a formula may have: 2²².
    pub const MAX_CLAUSES: usize = 1 << 22;
    /// The most literals that its clauses may hold together: 2²⁴.
    pub const MAX_LITERALS: usize = 1 << 24;

    /// A formula from clauses of DIMACS numbers. Fails if one is 0 or names no variable.
    pub fn new(
        variables: usize,
        clauses: impl IntoIterator<Item = impl AsRef<[i32]>>,
    ) -> Result<Self> {
        let literal = |&number: &i32| match Literal::new(number)? {
            literal if literal.variable() < variables => Ok(literal),
            _ => Err(Error::input(format!("literal {number} is past the {variables} variables"))),
        };
        let mut formula = Self { variables, clauses: Vec::new() };
        Self::check_size(variables, 0, 0)?;
        let mut literals = 0;
        for clause in clauses {
            literals += clause.as_ref().len();
            Self::check_size(variables, formula.clauses.len() + 1, literals)?;
            formula.clauses.push(clause.as_ref().iter().map(literal).collect::<Result<_>>()?);
        }
        Ok(formula)
    }

    /// A formula from clauses whose literals are known to name its variables.
    pub(crate) fn from_literals(variables: usize, clauses: Vec<Vec<Literal>>) -> Result<Self> {
        Self::check_size(variables, clauses.len(), clauses.iter().map(Vec::len).sum())?;
        Ok(Self { variables, clauses })
    }

    pub(super) fn check_size(variables: usize, clauses: usize, literals: usize) -> Result<()> {
        for (count, things, limit) in [
            (variables, "variables", Self::MAX_VARIABLES),
            (clauses, "clauses", Self::MAX_CLAUSES),
            (literals, "literals", Self::MAX_LITERALS),
        ] {
            if count > limit {
                return Err(Error::input(format!(
                    "{count} {things} are past the limit of {limit}"
                )));
            }
        }
        Ok(())
    }

    /// The number of variables, used or not.
    pub fn variables(&self) -> usize {
        self.variables
    }

    /// The clauses, in order.
    pub fn clauses(&self) -> impl ExactSizeIterator<Item = &[Literal]> {
        self.clauses.iter().map(Vec::as_slice)
    }

    /// Reads an assignment to this formula's variables: literals such as `1 -2 3` or `1,-2,3`, which
    /// a 0 may close, or a bit for each variable, such as `101`. It may be a SAT or MaxSAT solver's
    /// whole output. Variables that it does not name are left unset.
    pub fn parse_assignment(&self, text: &str) -> Result<Assignment> {
        Assignment::parse(self.variables, text)
    }

    /// Whether each clause, in order, has a literal that holds.
    pub(crate) fn clause_values(&self, assignment: &Assignment) -> impl Iterator<Item = bool> {
        self.clauses().map(|clause| clause.iter().any(|&literal| assignment.holds(literal)))
    }

    /// How many clauses have a literal that holds.
    pub fn satisfied_clauses(&self, assignment: &Assignment) -> usize {
        self.clause_values(assignment).filter(|&satisfied| satisfied).count()
    }

    /// Whether every clause has a literal that holds.
    pub fn is_satisfied_by(&self, assignment: &Assignment) -> bool {
        self.clause_values(assignment).all(|satisfied| satisfied)
    }

    /// Every full assignment, for brute force on a formula of a few variables.
    pub(crate) fn assignments(&self) -> impl Iterator<Item = Assignment> {
        (0..1u64 << self.variables).map(|bits| {
            Assignment::from_values((0..self.variables).map(|variable| bits >> variable & 1 == 1))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_must_name_variables() {
        for number in [0, 3, -3, i32::MIN] {
            assert!(Formula::new(2, [[number]]).is_err(), "{number}");
        }
        assert!(Formula::new(usize::MAX, [[1]]).is_err());
    }

    #[test]
    fn assignments_are_read_as_people_and_solvers_write_them() {
        let formula = Formula::new(3, [[1, 2], [-1, 3]]).unwrap();
        for text in ["1 -2", "-2,+1", "v 1\nv -2 0\n", "1, 1, -2"] {
            let assignment = formula.parse_assignment(text).unwrap();
            assert_eq!(assignment.to_string(), "1 -2");
            assert_eq!(formula.satisfied_clauses(&assignment), 1);
        }
        for text in ["1 -1", "4", "1 0 2", "true"] {
            assert!(formula.parse_assignment(text).is_err(), "{text}");
        }
    }
}
