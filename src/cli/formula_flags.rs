//! Flags that the commands on formulas share.

use std::path::Path;

use crate::Result;
use crate::reduction::{BoardSize, Goal, Reduction};
use crate::sat::Formula;

#[derive(clap::Args)]
pub(super) struct FormulaFlags {
    /// Believe the clauses when the header disagrees with them
    #[arg(long)]
    relaxed: bool,
    /// Refuse a formula whose board would have more cells; a cell takes about 2.5 bytes
    #[arg(long, value_name = "N", default_value_t = 1 << 30)]
    max_cells: u64,
}

impl FormulaFlags {
    /// Reads a formula and plans its board.
    pub(super) fn reduce(&self, path: &Path, goal: Goal) -> Result<Reduction> {
        let formula = if self.relaxed { Formula::read_relaxed(path) } else { Formula::read(path) }?;
        let fits = BoardSize::of(&formula, goal).require_at_most(self.max_cells);
        fits.and_then(|()| Reduction::new(&formula, goal)).map_err(|error| error.in_file(path))
    }
}

#[derive(clap::Args)]
pub(super) struct GoalFlag {
    /// Leave out the verdict wire, so that the best score gives the MAX-SAT optimum
    #[arg(long)]
    max_sat: bool,
}

impl GoalFlag {
    pub(super) fn goal(&self) -> Goal {
        if self.max_sat { Goal::MaxSat } else { Goal::Satisfy }
    }
}
