//! What does more time buy, for each algorithm and game?
//!
//! A trial is one random board with no refill, on which every algorithm searches for every budget,
//! on one thread. The scores depend on the machine, but each row has the settings that repeat it.
//!
//! Swaps, hex and shift are played to the end on 12x12 cells, and collapse on 15x15. Drag has one
//! path on 5x6, slide twelve moves on 8x8, and bubble thirty shots that it knows.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use match3_lab::Result;
use match3_lab::engine::{Gain, Session};
use match3_lab::experiment::{Experiment, Parameter, Plot, Statistic, Trial, Value};
use match3_lab::rules::{Level, Settings, Start, Variant};
use match3_lab::search::{Algorithm, Query};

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
        .trials(10, 1)
        .columns(&["score", "optimal", "found_by", "effort", "search_seconds"])
        .statistic(Statistic::mean("mean_score", "score"))
        .statistic(Statistic::share("optimal_share", "optimal"))
        .statistic(Statistic::median("median_seconds", "search_seconds"))
        .plot(
            Plot::new("Score against time")
                .x("budget", "Budget in milliseconds")
                .log_x()
                .y("mean_score", "Mean score")
                .panels("game"),
        )
        .run(search_board)
}

fn search_board(trial: &mut Trial) -> Result<()> {
    let (level, query) = puzzle(trial.get("game")?)?;
    let mut session = Session::start(level.clone(), trial.seed(), trial.limits())?;
    if level.rules.game == Variant::Swap {
        // A board that is given is searched on the quickest engine, as `match3 search` does.
        let mut given = level;
        given.start = Start::Board(session.board());
        session = Session::start(given, trial.seed(), trial.limits())?;
    }
    let (iterations, seed) = (u64::MAX, trial.seed());
    let algorithm = match trial.text("algorithm")? {
        "beam" => Some(Algorithm::Beam { width: usize::MAX }),
        "mcts" => Some(Algorithm::Mcts { iterations, seed }),
        "nrpa" => Some(Algorithm::Nrpa { iterations, seed }),
        _ => None,
    };
    let (budget, started) = (Duration::from_millis(trial.get("budget")?), Instant::now());
    let (answer, found_by) = session.solve_within(Gain::Score, &query, algorithm, budget)?;
    answer.stop.map_or(Ok(()), Err)?;
    let (name, effort): (_, Value) = match found_by {
        Some(Algorithm::Beam { width }) => ("beam", (width as u64).into()),
        Some(Algorithm::Mcts { iterations, .. }) => ("mcts", iterations.into()),
        Some(Algorithm::Nrpa { iterations, .. }) => ("nrpa", iterations.into()),
        _ => ("exact", None::<u64>.into()),
    };
    trial.record([
        ("search_seconds", started.elapsed().into()),
        ("score", (answer.score.less(answer.penalty).0 as f64).into()),
        ("optimal", answer.optimal.into()),
        ("found_by", name.into()),
        ("effort", effort),
    ])
}

fn puzzle(game: Variant) -> Result<(Level, Query)> {
    let whole = Query::default();
    let (rows, columns, colours, query) = match game {
        Variant::Collapse => (15, 15, 5, whole),
        Variant::Drag => (5, 6, 6, whole.max_moves(1)),
        Variant::Slide => (8, 8, 4, whole.max_moves(12)),
        Variant::Bubble => (12, 8, 5, whole.max_moves(30)),
        _ => (12, 12, 6, whole),
    };
    let settings = Settings::default().with("game", game)?.with("colours", colours)?;
    Ok((settings.with("rows", rows)?.with("columns", columns)?.level()?, query))
}
