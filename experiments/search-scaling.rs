//! How does exact search grow with swaps and board size, and how near does beam search come?
//!
//! A trial is one random board with no refill, searched for the most chains. It has a row for the
//! exact search, and one for each beam, whose widths are the powers of ten.

use std::process::ExitCode;
use std::time::Instant;

use match3_lab::experiment::{Experiment, Parameter, Plot, Statistic, Trial};
use match3_lab::rules::{Deal, Scoring};
use match3_lab::search::{self, Algorithm, Objective, Query};
use match3_lab::{Result, game};

fn main() -> ExitCode {
    let question = "How does exact search grow, and how near does beam search come?";
    let by_swaps = |title| Plot::new(title).x("swaps", "Swaps allowed").panels("size");
    Experiment::new("search-scaling", question)
        .parameter(Parameter::whole("size", "Rows and columns", 3..=100).default("6..9"))
        .parameter(Parameter::whole("colours", "Colours", 2..=100).default("6"))
        .parameter(
            Parameter::whole("swaps", "Swaps allowed", 1..=1000)
                .default("2..8")
                .quick("2..4")
                .paired(),
        )
        .parameter(
            Parameter::whole("widest", "Widest beam", 1..=10_000_000).default("1000").paired(),
        )
        .trials(30, 3)
        .key("search")
        .columns(&["score", "optimum", "found_optimum", "nodes", "search_seconds"])
        .statistic(Statistic::mean("mean_score", "score").within("0.."))
        .statistic(Statistic::ratio("share_of_optimum", "score", "optimum").within("0..1"))
        .statistic(Statistic::share("found_optimum_share", "found_optimum"))
        .statistic(Statistic::median("median_nodes", "nodes"))
        .statistic(Statistic::median("median_seconds", "search_seconds"))
        .plot(by_swaps("Effort").y("median_nodes", "Median nodes").log_y())
        .plot(by_swaps("Score").y("share_of_optimum", "Share of the optimum"))
        .run(search_board)
}

fn search_board(trial: &mut Trial) -> Result<()> {
    let (size, widest): (_, usize) = (trial.get("size")?, trial.get("widest")?);
    let deal = Deal::new(size, size, trial.get("colours")?)?;
    let board = game::random_board(&deal, trial.seed())?.board;
    let query = Query::default().max_moves(trial.get("swaps")?);
    let chains = Objective::Score(Scoring::Chains);

    let widths = (0..=widest.ilog10()).map(|power| 10_usize.pow(power));
    let beams = widths.map(|width| (format!("beam-{width}"), Algorithm::Beam { width }));
    let mut optimum = None;
    for (name, algorithm) in [("exact".into(), Algorithm::Exact)].into_iter().chain(beams) {
        let started = Instant::now();
        let answer = search::solve_board(&board, chains, &query, algorithm, trial.limits())?;
        if let Some(stop) = answer.stop {
            return Err(stop.into());
        }
        let optimum = *optimum.get_or_insert(answer.score);
        trial.record([
            ("search_seconds", started.elapsed().into()),
            ("search", name.as_str().into()),
            ("score", answer.score.into()),
            ("optimum", optimum.into()),
            ("found_optimum", (answer.score == optimum).into()),
            ("nodes", answer.nodes.into()),
        ])?;
    }
    Ok(())
}
