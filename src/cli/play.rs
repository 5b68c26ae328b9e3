//! `match3 play`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::flags::{GameFlags, PlayerFlags};
use super::setup::{Setup, read_board};
use crate::console::{self, LimitFlags, ProgressLine};
use crate::engine::{Game, Session};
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
        if self.game.game_number.is_some() {
            return Err(Error::input(
                "--game-number is for looking at one game: play takes --games",
            ));
        }
        let (board, player) = (self.board.as_deref(), self.player.player()?);
        let printed = (!self.json).then_some(Path::new("-"));
        let (games_path, swaps_path) =
            (self.output.as_deref().or(printed), self.per_swap.as_deref());
        let resolved = |path: Option<&Path>| std::path::absolute(path?).ok();
        if swaps_path.is_some() && resolved(games_path) == resolved(swaps_path) {
            return Err(Error::input("--per-swap needs a file apart from the games' rows"));
        }
        files::require_apart(&[games_path, swaps_path], &[board, self.game.level.as_deref()])?;
        let mut settings = self.game.settings()?;
        if let Some(swaps) = self.swaps {
            settings = settings.with("swaps", swaps)?;
        }
        let Setup { mut level, origin, .. } =
            self.game.setup_on(board, read_board(board, &settings)?, settings)?;
        // Each game has random numbers of its own, even from a saved position.
        level.resumed.random = None;
        let (game, progress) = (Game::new(level)?, ProgressLine::new());
        let limits = progress.watch(self.limits.start());
        let seed = self.game.seed.unwrap_or_default();
        origin.blame(Session::new(game.clone(), seed.child(0), &limits))?;
        origin.blame(play::require_room(game.level()))?;

        let summary = with_sink(games_path, |games| {
            with_sink(swaps_path, |swaps| {
                let rows = Rows::new(games);
                let rows =
                    if swaps_path.is_some() { rows.with_moves(swaps, self.boards) } else { rows };
                play::write_games(&game, player, seed, self.games, rows, &limits)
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

/// A place for rows, which names its file if writing fails.
struct Sink<'a> {
    out: &'a mut dyn Write,
    path: Option<&'a Path>,
}

impl Sink<'_> {
    fn blame(&self, error: io::Error) -> io::Error {
        match self.path.filter(|path| !files::is_standard_stream(path)) {
            Some(path) => io::Error::new(error.kind(), Error::from(error).in_file(path)),
            None => error,
        }
    }
}

impl Write for Sink<'_> {
    fn write(&mut self, rows: &[u8]) -> io::Result<usize> {
        self.out.write(rows).map_err(|error| self.blame(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush().map_err(|error| self.blame(error))
    }
}

/// As [`files::write`], but a path is optional, and `fill`'s own errors are not laid on the file.
fn with_sink<T>(path: Option<&Path>, fill: impl FnOnce(&mut Sink) -> Result<T>) -> Result<T> {
    let Some(file) = path else { return fill(&mut Sink { out: &mut io::sink(), path }) };
    let mut filled = None;
    let written = files::write(file, |out| {
        filled.insert(fill(&mut Sink { out, path })).as_ref().map(drop).map_err(Error::clone)
    });
    match filled {
        Some(Err(error)) => Err(error),
        filled => written.and_then(|()| filled.expect("a file that was written was filled")),
    }
}
