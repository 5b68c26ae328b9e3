//! `match3 train`.

use std::io::Write;
use std::path::PathBuf;

use serde_json::json;

use super::flags::GameFlags;
use super::sink::with_sink;
use crate::console::{self, LimitFlags, ProgressLine};
use crate::learn::{self, CurvePoint};
use crate::{Error, Result, files};

/// Learn an evaluation from a game's own play, for the expert player
#[derive(clap::Args)]
#[command(after_help = "Example:\n  match3 train --refill uniform --swaps 30 -o standard.json\n  \
    match3 play --refill uniform --swaps 30 --player expert --values standard.json")]
pub(super) struct Train {
    /// The first board of every game [default: the level's, or a random one for each game]
    board: Option<PathBuf>,
    /// Write the values here
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// How many moves to learn from
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = clap::value_parser!(u64).range(1..))]
    moves: u64,
    /// The most moves in a game [default: the level's]
    #[arg(long, value_name = "K")]
    swaps: Option<i64>,
    /// Print the learning curve as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    game: GameFlags,
}

impl Train {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<()> {
        let board = self.board.as_deref();
        if files::is_standard_stream(&self.output) {
            return Err(Error::input("the learning curve is printed, so -o needs a file"));
        }
        files::require_apart(&[Some(&self.output)], &[board, self.game.level.as_deref()])?;
        let progress = ProgressLine::new();
        let limits = progress.watch(self.limits.start());
        let game = self.game.for_whole_games(board, self.swaps, &limits)?;
        // The file is opened first, so that no training is lost to a path that cannot be written.
        let trained = with_sink(Some(&self.output), |file| {
            let seed = self.game.seed.unwrap_or_default();
            let trained = learn::train(&game, self.moves, seed, &limits)?;
            trained.values.write_to(file).map(|()| trained)
        })?;
        drop(progress);

        let values = &trained.values;
        if self.json {
            console::print_json(out, &json!({ "moves": values.moves(), "curve": values.curve() }))?;
        } else {
            print_curve(out, values.curve())?;
        }
        trained.require_whole(self.moves)
    }
}

fn print_curve(out: &mut dyn Write, curve: &[CurvePoint]) -> Result<()> {
    let wins = if curve.iter().any(|point| point.win_rate.is_some()) { "  win rate" } else { "" };
    writeln!(out, "     moves     games  mean score{wins}")?;
    for CurvePoint { moves, games, mean_score, win_rate } in curve {
        let score = mean_score.map(|score| format!("{score:12.2}")).unwrap_or_default();
        let wins = win_rate.map(|rate| format!("{:9.1}%", 100.0 * rate)).unwrap_or_default();
        writeln!(out, "{moves:10}{games:10}{score}{wins}")?;
    }
    Ok(())
}
