//! The `match3` command: each subcommand parses, calls the library and prints.

mod analysis;
mod formula;
mod game;
mod picture;
mod results;
mod swaps;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::Result;
use crate::console::{self, ThreadFlags};

/// Simulate, search and generate match-3 boards
#[derive(Parser)]
#[command(name = "match3", version, max_term_width = 100)]
#[command(after_help = "Example:\n  match3 search board.txt --swaps 5\n\n\
    Exit status: 0 answered, 1 a check failed, 2 bad input, 3 a limit ended the work")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    threads: ThreadFlags,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Analysis(analysis::Command),
    #[command(flatten)]
    Game(game::Command),
    #[command(flatten)]
    Formula(formula::Command),
    #[command(flatten)]
    Picture(picture::Command),
    #[command(flatten)]
    Results(results::Command),
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(match3 completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// Runs `match3` on the process's arguments.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    console::run(|out| {
        arguments.threads.apply()?;
        match arguments.command {
            Command::Analysis(command) => command.run(out),
            Command::Game(command) => command.run(out),
            Command::Formula(command) => command.run(out),
            Command::Picture(command) => command.run(out),
            Command::Results(command) => command.run(out),
            Command::Completions { shell } => print_completions(shell, out),
        }
    })
}

fn print_completions(shell: clap_complete::Shell, out: &mut dyn Write) -> Result<()> {
    // The generator panics if its writer fails, so it gets one that cannot.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "match3", &mut script);
    Ok(out.write_all(&script)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_help_has_an_example() {
        let mut pending = vec![Arguments::command()];
        pending[0].clone().debug_assert();
        while let Some(command) = pending.pop() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(help.contains("Example"), "{} has no example", command.get_name());
            pending.extend(command.get_subcommands().cloned());
        }
    }
}
