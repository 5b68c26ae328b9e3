//! `match3 play`.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::flags::{GameFlags, PlayerFlags};
use super::sink::with_sink;
use crate::console::{self, LimitFlags, ProgressLine};
use crate::engine::Playable;
use crate::play::{self, Rows};
use crate::{Error, Result, files};

/// Play many games, and write a CSV row for each
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    match3 play --level data/levels/collect.toml --player greedy --games 1000 -o games.csv")]
pub(super) struct Play {
    /// The first board of every game [default: the level's, or a random one for each game]
    board: Option<PathBuf>,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
    #[command(flatten)]
    player: PlayerFlags,
    /// The most moves in a game [default: the level's, or 10000]
    #[arg(long, value_name = "K")]
    swaps: Option<i64>,
    /// Write the games' rows here; without it they are printed, and the summary goes to stderr
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write a CSV row for each move
    #[arg(long, value_name = "FILE")]
    per_swap: Option<PathBuf>,
    /// Give each move's row the board that it was played on
    #[arg(long, requires = "per_swap")]
    boards: bool,
    /// Print only the summary, as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    game: GameFlags,
}

impl Play {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<()> {
        let (board, player) = (self.board.as_deref(), self.player.agent()?);
        let printed = (!self.json).then_some(Path::new("-"));
        let (games_path, swaps_path) =
            (self.output.as_deref().or(printed), self.per_swap.as_deref());
        let resolved = |path: Option<&Path>| std::path::absolute(path?).ok();
        if swaps_path.is_some() && resolved(games_path) == resolved(swaps_path) {
            return Err(Error::input("--per-swap needs a file apart from the games' rows"));
        }
        let inputs = [board, self.game.level.as_deref(), player.values_file()];
        files::require_apart(&[games_path, swaps_path], &inputs)?;
        let progress = ProgressLine::new();
        let limits = progress.watch(self.limits.start());
        let (game, seed) = (
            self.game.for_whole_games(board, self.swaps, &limits)?,
            self.game.seed.unwrap_or_default(),
        );
        player.require_fit(&game, &game.start(seed.child(0), &limits)?)?;

        let summary = with_sink(games_path, |games| {
            with_sink(swaps_path, |swaps| {
                let rows = Rows::new(games);
                let rows =
                    if swaps_path.is_some() { rows.with_moves(swaps, self.boards) } else { rows };
                play::write_games(&game, &player, seed, self.games, rows, &limits)
            })
        })?;
        drop(progress);

        if [games_path, swaps_path].into_iter().flatten().any(files::is_standard_stream) {
            console::tell(&summary);
        } else if self.json {
            console::print_json(out, &summary)?;
        } else {
            writeln!(out, "{summary}")?;
        }
        let after = format!("after {} of {} games", summary.games, self.games);
        summary.stop.map_or(Ok(()), |stop| Err(stop.at(after)))
    }
}
