//! Published boards and the baseline's perft counts, from the folder in `MATCH3_CORPUS`.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;

const INSTRUCTION_SETS: [&str; 3] = ["portable", "avx2", "avx512"];

fn corpus() -> PathBuf {
    std::env::var_os("MATCH3_CORPUS").expect("MATCH3_CORPUS names the corpus folder").into()
}

#[test]
#[ignore = "needs the corpus"]
fn every_board_settles_as_published() {
    let cases = fs::read_to_string(corpus().join("settle.jsonl")).unwrap();
    assert!(!cases.is_empty());
    for case in cases.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        for instructions in INSTRUCTION_SETS {
            let mut settle = cargo_bin_cmd!("match3");
            settle.env("MATCH3_SIMD", instructions).args(["settle", "-", "--json"]);
            let run = settle.write_stdin(case["board"].to_string()).assert().success();
            let report: Value = serde_json::from_slice(&run.get_output().stdout).unwrap();
            assert_eq!(report["board"], case["settled"], "{}", case["name"]);
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_perft_count_matches() {
    let folder = corpus().join("perft");
    let counts = fs::read_to_string(folder.join("counts.csv")).unwrap();
    let mut expected = BTreeMap::<_, Vec<_>>::new();
    for (board, row) in counts.lines().skip(1).map(|line| line.split_once(',').unwrap()) {
        expected.entry(board).or_default().push(row);
    }
    assert!(!expected.is_empty());
    for (board, rows) in expected {
        for instructions in INSTRUCTION_SETS {
            let mut perft = cargo_bin_cmd!("match3");
            perft.env("MATCH3_SIMD", instructions).arg("perft").arg(folder.join(board));
            let csv = format!("depth,sequences,chains\n{}\n", rows.join("\n"));
            perft.arg(format!("--depth={}", rows.len())).assert().success().stdout(csv);
        }
    }
}

fn report(arguments: &str, board: impl AsRef<std::ffi::OsStr>, input: String) -> Value {
    let mut command = cargo_bin_cmd!("match3");
    let (name, flags) = arguments.split_once(' ').unwrap();
    command.arg(name).arg(board).args(flags.split(' ')).args(["--game", "collapse", "--json"]);
    serde_json::from_slice(&command.write_stdin(input).assert().success().get_output().stdout)
        .unwrap()
}

fn cases(name: &str) -> Vec<Value> {
    let lines = fs::read_to_string(corpus().join(name)).unwrap();
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn every_game_of_collapse_replays_to_its_score() {
    let games = cases("collapse/games.jsonl");
    assert_eq!(games.len(), 41);
    for game in games {
        let board =
            corpus().join(format!("collapse/{:02}.txt", game["position"].as_u64().unwrap()));
        // Streams that are all empty change nothing but the engine.
        for replay in ["replay -", "replay - --streams //////////////"] {
            let replayed = report(replay, &board, game.to_string());
            assert_eq!(
                (&replayed["score"], replayed["ending"].as_str()),
                (&game["score"], Some("no-legal-swap"))
            );
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn collapse_has_the_published_counts_and_optima() {
    let cases: Vec<_> =
        cases("games/perft.jsonl").into_iter().filter(|case| case["game"] == "collapse").collect();
    assert!(!cases.is_empty());
    for case in cases {
        for depth in 1..=case["sequences"].as_array().unwrap().len() {
            let counts = report(&format!("perft --depth={depth}"), "-", case.to_string());
            assert_eq!(counts["depths"][depth - 1]["sequences"], case["sequences"][depth - 1]);
            assert_eq!(
                report(&format!("search --swaps={depth}"), "-", case.to_string())["score"],
                case["best"][depth - 1]
            );
        }
    }
}
