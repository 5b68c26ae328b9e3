//! How does exact search grow with swaps and board size, and how near does beam search come?
//!
//! A trial is one random board with no refill, searched for the most chains. It has a row for the
//! exact search, and one for each beam, whose widths are the powers of ten.
//!
//! Other games are searched for their own score: collapse with no penalty, drag with paths of up to
//! two steps, and bubble knowing its shots.

use std::process::ExitCode;
use std::time::Instant;

use match3_lab::engine::Session;
use match3_lab::experiment::{Experiment, Parameter, Plot, Statistic, Trial};
use match3_lab::rules::{Deal, Score, Scoring, Settings, Variant};
use match3_lab::search::{self, Algorithm, Answer, Objective, Query};
use match3_lab::{Result, game};

fn main() -> ExitCode {
    let question = "How does exact search grow, and how near does beam search come?";
    let by_swaps = |title| Plot::new(title).x("swaps", "Swaps allowed").panels("size");
    Experiment::new("search-scaling", question)
        .any_game()
        .parameter(Parameter::whole("size", "Rows and columns", 3..=100).default("6..9"))
        .parameter(
            Parameter::whole("colours", "Colours", 2..=100)
                .default("6")
                .default_in(&[Variant::Slide], "4"),
        )
        .parameter(
            Parameter::whole("swaps", "Swaps allowed", 1..=1000)
                .default("2..8")
                .quick("2..4")
                .default_in(&[Variant::Drag], "1..2")
                .default_in(&Variant::ALL[1..], "2..4")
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
    let solve = searcher(trial, size)?;
    let query = Query::default().max_moves(trial.get("swaps")?);

    let widths = (0..=widest.ilog10()).map(|power| 10_usize.pow(power));
    let beams = widths.map(|width| (format!("beam-{width}"), Algorithm::Beam { width }));
    let mut optimum = None;
    for (name, algorithm) in [("exact".into(), Algorithm::Exact)].into_iter().chain(beams) {
        let started = Instant::now();
        let (score, nodes) = solve(&query, algorithm)?;
        let optimum = *optimum.get_or_insert(score);
        trial.record([
            ("search_seconds", started.elapsed().into()),
            ("search", name.as_str().into()),
            ("score", score.into()),
            ("optimum", optimum.into()),
            ("found_optimum", (score == optimum).into()),
            ("nodes", nodes.into()),
        ])?;
    }
    Ok(())
}

/// Gives the score that a search finds, and its nodes.
type Searcher<'a> = Box<dyn Fn(&Query, Algorithm) -> Result<(Score, u64)> + 'a>;

fn searcher<'a>(trial: &Trial<'a>, size: usize) -> Result<Searcher<'a>> {
    let (colours, limits) = (trial.get("colours")?, trial.limits());
    let settings = Settings::default().with("game", trial.game())?.with("colours", colours)?;
    let settings = match trial.game() {
        Variant::Swap => {
            let board = game::random_board(&Deal::new(size, size, colours)?, trial.seed())?.board;
            let chains = Objective::Score(Scoring::Chains);
            return Ok(Box::new(move |query, algorithm| {
                finished(search::solve_board(&board, chains, query, algorithm, limits)?)
            }));
        }
        Variant::Collapse => settings.with("penalty", false)?,
        Variant::Drag => settings.with("steps", 2)?,
        _ => settings,
    };
    let level = settings.with("rows", size)?.with("columns", size)?.level()?;
    let session = Session::start(level, trial.seed(), limits)?;
    Ok(Box::new(move |query, algorithm| {
        finished(search::solve(session.game(), session.position(), query, algorithm, limits)?)
    }))
}

fn finished<Move>(answer: Answer<Move>) -> Result<(Score, u64)> {
    answer.stop.map_or(Ok((answer.score, answer.nodes)), |stop| Err(stop.into()))
}
