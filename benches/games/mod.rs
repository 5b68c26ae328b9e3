//! Perft of the other games: the command, against the plain reference in this process.

use std::process::Command;

use match3_lab::engine::{ReferenceGame, Session};
use match3_lab::rules::Settings;
use match3_lab::{Limits, Seed};

use crate::common::{Counts, median_turn};
use crate::{counts_of, is_wanted, mean_seconds};

/// A game, its options, the depth to count on its example board, and the least ratio to reach.
type Job = (&'static str, &'static [(&'static str, &'static str)], usize, f64);

const JOBS: [Job; 5] = [
    ("hex", &[], 4, 40.0),
    ("shift", &[("refill", "uniform")], 4, 40.0),
    ("drag", &[("steps", "7")], 1, 40.0),
    ("slide", &[], 5, 10.0),
    ("bubble", &[], 4, 10.0),
];

fn walk(reference: &ReferenceGame, counts: &mut [[u64; 2]]) {
    let [[sequences, chains], deeper @ ..] = counts else { return };
    for step in reference.moves() {
        let mut after = reference.clone();
        *sequences += 1;
        *chains += after.play(&step, &mut || Ok(())).unwrap().cascade.chains;
        walk(&after, deeper);
    }
}

pub fn print_table() {
    println!("\n| Perft, whole process | Moves | Reference | match3-lab | Ratio | Floor |");
    println!("|---|--:|--:|--:|--:|--:|");
    for (game, options, depth, floor) in
        JOBS.into_iter().filter(|job| is_wanted(&format!("games {}", job.0)))
    {
        let path = format!("data/boards/{game}.txt");
        let flags: String =
            options.iter().map(|(key, value)| format!(" --{key} {value}")).collect();
        let flags = format!("--depth {depth}{flags}");
        let fast = || {
            let mut command = Command::new(env!("CARGO_BIN_EXE_match3"));
            counts_of(command.args(["perft", &path, "--threads=1"]).args(flags.split(' ')))
        };
        let board = std::fs::read_to_string(&path).unwrap();
        let mut keys = options.iter().copied().chain([("game", game), ("board", &board)]);
        let settings = keys.try_fold(Settings::default(), |all, (key, value)| all.with(key, value));
        let level = settings.unwrap().level().unwrap();
        let reference =
            Session::start(level, Seed(0), &Limits::default()).unwrap().reference().unwrap();
        let plain = || -> Counts {
            let mut counts = vec![[0; 2]; depth];
            walk(&reference, &mut counts);
            counts
        };
        let expected = fast();
        let moves: u64 = expected.iter().map(|[sequences, _]| sequences).sum();
        let [slow, quick] =
            median_turn(|| [mean_seconds(&plain, &expected), mean_seconds(&fast, &expected)]);
        let (ratio, [slow, quick]) =
            (slow / quick, [slow, quick].map(|seconds| moves as f64 / seconds / 1e6));
        let verdict = if ratio < floor { ", missed" } else { "" };
        println!(
            "| `{game}.txt {flags}` | {moves} | {slow:.3} | {quick:.2} | {ratio:.0} | {floor}{verdict} |"
        );
    }
}
