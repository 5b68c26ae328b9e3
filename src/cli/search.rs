//! `match3 search`.

use std::io::Write;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::batch::{self, Outcome};
use super::flags::GameFlags;
use super::search_report;
use super::setup::{Setup, is_on_given_board, lattice_of};
use crate::board::{Board, BoardFile};
use crate::console::{self, LimitFlags, ProgressLine};
use crate::rules::{Settings, Start};
use crate::search::{Report, Request};
use crate::{Error, Limits, Result, Seed};

/// Find the moves that score most, or decide whether a score can be reached
#[derive(clap::Args)]
#[command(mut_arg("deepest", |deepest| deepest.conflicts_with_all(["scoring", "base"])))]
#[command(after_help = "Examples:\n  match3 search board.txt --swaps 8\n  \
    match3 search board.txt --target 12 --fewest\n  \
    match3 search board.txt --swaps 20 --algorithm beam --width 10000\n  \
    match3 search board.txt --budget 2s\n  \
    match3 search --batch boards.jsonl --swaps 3 --all-moves")]
pub(super) struct Search {
    /// The board, or - for standard input [default: the level's]
    #[arg(required_unless_present_any = ["level", "batch"])]
    board: Option<PathBuf>,
    /// Search each JSON line of this file, and print a JSON line for it; a budget is for each board
    #[arg(long, value_name = "FILE", conflicts_with = "board")]
    batch: Option<PathBuf>,
    #[command(flatten)]
    request: Request,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    game: GameFlags,
}

/// What a line of a batch must have.
#[derive(Deserialize)]
struct Line {
    board: Value,
}

/// A first board that is not the one that the user gave.
#[derive(Serialize)]
struct Dealt {
    board: Board,
    seed: Seed,
}

impl Search {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<()> {
        let progress = ProgressLine::new();
        if let Some(path) = &self.batch {
            let settings = self.game.settings()?;
            let work = |line: &str, limits: &Limits| self.find_on_line(line, &settings, limits);
            return batch::run(path, &|| progress.watch(self.limits.start()), out, &work);
        }
        let setup = self.game.setup(self.board.as_deref())?;
        let noun = setup.level.rules.game.profile().noun;
        let (report, start) = self.find(setup, &progress.watch(self.limits.start()))?;
        drop(progress);
        if self.json {
            console::print_json(out, &to_json(&report, start))?;
        } else {
            if let Some(Dealt { board, seed }) = start {
                writeln!(out, "# with seed {seed}, play starts from:")?;
                board.to_string().lines().try_for_each(|row| writeln!(out, "#   {row}"))?;
            }
            search_report::print(out, &report, noun)?;
        }
        report.require_settled()
    }

    fn find_on_line(&self, line: &str, settings: &Settings, limits: &Limits) -> Result<Outcome> {
        let not_a_board = |error: serde_json::Error| {
            let cause = error.to_string();
            let cause = cause.split(" at line ").next().unwrap_or_default();
            Error::input(format!("expected a JSON object with a `board`: {cause}"))
        };
        let fields: serde_json::Map<_, _> = serde_json::from_str(line).map_err(not_a_board)?;
        let Line { board } = serde_json::from_value(fields.into()).map_err(not_a_board)?;
        let file = BoardFile::parse_on(line.as_bytes(), lattice_of(settings)?)?;
        let (report, start) = self.find(self.game.setup_given(file, settings.clone())?, limits)?;
        let mut fields = to_json(&report, start);
        fields["board"] = board;
        Ok(Outcome { fields, stop: report.stop(), settled: report.require_settled() })
    }

    fn find(&self, setup: Setup, limits: &Limits) -> Result<(Report, Option<Dealt>)> {
        let Setup { level, file, origin, seed } = setup;
        // A limit of no time at all still gives a line, and so a first board.
        let mut session = origin.start(level, seed, &limits.overtime())?;
        session
            .set_moves_left(self.request.swaps.map(|swaps| swaps as u64).or(session.moves_left()));
        let request = origin.blame(self.request.clone().with_defaults(&file, &session))?;
        let level = session.level();
        // Under the bare rule a board settles the same for every seed.
        let goes_without_saying = is_on_given_board(&session)
            || (level.is_bare_but_for_crush() && !matches!(level.start, Start::Random(_)));
        let start = (!goes_without_saying).then(|| Dealt { board: session.board(), seed });
        Ok((session.search(&request, limits)?, start))
    }
}

fn to_json(report: &Report, start: Option<Dealt>) -> Value {
    let mut fields = report.to_json();
    fields["start"] = json!(start);
    fields
}
