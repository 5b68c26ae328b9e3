//! The `match3` command: each subcommand parses, calls the library and prints.

mod batch;
mod check_gadgets;
mod decode;
mod encode;
mod flags;
mod formula;
mod formula_flags;
mod generate;
mod graph;
mod hint;
mod merge;
mod moves;
mod option_flags;
mod perft;
mod play;
mod reduce;
mod render;
mod replay;
mod search;
mod search_report;
mod serve;
mod settle;
mod setup;
mod shown;
mod sink;
mod trace;
mod train;
mod verify;

use std::ffi::OsString;
use std::io::Write;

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
    Settle(settle::Settle),
    Moves(moves::Moves),
    Perft(perft::Perft),
    Graph(graph::Graph),
    Replay(replay::Replay),
    Search(search::Search),
    Play(play::Play),
    Train(train::Train),
    Generate(generate::Generate),
    Hint(hint::Hint),
    Formula(formula::Command),
    Reduce(reduce::Command),
    Verify(verify::Command),
    Decode(decode::Command),
    Encode(encode::Command),
    CheckGadgets(check_gadgets::Command),
    Render(render::Render),
    Serve(serve::Serve),
    Merge(merge::Merge),
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(match3 completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// Runs `match3` as the whole of a process, and gives its exit status. The first word is its name.
pub fn main(words: Vec<OsString>) -> u8 {
    let arguments = Arguments::parse_from(words);
    console::run(|out| {
        arguments.threads.apply()?;
        match arguments.command {
            Command::Settle(command) => command.run(out),
            Command::Moves(command) => command.run(out),
            Command::Perft(command) => command.run(out),
            Command::Graph(command) => command.run(out),
            Command::Replay(command) => command.run(out),
            Command::Search(command) => command.run(out),
            Command::Play(command) => command.run(out),
            Command::Train(command) => command.run(out),
            Command::Generate(command) => command.run(out),
            Command::Hint(command) => command.run(out),
            Command::Formula(command) => command.run(out),
            Command::Reduce(command) => command.run(out),
            Command::Verify(command) => command.run(out),
            Command::Decode(command) => command.run(out),
            Command::Encode(command) => command.run(out),
            Command::CheckGadgets(command) => command.run(out),
            Command::Render(command) => command.run(),
            Command::Serve(command) => command.run(out),
            Command::Merge(command) => command.run(out),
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
