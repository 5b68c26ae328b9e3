//! A board's formula, held in memory for a solver.

use super::Problem;
use super::gates::Number;
use super::problem::Choice;
use crate::board::Swap;
use crate::engine::Session;
use crate::rules::{Level, Score, Scoring};
use crate::sat::{Assignment, Formula, Literal};
use crate::{Error, Limits, Result, Stop};

/// About what a clause takes, here and in the solver together.
const CLAUSE_BYTES: u128 = 160;

/// A formula that is satisfiable exactly if so many swaps can score so many chains.
#[derive(Clone, Debug)]
pub struct Encoding {
    formula: Formula,
    /// In the order of their rounds.
    choices: Vec<Choice>,
}

impl Encoding {
    /// Encodes whether `target` can be reached from the session's position, in at most `max_swaps`
    /// swaps or else in any number.
    ///
    /// Fails unless the level has the bare rule, with either way to crush, and scores chains. Fails
    /// before any work if the formula could be past [`Formula::MAX_CLAUSES`] or the default memory limit.
    pub fn new(session: &Session, max_swaps: Option<usize>, target: Score) -> Result<Self> {
        Self::check_rules(Some(session.level()))?;
        let (board, crush) = (&session.board(), session.level().rules.crush);
        Self::of(&Problem { board, crush, max_swaps, target }, Limits::none())
    }

    pub(super) fn of(problem: &Problem, limits: &Limits) -> Result<Self> {
        let (most, limit) = (problem.most_clauses(), Formula::MAX_CLAUSES);
        if most > limit as u128 {
            return Err(Error::input(format!("{}, past the limit of {limit}", problem.need())));
        } else if most * CLAUSE_BYTES > limits.memory() as u128 {
            return Err(Stop::MemoryLimit.into());
        }
        let (mut clauses, mut choices) = (Vec::new(), Vec::new());
        let literal =
            |&number: &Number| Literal::of(number.unsigned_abs() as usize - 1, number > 0);
        let mut keep_clause = |clause: &[Number]| {
            clauses.push(clause.iter().map(literal).collect());
            Ok(())
        };
        let mut keep_choice = |choice| {
            choices.push(choice);
            Ok(())
        };
        let variables = problem.encode(&mut keep_clause, &mut keep_choice, limits)?;
        Ok(Self { formula: Formula::from_literals(variables as usize, clauses)?, choices })
    }

    pub(crate) fn check_rules(level: Option<&Level>) -> Result<()> {
        if !level
            .is_some_and(|it| it.is_bare_but_for_crush() && it.rules.scoring == Scoring::Chains)
        {
            return Err(Error::input(
                "a formula can state only the bare rule: swaps of plain candies that score chains, \
                 with no refill, goal, wall, belt or other gravity",
            ));
        }
        Ok(())
    }

    /// The formula.
    pub fn formula(&self) -> &Formula {
        &self.formula
    }

    /// The swaps that a model of the formula plays.
    pub fn swaps(&self, model: &Assignment) -> Vec<Swap> {
        let chosen = self
            .choices
            .iter()
            .filter(|choice| model.value(choice.variable as usize - 1) == Some(true));
        chosen.map(|choice| choice.swap).collect()
    }

    /// The comments that name each variable that is a swap.
    pub(super) fn legend(&self) -> String {
        self.choices.iter().map(Choice::to_string).collect()
    }
}
