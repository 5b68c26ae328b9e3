//! `match3 play`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::flags::{GameFlags, PlayerFlags};
use super::option_flags::{OptionFlags, SizeOptions};
use super::rows::{self, GAME_HEADER};
use super::setup::{Setup, read_board};
use super::summary::Totals;
use crate::console::{self, LimitFlags, ProgressLine};
use crate::engine::{Session, Task};
use crate::game::Game;
use crate::play::{self, Outcome, Ply};
use crate::{Error, ErrorKind, Limits, Result, Seed, Stop, files};

/// Batches of games grow until one takes this long, which bounds memory and what a limit loses.
const BATCH_TIME: Duration = Duration::from_millis(200);
const LARGEST_BATCH: u64 = 1 << 16;
/// More would only spill their rows out of the cache.
const MOST_GAMES_A_THREAD: u64 = 1 << 13;

/// Play many games, and write a CSV row for each
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    match3 play --level data/levels/collect.toml --player greedy --games 1000 -o games.csv")]
pub(super) struct Play {
    /// The first board of every game [default: the level's, or a random one for each game]
    #[arg(conflicts_with_all = ["rows", "columns"])]
    board: Option<PathBuf>,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
    #[command(flatten)]
    player: PlayerFlags,
    /// The most moves in a game [default: the level's, or 10000]
    #[arg(long, value_name = "K")]
    swaps: Option<i64>,
    #[command(flatten)]
    size: OptionFlags<SizeOptions>,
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
        let mut settings = self.size.apply(self.game.settings()?)?;
        if let Some(swaps) = self.swaps {
            settings = settings.with("swaps", swaps)?;
        }
        let board = self.board.as_deref();
        let Setup { mut level, origin, .. } =
            self.game.setup_on(board, read_board(board, &settings)?, settings)?;
        // Each game has random numbers of its own, even from a saved position.
        level.resumed.random = None;
        let (game, progress) = (Game::new(level)?, ProgressLine::new());
        let limits = progress.watch(self.limits.start());
        origin.blame(Session::for_task(
            game.level.clone(),
            Task::Play,
            self.seed_of(0),
            &limits,
        ))?;

        let printed = (!self.json).then_some(Path::new("-"));
        let (games_path, swaps_path) =
            (self.output.as_deref().or(printed), self.per_swap.as_deref());
        let resolved = |path: Option<&Path>| std::path::absolute(path?).ok();
        if swaps_path.is_some() && resolved(games_path) == resolved(swaps_path) {
            return Err(Error::input("--per-swap needs a file apart from the games' rows"));
        }
        let mut totals = Totals::default();
        let stop = with_sink(games_path, |games| {
            with_sink(swaps_path, |swaps| {
                match self.play_all(&game, &limits, &mut totals, games, swaps) {
                    // The games that were finished before a limit are worth keeping.
                    Err(error) if error.kind() == ErrorKind::Limit && totals.games > 0 => {
                        Ok(Some(error))
                    }
                    played => played.map(|()| None),
                }
            })
        })?;

        drop(progress);

        let games = totals.games;
        let engine = play::engine_for(&game);
        if let Some(summary) = totals.summary(game.level(), engine.name()) {
            if [games_path, swaps_path].into_iter().flatten().any(files::is_standard_stream) {
                console::tell(summary);
            } else if self.json {
                console::print_json(out, &summary)?;
            } else {
                writeln!(out, "{summary}")?;
            }
        }
        stop.map_or(Ok(()), |stop| Err(stop.at(format!("after {games} of {} games", self.games))))
    }

    fn seed_of(&self, game: u64) -> Seed {
        self.game.seed.unwrap_or_default().child(game)
    }

    fn play_all(
        &self,
        game: &Game,
        limits: &Limits,
        totals: &mut Totals,
        games_out: &mut Sink,
        swaps_out: &mut Sink,
    ) -> Result<()> {
        swaps_out.write(rows::swap_header(game.level(), self.boards).as_bytes())?;
        let (threads, mut rows) = (rayon::current_num_threads() as u64, GAME_HEADER.into());
        let mut batch_size = threads;
        while totals.games < self.games {
            let (first, began) = (totals.games, Instant::now());
            let numbers = first..self.games.min(first + batch_size);
            let seeds: Vec<_> = numbers.map(|number| self.seed_of(number)).collect();
            let outcomes = self.play_batch(game, first, &seeds, &limits.silent(), swaps_out)?;
            for (seed, outcome) in seeds.into_iter().zip(outcomes) {
                rows::append_game(&mut rows, totals.games, seed, self.player.player(), &outcome);
                totals.add(&outcome);
            }
            games_out.write(&rows)?;
            rows.clear();
            limits.report("games", totals.games, Some(self.games));
            if began.elapsed() < BATCH_TIME {
                batch_size = (2 * batch_size).min(LARGEST_BATCH).min(threads * MOST_GAMES_A_THREAD);
            }
        }
        Ok(())
    }

    fn play_batch(
        &self,
        game: &Game,
        first: u64,
        seeds: &[Seed],
        limits: &Limits,
        swaps_out: &mut Sink,
    ) -> Result<Vec<Outcome>> {
        if self.per_swap.is_none() {
            return play::many_games(game, self.player.player(), seeds, limits);
        }
        let player = self.player.player();
        let played = play::share_out(game, player, seeds, limits, |offset, seeds, limits| {
            let (mut rows, mut held) = (vec![Vec::new(); seeds.len()], 0);
            // The quickest engines have no board to show, so each game is followed on another.
            let start = |&seed| Session::for_task(game.level.clone(), Task::Step, seed, limits);
            let mut followers: Vec<Option<Session>> = vec![None; seeds.len()];
            let mut keep = |number: usize, ply: &Ply| {
                let mut board = None;
                if self.boards {
                    let mut session =
                        followers[number].take().map_or_else(|| start(&seeds[number]), Ok)?;
                    board = Some(session.board());
                    session.play(ply.step)?;
                    followers[number] = Some(session);
                }
                let rows = &mut rows[number];
                held -= rows.capacity();
                rows::append_swap(
                    rows,
                    first + (offset + number) as u64,
                    ply,
                    game.level(),
                    board.as_ref(),
                );
                held += rows.capacity();
                if held > limits.memory() { Err(Stop::MemoryLimit.into()) } else { Ok(()) }
            };
            Ok((play::some_games(game, player, seeds, limits, Some(&mut keep))?, rows))
        })?;
        let (outcomes, rows): (Vec<_>, Vec<_>) = played.into_iter().unzip();
        rows.iter().try_for_each(|rows| swaps_out.write(&rows.concat()))?;
        Ok(outcomes.concat())
    }
}

/// A place for rows, which names its file if writing fails.
struct Sink<'a> {
    out: &'a mut dyn Write,
    path: Option<&'a Path>,
}

impl Sink<'_> {
    fn write(&mut self, rows: &[u8]) -> Result<()> {
        let written = self.out.write_all(rows).and_then(|()| self.out.flush());
        written.map_err(|error| match self.path.filter(|path| !files::is_standard_stream(path)) {
            Some(path) => Error::from(error).in_file(path),
            None => error.into(),
        })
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
