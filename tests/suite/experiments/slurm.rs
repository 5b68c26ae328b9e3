//! experiments/slurm.sh, with tests/mock/sbatch in place of Slurm.

use std::fs;
use std::process::Command;

use assert_cmd::assert::OutputAssertExt;

use super::{Bench, LOW_BOARD};

/// The script, submitting two shards with these `options` for `sbatch`.
fn submit(bench: &Bench, folder: &str, options: &str) -> Command {
    let (root, run) = (env!("CARGO_MANIFEST_DIR"), bench.command(LOW_BOARD));
    let mut command = Command::new("bash");
    command.arg(format!("{root}/experiments/slurm.sh")).args(["2", folder]);
    command.args(options.split_whitespace()).arg("--").arg(run.get_program()).args(run.get_args());
    command.env("PATH", format!("{root}/tests/mock:{}", std::env::var("PATH").unwrap()));
    command.env_remove("SBATCH_ARRAY_INX").current_dir(&bench.0);
    command
}

#[track_caller]
fn assert_refused(mut command: Command, cause: &str) {
    let ended = command.assert().code(2).stdout("");
    let message = String::from_utf8_lossy(&ended.get_output().stderr);
    assert!(message.contains(cause) && message.lines().count() == 1, "{message}");
}

#[test]
fn requeued_jobs_succeed_and_keep_their_logs() {
    let (bench, out) = (Bench::new(), "100% \"on\" $lurm");
    submit(&bench, out, "").env("MOCK_RUNS", "2").assert().success();
    for (log, line) in [("1-1", "shard 1/2: 8"), ("1-2", "shard 2/2: 8"), ("2-merge", "16 trials")]
    {
        let log = bench.read(&format!("{out}/logs/low-board-{log}.log"));
        assert_eq!(log.matches(line).count(), 2, "{log}");
    }
    bench.run(&format!("{LOW_BOARD} --out plain"));
    bench.assert_same_results("low-board", ["plain", out]);
    assert_refused(submit(&bench, out, ""), "already exists");
}

#[test]
fn submitting_again_finishes_after_a_failed_shard_or_a_killed_merge() {
    let bench = Bench::new();
    bench.run(&format!("{LOW_BOARD} --out plain"));
    let obstacle = bench.path("out/shards/low-board/2/low-board.csv");
    fs::create_dir_all(obstacle.parent().unwrap()).unwrap();
    fs::write(&obstacle, "not rows").unwrap();
    submit(&bench, "out", "").assert().success();
    assert!(!bench.path("out/logs/low-board-2-merge.log").exists());
    fs::remove_file(obstacle).unwrap();

    // What a merge has yet to write, the later it is killed.
    let endings = ["-manifest.json", "-summary.csv", ".svg"];
    submit(&bench, "out", "").assert().success();
    for written in 0..endings.len() {
        for ending in &endings[written..] {
            fs::remove_file(bench.path(&format!("out/low-board{ending}"))).unwrap();
        }
        submit(&bench, "out", "").assert().success();
        bench.assert_same_results("low-board", ["plain", "out"]);
    }
}

#[test]
fn a_users_array_throttles_the_shards_and_leaves_one_merge() {
    let expected = "low-board [1-2%4] --time=5\nlow-board-merge [] --time=5 --cpus-per-task=1\n";
    for option in ["--array=1-2%4", "--array 0-1%4", "--arr=%4", "-a 1-2%4", "-a1-2%4", ""] {
        let bench = Bench::new();
        let mut command = submit(&bench, "out", &format!("{option} --time=5"));
        let inherited = if option.is_empty() { "1-2%4" } else { "1-9" };
        command.env("SBATCH_ARRAY_INX", inherited).env("MOCK_RUNS", "0").assert().success();
        assert_eq!(bench.read("submitted"), expected, "{option}");
    }
    let bench = Bench::new();
    assert_refused(submit(&bench, "out", "--array=1-20%4"), "is not the 2 shards");
    assert_refused(submit(&bench, "out", "--array"), "needs a value");
    assert!(!bench.path("submitted").exists());
}
