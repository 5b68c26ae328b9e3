//! Commands on experiments' results.

mod merge;

use std::io::Write;

use crate::Result;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    Merge(merge::Merge),
}

impl Command {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<()> {
        match self {
            Self::Merge(command) => command.run(out),
        }
    }
}
