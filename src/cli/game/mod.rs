//! Commands that play games.

mod answer;
mod flags;
mod generate;
mod hint;
mod play;
mod replay;
mod search;
mod summary;
mod trace;

use std::io::Write;

pub(super) use flags::GameFlags;

use crate::Result;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    Replay(replay::Replay),
    Search(search::Search),
    Play(play::Play),
    Generate(generate::Generate),
    Hint(hint::Hint),
}

impl Command {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<()> {
        match self {
            Self::Replay(command) => command.run(out),
            Self::Search(command) => command.run(out),
            Self::Hint(command) => command.run(out),
            Self::Play(command) => command.run(out),
            Self::Generate(command) => command.run(out),
        }
    }
}
