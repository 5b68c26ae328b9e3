//! Prints the table of speed ratios, each measured in one run with its counts checked.
//!
//! Perft is compared with the reference simulator, or with the program named by `MATCH3_BASELINE`.
//! That is run as `PROGRAM perft BOARD DEPTH`, and must print `depth,sequences,chains` lines.
//! Arguments choose rows by a part of their names.

mod common;
mod games;

use std::fmt::Debug;
use std::process::Command;
use std::time::Duration;

use common::{Counts, Games, OTHER_SIZES, Perft, Settling, median_turn, on_threads, timed};
use match3_lab::sim::InstructionSet;

/// Within a turn, a quick job is repeated for this long.
const TURN: Duration = Duration::from_millis(150);

fn mean_seconds<T: PartialEq + Debug>(work: &dyn Fn() -> T, expected: &T) -> f64 {
    let (mut spent, mut runs) = (Duration::ZERO, 0);
    while spent < TURN {
        let (time, result) = timed(work);
        assert_eq!(&result, expected);
        (spent, runs) = (spent + time, runs + 1);
    }
    (spent / runs).as_secs_f64()
}

fn is_wanted(name: &str) -> bool {
    let mut filters = std::env::args().skip(1).filter(|word| !word.starts_with('-')).peekable();
    filters.peek().is_none() || filters.any(|filter| name.contains(&filter))
}

/// Times two ways to do a job of `items` swaps or boards, and prints a row of the table.
fn row<T: PartialEq + Debug>(name: &str, items: u64, slow: &dyn Fn() -> T, fast: &dyn Fn() -> T) {
    if !is_wanted(name) {
        return;
    }
    let expected = fast();
    let [slow_time, fast_time] =
        median_turn(|| [slow, fast].map(|work| mean_seconds(work, &expected)));
    let [slow_rate, fast_rate] = [slow_time, fast_time].map(|time| items as f64 / time / 1e6);
    println!("| {name} | {slow_rate:.3} | {fast_rate:.3} | {:.2} |", slow_time / fast_time);
}

/// Runs a program that prints perft's CSV.
fn counts_of(command: &mut Command) -> Counts {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let text = String::from_utf8(output.stdout).unwrap();
    let rows = text.lines().filter(|line| !line.starts_with("depth"));
    rows.map(|row| [1, 2].map(|field| row.split(',').nth(field).unwrap().parse().unwrap()))
        .collect()
}

/// A perft whose board is in a file, for other processes.
struct Saved {
    perft: Perft,
    file: tempfile::NamedTempFile,
}

impl Saved {
    fn new(perft: Perft) -> Self {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, perft.board.to_string()).unwrap();
        Self { perft, file }
    }

    fn baseline(&self) -> Counts {
        let Some(program) = std::env::var_os("MATCH3_BASELINE") else { return self.perft.plain() };
        counts_of(
            Command::new(program)
                .arg("perft")
                .arg(self.file.path())
                .arg(self.perft.depth.to_string()),
        )
    }

    fn process(&self, threads: usize, instructions: InstructionSet) -> Counts {
        let mut command = Command::new(env!("CARGO_BIN_EXE_match3"));
        command.env("MATCH3_SIMD", instructions.to_string()).arg("perft").arg(self.file.path());
        counts_of(
            command
                .arg(format!("--depth={}", self.perft.depth))
                .arg(format!("--threads={threads}")),
        )
    }

    fn compare(&self, name: &str, fast: &dyn Fn() -> Counts) {
        row(name, self.perft.swaps(), &|| self.baseline(), fast);
    }
}

/// Flags of `match3 play`, and the least ratio that each should reach.
const PLAYS: [(&str, f64); 17] = [
    ("--refill uniform --swaps 100", 20.0),
    ("--refill uniform --swaps 100 --scoring combo", 10.0),
    ("--refill uniform --swaps 100 --goal '100 of colour 1'", 10.0),
    ("--refill throttled --swaps 100", 8.0),
    ("--weights 2,1,1,1,1,1 --swaps 100", 6.0),
    ("--refill uniform --swaps 100 --watchdog shuffle", 6.0),
    ("--refill uniform --swaps 100 --specials", 4.0),
    ("--refill uniform --swaps 100 --player greedy", 1.5),
    ("--level data/levels/blockers.toml", 1.5),
    ("--level data/levels/dessert.toml", 1.0),
    ("--level data/levels/07-overhang.toml", 1.0),
    ("--level data/levels/09-bottleneck.toml", 1.0),
    ("--level data/levels/10-everything.toml", 1.0),
    ("--level data/levels/11-two-towers.toml", 1.0),
    ("--level data/levels/12-assembly-line.toml", 1.0),
    ("--level data/levels/13-short-fuse.toml", 1.0),
    ("--level data/levels/14-vault.toml", 1.0),
];

