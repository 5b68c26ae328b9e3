//! What does more time buy, for each algorithm and game?
//!
//! A trial is one random board with no refill, on which every algorithm searches for every budget,
//! on one thread. The scores depend on the machine, but each row has the settings that repeat it.
//! Under `--nodes` they do not depend on it.
//!
//! Swaps, hex and shift are played to the end on 12x12 cells, and collapse on 15x15. Drag has one
//! path on 5x6, slide twelve moves on 8x8, and bubble thirty shots that it knows.

use std::process::ExitCode;
use std::time::Duration;

use match3_lab::Result;
use match3_lab::engine::Session;
use match3_lab::experiment::{Experiment, Parameter, Plot, Statistic, Trial, Value};
use match3_lab::rules::{Level, Settings, Variant};
use match3_lab::search::{Method, Request, SearchSettings};

const GAMES: [&str; 7] = ["swap", "collapse", "hex", "shift", "slide", "drag", "bubble"];

fn main() -> ExitCode {
    let algorithms = ["auto", "beam", "mcts", "nrpa"];
    Experiment::new("search-budget", "What does more time buy, for each algorithm and game?")
        .parameter(Parameter::choice("game", "Game", &GAMES))
        .parameter(Parameter::choice("algorithm", "Algorithm", &algorithms).paired())
        .parameter(
            Parameter::whole("budget", "Budget in milliseconds", 1..=86_400_000)
                .default("10,100,1000")
                .quick("2,10")
                .paired(),
        )
        .parameter(
            Parameter::whole("nodes", "Budget in nodes", 1..=u32::MAX)
                .instead_of("budget")
                .paired(),
        )
        .trials(10, 1)
        .columns(&["score", "optimal", "found_by", "effort", "search_seconds"])
        .statistic(Statistic::mean("mean_score", "score"))
        .statistic(Statistic::share("optimal_share", "optimal"))
        .statistic(Statistic::median("median_seconds", "search_seconds"))
        .plot(
            Plot::new("Score against budget")
                .x("budget", "Budget in milliseconds")
                .log_x()
                .y("mean_score", "Mean score")
                .panels("game"),
        )
        .run(search_board)
}

fn search_board(trial: &mut Trial) -> Result<()> {
    let (level, swaps) = puzzle(trial.get("game")?)?;
    let algorithm = match trial.text("algorithm")? {
        "beam" => Some(Method::Beam),
        "mcts" => Some(Method::Mcts),
        "nrpa" => Some(Method::Nrpa),
        _ => None,
    };
    let (budget, nodes) =
        (trial.get("budget").ok().map(Duration::from_millis), trial.get("nodes").ok());
    let request =
        Request { swaps, algorithm, budget, nodes, clairvoyant: true, ..Request::default() };
    let report =
        Session::start(level, trial.seed(), trial.limits())?.search(&request, trial.limits())?;
    report.stop().map_or(Ok(()), Err)?;
    let (name, effort): (_, Value) = match report.settings {
        Some(SearchSettings::Beam { width }) => ("beam", (width as u64).into()),
        Some(SearchSettings::Mcts { iterations }) => ("mcts", iterations.into()),
        Some(SearchSettings::Nrpa { iterations }) => ("nrpa", iterations.into()),
        Some(_) => ("exact", None::<u64>.into()),
        None => ("none", None::<u64>.into()),
    };
    let (time, answer) = (report.time, report.line()?);
    trial.record([
        ("search_seconds", time.into()),
        ("score", (answer.net().0 as f64).into()),
        ("optimal", answer.optimal.into()),
        ("found_by", name.into()),
        ("effort", effort),
    ])
}

/// A level, and the most moves to play in it.
fn puzzle(game: Variant) -> Result<(Level, Option<usize>)> {
    let (rows, columns, colours, swaps) = match game {
        Variant::Collapse => (15, 15, 5, None),
        Variant::Drag => (5, 6, 6, Some(1)),
        Variant::Slide => (8, 8, 4, Some(12)),
        Variant::Bubble => (12, 8, 5, Some(30)),
        _ => (12, 12, 6, None),
    };
    let settings = Settings::default().with("game", game)?.with("colours", colours)?;
    Ok((settings.with("rows", rows)?.with("columns", columns)?.level()?, swaps))
}
