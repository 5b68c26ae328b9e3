//! Commands that play games.

mod flags;
mod generate;
mod play;
mod summary;

use std::io::Write;

pub(crate) use flags::RuleFlags;

use crate::Result;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    Play(play::Play),
    Generate(generate::Generate),
}

impl Command {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<()> {
        match self {
            Self::Play(command) => command.run(out),
            Self::Generate(command) => command.run(out),
        }
    }
}
