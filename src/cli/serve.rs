//! `match3 serve`.

use std::io::Write;
use std::path::PathBuf;

use super::flags::{AdviserFlags, GameFlags};
use super::setup::Setup;
use super::shown;
use crate::engine::Playable;
use crate::rules::Variant;
use crate::serve::{self, Edition, Site};
use crate::{Limits, Result};

/// Play any game in a browser, and see each change to its level at once
#[derive(clap::Args)]
#[command(after_help = "Example:\n  match3 serve --level data/levels/03-icing.toml\n  \
    match3 serve --game hex --refill uniform")]
pub(super) struct Serve {
    /// The board, or - for standard input [default: the level's, or a random one]
    board: Option<PathBuf>,
    /// The most moves in a game [default: the level's]
    #[arg(long, value_name = "K")]
    swaps: Option<i64>,
    #[command(flatten, next_help_heading = "Hints")]
    adviser: AdviserFlags,
    #[command(flatten, next_help_heading = "Options")]
    game: GameFlags,
}

impl Serve {
    pub(super) fn run(mut self, out: &mut dyn Write) -> Result<()> {
        // The page names the seed of each game, so the level is read with its own.
        let first_seed = self.game.asked_seed();
        (self.game.seed, self.game.game_number) = (None, None);
        let files = [&self.board, &self.game.level].into_iter().flatten().cloned().collect();
        serve::run(Site::open(files, first_seed, &|limits| self.read(limits))?, out)
    }

    fn read(&self, limits: &Limits) -> Result<Edition> {
        let board = self.board.as_deref();
        let (file, settings, reduction) = shown::read(board, self.game.settings_with(self.swaps)?)?;
        let Setup { level, file, origin, seed } = self.game.setup_on(board, file, settings)?;
        let title = shown::title(level.name.clone(), board.or(self.game.level.as_deref()));
        let game = level.rules.game;
        // Some mistakes, such as a run on the given board, show only when a game starts.
        let first = origin.start(level, seed, limits)?;
        let adviser = self.adviser.agent(first.game().has_chance())?;
        adviser.require_fit(first.game(), first.position())?;
        Ok(Edition {
            level: first.level().clone(),
            seed,
            file,
            reduction: reduction.filter(|_| game == Variant::Swap),
            title: title.unwrap_or_else(|| format!("A game of {game}")),
            adviser,
        })
    }
}
