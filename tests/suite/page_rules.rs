//! The rules in a playable page's script, against the reference.

use assert_cmd::Command;
use match3_lab::board::Move;
use match3_lab::engine::Session;
use match3_lab::rules::{Crush, Level};
use match3_lab::{Limits, Seed};
use serde_json::{Value, json};

const GAMES: u64 = 1000;

/// A random game, as the script is given it, and how the reference says it stood at each rest.
fn game(crush: Crush, seed: Seed) -> (Value, Value) {
    let mut rng = seed.rng();
    let [rows, columns, colours] =
        [(3, 10), (3, 10), (3, 3)].map(|(low, more)| low + rng.below(more));
    let scoring = ["chains", "candies", "run-length", "combo"][rng.below(4)];
    let level = format!(
        "rows = {rows}\ncolumns = {columns}\ncolours = {colours}\ncrush = '{crush}'\n\
         scoring = '{scoring}'\n{}",
        if scoring == "combo" { "base = 7" } else { "" }
    );
    let level: Level = level.parse().unwrap();
    let mut reference =
        Session::start(level, seed, &Limits::default()).unwrap().reference().unwrap();
    let (first, mut score, mut rounds) = (json!(reference.board()), 0, 0);
    let (mut swaps, mut standings) = (Vec::<Move>::new(), Vec::new());
    loop {
        let legal = reference.moves();
        standings.push(json!({
            "board": reference.board(),
            "legal": legal,
            "score": score.to_string(),
            "rounds": rounds,
            "isOver": legal.is_empty(),
        }));
        if legal.is_empty() {
            let rules = json!({ "crush": crush.to_string(), "scoring": scoring, "base": "7" });
            return (json!({ "rows": first, "rules": rules, "swaps": swaps }), json!(standings));
        }
        let swap = &legal[rng.below(legal.len())];
        let effect = reference.play(swap, &mut || Ok(())).unwrap();
        (score, rounds) = (score + effect.score.0, effect.cascade.rounds);
        swaps.push(swap.clone());
    }
}

#[test]
#[ignore = "needs Node.js"]
fn the_script_plays_as_the_reference_does_under_each_order_of_crushing() {
    for &crush in Crush::ALL {
        let (games, expected): (Vec<_>, Vec<_>) =
            (0..GAMES).map(|seed| game(crush, Seed(seed))).unzip();
        let input: String = games.iter().map(|game| format!("{game}\n")).collect();
        let mut node = Command::new("node");
        let played = node.arg("tests/pages/play-games.js").write_stdin(input).assert().success();
        let lines = str::from_utf8(&played.get_output().stdout).unwrap().lines();
        let found: Vec<Value> = lines.map(|line| serde_json::from_str(line).unwrap()).collect();
        assert_eq!(found.len(), games.len());
        for ((found, expected), game) in found.iter().zip(&expected).zip(&games) {
            assert_eq!(found, expected, "{game}");
        }
        let swaps: usize = games.iter().map(|game| game["swaps"].as_array().unwrap().len()).sum();
        assert!(swaps > 4 * games.len(), "only {swaps} swaps were played");
    }
}
