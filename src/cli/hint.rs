//! `match3 hint`.

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;

use super::flags::{GameFlags, Setup, positive};
use crate::board::{Board, Swap};
use crate::console::{self, LimitFlags};
use crate::game::{Game, Turn};
use crate::play::{self, Player};
use crate::rules::{Score, Start};
use crate::{Result, render};

/// Show the plainest legal swap, as games offer it, beside the best one found
#[derive(clap::Args)]
#[command(after_help = "Example:\n  match3 hint board.txt --specials --scoring candies")]
pub(super) struct Hint {
    /// The board, or - for standard input [default: the level's]
    #[arg(required_unless_present = "level")]
    board: Option<PathBuf>,
    /// How many swaps to look ahead
    #[arg(long, value_name = "K", default_value_t = Player::DEPTH, value_parser = positive())]
    depth: usize,
    /// The positions that the search keeps at each depth
    #[arg(long, value_name = "W", default_value_t = 1000, value_parser = positive())]
    width: usize,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    game: GameFlags,
}

#[derive(Serialize)]
struct Report<'a> {
    board: &'a Board,
    plainest: Option<Offer>,
    best: Option<Offer>,
    /// The plan, under the name that `replay` reads.
    moves: &'a [Swap],
    gain: u64,
}

#[derive(Serialize)]
struct Offer {
    swap: Swap,
    score: Score,
}

impl Hint {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<()> {
        let Setup { mut level, mut file, origin } =
            self.game.setup(self.board.as_deref(), &self.game.rules.settings()?)?;
        // The hint is for the board as given, not for what a watchdog would shuffle it into.
        if matches!(level.start, Start::Board(_)) {
            level.rules.watchdog = None;
        }
        let game = Game::new(level)?;
        let position = origin.blame(game.start(self.game.seed))?;
        file.board = position.board();
        let hint = play::hint(&game, &position, self.depth, self.width, &self.limits.start())?;
        if self.json {
            let offer = |turn: Turn| Offer { swap: turn.swap, score: turn.score };
            let report = Report {
                board: &file.board,
                plainest: hint.as_ref().map(|hint| offer(hint.plainest)),
                best: hint.as_ref().map(|hint| offer(hint.best)),
                moves: hint.as_ref().map_or(&[], |hint| &hint.plan),
                gain: hint.as_ref().map_or(0, |hint| hint.gain),
            };
            return console::print_json(out, &report);
        }
        let Some(play::Hint { plainest, best, plan, gain }) = hint else {
            return Ok(writeln!(out, "no swap is legal")?);
        };
        render::print_board(out, &file, &best.swap.cells())?;
        writeln!(out, "plainest: {} scores {}", plainest.swap, plainest.score)?;
        writeln!(out, "best found: {} scores {}", best.swap, best.score)?;
        let plan: Vec<_> = plan.iter().map(Swap::to_string).collect();
        let total = match game.level().goal {
            Some(_) => format!("gains {gain} towards the goal"),
            None => format!("scores {gain}"),
        };
        Ok(writeln!(out, "plan: {} {total}", plan.join("; "))?)
    }
}
