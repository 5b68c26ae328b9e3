//! From a formula's file to its reduction.

use std::path::Path;

use super::circuit::Goal;
use super::instance::Reduction;
use crate::board::BoardSize;
use crate::rules::{Crush, Score};
use crate::sat::{Format, WeightedFormula};
use crate::{Error, Result};

/// How to read a formula, and which board to make of it.
pub(crate) struct ReduceOptions {
    /// `None` leaves it to the formula: one with weights means MAX-SAT.
    pub(crate) goal: Option<Goal>,
    pub(crate) crush: Crush,
    pub(crate) gap: Score,
    pub(crate) relaxed: bool,
    pub(crate) format: Option<Format>,
    pub(crate) max_cells: u64,
}

impl ReduceOptions {
    /// Reads a formula and plans its board.
    pub(crate) fn read(&self, path: &Path) -> Result<Reduction> {
        let problem = WeightedFormula::read_as(path, self.relaxed, self.format)?;
        self.plan(&problem).map_err(|error| error.in_file(path))
    }

    pub(crate) fn plan(&self, problem: &WeightedFormula) -> Result<Reduction> {
        let implied = if problem.is_weighted() { Goal::MaxSat } else { Goal::Satisfy };
        let (goal, crush) = (self.goal.unwrap_or(implied), self.crush);
        let planned = self.plan_for(goal, crush, problem);
        planned.map_err(|error| match (self.goal, implied) {
            (None, Goal::MaxSat) => Error::input(format_args!(
                "{error} (its weights ask for MAX-SAT: --unweighted asks if every clause can hold)"
            )),
            _ => error,
        })
    }

    fn plan_for(&self, goal: Goal, crush: Crush, problem: &WeightedFormula) -> Result<Reduction> {
        if goal == Goal::MaxSat && crush == Crush::Together && self.gap.0 == 0 {
            BoardSize::of_weighted(problem)?.require_at_most(self.max_cells)?;
            return Reduction::weighted(problem);
        }
        Reduction::within(problem.formula(), goal, crush, self.gap, self.max_cells)
    }
}
