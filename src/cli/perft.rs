//! `match3 perft`.

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;

use super::flags::GameFlags;
use super::setup::Setup;
use crate::Result;
use crate::console::{self, LimitFlags, ProgressLine};

/// Count the legal move sequences of each length, and the chains that their last moves score
#[derive(clap::Args)]
#[command(after_help = "Example:\n  match3 perft board.txt --depth 6")]
pub(super) struct Perft {
    /// The board, or - for standard input [default: the level's]
    #[arg(required_unless_present = "level")]
    board: Option<PathBuf>,
    /// The longest sequences to count
    #[arg(long, value_name = "D", value_parser = clap::value_parser!(u16).range(1..=1000))]
    depth: u16,
    /// Print the rows as JSON, under `depths`, rather than as CSV
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    game: GameFlags,
}

#[derive(Serialize)]
struct Row {
    depth: usize,
    sequences: u64,
    chains: u64,
}

impl Perft {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<()> {
        let Setup { level, origin, seed, .. } = self.game.setup(self.board.as_deref())?;
        let counts = {
            let progress = ProgressLine::new();
            let limits = progress.watch(self.limits.start());
            origin.start(level, seed, &limits)?.perft(self.depth.into(), &limits)?
        };
        let rows = (1..).zip(counts).map(|(depth, count)| Row {
            depth,
            sequences: count.sequences,
            chains: count.chains,
        });
        if self.json {
            return console::print_json(
                out,
                &serde_json::json!({ "depths": rows.collect::<Vec<_>>() }),
            );
        }
        let mut table = csv::Writer::from_writer(out);
        for row in rows {
            table.serialize(row)?;
        }
        Ok(table.flush()?)
    }
}
