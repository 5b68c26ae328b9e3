//! From a formula's file to its reduction.

use std::path::Path;

use super::circuit::Goal;
use super::instance::Reduction;
use crate::board::BoardSize;
use crate::rules::Crush;
use crate::sat::{Format, Reading, WeightedFormula};
use crate::{Error, Result};

/// How to read a formula, and which board to make of it.
pub(crate) struct ReduceOptions {
    pub(crate) goal: Goal,
    pub(crate) crush: Crush,
    pub(crate) relaxed: bool,
    pub(crate) format: Option<Format>,
    pub(crate) max_cells: u64,
}

impl ReduceOptions {
    /// Reads a formula and plans its board, telling `doubt` of what is allowed but may not be meant.
    pub(crate) fn read(&self, path: &Path, doubt: &mut dyn FnMut(Error)) -> Result<Reduction> {
        let Reading { problem, may_be_wcnf } =
            WeightedFormula::read_as(path, self.relaxed, self.format)?;
        let reduction = self.plan(&problem).map_err(|error| error.in_file(path))?;
        let mut warn = |cause| doubt(Error::input(cause).in_file(path));
        if may_be_wcnf && self.format.is_none() {
            warn(
                "read as CNF by its name alone; if clauses start with weights, pass --format wcnf",
            );
        }
        if self.goal == Goal::Satisfy && problem.has_weights() {
            warn("every clause must hold here, hard or soft; `reduce --max-sat` uses the weights");
        }
        Ok(reduction)
    }

    pub(crate) fn plan(&self, problem: &WeightedFormula) -> Result<Reduction> {
        let Self { goal, crush, .. } = *self;
        if goal == Goal::MaxSat && crush == Crush::Together {
            BoardSize::of_weighted(problem)?.require_at_most(self.max_cells)?;
            return Reduction::weighted(problem);
        }
        Reduction::within(problem.formula(), goal, crush, self.max_cells)
    }
}
