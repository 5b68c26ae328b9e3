//! `settle`, `moves`, `perft`, `search` and `graph`, as a script sees them.

use std::process::Command;

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::{Value, json};

const BOARD: &str = "data/boards/8x8.txt";

struct Run {
    status: i32,
    out: String,
    err: String,
}

impl Run {
    fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{}{}", self.out, self.err))
    }
}

fn run_with(instructions: &str, arguments: &str, input: &str) -> Run {
    let mut command = cargo_bin_cmd!("match3");
    command.env("MATCH3_SIMD", instructions).args(arguments.split(' ')).write_stdin(input);
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run {
        status: output.status.code().unwrap(),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

fn run(arguments: &str, input: &str) -> Run {
    run_with("", arguments, input)
}

#[test]
fn settle_reports_and_its_text_is_a_board() {
    let board = "2 3 4\n1 1 1\n";
    let expected = json!({"board": [[0, 0, 0], [2, 3, 4]], "chains": 1, "candies": 3, "rounds": 1});
    assert_eq!(run("settle - --json", board).json(), expected);
    assert_eq!(
        run("settle - --json", &run("settle -", board).out).json()["board"],
        expected["board"]
    );
}

#[test]
fn play_starts_only_from_a_board_at_rest() {
    for (board, cause) in [("1 1 1 2\n", "0,0 is in a run"), ("1 2 0 0\n0 0 1 1\n", "0,0 floats")] {
        for command in ["moves -", "perft - --depth 1", "search -", "graph -"] {
            let refused = run(command, board);
            assert_eq!((refused.status, refused.err.lines().count()), (2, 1));
            let names = |part| refused.err.contains(part);
            assert!(
                names("standard input") && names(cause) && names("--settle-first"),
                "{}",
                refused.err
            );
            assert_eq!(run(&format!("{command} --settle-first"), board).status, 0);
        }
    }
    let fallen = run("moves - --settle-first --json", "1 2 0 0\n0 0 1 1\n");
    assert_eq!(fallen.json(), json!({"moves": [[[1, 0], [1, 1]]]}));
}

#[test]
fn every_instruction_set_prints_the_same() {
    for command in ["perft BOARD --depth 5", "search BOARD --swaps 6 --count"] {
        let command = command.replace("BOARD", BOARD);
        let best = run(&command, "");
        assert_eq!(best.status, 0);
        assert_eq!(run_with("portable", &command, "").out, best.out);
        assert_eq!(run_with("avx2", &command, "").out, best.out);
    }
    let misspelt = run_with("sse9", &format!("moves {BOARD}"), "");
    assert!(misspelt.status == 2 && misspelt.err.contains("MATCH3_SIMD"));
}

#[test]
fn what_search_prints_replays_to_its_score() {
    let streams = format!("--streams {}", ["1,2,3,4,5,6,2,2"; 8].join("/"));
    for rules in ["--scoring chains", "--scoring combo --base 5", "--specials", &streams] {
        for algorithm in ["exact", "beam", "mcts --iterations 500"] {
            let search = format!("search {BOARD} --swaps 3 {rules} --algorithm {algorithm}");
            let found = run(&format!("{search} --json"), "");
            for moves in [&found.out, &run(&search, "").out] {
                let replayed = run(&format!("replay {BOARD} - {rules} --json"), moves);
                assert_eq!(replayed.json()["score"], found.json()["score"]);
            }
        }
    }
}

#[test]
fn a_target_is_answered_yes_no_or_left_open() {
    let search = |flags: String| run(&format!("search {BOARD} --swaps 5 --json {flags}"), "");
    let best = search("--maximise".into()).json()["score"].as_u64().unwrap();
    let verdict = |flags| {
        let run = search(flags);
        (run.status, run.json()["reached"].as_bool())
    };
    assert_eq!(verdict(format!("--target {best}")), (0, Some(true)));
    assert_eq!(verdict(format!("--target {}", best + 1)), (0, Some(false)));
    assert_eq!(verdict(format!("--target {} --algorithm beam --width 3", best + 1)), (3, None));
    assert_eq!(verdict(format!("--target {} --time-limit 0", best + 1)), (3, None));
    // The first playout may yet settle it.
    assert_eq!(verdict("--target 1 --time-limit 0".into()), (0, Some(true)));
}

#[test]
fn search_takes_its_defaults_from_the_board_file() {
    let board = "# swaps: 1\n# target: 2\n1 2 1 1 3 4 3 3\n";
    assert_eq!(run("search - --json", board).json()["reached"], false);
    assert_eq!(run("search - --json --swaps 2", board).json()["reached"], true);
    assert_eq!(run("search - --json --maximise", board).json()["target"], Value::Null);
}

#[test]
fn under_random_refill_search_only_recommends() {
    let search = format!("search {BOARD} --swaps 2 --refill uniform --json");
    let advice = run(&format!("{search} --iterations 300"), "").json();
    assert_eq!((advice["moves"].as_array().unwrap().len(), &advice["optimal"]), (1, &json!(false)));
    assert!(advice["score"].as_f64().unwrap() >= 1.0);
    assert_eq!(run(&format!("{search} --algorithm exact"), "").status, 2);
}

#[test]
fn graph_merges_two_orders_of_the_same_swaps() {
    let board = "1 2 1 1 3 4 3 3\n";
    let report = run("graph - --json", board).json();
    let counts =
        ["positions", "edges", "dead_ends", "score"].map(|key| report[key].as_u64().unwrap());
    assert_eq!(counts, [4, 4, 1, 2]);
    let dot = run("graph - --dot -", board).out;
    assert_eq!(["->", "color=red", "shape=box"].map(|part| dot.matches(part).count()), [4, 2, 1]);
}

#[test]
fn a_closed_pipe_is_no_error_but_is_no_verdict_either() {
    let into_closed_pipe = |arguments: &[&str]| {
        let (_, writer) = std::io::pipe().unwrap();
        let ended =
            Command::new(env!("CARGO_BIN_EXE_match3")).args(arguments).stdout(writer).output();
        ended.map(|ended| (ended.status.code(), ended.stderr.is_empty())).unwrap()
    };
    assert_eq!(into_closed_pipe(&["graph", BOARD, "--swaps=4", "--dot=-"]), (Some(0), true));
    assert_eq!(into_closed_pipe(&["verify", "data/formulas"]), (Some(3), false));
}

#[test]
fn progress_to_a_goal_is_not_passed_off_as_the_score() {
    let search = |flags| run(&format!("search --level data/levels/puzzle.toml --json {flags}"), "");
    let capped = search("--maximise").json();
    assert_eq!((&capped["objective"], &capped["score"]), (&json!("progress"), &json!(500)));
    assert_eq!([search("--target 1000").status, search("--deepest").status], [2, 2]);
    assert_eq!(search("--target 1000 --goal none").json()["reached"], true);
}

#[test]
fn search_shows_a_start_that_it_was_not_given() {
    let few_swaps = "1 1 2 3\n3 4 1 2\n2 3 4 4\n4 2 3 1\n";
    let advice = run("search - --watchdog shuffle --swaps 1 --iterations 50 --json", few_swaps);
    assert!(advice.err.contains("shuffled"));
    let legal = run("moves - --json", &advice.json()["start"]["board"].to_string()).json();
    assert!(legal["moves"].as_array().unwrap().contains(&advice.json()["moves"][0]));
}

#[test]
fn no_swap_is_recommended_without_a_playout() {
    let advice =
        run(&format!("search {BOARD} --refill uniform --swaps 0 --iterations 9 --json"), "");
    assert_eq!(advice.json()["moves"], json!([]));
}

#[test]
fn replay_keeps_to_the_question_in_the_board_file() {
    let moves = tempfile::NamedTempFile::new().unwrap();
    let replay = |flags: &str, swaps: &str| {
        std::fs::write(&moves, swaps).unwrap();
        let board = "# swaps: 1\n# target: 2\n1 2 1 1 3 4 3 3\n";
        run(&format!("replay - {} {flags}", moves.path().display()), board)
    };
    let both = "0,0 0,1\n0,4 0,5\n";
    assert_eq!(replay("--json", both).json()["target"]["reached"], false);
    assert_eq!(replay("--json --swaps 2", both).json()["target"]["reached"], true);
    assert!(replay("-o -", "0,0 0,1\n").out.starts_with("# swaps: 0\n# target: 1\n"));
}

#[test]
fn several_boards_are_not_read_as_one() {
    let two = run("generate --rows 4 --columns 4 --count 2", "").out;
    assert_eq!(run("settle -", &two).status, 2);
    assert_eq!(run("settle -", two.split("\n\n").next().unwrap()).status, 0);
}
