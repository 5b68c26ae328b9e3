//! `match3 merge`.

use std::io::Write;
use std::path::PathBuf;

use crate::Result;
use crate::experiment::{self, Existing};

/// Join an experiment's shards, and write their summary and plot
///
/// Refuses a shard that is missing, repeated, unfinished, truncated, edited or made with other
/// parameters.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  match3 merge shards/1 shards/2 shards/3 --out results")]
pub(super) struct Merge {
    /// Each shard's folder, or its CSV file if the folder holds several experiments
    #[arg(required = true, value_name = "SHARD")]
    shards: Vec<PathBuf>,
    /// The folder for the rows, summary, plot and manifest
    #[arg(long, short, value_name = "DIR", default_value = "results")]
    out: PathBuf,
    /// Finish a merge of these shards that was stopped, or start it if there is none
    #[arg(long, conflicts_with = "overwrite")]
    resume: bool,
    /// Replace results that are already in the folder
    #[arg(long)]
    overwrite: bool,
    /// Print what was written as JSON
    #[arg(long)]
    json: bool,
}

impl Merge {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<()> {
        let existing = match (self.resume, self.overwrite) {
            (true, _) => Existing::Resume,
            (_, true) => Existing::Overwrite,
            _ => Existing::Refuse,
        };
        experiment::merge(&self.shards, &self.out, existing)?.print(out, self.json)
    }
}
