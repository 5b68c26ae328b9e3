//! The `match3` command.

fn main() -> std::process::ExitCode {
    match3_lab::cli::main(std::env::args_os().collect()).into()
}
