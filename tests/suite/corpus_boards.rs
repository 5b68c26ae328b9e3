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
    command.arg(name).arg(board).args(flags.split(' ')).arg("--json");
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
        for replay in
            ["replay - --game collapse", "replay - --game collapse --streams //////////////"]
        {
            let replayed = report(replay, &board, game.to_string());
            assert_eq!(
                (&replayed["score"], replayed["ending"].as_str()),
                (&game["score"], Some("no-legal-swap"))
            );
        }
    }
}

/// A list of moves under data/results, and the score that its first line states.
fn best_line(game: &str, number: usize) -> (String, i64) {
    let text = fs::read_to_string(format!("data/results/{game}/{number:02}.txt")).unwrap();
    let score = text.lines().next().and_then(|line| line.strip_prefix("# score: ")?.parse().ok());
    (text, score.unwrap())
}

#[test]
#[ignore = "needs the corpus"]
fn the_best_lines_for_samegame_score_what_the_manual_says() {
    let mut total = 0;
    for number in 1..=20 {
        let (moves, score) = best_line("samegame", number);
        let board = corpus().join(format!("collapse/{number:02}.txt"));
        // Streams that are all empty choose the plain engine, which shares nothing with the search.
        let replayed = report("replay - --game collapse --streams //////////////", board, moves);
        assert!(replayed["score"] == score && replayed["ending"] == "no-legal-swap", "{number}");
        total += score;
    }
    let row = format!(
        "| The best lines, in `data/results/samegame` | {},{:03} |",
        total / 1000,
        total % 1000
    );
    assert!(fs::read_to_string("docs/performance.md").unwrap().contains(&row), "{row}");
}

#[test]
#[ignore = "needs the corpus"]
fn the_best_paths_for_the_challenges_have_the_lengths_that_the_manual_says() {
    let challenges = fs::read_to_string(corpus().join("drag/challenges.csv")).unwrap();
    let (board, mut row) = (tempfile::NamedTempFile::new().unwrap(), "| Steps |".to_owned());
    for (number, challenge) in (1..).zip(challenges.lines().skip(1)) {
        let [candies, _, combos] = challenge.split(',').collect::<Vec<_>>()[..] else { panic!() };
        let (path, score) = best_line("drag", number);
        row += &format!(" {} |", path.lines().last().unwrap().split(' ').count() - 1);
        fs::write(&board, candies).unwrap();
        assert_eq!(report("replay - --game drag --steps 250", board.path(), path)["score"], score);
        assert_eq!(score.to_string(), combos);
    }
    assert!(fs::read_to_string("docs/performance.md").unwrap().contains(&row), "{row}");
}

#[test]
#[ignore = "needs the corpus"]
fn every_game_has_the_published_counts_and_optima() {
    let cases = cases("games/perft.jsonl");
    assert_eq!(cases.len(), 8);
    for case in cases {
        let run = |arguments: &str| report(arguments, "-", case.to_string());
        let Some(sequences) = case["sequences"].as_array() else {
            assert_eq!(run("moves --seed=0")["moves"], case["moves"]);
            continue;
        };
        for (depth, sequences) in (1..).zip(sequences) {
            assert_eq!(
                &run(&format!("perft --depth={depth}"))["depths"][depth - 1]["sequences"],
                sequences
            );
            assert_eq!(run(&format!("search --swaps={depth}"))["score"], case["best"][depth - 1]);
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_published_path_makes_its_combos() {
    let (cases, board) = (cases("drag/paths.jsonl"), tempfile::NamedTempFile::new().unwrap());
    assert_eq!(cases.len(), 200);
    for case in cases {
        fs::write(&board, case.to_string()).unwrap();
        assert_eq!(
            report("replay - --game drag --steps 250", board.path(), case.to_string())["score"],
            case["score"]
        );
    }
}

/// With `--nocapture` it prints the rates that the manual gives.
#[test]
#[ignore = "needs the corpus"]
fn the_players_win_frozen_bubble_in_order_of_skill() {
    const GAMES: u64 = 10;
    let text = fs::read_to_string(corpus().join("bubble/levels")).unwrap();
    let rows: Vec<&str> = text.lines().filter(|row| !row.trim().is_empty()).collect();
    assert_eq!(rows.len(), 100 * 10);
    let wins = |player: &str, flags: &str| -> u64 {
        let of_level = |rows: &[&str]| {
            let header = "# alphabet: 0 1 2 3 4 5 6 7";
            let arguments =
                format!("play --game=bubble --rows=12 --games={GAMES} --player={player}{flags}");
            report(&arguments, "-", format!("{header}\n{}", rows.join("\n")))["wins"]
                .as_u64()
                .unwrap()
        };
        rows.chunks(10).map(of_level).sum()
    };
    for flags in ["", " --ceiling=9"] {
        let [random, greedy, beam] = ["random", "greedy", "beam"].map(|player| wins(player, flags));
        println!("of {} games{flags}: random {random}, greedy {greedy}, beam {beam}", 100 * GAMES);
        assert!(random < greedy && greedy < beam);
    }
}
