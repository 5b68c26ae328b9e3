//! As clauses per variable rise, how do the share of winnable boards and the effort of board search
//! and of the solver change?
//!
//! A trial is one random 3-SAT formula. Its board is searched only if it has few variables, since
//! the positions triple with each. Larger formulas go to the solver alone, to show where that leads.
//! The search is depth-first: exact search opens with a beam, so its nodes only tell whether that hit.

use std::process::ExitCode;
use std::time::Instant;

use match3_lab::experiment::{Experiment, Parameter, Plot, Statistic, Trial};
use match3_lab::reduction::{Goal, Reduction};
use match3_lab::rules::Scoring;
use match3_lab::sat::{Formula, Solver};
use match3_lab::search::{self, Algorithm, Objective, Query};
use match3_lab::{Error, Limits, Result};

fn main() -> ExitCode {
    let question =
        "How do winnable boards and the effort to decide them follow clauses per variable?";
    let by_ratio = |title| Plot::new(title).x("ratio", "Clauses per variable");
    Experiment::new("phase-transition", question)
        .parameter(
            Parameter::whole("variables", "Variables", 3..=1000)
                .default("3..7,20,100")
                .quick("3,20"),
        )
        .parameter(
            Parameter::decimal("ratio", "Clauses per variable", 0.1..=100.0)
                .default("2..8,4.5")
                .quick("2..8:2"),
        )
        .parameter(
            Parameter::whole("board_limit", "Most variables on a board that is searched", 0..=1000)
                .default("8")
                .paired(),
        )
        .trials(40, 3)
        .columns(&["clauses", "solver_satisfiable", "solver_lemmas", "solver_seconds"])
        .columns(&["board_search", "board_winnable", "board_nodes", "board_seconds"])
        .check("agree")
        .statistic(Statistic::share("winnable_share", "board_winnable"))
        .statistic(Statistic::share("satisfiable_share", "solver_satisfiable"))
        .statistic(Statistic::mean("board_nodes", "board_nodes").within("0.."))
        .statistic(Statistic::mean("solver_lemmas", "solver_lemmas").within("0.."))
        .statistic(Statistic::median("board_seconds", "board_seconds"))
        .statistic(Statistic::median("solver_seconds", "solver_seconds"))
        .plot(by_ratio("Boards").y("winnable_share", "Share that can be won"))
        .plot(by_ratio("Formulas").y("satisfiable_share", "Share that can be satisfied"))
        .plot(by_ratio("Effort of board search").y("board_nodes", "Mean nodes").log_y())
        .plot(by_ratio("Effort of the solver").y("solver_lemmas", "Mean lemmas").log_y())
        .run(decide_formula)
}

fn decide_formula(trial: &mut Trial) -> Result<()> {
    let variables: usize = trial.get("variables")?;
    let clauses = (trial.get::<f64>("ratio")? * variables as f64).round() as usize;
    let formula = Formula::random(variables, clauses, 3, trial.seed())?;
    let solution = Solver::Varisat.solve(&formula, trial.limits())?;
    let satisfiable = solution.model.is_some();

    let started = Instant::now();
    let is_small = variables <= trial.get("board_limit")?;
    let searched = is_small.then(|| search_board(&formula, trial.limits())).transpose()?;
    let (winnable, nodes) = searched.unzip();
    trial.record([
        ("board_seconds", is_small.then(|| started.elapsed()).into()),
        ("board_search", is_small.then_some("depth-first").into()),
        ("board_winnable", winnable.into()),
        ("board_nodes", nodes.into()),
        ("clauses", clauses.into()),
        ("solver_satisfiable", satisfiable.into()),
        ("solver_lemmas", solution.lemmas.into()),
        ("solver_seconds", solution.time.into()),
        ("agree", winnable.map(|winnable| winnable == satisfiable).into()),
    ])
}

/// Whether the formula's board can be won, and the nodes that it took to find out.
fn search_board(formula: &Formula, limits: &Limits) -> Result<(bool, u64)> {
    let reduction = Reduction::new(formula, Goal::Satisfy)?;
    let query = Query::default().max_moves(reduction.swaps()).target(reduction.target());
    let chains = Objective::Score(Scoring::Chains);
    let answer =
        search::solve_board(&reduction.board(), chains, &query, Algorithm::DepthFirst, limits)?;
    let undecided = || answer.stop.map_or(Error::limit("the search did not finish"), Error::from);
    Ok((answer.reached.ok_or_else(undecided)?, answer.nodes))
}
