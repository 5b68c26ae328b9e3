//! `match3 check-gadgets`

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::builder::RangedU64ValueParser;
use serde::Serialize;
use serde_json::json;

use super::formula_flags::CrushFlag;
use crate::board::write_swaps;
use crate::console::{LimitFlags, ProgressLine, print_json};
use crate::gadget::{Exploration, Gadget};
use crate::reduction::{
    Family, FamilyCheck, FamilyReport, Goal, ProofReport, WindowCheck, WindowReport, prove,
};
use crate::rules::Crush;
use crate::{Error, Result, Seed};

/// Check a gadget of your own in every position, or the reduction's on a family of small formulas
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  match3 check-gadgets data/gadgets/choice.toml\n  \
    match3 check-gadgets --prove\n  \
    match3 check-gadgets --crush lowest-first --family random")]
pub(super) struct Command {
    /// A level with a gadget table, or - for standard input [default: the reduction's own gadgets]
    #[arg(conflicts_with_all = ["family", "max_sat", "prove", "windows", "seed"])]
    #[arg(conflicts_with_all = ["boards", "variables", "clauses"])]
    file: Option<PathBuf>,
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
        match &self.file {
            Some(path) => self.check_file(path, out),
            None => self.check_reduction(out),
        }
    }

    /// What it prints of a fault is a list of moves, for `replay` and `render`.
    fn check_file(&self, path: &Path, out: &mut dyn Write) -> Result<()> {
        let gadget = Gadget::read_under(path, self.crush.crush)?;
        let progress = ProgressLine::new();
        let found = gadget.check(&progress.watch(self.limits.start()));
        drop(progress);
        let Exploration { positions, swaps, max_swaps, fault } =
            found.map_err(|error| error.in_file(path))?;
        let (cause, moves) = fault.as_ref().map(|fault| (&fault.cause, &fault.moves)).unzip();
        let printed = if self.json {
            let holds = fault.is_none();
            let report = json!({
                "holds": holds, "positions": positions, "swaps": swaps, "max_swaps": max_swaps,
                "cause": cause, "moves": moves
            });
            print_json(out, &report)
        } else if let Some((cause, moves)) = cause.zip(moves) {
            let rule = self.crush.crush.map_or(String::new(), |it| format!(", under --crush {it}"));
            writeln!(out, "# {cause}{rule}")
                .map_err(Error::from)
                .and_then(|()| write_swaps(out, moves))
        } else {
            writeln!(out, "explored: {positions} positions, {swaps} swaps")?;
            let limit = max_swaps.map_or(String::new(), |most| format!("within {most} swaps, "));
            Ok(writeln!(out, "{limit}no stray swap is legal, and every expectation held")?)
        };
        // A reader that has left must not turn a fault into success.
        cause.map_or(printed, |cause| Err(Error::check(cause).in_file(path)))
    }

    fn check_reduction(self, out: &mut dyn Write) -> Result<()> {
        let Self { family, boards, variables, clauses, seed, .. } = self;
        let (goal, crush) = (self.goal(), self.crush.crush.unwrap_or_default());
        if crush != Crush::Together && self.windows {
            return Err(Error::input("--windows covers only --crush together"));
        }
        let progress = ProgressLine::new();
        let limits = progress.watch(self.limits.start());
        let explored = FamilyCheck { family, goal, crush, seed }.run(&limits)?;
        let proof = self.prove.then(|| prove(goal, crush, &limits)).transpose();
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
