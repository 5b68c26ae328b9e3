//! Exact search in little memory, and with a scratch folder, against the reference.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;

use match3_lab::board::Board;
use match3_lab::engine::{Gain, ReferenceGame};
use match3_lab::rules::{NetScore, Score};
use match3_lab::search::{Algorithm, Query};
use match3_lab::{Limits, Stop};
use serde_json::Value;
use tempfile::TempDir;

use crate::folder::Folder;
use crate::sessions;

const MOST_POSITIONS: usize = 4000;

/// The best gain of the lines from each position, by trying every move on the reference.
struct Enumeration {
    gain: Gain,
    most_positions: usize,
    known: HashMap<(Board, usize), i128>,
}

impl Enumeration {
    /// `None` if there are too many positions.
    fn best(&mut self, reference: &ReferenceGame, moves_left: usize) -> Option<i128> {
        let key = (reference.board().clone(), moves_left);
        if let Some(&best) = self.known.get(&key) {
            return Some(best);
        }
        let mut best = None;
        for step in reference.moves().iter().filter(|_| moves_left > 0) {
            let mut after = reference.clone();
            let effect = after.play(step, &mut || Ok(())).unwrap();
            let rest = self.best(&after, moves_left - usize::from(moves_left < usize::MAX))?;
            best = best.max(Some(match self.gain {
                Gain::DeepestCascade => rest.max(effect.cascade.rounds.into()),
                _ => rest + effect.score.less(effect.penalty).0,
            }));
        }
        self.known.insert(key, best.unwrap_or(0));
        (self.known.len() <= self.most_positions).then_some(best.unwrap_or(0))
    }
}

#[test]
fn every_claim_equals_enumeration() {
    let scratch = tempfile::tempdir().unwrap();
    let cramped = Limits::default().with_memory(40 << 10);
    let spilling = cramped.clone().with_scratch(scratch.path());
    // There is a shape for each packing.
    for (rows, columns, colours, rules, gain, most) in [
        (6, 6, 4, "", Gain::Score, usize::MAX),
        (7, 7, 6, "scoring = 'combo'", Gain::Score, 6),
        (8, 8, 8, "scoring = 'candies'", Gain::Score, usize::MAX),
        (3, 20, 5, "scoring = 'run-length'", Gain::Score, usize::MAX),
        (9, 9, 10, "", Gain::DeepestCascade, usize::MAX),
        (3, 34, 7, "", Gain::Score, usize::MAX),
        (16, 13, 15, "", Gain::Score, usize::MAX),
        (5, 6, 4, "game = 'collapse'", Gain::Score, usize::MAX),
        (6, 6, 4, "game = 'collapse'", Gain::Score, 5),
        (7, 8, 11, "game = 'collapse'\nscoring = 'candies'", Gain::Score, usize::MAX),
    ] {
        let text = format!("rows = {rows}\ncolumns = {columns}\ncolours = {colours}\n{rules}");
        let query =
            if most < usize::MAX { Query::default().max_moves(most) } else { Query::default() };
        let streamed = (0..60).filter(|&seed| {
            let session = sessions::start(&text, seed);
            let solve = |limits, query| {
                sessions::solve_within(&session, gain, &query, Algorithm::Exact, limits).unwrap()
            };
            // Counting never streams, so this shows that the table is too small.
            if solve(&cramped, query.counting()).stop != Some(Stop::MemoryLimit) {
                return false;
            }
            let mut enumeration =
                Enumeration { gain, most_positions: MOST_POSITIONS, known: HashMap::new() };
            let Some(optimum) = enumeration.best(&session.reference().unwrap(), most) else {
                return false;
            };
            let best = solve(&spilling, query);
            let claim = (best.score.less(best.penalty), best.upper_bound, best.optimal);
            assert_eq!(claim, (NetScore(optimum), Some(NetScore(optimum)), true), "{text} {seed}");
            for target in [optimum, optimum + 1].into_iter().filter(|&target| target >= 0) {
                let reached = solve(&spilling, query.target(Score(target as u64))).reached;
                assert_eq!(reached, Some(target == optimum), "{text} {seed}");
            }
            let stopped = solve(&cramped.clone().with_memory(20 << 10), query);
            assert!(stopped.upper_bound >= Some(NetScore(optimum)), "{text} {seed}");
            true
        });
        assert_eq!(streamed.take(2).count(), 2, "{text}");
    }
    assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 0);
}

