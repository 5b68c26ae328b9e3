//! The commands on formulas, as a user runs them.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Output;

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::formula_files::compressed;

/// A scratch folder that holds the project's formulas.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("data/formulas");
        for entry in fs::read_dir(data).unwrap().map(Result::unwrap) {
            fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
        }
        Self(folder)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `match3` in this folder, with arguments that are split as by a shell.
    fn command(&self, arguments: &str) -> assert_cmd::Command {
        let mut command = cargo_bin_cmd!("match3");
        command.current_dir(&self.0).args(shlex::split(arguments).unwrap());
        command
    }

    /// Runs `match3`, which must exit with `status`, and gives its standard output and error.
    pub fn run(&self, status: i32, arguments: &str) -> (String, String) {
        let ended = self.command(arguments).assert().code(status);
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        (text(&ended.get_output().stdout), text(&ended.get_output().stderr))
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(0, &format!("{arguments} --json")).0).unwrap()
    }

    pub fn assert_fails(&self, status: i32, arguments: &str, cause: &str) {
        let (_, error) = self.run(status, arguments);
        assert!(error.contains(cause) && error.lines().count() == 1, "{arguments}: {error}");
    }
}

#[test]
fn verify_names_what_it_established() {
    let scratch = Scratch::new();
    for (arguments, satisfiable, method, reachable) in [
        ("satisfiable.cnf", true, "exhaustive", json!(true)),
        ("unsatisfiable.cnf", false, "exhaustive", json!(false)),
        ("random-20.cnf", true, "witness", json!(true)),
        ("pigeonhole-3.cnf", false, "refutation", json!(null)),
        ("unsatisfiable.cnf --no-exhaustive", false, "refutation", json!(null)),
    ] {
        let report = scratch.json(&format!("verify {arguments}"));
        let is_settled = method != "refutation";
        assert_eq!(report["agree"], json!(is_settled.then_some(true)), "{report}");
        assert_eq!(report["confirmed"], json!(is_settled.then_some(true)), "{report}");
        assert_eq!(scratch.run(0, &format!("verify {arguments}")).0.contains("agree"), is_settled);
        assert_eq!(report["method"], method, "{report}");
        assert_eq!(report["reachable"], reachable, "{report}");
        assert_eq!(report["satisfiable"], satisfiable, "{report}");
        assert_eq!(report["moves"].is_array(), satisfiable, "{report}");
        assert_eq!(report["score"] == report["target"], satisfiable, "{report}");
    }
}

#[test]
fn a_folder_gives_a_row_for_every_formula_even_a_bad_one() {
    let scratch = Scratch::new();
    scratch.write("=bad.cnf", "p cnf 1 2\n1 0\n");
    scratch.write("notes.txt", "not a formula");
    let (table, error) = scratch.run(2, "verify . =bad.cnf");
    assert!(error.contains("declares 2 clauses, but the file has 1"), "{error}");
    let mut reader = csv::Reader::from_reader(table.as_bytes());
    let agree = reader.headers().unwrap().iter().position(|name| name == "agree").unwrap();
    let rows =
        reader.records().map(Result::unwrap).map(|row| format!("{} {}", &row[0], &row[agree]));
    assert_eq!(
        rows.map(|row| row.replace('\\', "/")).collect::<Vec<_>>(),
        [
            "./=bad.cnf ",
            "./pigeonhole-3.cnf ",
            "./random-20.cnf TRUE",
            "./satisfiable.cnf TRUE",
            "./unsatisfiable.cnf TRUE",
            "./weighted.wcnf TRUE",
            "./=bad.cnf ",
        ]
    );
}

#[test]
fn an_assignment_survives_the_trip_through_a_board() {
    let scratch = Scratch::new();
    let board = scratch.json("reduce satisfiable.cnf -o board.txt");
    for (literals, expected, satisfied) in
        [("-1,2,-3", json!([-1, 2, -3]), 4), ("1,2,3", json!([1, 2, 3]), 3), ("2", json!([2]), 1)]
    {
        let (swaps, _) = scratch.run(0, &format!("reduce satisfiable.cnf --assignment {literals}"));
        scratch.write("moves.txt", &swaps);
        let decoded = scratch.json("decode board.txt moves.txt");
        assert_eq!((&decoded["assignment"], &decoded["satisfied"]), (&expected, &json!(satisfied)));
        assert_eq!(decoded["score"] == board["target"], satisfied == 4);
        assert_eq!(decoded["reached"], satisfied == 4);
        assert_eq!(decoded.get("cost"), None);
    }
    scratch.write("moves.json", &scratch.json("verify satisfiable.cnf").to_string());
    assert_eq!(scratch.json("decode board.txt moves.json")["reached"], true);
    scratch.write("moves.txt", "0,0 0,1\n");
    scratch.assert_fails(1, "decode board.txt moves.txt", "moves.txt: swap 1: 0,0 0,1 is illegal");
    scratch.write("plain.txt", "1 2\n");
    scratch.assert_fails(2, "decode plain.txt moves.txt", "plain.txt: no `# formula:` line");
}

