//! Do solver and board always agree, and how does the board grow with the formula?
//!
//! A trial is one random 3-SAT formula, or one file of `--folder`. A small board is searched
//! exhaustively. On a larger one the solver's answer is played, and `method` says which was done.
//! An unsatisfiable formula's larger board is only sampled, so it counts as `sampled` and not in
//! `agree_share`. A weighted file means MAX-SAT, and has a `cost`.

use std::process::ExitCode;
use std::time::Instant;

use match3_lab::Result;
use match3_lab::experiment::{Experiment, Parameter, Plot, Statistic, Trial};
use match3_lab::reduction::{self, Goal, Method, Reduction, VerifyOptions};
use match3_lab::sat::{self, Formula, WeightedFormula};

fn main() -> ExitCode {
    let question = "Do solver and board always agree, and how does the board grow?";
    let by_clauses = |title| Plot::new(title).x("clauses", "Clauses").log_x();
    Experiment::new("reduction-check", question)
        .parameter(
            Parameter::whole("variables", "Variables", 3..=1000).default("3..5,10,20").quick("3,4"),
        )
        .parameter(
            Parameter::whole("clauses", "Clauses", 1..=10_000).default("6,12,24,48").quick("6,24"),
        )
        .or_folder(sat::FILE_ENDINGS)
        .folder_switch("relaxed", "Believe a file's clauses when its header disagrees with them")
        .folder_switch("unweighted", "Ask whether every clause of a WCNF file can hold at once")
        .folder_column("cost", is_max_sat)
        .trials(10, 3)
        .key("variables")
        .key("clauses")
        .columns(&["rows", "columns", "cells", "target", "score"])
        .columns(&["solver_satisfiable", "board_winnable", "method", "searched"])
        .check("agree")
        .columns(&["check_seconds"])
        .statistic(Statistic::share("agree_share", "agree").given("board_winnable"))
        .statistic(Statistic::total("satisfiable", "solver_satisfiable"))
        .statistic(Statistic::total("searched", "searched"))
        .statistic(Statistic::maximum("rows", "rows"))
        .statistic(Statistic::maximum("columns", "columns"))
        .statistic(Statistic::maximum("cells", "cells"))
        .statistic(Statistic::blanks("sampled", "board_winnable"))
        .plot(by_clauses("Agreement").y("agree_share", "Share that agree, of those settled"))
        .plot(by_clauses("Size of the board").y("cells", "Cells").log_y())
        .run(check_formula)
}

/// A file that cannot be read fails in its own trial.
fn is_max_sat(trial: &Trial) -> bool {
    let is_weighted = |path| WeightedFormula::read(path, true).is_ok_and(|it| it.is_weighted());
    !trial.switch("unweighted") && trial.file().is_some_and(is_weighted)
}

fn check_formula(trial: &mut Trial) -> Result<()> {
    let problem = match trial.file() {
        Some(path) => WeightedFormula::read(path, trial.switch("relaxed"))?,
        None => {
            Formula::random(trial.get("variables")?, trial.get("clauses")?, 3, trial.seed())?.into()
        }
    };
    let (formula, started) = (problem.formula(), Instant::now());
    let reduction = if problem.is_weighted() && !trial.switch("unweighted") {
        Reduction::weighted(&problem)?
    } else {
        Reduction::new(formula, Goal::Satisfy)?
    };
    let mut options = VerifyOptions::default();
    options.seed = trial.seed();
    let found = reduction::verify(&reduction, &options, trial.limits())?;
    let size = reduction.size();
    trial.record([
        ("check_seconds", started.elapsed().into()),
        ("variables", formula.variables().into()),
        ("clauses", formula.clauses().len().into()),
        ("rows", size.rows.into()),
        ("columns", size.columns.into()),
        ("cells", size.cells().into()),
        ("target", reduction.target().into()),
        ("score", found.score.into()),
        ("solver_satisfiable", found.satisfiable().into()),
        ("board_winnable", found.agree().and(found.reachable).into()),
        ("method", found.method.to_string().as_str().into()),
        ("searched", (found.method == Method::Exhaustive).into()),
        ("agree", found.agree().into()),
        ("cost", found.cost.into()),
    ])
}