#[test]
fn the_last_two_swaps_in_bulk_equal_enumeration() {
    let scratch = tempfile::tempdir().unwrap();
    let spilling = Limits::default().with_memory(40 << 10).with_scratch(scratch.path());
    // There is a shape for each packing.
    for (rows, columns, colours, rules, gain, most) in [
        (7, 7, 5, "", Gain::Score, 6),
        (8, 8, 8, "scoring = 'combo'", Gain::Score, 7),
        (9, 9, 7, "scoring = 'candies'", Gain::Score, 5),
        (9, 9, 9, "", Gain::DeepestCascade, 6),
        (4, 34, 7, "scoring = 'run-length'", Gain::Score, 5),
        (16, 13, 15, "", Gain::Score, 5),
    ] {
        let text = format!("rows = {rows}\ncolumns = {columns}\ncolours = {colours}\n{rules}");
        let query = Query::default().max_moves(most);
        let checked = (0..60).filter(|&seed| {
            let (session, ample) = (sessions::start(&text, seed), Limits::default());
            let solve = |limits, query| {
                sessions::solve_within(&session, gain, &query, Algorithm::Exact, limits).unwrap()
            };
            // Counting merges every layer, so it plays fewer moves unless too few were left for bulk.
            let (found, merged) = (solve(&ample, query), solve(&ample, query.counting()).nodes);
            if found.nodes <= merged || merged > 40_000 {
                return false;
            }
            let mut enumeration =
                Enumeration { gain, most_positions: usize::MAX, known: HashMap::new() };
            let optimum = enumeration.best(&session.reference().unwrap(), most).unwrap();
            for limits in [&ample, &spilling] {
                let best = solve(limits, query);
                assert_eq!((best.net(), best.optimal), (NetScore(optimum), true), "{text} {seed}");
                for target in [optimum, optimum + 1] {
                    let found = solve(limits, query.target(Score(target as u64)));
                    assert_eq!(found.reached, Some(target == optimum), "{text} {seed}");
                    if found.fewest {
                        let (reference, shorter) =
                            (session.reference().unwrap(), found.moves.len() - 1);
                        assert!(enumeration.best(&reference, shorter) < Some(target));
                    }
                }
            }
            true
        });
        assert_eq!(checked.take(2).count(), 2, "{text}");
    }
}

/// A whole game that takes many spills in 1M.
struct Spilling {
    folder: TempDir,
}

/// The report of a search that nothing has disturbed.
static EXPECTED: LazyLock<Value> = LazyLock::new(|| {
    let spilling = Spilling::new();
    let (tabled, spilled) = (spilling.command("", "--count").output(), spilling.finish(""));
    assert_eq!(spilled["score"], report(&tabled.unwrap(), 0)["score"]);
    assert_eq!(spilled["optimal"], true);
    spilled
});

impl Spilling {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let board = Folder::with(&[]).out("generate --seed 12");
        fs::write(folder.path().join("board"), board).unwrap();
        Self { folder }
    }

    /// `match3 search` in a shell that first runs `setup`.
    fn command(&self, setup: &str, flags: &str) -> Command {
        let mut command = Command::new("sh");
        let script = format!("{setup} exec \"$0\" search board --json {flags}");
        command.current_dir(self.folder.path()).args(["-c", &script, env!("CARGO_BIN_EXE_match3")]);
        command
    }

    fn spill(&self, setup: &str) -> Command {
        self.command(setup, "--memory-limit 1M --scratch scratch")
    }

    fn finish(&self, setup: &str) -> Value {
        let finished = report(&self.spill(setup).output().unwrap(), 0);
        assert_eq!(self.files(""), [] as [PathBuf; 0]);
        finished
    }

    /// The files in the search's own folder whose names hold `part`.
    fn files(&self, part: &str) -> Vec<PathBuf> {
        let entries =
            |path: &Path| fs::read_dir(path).into_iter().flatten().flatten().map(|it| it.path());
        let all = entries(&self.folder.path().join("scratch")).flat_map(|own| entries(&own));
        all.filter(|path| path.file_name().unwrap().to_string_lossy().contains(part)).collect()
    }

    /// Starts a search, and kills it once it begins to spill after so many `checkpoints`.
    fn kill_after(&self, checkpoints: usize) {
        let manifest = || self.files("manifest").first().and_then(|path| fs::read(path).ok());
        let (mut last, mut known, mut seen) = (manifest(), self.files(".records"), 0);
        let mut child = self.spill("").stdout(Stdio::null()).spawn().unwrap();
        while child.try_wait().unwrap().is_none() {
            let (now, records) = (manifest(), self.files(".records"));
            if now != last {
                (last, known, seen) = (now, records, seen + 1);
            } else if seen >= checkpoints && records.iter().any(|file| !known.contains(file)) {
                child.kill().unwrap();
            }
        }
    }
}

