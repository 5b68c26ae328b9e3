//! `match3 perft`.

use std::io::Write;

use serde::Serialize;

use super::input::StartBoard;
use crate::console::{self, LimitFlags, ProgressLine};
use crate::{Result, sim};

/// Count the legal swap sequences of each length, and the chains that their last swaps score
#[derive(clap::Args)]
#[command(after_help = "Example:\n  match3 perft board.txt --depth 6")]
pub(super) struct Perft {
    #[command(flatten)]
    board: StartBoard,
    /// The longest sequences to count
    #[arg(long, value_name = "D", value_parser = clap::value_parser!(u16).range(1..=1000))]
    depth: u16,
    /// Print the rows as JSON, under `depths`, rather than as CSV
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitFlags,
}

#[derive(Serialize)]
struct Row {
    depth: usize,
    sequences: u64,
    chains: u64,
}

impl Perft {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<()> {
        let (file, _) = self.board.read()?;
        let counts = {
            let progress = ProgressLine::new();
            sim::perft(&file.board, self.depth.into(), &progress.watch(self.limits.start()))?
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
