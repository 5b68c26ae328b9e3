//! Flags that the commands on formulas share.

use std::path::Path;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::Result;
use crate::reduction::{Goal, ReduceOptions, Reduction};
use crate::rules::{Crush, Score};
use crate::sat::Format;

#[derive(clap::Args)]
pub(super) struct FormulaFlags {
    /// Ask for the least weight of false clauses, even of a CNF file [default: for a WCNF file]
    #[arg(long)]
    max_sat: bool,
    /// Ask whether every clause of a WCNF file, hard or soft, can hold at once
    #[arg(long, conflicts_with = "max_sat")]
    unweighted: bool,
    /// Make every play that leaves a clause unsatisfied fall this many chains short, or more
    #[arg(long, value_name = "T", default_value_t, conflicts_with = "max_sat")]
    gap: Score,
    /// Believe the clauses when the header disagrees with them
    #[arg(long)]
    pub(super) relaxed: bool,
    /// Whether the clauses of a file with no header start with weights [default: wcnf if so named]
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
    pub(super) fn reduce(&self, path: &Path) -> Result<Reduction> {
        let Self { gap, relaxed, format, max_cells, .. } = *self;
        let goal =
            self.max_sat.then_some(Goal::MaxSat).or(self.unweighted.then_some(Goal::Satisfy));
        let crush = self.crush.crush.unwrap_or_default();
        ReduceOptions { goal, crush, gap, relaxed, format, max_cells }.read(path)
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
