//! `match3 check-gadgets`

use std::io::Write;

use clap::builder::RangedU64ValueParser;
use serde::Serialize;

use super::formula_flags::CrushFlag;
use crate::console::{LimitFlags, ProgressLine, print_json};
use crate::reduction::{
    Family, FamilyCheck, FamilyReport, Goal, ProofReport, WindowCheck, WindowReport, prove,
};
use crate::rules::Crush;
use crate::{Error, Result, Seed};

/// Test the reduction's guarantees in every position of a family of small formulas' boards
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  match3 check-gadgets --prove\n  \
    match3 check-gadgets --crush lowest-first --family random")]
pub(super) struct Command {
    /// The formulas to explore
    #[arg(long, value_enum, default_value_t = Family::Quick)]
    family: Family,
    /// Check the MAX-SAT boards, which have no verdict wire
    #[arg(long)]
    max_sat: bool,
    #[command(flatten)]
    crush: CrushFlag,
    /// Also check the premises and every local case of the written induction for all sizes
    #[arg(long)]
    prove: bool,
    /// Also check that large random boards show no 4x4 window that family F lacks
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
    /// The seed of the large boards, and of --family random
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
    proof: Option<ProofReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    windows: Option<WindowReport>,
}

impl Command {
    fn goal(&self) -> Goal {
        if self.max_sat { Goal::MaxSat } else { Goal::Satisfy }
    }

    pub(super) fn run(self, out: &mut dyn Write) -> Result<()> {
        let Self { family, boards, variables, clauses, seed, .. } = self;
        let (goal, crush) = (self.goal(), self.crush.crush.unwrap_or_default());
        if crush != Crush::Together && (self.prove || self.windows) {
            return Err(Error::input("--prove and --windows cover only --crush together"));
        }
        let progress = ProgressLine::new();
        let limits = progress.watch(self.limits.start());
        let explored = FamilyCheck { family, goal, crush, seed }.run(&limits)?;
        let proof = self.prove.then(|| prove(goal, &limits)).transpose();
        let window_check = WindowCheck { boards, variables, clauses, goal, seed };
        let windows = self.windows.then(|| window_check.run(&limits)).transpose();
        drop(progress);
        if self.json {
            return print_json(out, &Report { family, explored, proof: proof?, windows: windows? });
        }
        // The family's result stands even if a later check failed.
        let FamilyReport { formulas, positions, swaps } = explored;
        writeln!(out, "explored: {formulas} formulas, {positions} positions, {swaps} swaps")?;
        writeln!(out, "every guarantee and every score held")?;
        if let Some(ProofReport { boards, swaps, rounds }) = proof? {
            writeln!(out, "local cases: {boards} boards, {swaps} swaps, {rounds} rounds")?;
            writeln!(
                out,
                "every premise and case held, as the induction in docs/reduction-proof.md requires"
            )?;
        }
        if let Some(WindowReport { large_windows, small_boards, .. }) = windows? {
            writeln!(
                out,
                "windows: all {large_windows} on {boards} large boards occur in {small_boards} \
                 formulas of F"
            )?;
        }
        Ok(())
    }
}
