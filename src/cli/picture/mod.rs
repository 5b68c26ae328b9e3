//! Commands that draw.

mod render;

use std::io::Write;

use crate::Result;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    Render(render::Render),
}

impl Command {
    pub(super) fn run(self, _out: &mut dyn Write) -> Result<()> {
        match self {
            Self::Render(command) => command.run(),
        }
    }
}
