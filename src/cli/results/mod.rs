//! Commands on experiments' results.

use std::io::Write;

use crate::Result;

#[derive(clap::Subcommand)]
pub(super) enum Command {}

impl Command {
    pub(super) fn run(self, _out: &mut dyn Write) -> Result<()> {
        match self {}
    }
}
