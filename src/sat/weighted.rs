//! A formula whose clauses have weights, as in MAX-SAT.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::{Assignment, Formula, Literal};
use crate::{Error, Result};

/// What it costs to leave a clause false. As text it is a number, or `h` for a hard clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Weight {
    Soft(u64),
    Hard,
}

impl Weight {
    /// The weight of a soft clause, in a type that no sum of them overflows.
    fn soft(self) -> Option<u128> {
        match self {
            Self::Soft(weight) => Some(weight.into()),
            Self::Hard => None,
        }
    }
}

impl FromStr for Weight {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self> {
        if word == "h" {
            return Ok(Self::Hard);
        }
        word.parse().map(Self::Soft).map_err(|_| {
            let start: String = word.chars().take(24).collect();
            Error::input(format!(
                "{start:?} is not a weight: expected `h` or a whole number from 0 to {}",
                u64::MAX
            ))
        })
    }
}

impl Display for Weight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Soft(weight) => weight.fmt(f),
            Self::Hard => f.write_str("h"),
        }
    }
}

/// A MAX-SAT problem: hard clauses, which must hold, and soft ones, which cost their weight if they
/// do not. Every clause of a plain [`Formula`] is soft, with weight 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WeightedFormula {
    pub(super) formula: Formula,
    /// One for each clause, or `None` for a plain formula.
    pub(super) weights: Option<Vec<Weight>>,
}

impl From<Formula> for WeightedFormula {
    fn from(formula: Formula) -> Self {
        Self { formula, weights: None }
    }
}

impl WeightedFormula {
    /// Every clause, hard or soft, without its weight.
    pub fn formula(&self) -> &Formula {
        &self.formula
    }

    /// The weight of the clauses in which no literal holds, or `None` if one of them is hard.
    pub fn cost(&self, assignment: &Assignment) -> Option<u128> {
        self.false_weights(assignment).map(Weight::soft).sum()
    }

    /// How many hard clauses have no literal that holds.
    pub(crate) fn false_hard_clauses(&self, assignment: &Assignment) -> usize {
        self.false_weights(assignment).filter(|&weight| weight == Weight::Hard).count()
    }

    fn false_weights(&self, assignment: &Assignment) -> impl Iterator<Item = Weight> {
        let clauses = self.weights().zip(self.formula.clause_values(assignment));
        clauses.filter_map(|(weight, satisfied)| (!satisfied).then_some(weight))
    }

    pub(super) fn weights(&self) -> impl Iterator<Item = Weight> {
        let weight = |index: usize| self.weights.as_ref().map_or(Weight::Soft(1), |all| all[index]);
        (0..self.formula.clauses.len()).map(weight)
    }

    /// Whether it came as WCNF, and so asks for the least cost.
    pub fn is_weighted(&self) -> bool {
        self.weights.is_some()
    }

    /// What it costs to leave every soft clause false.
    pub(crate) fn soft_weight(&self) -> u128 {
        self.weights().filter_map(Weight::soft).sum()
    }

    /// Whether it says more than its formula does: some clause is hard, or does not weigh 1.
    pub(crate) fn has_weights(&self) -> bool {
        self.weights().any(|weight| weight != Weight::Soft(1))
    }

    /// How often each clause stands in [`Self::repeated`].
    pub(crate) fn copies(&self) -> impl Iterator<Item = u128> {
        let hard = self.soft_weight() + 1;
        self.weights().map(move |weight| weight.soft().unwrap_or(hard))
    }

    /// The plain formula with the same optima. A soft clause is repeated for its weight, and a hard
    /// one outweighs all the soft ones together.
    pub(crate) fn repeated(&self) -> Result<Formula> {
        let clauses = self.formula.clauses().zip(self.copies()).flat_map(|(clause, copies)| {
            let numbers: Vec<_> = clause.iter().copied().map(Literal::number).collect();
            std::iter::repeat_n(numbers, copies.try_into().unwrap_or(usize::MAX))
        });
        Formula::new(self.formula.variables, clauses)
    }

    /// The weights in the order of their clauses, such as `h 3 1`.
    pub(crate) fn weights_to_line(&self) -> String {
        self.weights().map(|weight| weight.to_string()).collect::<Vec<_>>().join(" ")
    }

    /// The inverse of [`Self::weights_to_line`].
    pub(crate) fn with_weights_line(formula: Formula, line: &str) -> Result<Self> {
        let weights: Vec<_> = line.split_whitespace().map(str::parse).collect::<Result<_>>()?;
        let (found, clauses) = (weights.len(), formula.clauses.len());
        if found != clauses {
            return Err(Error::input(format!("there are {found} weights for {clauses} clauses")));
        }
        Ok(Self { formula, weights: Some(weights) })
    }
}
