//! `match3 graph`.

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;

use super::flags::GameFlags;
use super::setup::Setup;
use crate::board::{self, Move};
use crate::console::{self, LimitFlags, ProgressLine};
use crate::engine::{Game, Playable};
use crate::rules::NetScore;
use crate::search::PositionGraph;
use crate::{Error, Result, files};

/// Explore the graph of reachable positions: its size, dead ends and the best path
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
    /// A game of chance has no best path: any would know the candies to come.
    score: Option<NetScore>,
    moves: Option<Vec<Move>>,
}

impl Graph {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<()> {
        let inputs = [self.board.as_deref(), self.game.level.as_deref()];
        files::require_apart(&[self.dot.as_deref()], &inputs)?;
        let Setup { level, origin, seed, .. } = self.game.setup(self.board.as_deref())?;
        let depth = self.swaps.or(level.moves_left().map(|left| left as usize));
        if depth.is_none() && level.rules.draws_at_random() {
            return Err(Error::input("under a random refill, --swaps must say how far to look"));
        }
        let progress = ProgressLine::new();
        let limits = progress.watch(self.limits.start());
        let session = origin.start(level, seed, &limits)?;
        let explored = PositionGraph::explore(session.game(), session.position(), depth, &limits);
        drop(progress);
        let mut explored = explored.map_err(|error| error.at("the graph is incomplete"))?;
        let has_chance = session.game().has_chance();
        if has_chance {
            explored.best_path.clear();
        }
        self.print(out, &explored, has_chance)
    }

    fn print(
        &self,
        out: &mut dyn Write,
        explored: &PositionGraph<Game>,
        has_chance: bool,
    ) -> Result<()> {
        let PositionGraph { graph, best_path, best_score, best_penalty } = explored;
        let (positions, edges, dead_ends) =
            (graph.node_count(), graph.edge_count(), explored.dead_ends());
        let moves = best_path.iter().map(|&edge| graph[edge].step.clone()).collect();
        let (score, moves) =
            (!has_chance).then_some((best_score.less(*best_penalty), moves)).unzip();
        let report = Report { positions, edges, dead_ends, score, moves };
        if let Some(path) = &self.dot {
            files::write(path, |out| explored.write_dot(out))?;
            if files::is_standard_stream(path) {
                return Ok(());
            }
        }
        if self.json {
            return console::print_json(out, &report);
        }
        writeln!(out, "# positions: {positions}, edges: {edges}, dead ends: {dead_ends}")?;
        let Some((score, moves)) = report.score.zip(report.moves) else {
            let advice = "chance took this seed's course: `search` finds a move without seeing it";
            return Ok(writeln!(out, "# {advice}")?);
        };
        writeln!(out, "# the best path scores {score}:")?;
        board::write_moves(out, &moves)
    }
}
