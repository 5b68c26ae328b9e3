//! `match3 search`.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::answer::{Dealt, Finding, Question};
use super::batch::{self, Outcome};
use super::flags::GameFlags;
use super::inquiry::Inquiry;
use super::setup::{Setup, is_on_given_board, lattice_of};
use crate::board::BoardFile;
use crate::console::{self, LimitFlags, ProgressLine};
use crate::engine::Task;
use crate::rules::{Settings, Start};
use crate::{Error, Limits, Result};

/// Find the moves that score most, or decide whether a score can be reached
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  match3 search board.txt --swaps 8\n  \
    match3 search board.txt --target 12 --fewest\n  \
    match3 search board.txt --swaps 20 --algorithm beam --width 10000\n  \
    match3 search board.txt --budget 2s\n  \
    match3 search --batch boards.jsonl --swaps 3 --all-moves")]
pub(super) struct Search {
    /// The board, or - for standard input [default: the level's]
    #[arg(required_unless_present_any = ["level", "batch"])]
    board: Option<PathBuf>,
    /// Search each JSON line of this file, and print a JSON line for it; limits are for each board
    #[arg(long, value_name = "FILE", conflicts_with = "board")]
    batch: Option<PathBuf>,
    #[command(flatten)]
    inquiry: Inquiry,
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

impl Search {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<()> {
        let progress = ProgressLine::new();
        if let Some(path) = &self.batch {
            return self.run_batch(path, &progress, out);
        }
        let limits = progress.watch(self.limits.start());
        let (finding, question) = self.find(self.game.setup(self.board.as_deref())?, limits)?;
        drop(progress);
        if self.json {
            console::print_json(out, &finding.report(&question))?;
        } else {
            finding.print(out, &question)?;
        }
        finding.require_settled(&question)
    }

    fn run_batch(&self, path: &Path, progress: &ProgressLine, out: &mut dyn Write) -> Result<()> {
        let (settings, limits) = (self.game.settings()?, LimitFlags::signals_only());
        let work =
            |line: &str| self.find_on_line(line, &settings, self.limits.add_to(limits.clone()));
        batch::run(path, &progress.watch(limits.clone()), out, &work)
    }

    fn find_on_line(&self, line: &str, settings: &Settings, limits: Limits) -> Result<Outcome> {
        let not_a_board = |error: serde_json::Error| {
            let cause = error.to_string();
            let cause = cause.split(" at line ").next().unwrap_or_default();
            Error::input(format!("expected a JSON object with a `board`: {cause}"))
        };
        let fields: serde_json::Map<_, _> = serde_json::from_str(line).map_err(not_a_board)?;
        let Line { board } = serde_json::from_value(fields.into()).map_err(not_a_board)?;
        let file = BoardFile::parse_on(line.as_bytes(), lattice_of(settings)?)?;
        let (finding, question) =
            self.find(self.game.setup_given(file, settings.clone())?, limits)?;
        let mut report = finding.report(&question);
        report["board"] = board;
        Ok((report, finding.require_settled(&question)))
    }

    fn find(&self, setup: Setup, limits: Limits) -> Result<(Finding, Question)> {
        let searcher = self.inquiry.searcher(&setup.level, setup.seed)?;
        let mut question = setup.origin.blame(self.inquiry.question(&setup.level, &setup.file))?;
        let Setup { level, origin, seed, .. } = setup;
        let session = origin.start(level, Task::Search, seed, &self.inquiry.limits(limits))?;
        let level = session.level();
        // Under the bare rule a board settles the same for every seed.
        let goes_without_saying =
            level.is_bare_but_for_crush() && !matches!(level.start, Start::Random(_));
        if !goes_without_saying && !is_on_given_board(&session) {
            question.start = Some(Dealt { board: session.board(), seed });
        }
        let reopen = |limits: &Limits| session.restarted(limits);
        Ok((self.inquiry.pursue(&session, &reopen, &searcher, &mut question)?, question))
    }
}
