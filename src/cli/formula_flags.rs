//! Flags that the commands on formulas share.

use std::path::Path;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::reduction::{BoardSize, Goal, Reduction};
use crate::rules::Crush;
use crate::sat::{Format, Reading, WeightedFormula};
use crate::{Error, Result, console};

#[derive(clap::Args)]
pub(crate) struct FormulaFlags {
    /// Believe the clauses when the header disagrees with them
    #[arg(long)]
    pub(crate) relaxed: bool,
    /// Whether the clauses of a file with no header start with weights [default: as its name says]
    #[arg(long, value_enum, ignore_case = true)]
    pub(crate) format: Option<Format>,
    /// Refuse a formula whose board would have more cells; a cell takes about 2.5 bytes
    #[arg(long, value_name = "N", default_value_t = 1 << 30)]
    pub(crate) max_cells: u64,
    #[command(flatten)]
    pub(crate) crush: CrushFlag,
}

impl FormulaFlags {
    /// Reads a formula and plans its board.
    pub(super) fn reduce(&self, path: &Path, goal: Goal) -> Result<Reduction> {
        self.read(path, goal, &mut |doubt| console::tell(format_args!("warning: {doubt}")))
    }

    /// As [`Self::reduce`], telling `doubt` of what is allowed but may not be meant.
    pub(crate) fn read(
        &self,
        path: &Path,
        goal: Goal,
        doubt: &mut dyn FnMut(Error),
    ) -> Result<Reduction> {
        let Reading { problem, may_be_wcnf } =
            WeightedFormula::read_as(path, self.relaxed, self.format)?;
        let reduction = self.plan(&problem, goal).map_err(|error| error.in_file(path))?;
        let mut warn = |cause| doubt(Error::input(cause).in_file(path));
        if may_be_wcnf && self.format.is_none() {
            warn(
                "read as CNF by its name alone; if clauses start with weights, pass --format wcnf",
            );
        }
        if goal == Goal::Satisfy && problem.has_weights() {
            warn("every clause must hold here, hard or soft; `reduce --max-sat` uses the weights");
        }
        Ok(reduction)
    }

    pub(crate) fn plan(&self, problem: &WeightedFormula, goal: Goal) -> Result<Reduction> {
        let crush = self.crush.crush.unwrap_or_default();
        if goal == Goal::MaxSat && crush == Crush::Together {
            BoardSize::of_weighted(problem)?.require_at_most(self.max_cells)?;
            return Reduction::weighted(problem);
        }
        Reduction::within(problem.formula(), goal, crush, self.max_cells)
    }
}

#[derive(clap::Args)]
pub(crate) struct CrushFlag {
    /// Whether a round removes every run or only the lowest chain, each with a construction of its
    /// own [default: a board file's, or together]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(Crush::NAMES).try_map(|name| name.parse::<Crush>()))]
    pub(crate) crush: Option<Crush>,
}

#[derive(clap::Args)]
pub(super) struct GoalFlag {
    /// Leave out the verdict wire, so that the best score gives the MAX-SAT optimum, with
    /// any weights
    #[arg(long)]
    max_sat: bool,
}

impl GoalFlag {
    pub(super) fn goal(&self) -> Goal {
        if self.max_sat { Goal::MaxSat } else { Goal::Satisfy }
    }
}
