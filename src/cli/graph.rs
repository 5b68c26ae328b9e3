//! `match3 graph`.

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;

use super::flags::GameFlags;
use super::setup::Setup;
use crate::board::{self, Move};
use crate::console::{self, LimitFlags, ProgressLine};
use crate::engine::{Explored, Task};
use crate::rules::NetScore;
use crate::{Error, Result, files};

/// Explore the graph of reachable positions: its size, dead ends and the path that scores most
#[derive(clap::Args)]
#[command(after_help = "Example:\n  match3 graph board.txt --swaps 3 --dot positions.dot")]
pub(super) struct Graph {
    /// The board, or - for standard input [default: the level's]
    #[arg(required_unless_present = "level")]
    board: Option<PathBuf>,
    /// Explore this many moves deep [default: the level's limit, or the whole game]
    #[arg(long, value_name = "K")]
    swaps: Option<usize>,
    /// Save the graph in Graphviz's DOT language, or print only that with -
    #[arg(long, short = 'o', value_name = "FILE")]
    dot: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    game: GameFlags,
}

#[derive(Serialize)]
struct Report {
    positions: usize,
    edges: usize,
    dead_ends: usize,
    score: NetScore,
    moves: Vec<Move>,
}

impl Graph {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<()> {
        let Setup { level, origin, seed, .. } = self.game.setup(self.board.as_deref())?;
        let depth = self.swaps.or(level.moves_left().map(|left| left as usize));
        if depth.is_none() && level.rules.draws_at_random() {
            return Err(Error::input("under a random refill, --swaps must say how far to look"));
        }
        let progress = ProgressLine::new();
        let session =
            origin.start(level, Task::Step, seed, &progress.watch(self.limits.start()))?;
        session.explore(depth, |explored| {
            drop(progress);
            self.print(out, explored)
        })
    }

    fn print(&self, out: &mut dyn Write, explored: Explored) -> Result<()> {
        let Explored { positions, edges, dead_ends, line, score, penalty, write_dot } = explored;
        let report =
            Report { positions, edges, dead_ends, score: score.less(penalty), moves: line };
        if let Some(path) = &self.dot {
            files::write(path, write_dot)?;
            if files::is_standard_stream(path) {
                return Ok(());
            }
        }
        if self.json {
            return console::print_json(out, &report);
        }
        let Report { score, moves, .. } = report;
        writeln!(out, "# positions: {positions}, edges: {edges}, dead ends: {dead_ends}")?;
        writeln!(out, "# the best path scores {score}:")?;
        board::write_moves(out, &moves)
    }
}
