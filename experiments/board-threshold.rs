//! On random boards, how does the chance of reaching a target fall as the target rises, and what
//! does it cost to decide?
//!
//! A trial is one random board with no refill, and has a row for each target. Depth-first search
//! decides them all. The solver is far slower, so it gets a random share of the smaller boards.

use std::process::ExitCode;
use std::time::Duration;

use match3_lab::engine::Session;
use match3_lab::experiment::{Experiment, Parameter, Plot, Statistic, Trial};
use match3_lab::rules::{Deal, Level, Rules, Score};
use match3_lab::search::{Method, Request};
use match3_lab::{Result, game};

fn main() -> ExitCode {
    let question =
        "Where does a target on a random board go out of reach, and what does that cost?";
    let by_target = |title| Plot::new(title).x("target", "Target, in chains").panels("size");
    Experiment::new("board-threshold", question)
        .parameter(Parameter::whole("size", "Rows and columns", 3..=100).default("5..8").quick("5"))
        .parameter(Parameter::whole("colours", "Colours", 2..=100).default("4,6").quick("5"))
        .parameter(
            Parameter::whole("swaps", "Swaps allowed", 1..=1000).default("2,4").quick("2").paired(),
        )
        .parameter(
            Parameter::whole("solver_limit", "Largest size that the solver gets", 0..=100)
                .default("5")
                .paired(),
        )
        .parameter(
            Parameter::decimal("solver_share", "Share of those boards that it gets", 0.0..=1.0)
                .default("0.04")
                .quick("1")
                .paired(),
        )
        .list(
            Parameter::whole("targets", "Targets, in chains", 1..=10_000)
                .default("1..20")
                .quick("1..5"),
        )
        .trials(400, 3)
        .key("target")
        .columns(&["reachable", "search_nodes", "search_seconds"])
        .columns(&["solver_lemmas", "solver_seconds"])
        .check("agree")
        .statistic(Statistic::share("reachable_share", "reachable"))
        .statistic(Statistic::mean("search_nodes", "search_nodes").within("0.."))
        .statistic(Statistic::mean("solver_lemmas", "solver_lemmas").within("0.."))
        .statistic(Statistic::total("solved", "agree"))
        .statistic(Statistic::median("search_seconds", "search_seconds"))
        .statistic(Statistic::median("solver_seconds", "solver_seconds"))
        .plot(by_target("Threshold").y("reachable_share", "Share that can reach it"))
        .plot(by_target("Depth-first search").y("search_nodes", "Mean nodes").log_y())
        .plot(by_target("The solver").y("solver_lemmas", "Mean lemmas").log_y())
        .run(decide_targets)
}

fn decide_targets(trial: &mut Trial) -> Result<()> {
    const MILLION: usize = 1_000_000;

    let (size, seed) = (trial.get("size")?, trial.seed());
    let board = game::random_board(&Deal::new(size, size, trial.get("colours")?)?, seed)?.board;
    let session = Session::start(Level::new(board, Rules::default()), seed, trial.limits())?;
    let lot = seed.child(0).rng().below(MILLION) as f64 / MILLION as f64;
    let goes_to_solver = size <= trial.get("solver_limit")? && lot < trial.get("solver_share")?;
    for target in trial.list::<Score>("targets")? {
        let swaps = Some(trial.get("swaps")?);
        let decide = |method| {
            let request = Request {
                swaps,
                target: Some(target),
                algorithm: Some(method),
                ..Request::default()
            };
            let report = session.search(&request, trial.limits())?;
            report.require_settled()?;
            let (time, lemmas) = (report.time, report.lemmas);
            report.line().map(|line| Decision {
                reachable: line.reached == Some(true),
                nodes: line.nodes,
                lemmas,
                time,
            })
        };
        let searched = decide(Method::DepthFirst)?;
        let solved = goes_to_solver.then(|| decide(Method::Sat)).transpose()?;
        trial.record([
            ("target", target.into()),
            ("reachable", searched.reachable.into()),
            ("search_nodes", searched.nodes.into()),
            ("search_seconds", searched.time.into()),
            ("solver_lemmas", solved.and_then(|solved| solved.lemmas).into()),
            ("solver_seconds", solved.map(|solved| solved.time).into()),
            ("agree", solved.map(|solved| solved.reachable == searched.reachable).into()),
        ])?;
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Decision {
    reachable: bool,
    nodes: u64,
    lemmas: Option<u64>,
    time: Duration,
}
