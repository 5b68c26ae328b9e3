//! `match3 search`.

use std::io::Write;
use std::path::PathBuf;

use super::answer::Dealt;
use super::flags::GameFlags;
use super::inquiry::Inquiry;
use super::setup::{Setup, is_on_given_board};
use crate::Result;
use crate::console::{self, LimitFlags, ProgressLine};
use crate::engine::Task;
use crate::rules::Start;

/// Find the moves that score most, or decide whether a score can be reached
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  match3 search board.txt --swaps 8\n  \
    match3 search board.txt --target 12 --fewest\n  \
    match3 search board.txt --swaps 20 --algorithm beam --width 10000")]
pub(super) struct Search {
    /// The board, or - for standard input [default: the level's]
    #[arg(required_unless_present = "level")]
    board: Option<PathBuf>,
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

impl Search {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<()> {
        let progress = ProgressLine::new();
        let limits = progress.watch(self.limits.start());
        let setup = self.game.setup(self.board.as_deref())?;
        let searcher = self.inquiry.searcher(&setup.level, setup.seed)?;
        let mut question = setup.origin.blame(self.inquiry.question(&setup.level, &setup.file))?;
        let Setup { level, origin, seed, .. } = setup;
        let session = origin.start(level, Task::Search, seed, &limits)?;
        let level = session.level();
        // Under the bare rule a board settles the same for every seed.
        let goes_without_saying =
            level.is_bare_but_for_crush() && !matches!(level.start, Start::Random(_));
        if !goes_without_saying && !is_on_given_board(&session) {
            question.start = Some(Dealt { board: session.board(), seed });
        }
        let finding = self.inquiry.pursue(&session, &searcher, &mut question)?;
        drop(progress);
        if self.json {
            console::print_json(out, &finding.report(&question))?;
        } else {
            finding.print(out, &question)?;
        }
        finding.require_settled(&question)
    }
}
