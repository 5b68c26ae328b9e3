//! Commands on formulas and their boards.

mod check_gadgets;
mod decode;
mod flags;
mod generate;
mod reduce;
mod verify;

use std::io::Write;

use crate::Result;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    Formula(generate::Command),
    Reduce(reduce::Command),
    Verify(verify::Command),
    Decode(decode::Command),
    CheckGadgets(check_gadgets::Command),
}

impl Command {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<()> {
        match self {
            Self::Formula(command) => command.run(out),
            Self::Reduce(command) => command.run(out),
            Self::Verify(command) => command.run(out),
            Self::Decode(command) => command.run(out),
            Self::CheckGadgets(command) => command.run(out),
        }
    }
}