/// Runs `match3 play` on one thread, and gives its time and its rows.
fn play(flags: &str, games: u64, instructions: InstructionSet) -> (f64, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_match3"));
    command.env("MATCH3_SIMD", instructions.to_string()).args(["play", "--threads=1"]);
    command.args(shlex::split(flags).unwrap()).arg(format!("--games={games}"));
    let (time, output) = timed(|| command.output().unwrap());
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    (time.as_secs_f64(), String::from_utf8(output.stdout).unwrap())
}

/// Prints the rate of each way to play, in units of the baseline's rate on `unit`.
fn play_table(unit: &Saved, best: InstructionSet) {
    let sets =
        if best > InstructionSet::Avx2 { vec![best, InstructionSet::Avx2] } else { vec![best] };
    println!(
        "\n| `match3 play` | Set | Baseline's perft | Play | Ratio | Floor |\n|---|---|--:|--:|--:|--:|"
    );
    for (flags, floor) in PLAYS.into_iter().filter(|(flags, _)| is_wanted(&format!("play {flags}")))
    {
        let games = (10_000.0 * floor) as u64;
        let rows = play(flags, games, InstructionSet::Portable).1;
        let swaps = rows.lines().skip(1).map(|row| row.split(',').nth(5).unwrap().parse::<f64>());
        let swaps = swaps.sum::<Result<f64, _>>().unwrap();
        for &set in &sets {
            let [slow, fast] = median_turn(|| {
                let (seconds, same_rows) = play(flags, games, set);
                assert!(same_rows == rows, "{set} plays {flags} differently");
                let baseline = mean_seconds(&|| unit.baseline(), &unit.perft.fast());
                [baseline / unit.perft.swaps() as f64, seconds / swaps]
            });
            let (ratio, [slow, fast]) = (slow / fast, [slow, fast].map(|seconds| 1e-6 / seconds));
            let verdict = if ratio < floor { ", missed" } else { "" };
            println!(
                "| `{flags}` | {set} | {slow:.3} | {fast:.3} | {ratio:.2} | {floor}{verdict} |"
            );
        }
    }
}

fn main() {
    let best = InstructionSet::current();
    println!("Millions of swaps (or boards) a second, on {best}.\n");
    println!("| Workload | Baseline | match3-lab | Ratio |\n|---|--:|--:|--:|");
    let [eight, nine] = [8, 9].map(|side| Saved::new(Perft::of_size(4_000_000, side, side, 6)));
    eight.compare("Perft 8x8, whole process", &|| eight.process(1, best));
    let long = Saved::new(Perft::of_size(16_000_000, 8, 8, 6));
    long.compare("Perft 8x8, whole process, a longer run", &|| long.process(1, best));
    nine.compare("Perft 9x9, whole process", &|| nine.process(1, best));
    eight.compare("Perft 8x8, vector path off", &|| eight.process(1, InstructionSet::Portable));
    for (rows, columns, colours) in OTHER_SIZES {
        let other = Saved::new(Perft::of_size(300_000, rows, columns, colours));
        let name = format!("Perft {rows}x{columns}, {colours} colours");
        other.compare(&name, &|| on_threads(1, || other.perft.fast()));
    }
    for side in [8, 9] {
        let games = Games::new(2000, side);
        let swaps = games.fast().iter().map(|playout| playout.swaps).sum();
        row(&format!("Random play {side}x{side}"), swaps, &|| games.plain(), &|| games.fast());
    }
    let settling = Settling::boards();
    row("Settle 50x50", Settling::BOARDS, &|| settling.plain(), &|| settling.fast());

    let deep = Saved::new(Perft::of_size(50_000_000, 8, 8, 6));
    let (one, two) = (|| deep.process(1, best), || deep.process(2, best));
    row("Perft 8x8, two threads against one", deep.perft.swaps(), &one, &two);
    if std::env::var_os("MATCH3_BASELINE").is_some() {
        eight.compare("Perft 8x8, the reference simulator", &|| eight.perft.plain());
    }
    play_table(&Saved::new(Perft::of_size(300_000, 8, 8, 6)), best);
    games::print_table();
}
