//! Flags that the commands on formulas share.

use std::path::Path;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::reduction::{Goal, ReduceOptions, Reduction};
use crate::rules::Crush;
use crate::sat::Format;
use crate::{Result, console};

#[derive(clap::Args)]
pub(super) struct FormulaFlags {
    /// Believe the clauses when the header disagrees with them
    #[arg(long)]
    pub(super) relaxed: bool,
    /// Whether the clauses of a file with no header start with weights [default: as its name says]
    #[arg(long, value_enum, ignore_case = true)]
    pub(super) format: Option<Format>,
    /// Refuse a formula whose board would have more cells; a cell takes about 2.5 bytes
    #[arg(long, value_name = "N", default_value_t = 1 << 30)]
    pub(super) max_cells: u64,
    #[command(flatten)]
    pub(super) crush: CrushFlag,
}

impl FormulaFlags {
    /// Reads a formula and plans its board.
    pub(super) fn reduce(&self, path: &Path, goal: Goal) -> Result<Reduction> {
        let Self { relaxed, format, max_cells, .. } = *self;
        let crush = self.crush.crush.unwrap_or_default();
        ReduceOptions { goal, crush, relaxed, format, max_cells }.read(path, &mut console::warn)
    }
}

#[derive(clap::Args)]
pub(super) struct CrushFlag {
    /// Whether a round removes every run or only the lowest chain, each with a construction of its
    /// own [default: a board file's, or together]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(Crush::NAMES).try_map(|name| name.parse::<Crush>()))]
    pub(super) crush: Option<Crush>,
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
