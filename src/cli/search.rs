//! `match3 search`.

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;
use serde_json::{Value, json};

use super::batch::{self, Outcome};
use super::flags::GameFlags;
use super::search_report;
use super::setup::{Setup, is_on_given_board};
use crate::board::{Board, Section};
use crate::console::{self, LimitFlags, ProgressLine};
use crate::rules::{Settings, Start, StatedRules};
use crate::sat::ProofFolder;
use crate::search::{Report, Request};
use crate::{Limits, Result, Seed};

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
    /// Search each board of this file, as `generate --count` writes them, and print a JSON line for
    /// it; a budget is for each board
    #[arg(long, value_name = "FILE", conflicts_with_all = ["board", "proof"])]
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

/// A first board that is not the one that the user gave.
#[derive(Serialize)]
struct Dealt {
    board: Board,
    #[serde(serialize_with = "Seed::serialize_exactly")]
    seed: Seed,
    #[serde(flatten)]
    stated: StatedRules,
}

impl Search {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<()> {
        let progress = ProgressLine::new();
        if let Some(path) = &self.batch {
            let settings = self.game.settings()?;
            let work =
                |section: &Section, limits: &Limits| self.find_in(section, &settings, limits);
            return batch::run(
                path,
                settings.parsed("game")?,
                &|| progress.watch(self.limits.start()),
                out,
                &work,
            );
        }
        let setup = self.game.setup(self.board.as_deref())?;
        let noun = setup.level.rules.game.profile().noun;
        let inputs = [self.board.as_deref(), self.game.level.as_deref()];
        let folder = self.request.proof.as_deref().map(ProofFolder::at);
        folder.iter().try_for_each(|folder| folder.require_apart(&inputs))?;
        let (report, start) = self.find(setup, &progress.watch(self.limits.start()))?;
        drop(progress);
        folder.and_then(|folder| folder.warning()).inspect(|warning| console::tell(warning));
        if self.json {
            console::print_json(out, &to_json(&report, start))?;
        } else {
            if let Some(Dealt { board, seed, .. }) = start {
                writeln!(out, "# with seed {seed}, play starts from:")?;
                board.to_string().lines().try_for_each(|row| writeln!(out, "#   {row}"))?;
            }
            search_report::print(out, &report, noun)?;
        }
        report.require_settled()
    }

    fn find_in(&self, section: &Section, settings: &Settings, limits: &Limits) -> Result<Outcome> {
        let file = settings.read_board(|dialect| section.read(dialect))?;
        // A line of JSON gets its board back in its own names for colours.
        let given = serde_json::from_str(section.text)
            .map(|mut line: serde_json::Map<_, _>| line.remove("board"));
        let board = given.ok().flatten().unwrap_or_else(|| json!(file.board));
        let setup = self.game.setup_given(file, settings.clone())?;
        let stated = json!(StatedRules::of(&setup.level.rules));
        let (report, start) = self.find(setup, limits)?;
        let mut fields = to_json(&report, start);
        fields["board"] = board;
        for (key, value) in stated.as_object().into_iter().flatten() {
            fields[key] = value.clone();
        }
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
        let start = (!goes_without_saying).then(|| Dealt {
            board: session.board(),
            seed,
            stated: StatedRules::of(&level.rules),
        });
        Ok((session.search(&request, limits)?, start))
    }
}

fn to_json(report: &Report, start: Option<Dealt>) -> Value {
    let mut fields = report.to_json();
    fields["start"] = json!(start);
    fields
}