fn report(output: &Output, status: i32) -> Value {
    assert_eq!(output.status.code(), Some(status), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn threads_and_instruction_sets_change_nothing() {
    let spilling = Spilling::new();
    for (set, threads) in [("portable", 1), ("avx2", 3)] {
        let setup = format!("MATCH3_SIMD={set} RAYON_NUM_THREADS={threads}");
        assert_eq!(spilling.finish(&setup), *EXPECTED);
    }
}

#[test]
fn a_search_that_is_killed_while_it_spills_goes_on_to_the_same_answer() {
    let spilling = Spilling::new();
    for checkpoints in [0, 1, 1] {
        spilling.kill_after(checkpoints);
    }
    assert!(!spilling.files("manifest").is_empty());
    assert_eq!(spilling.finish(""), *EXPECTED);
}

#[test]
fn a_full_disk_stops_a_search_and_loses_nothing() {
    let spilling = Spilling::new();
    spilling.kill_after(1);
    let full = report(&spilling.spill("trap '' XFSZ; ulimit -f 4;").output().unwrap(), 3);
    assert_eq!([&full["stop"], &full["optimal"]], [&Value::from("disk-full"), &false.into()]);
    assert!(full["upper_bound"].as_u64() >= EXPECTED["score"].as_u64());
    assert_eq!(spilling.finish(""), *EXPECTED);
}

#[test]
fn damage_to_a_scratch_folder_is_found() {
    let spilling = Spilling::new();
    spilling.kill_after(1);
    for part in [".records", "manifest"] {
        let files: Vec<_> =
            spilling.files(part).into_iter().map(|path| (fs::read(&path).unwrap(), path)).collect();
        for (bytes, path) in &files {
            // In the manifest this changes a digit, and leaves good JSON.
            let mut damaged = bytes.clone();
            damaged
                .iter_mut()
                .rev()
                .filter(|byte| byte.is_ascii_digit())
                .take(1)
                .for_each(|byte| *byte ^= 1);
            fs::write(path, damaged).unwrap();
        }
        let output = spilling.spill("").output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains("damaged: remove this folder"));
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn a_checkpoint_reaches_the_disk_before_the_last_one_goes_even_with_no_locks() {
    let folder = Folder::with(&[]);
    let mock = folder.path("mock.so");
    let mut compile = Command::new("rustc");
    compile.args(["tests/mock/file_system.rs", "--edition=2024", "--crate-type=cdylib", "-o"]);
    assert!(compile.arg(&mock).status().unwrap().success());
    let mut search = Command::new(env!("CARGO_BIN_EXE_match3"));
    search.args([
        "search",
        "tests/data/released/scratch/swap.txt",
        "--memory-limit=1M",
        "--scratch",
    ]);
    let ended = search.arg(folder.path("scratch")).env("LD_PRELOAD", mock).output().unwrap();
    let told = String::from_utf8(ended.stderr).unwrap();
    assert!(ended.stdout.starts_with(b"# score: 15, optimal"), "{told}");

    // The one file that is synced in full is the manifest.
    let calls: Vec<&str> = told.lines().filter_map(|line| line.strip_prefix("call: ")).collect();
    assert!(calls.contains(&"sync file"), "{told}");
    for [before, call, after] in calls.array_windows() {
        if *call == "sync file" {
            assert_eq!([before, after], [&"sync folder"; 2]);
        } else if call.ends_with("manifest.json") {
            assert_eq!(after, &"sync folder");
        }
    }
}
