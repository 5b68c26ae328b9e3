//! `match3 graph`.

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;

use super::input::StartBoard;
use crate::board::{self, Swap};
use crate::console::{self, LimitFlags, ProgressLine};
use crate::rules::Score;
use crate::search::{self, BareRule, PositionGraph};
use crate::{Result, files};

/// Explore the graph of reachable positions: its size, dead ends and the path with most chains
#[derive(clap::Args)]
#[command(after_help = "Example:\n  match3 graph board.txt --swaps 3 --dot positions.dot")]
pub(super) struct Graph {
    #[command(flatten)]
    board: StartBoard,
    /// Explore this many swaps deep [default: the whole game]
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
}

#[derive(Serialize)]
struct Report {
    positions: usize,
    edges: usize,
    dead_ends: usize,
    score: Score,
    moves: Vec<Swap>,
}

impl Graph {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<()> {
        let ((file, start), game) = (self.board.read()?, BareRule::default());
        let explored = {
            let progress = ProgressLine::new();
            PositionGraph::explore(&game, &start, self.swaps, &progress.watch(self.limits.start()))
                .map_err(|error| error.at("the graph is incomplete"))?
        };
        let report = Report {
            positions: explored.graph.node_count(),
            edges: explored.graph.edge_count(),
            dead_ends: explored.dead_ends(),
            score: explored.best_score,
            moves: explored.best_path.iter().map(|&edge| explored.graph[edge].step).collect(),
        };
        search::check_line(&file.board, game.0, &report.moves, report.score)?;

        if let Some(path) = &self.dot {
            files::write(path, |dot| explored.write_dot(dot))?;
            if files::is_standard_stream(path) {
                return Ok(());
            }
        }
        if self.json {
            return console::print_json(out, &report);
        }
        let Report { positions, edges, dead_ends, score, moves } = report;
        writeln!(out, "# positions: {positions}, edges: {edges}, dead ends: {dead_ends}")?;
        writeln!(out, "# the best path scores {score}:")?;
        board::write_swaps(out, &moves)
    }
}
