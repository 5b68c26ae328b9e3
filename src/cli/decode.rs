//! `match3 decode`

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;

use super::formula_flags::CrushFlag;
use super::setup::keep_apart;
use crate::board::BoardFile;
use crate::console::{ProgressLine, print_json};
use crate::reduction::{Goal, Reduction};
use crate::rules::Score;
use crate::sat::{Assignment, Formula};
use crate::sim::Simulator;
use crate::{Error, Limits, Result};

/// Play swaps on a formula's board, and print the assignment that they make
#[derive(clap::Args)]
#[command(after_help = "Example:\n  match3 search board.txt --json | match3 decode board.txt -")]
pub(super) struct Command {
    /// A board that `match3 reduce` wrote, or - for standard input
    board: PathBuf,
    /// A list of swaps, or - for standard input
    moves: PathBuf,
    #[command(flatten)]
    crush: CrushFlag,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    assignment: Assignment,
    satisfied: usize,
    clauses: usize,
    /// The numbers, from 1, of the clauses in which no literal holds.
    false_clauses: Vec<usize>,
    score: Score,
    target: Score,
    reached: bool,
    #[serde(flatten)]
    max_sat: Option<Cost>,
}

/// What an assignment leaves false on a MAX-SAT board.
#[derive(Serialize)]
struct Cost {
    /// `None` if a hard clause is false.
    cost: Option<u64>,
    false_hard_clauses: usize,
}

impl Command {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<()> {
        let (report, formula) = self.decode()?;
        if self.json {
            return print_json(out, &report);
        }
        let Report {
            assignment,
            satisfied,
            clauses,
            false_clauses,
            score,
            target,
            reached,
            max_sat,
        } = report;
        writeln!(out, "assignment: {assignment}")?;
        writeln!(out, "satisfied: {satisfied} of {clauses} clauses")?;
        for (number, clause) in (1..).zip(formula.clauses()) {
            if false_clauses.binary_search(&number).is_ok() {
                let literals: Vec<_> = clause.iter().map(ToString::to_string).collect();
                writeln!(out, "false: clause {number} ({})", literals.join(" "))?;
            }
        }
        match max_sat {
            Some(Cost { cost: Some(cost), .. }) => writeln!(out, "cost: {cost}")?,
            Some(Cost { false_hard_clauses, .. }) => {
                writeln!(out, "cost: none, with {false_hard_clauses} of the hard clauses false")?;
            }
            None => {}
        }
        let verb = if reached { "reaches" } else { "is short of" };
        Ok(writeln!(out, "score: {score}, which {verb} the target {target}")?)
    }

    fn decode(&self) -> Result<(Report, Formula)> {
        let swaps =
            keep_apart(Some(&self.board), &self.moves).and_then(crate::board::read_swaps)?;
        let file = BoardFile::read(&self.board)?;
        let no_formula = || Error::input("no `# formula:` line: `match3 reduce` did not write it");
        let reduction = Reduction::from_board_file(&file)
            .and_then(|found| found.ok_or_else(no_formula))
            .map_err(|error| error.in_file(&self.board))?;
        reduction.require_crush(self.crush.crush).map_err(|error| error.in_file(&self.board))?;
        let mut simulator = Simulator::under(&file.board, reduction.crush())?;
        drop(file);
        let progress = ProgressLine::new();
        let limits = progress.watch(Limits::default());
        let mut score = Score(0);
        for (number, &swap) in (1..).zip(&swaps) {
            let cascade = simulator.play(swap).map_err(|illegal| {
                Error::from(illegal).at(format_args!("swap {number}")).in_file(&self.moves)
            })?;
            score.0 += cascade.chains;
            limits.report("swaps", number, Some(swaps.len() as u64));
        }
        let assignment = reduction.decode(&swaps)?;
        let problem = reduction.problem();
        let (formula, target) = (problem.formula(), reduction.target());
        let max_sat = (reduction.goal() == Goal::MaxSat).then(|| Cost {
            // No cost passes the number of clauses on the board.
            cost: problem.cost(&assignment).map(|cost| cost as u64),
            false_hard_clauses: problem.false_hard_clauses(&assignment),
        });
        let numbered = (1..).zip(formula.clause_values(&assignment));
        let false_clauses: Vec<_> =
            numbered.filter(|(_, holds)| !holds).map(|(at, _)| at).collect();
        let clauses = formula.clauses().len();
        let report = Report {
            assignment,
            satisfied: clauses - false_clauses.len(),
            clauses,
            false_clauses,
            score,
            target,
            reached: score >= target,
            max_sat,
        };
        Ok((report, formula.clone()))
    }
}
