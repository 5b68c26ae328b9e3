//! The commands on formulas, as a user runs them.

use std::fs;
use std::path::Path;

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::{Value, json};
use tempfile::TempDir;

/// A scratch folder that holds the project's formulas.
struct Scratch(TempDir);

impl Scratch {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("data/formulas");
        for entry in fs::read_dir(data).unwrap().map(Result::unwrap) {
            fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
        }
        Self(folder)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// Runs `match3`, which must exit with `status`, and gives its standard output and error.
    fn run(&self, status: i32, arguments: &str) -> (String, String) {
        let mut command = cargo_bin_cmd!("match3");
        let ended = command.current_dir(&self.0).args(arguments.split(' ')).assert().code(status);
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        (text(&ended.get_output().stdout), text(&ended.get_output().stderr))
    }

    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(0, &format!("{arguments} --json")).0).unwrap()
    }

    fn assert_fails(&self, status: i32, arguments: &str, cause: &str) {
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
        assert_eq!(report["agree"], true, "{report}");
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
            "./pigeonhole-3.cnf TRUE",
            "./random-20.cnf TRUE",
            "./satisfiable.cnf TRUE",
            "./unsatisfiable.cnf TRUE",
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

#[cfg(unix)]
#[test]
fn another_solver_is_used_but_not_trusted() {
    use std::os::unix::fs::PermissionsExt;

    let scratch = Scratch::new();
    let verify = |status, script: &str, arguments: &str| {
        scratch.write("solver", &format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(scratch.0.path().join("solver"), fs::Permissions::from_mode(0o755))
            .unwrap();
        let (out, error) = scratch.run(status, &format!("verify --solver ./solver {arguments}"));
        out + &error
    };
    let honest = "grep -q 'p cnf 3 4' \"$1\" && printf 'c hi\\ns SATISFIABLE\\nv -1 2\\nv 0\\n'";
    for (status, script, arguments, expected) in [
        (0, honest, "satisfiable.cnf", "satisfiable, by -1 2 -3"),
        (0, "echo s UNSATISFIABLE; exit 20", "unsatisfiable.cnf", "agree"),
        (1, "echo s UNSATISFIABLE", "satisfiable.cnf", "found a model, as these swaps show"),
        (1, "echo s SATISFIABLE; echo v 1 2 3 0", "satisfiable.cnf", "model fails clause 4"),
        (2, "echo s SATISFIABLE", "satisfiable.cnf", "printed no model"),
        (2, "exit 7", "satisfiable.cnf", "exit status: 7"),
        (3, "echo s UNKNOWN", "satisfiable.cnf", "gave up"),
        (3, "exec sleep 600", "satisfiable.cnf --time-limit 50ms", "time limit"),
    ] {
        let printed = verify(status, script, arguments);
        assert!(printed.contains(expected), "{script}: {printed}");
    }
    scratch.assert_fails(2, "verify satisfiable.cnf --solver ./absent", "solver ./absent: ");
}
