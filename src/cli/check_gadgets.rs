//! `match3 check-gadgets`

use std::io::Write;

use clap::builder::RangedU64ValueParser;
use serde::Serialize;

use super::formula_flags::GoalFlag;
use crate::console::{LimitFlags, ProgressLine, print_json};
use crate::reduction::{Family, FamilyReport, WindowCheck, WindowReport};
use crate::{Result, Seed};

/// Test the reduction's guarantees in every position of a family of small formulas' boards
#[derive(clap::Args)]
#[command(after_help = "Example:\n  match3 check-gadgets --family full --windows")]
pub(super) struct Command {
    /// The formulas to explore
    #[arg(long, value_enum, default_value_t = Family::Quick)]
    family: Family,
    #[command(flatten)]
    goal: GoalFlag,
    /// Also check that large random boards show no 4x4 window that family F lacks, up to
    /// renaming each column's background colours
    #[arg(long)]
    windows: bool,
    /// How many large boards to play
    #[arg(long, value_name = "N", default_value_t = 16, requires = "windows", value_parser = up_to(1_000_000))]
    boards: usize,
    /// The variables of each large board
    #[arg(long, value_name = "N", default_value_t = 20, requires = "windows", value_parser = up_to(250))]
    variables: usize,
    /// The clauses of each large board
    #[arg(long, value_name = "M", default_value_t = 91, requires = "windows", value_parser = up_to(1100))]
    clauses: usize,
    /// The seed of the large boards
    #[arg(long, value_name = "N", default_value_t)]
    seed: Seed,
    #[command(flatten)]
    limits: LimitFlags,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn up_to(most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most)
}

#[derive(Serialize)]
struct Report {
    family: Family,
    #[serde(flatten)]
    explored: FamilyReport,
    #[serde(skip_serializing_if = "Option::is_none")]
    windows: Option<WindowReport>,
}

impl Command {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<()> {
        let Self { family, boards, variables, clauses, seed, .. } = self;
        let goal = self.goal.goal();
        let progress = ProgressLine::new();
        let limits = progress.watch(self.limits.start());
        let explored = family.check(goal, &limits)?;
        let window_check = WindowCheck { boards, variables, clauses, goal, seed };
        let windows = self.windows.then(|| window_check.run(&limits)).transpose();
        drop(progress);
        if self.json {
            return print_json(out, &Report { family, explored, windows: windows? });
        }
        // The family's result stands even if the window check failed.
        let FamilyReport { formulas, positions, swaps } = explored;
        writeln!(out, "explored: {formulas} formulas, {positions} positions, {swaps} swaps")?;
        writeln!(out, "every guarantee and every score held")?;
        if let Some(WindowReport { large_windows, small_boards, renamed_windows, .. }) = windows? {
            writeln!(
                out,
                "windows: all {large_windows} on {boards} large boards occur in {small_boards} \
                 formulas of F, {renamed_windows} of them only with background colours renamed"
            )?;
        }
        Ok(())
    }
}