#[test]
fn the_circuit_has_one_tap_for_each_different_literal_of_a_clause() {
    let scratch = Scratch::new();
    scratch.write("repeats.cnf", "p cnf 2 2\n1 1 -2 0\n2 -2 0\n");
    let (dot, _) = scratch.run(0, "reduce repeats.cnf --dot -");
    let counts = ["\"fires\"", "\"taps\"", "\"opens\""].map(|label| dot.matches(label).count());
    assert_eq!(counts, [4, 4, 2], "{dot}");
}

#[test]
fn a_generated_formula_records_the_command_that_makes_it_again() {
    let scratch = Scratch::new();
    let (planted, _) = scratch.run(0, "formula planted -n 9 --ratio 5 -k 4 --seed 3");
    for text in [scratch.read("random-20.cnf"), scratch.read("pigeonhole-3.cnf"), planted] {
        let command = text.lines().next().unwrap().strip_prefix("c match3 ").unwrap();
        assert_eq!(scratch.run(0, command).0, text);
    }
}

#[test]
fn bad_requests_are_refused_before_anything_is_written() {
    let scratch = Scratch::new();
    scratch.write("board.txt", "precious");
    scratch.write("wide.cnf", "p cnf 1000000 1\n1 0\n");
    scratch.write("short.cnf", "p cnf 1 2\n1 0\n");
    for (arguments, cause) in [
        ("random-20.cnf --max-cells 1000", "random-20.cnf: it needs a 3372x437 board"),
        ("wide.cnf", "that any board can hold"),
        ("short.cnf", "short.cnf: line 1: the header declares 2 clauses"),
        ("missing.cnf", "missing.cnf: "),
        ("satisfiable.cnf --assignment 4", "there is no variable 4"),
        ("satisfiable.cnf --dot - --json", "only one output"),
        ("satisfiable.cnf --dot board.txt", "different files"),
    ] {
        scratch.assert_fails(2, &format!("reduce {arguments} -o board.txt"), cause);
    }
    scratch.assert_fails(2, "formula random -n 2 -o board.txt", "width must be from 1");
    scratch.assert_fails(2, "formula random -n 5 --ratio nan -o board.txt", "--ratio");
    assert_eq!(scratch.read("board.txt"), "precious");
    assert_eq!(scratch.json("verify short.cnf --relaxed")["clauses"], 1);
}

#[test]
fn a_time_limit_ends_the_work_with_status_3() {
    let scratch = Scratch::new();
    scratch.run(0, "formula pigeonhole --holes 14 -o hard.cnf");
    scratch.assert_fails(3, "verify hard.cnf --time-limit 50ms", "time limit");
    scratch.assert_fails(3, "check-gadgets --time-limit 0", "time limit");
}

/// Two pairs of opposite unit clauses, in the form of 2022.
const ALL_SOFT: &str = "1 1 0\n1 -1 0\n1 2 0\n1 -2 0\n";

#[test]
fn the_best_play_of_a_max_sat_board_decodes_to_the_least_cost() {
    let scratch = Scratch::new();
    scratch.write("soft.wcnf", ALL_SOFT);
    scratch.write("old.wcnf", "p wcnf 2 3 9\n9 1 2 0\n1 -1 0\n1 -2 0\n");
    scratch.write("no-top.wcnf", "p wcnf 1 3\n9 1 0\n5 -1 0\n0 -1 0\n");
    scratch.write("low-top.wcnf", "p wcnf 1 3 3\n3 1 0\n2 -1 0\n2 -1 0\n");
    scratch.write("hopeless.wcnf", "h 1 0\nh -1 0\n1 1 0\n");
    for (file, cost, clauses, is_newer, line) in [
        ("unsatisfiable.cnf", json!(1), 8, false, "cost: 1\n"),
        ("soft.wcnf", json!(2), 4, false, "cost: 2\n"),
        ("old.wcnf", json!(1), 3, true, "cost: 1\n"),
        ("no-top.wcnf", json!(5), 3, true, "cost: 5\n"),
        ("low-top.wcnf", json!(4), 3, true, "cost: 4\n"),
        ("weighted.wcnf", json!(2), 4, true, "cost: 2\n"),
        ("hopeless.wcnf", json!(null), 3, true, "cost: none, with 1 of the hard clauses false\n"),
    ] {
        scratch.run(0, &format!("reduce {file} --max-sat -o board.txt"));
        assert_eq!(scratch.read("board.txt").contains("# format: 2\n"), is_newer, "{file}");
        scratch.write("moves.json", &scratch.json("search board.txt").to_string());
        let decoded = scratch.json("decode board.txt moves.json");
        assert_eq!((decoded.get("cost"), &decoded["clauses"]), (Some(&cost), &json!(clauses)));
        assert!(scratch.run(0, "decode board.txt moves.json").0.contains(line), "{file}");
    }
    for (weights, cause) in [("h h", "2 weights for 3 clauses"), ("h h 2", "the board is")] {
        scratch.write("edited.txt", &scratch.read("board.txt").replace("h h 1", weights));
        scratch.assert_fails(2, "decode edited.txt moves.json", cause);
    }
}

#[test]
fn weights_past_the_cell_limit_are_refused() {
    let scratch = Scratch::new();
    let most = u64::MAX;
    for (text, cause) in [
        (format!("h 1 0\n{most} -1 0\n{most} 2 0\n"), "weights need 73786976294838206461 clauses"),
        ("4000000 1 0\n".into(), "that any board can hold"),
        ("6000 1 0\n".into(), "past --max-cells"),
    ] {
        scratch.write("heavy.wcnf", &text);
        scratch.assert_fails(2, "reduce heavy.wcnf --max-sat", cause);
    }
}

#[test]
fn verify_reads_wcnf_or_asks_which_format_it_is() {
    let scratch = Scratch::new();
    scratch.write("soft.wcnf", ALL_SOFT);
    assert_eq!(scratch.json("verify --relaxed soft.wcnf")["cost"], 2);
    scratch.write("soft.cnf", ALL_SOFT);
    scratch.assert_fails(2, "verify --relaxed soft.cnf", "pass --format wcnf");
    assert_eq!(scratch.json("verify --format wcnf soft.cnf")["cost"], 2);
    for (flags, status, expected) in [
        ("--relaxed", 2, "pass --format wcnf"),
        ("--format wcnf", 0, "solver: least cost 2"),
        ("--format cnf --relaxed", 0, "solver: satisfiable"),
    ] {
        let mut command = scratch.command(&format!("verify - {flags}"));
        let ended = command.write_stdin(ALL_SOFT).assert().code(status);
        let Output { stdout, stderr, .. } = ended.get_output();
        assert!(String::from_utf8_lossy(&[&stdout[..], stderr].concat()).contains(expected));
    }
}

#[test]
fn both_readers_of_a_folder_name_what_they_skip_and_count_samples_apart() {
    let scratch = Scratch::new();
    fs::create_dir_all(scratch.path("all/inner.cnf")).unwrap();
    let streams = compressed(b"p cnf 1 1\n1 0\n-2 0\n");
    for (ending, stream) in ["gz", "bz2", "xz", "zst", "LZMA"].into_iter().zip(streams) {
        fs::write(scratch.path(&format!("all/a.cnf.{ending}")), stream).unwrap();
    }
    scratch.write("all/b.wcnf", ALL_SOFT);
    scratch.write("all/c.dimacs", &scratch.read("pigeonhole-3.cnf"));
    scratch.write("all/._c.cnf", "");
    scratch.write("all/d.cnf.7z", "");
    let (table, told) = scratch.run(0, "verify all --relaxed");
    assert_eq!(table.lines().count(), 8);
    assert!(told.ends_with("6 agree, 1 only sampled, 0 failed\n"), "{told}");

    let check = |flags: &[&str]| {
        let mut command = cargo_bin_cmd!("match3-reduction-check");
        command.current_dir(&scratch.0).args(["--folder", "all"]).args(flags).assert()
    };
    check(&[]).code(2);
    let ended = check(&["--relaxed", "--resume"]).success();
    for told in [told.as_str(), &String::from_utf8_lossy(&ended.get_output().stderr)] {
        let skipped: Vec<_> =
            told.lines().filter(|it| it.starts_with("warning: skipped")).collect();
        assert_eq!(skipped.len(), 3, "{told}");
        assert!(["._c.cnf", "d.cnf.7z", "inner.cnf"].iter().all(|name| told.contains(name)));
    }
    let summary = scratch.read("results/reduction-check-summary.csv");
    let rows = csv::Reader::from_reader(summary.as_bytes()).into_deserialize();
    let counts = rows.map(Result::unwrap).map(|row: HashMap<String, String>| {
        ["trials", "agree_share", "sampled"].map(|name| row[name].as_str()).join(",")
    });
    let mut counts: Vec<_> = counts.collect();
    counts.sort();
    assert_eq!(counts, ["1,,1", "1,1,0", "5,1,0"]);
}
