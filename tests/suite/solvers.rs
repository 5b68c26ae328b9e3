//! `match3 verify --solver`, with scripts that stand for solvers and with real ones.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::formulas::Scratch;

fn install(scratch: &Scratch, name: &str, script: &str) {
    scratch.write(name, &format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(scratch.path(name), fs::Permissions::from_mode(0o755)).unwrap();
}

/// Each case is an exit status, the solver's script, more arguments, and a part of the output.
fn assert_verdicts(cases: &[(i32, &str, &str, &str)]) {
    let scratch = Scratch::new();
    for &(status, script, arguments, expected) in cases {
        install(&scratch, "solver", script);
        let (out, error) = scratch.run(status, &format!("verify --solver ./solver {arguments}"));
        assert!((out.clone() + &error).contains(expected), "{script}: {out}{error}");
    }
}

#[test]
fn another_solver_is_used_but_not_trusted() {
    let honest = "grep -q 'p cnf 3 4' \"$1\" && printf 'c hi\\ns SATISFIABLE\\nv -1 2\\nv 0\\n'";
    assert_verdicts(&[
        (0, honest, "satisfiable.cnf", "satisfiable, by -1 2 -3"),
        (0, "echo s UNSATISFIABLE; exit 20", "unsatisfiable.cnf", "agree"),
        (0, "echo c UNKNOWN; echo s UNSATISFIABLE", "unsatisfiable.cnf", "agree"),
        (1, "echo s UNSATISFIABLE", "satisfiable.cnf", "found a model, as these swaps show"),
        (1, "echo s SATISFIABLE; echo v 1 2 3 0", "satisfiable.cnf", "model fails clause 4"),
        (2, "echo s SATISFIABLE", "satisfiable.cnf", "printed no model"),
        (2, "exit 7", "satisfiable.cnf", "exit status: 7"),
        (2, "kill -s KILL $$", "satisfiable.cnf", "signal: 9"),
        (3, "exec sleep 600", "satisfiable.cnf --time-limit 50ms", "time limit"),
    ]);
    let absent = "verify satisfiable.cnf --solver ./absent";
    Scratch::new().assert_fails(2, absent, "solver ./absent: ");
}

#[test]
fn a_windows_path_keeps_its_backslashes() {
    let scratch = Scratch::new();
    for (name, typed) in
        [(r"C:\tools\sat.exe", r"./C:\tools\sat.exe"), (r"my tools\\sat", r"./my\ tools\\sat")]
    {
        install(&scratch, name, r#"[ "$1" = 'a\b' ] && echo s UNSATISFIABLE"#);
        scratch.run(0, &format!(r"verify unsatisfiable.cnf --solver '{typed} a\b'"));
    }
}

#[test]
fn a_solver_that_gives_up_is_no_fault() {
    let scripts = [
        "echo s UNKNOWN",
        "echo c UNKNOWN",
        "echo s INDETERMINATE",
        "echo INDETERMINATE",
        "echo s SATISFIABLE; echo v 1; kill -s TERM $$",
        // As a script does when Ctrl-C has ended its program.
        "exit 130",
        // As `timeout` does.
        "exit 124",
    ];
    assert_verdicts(&scripts.map(|script| (3, script, "satisfiable.cnf", "gave up")));
}

#[test]
fn a_model_is_fetched_from_a_result_file() {
    let writing = |text| format!("echo SATISFIABLE; [ -z \"$2\" ] || printf '{text}' >\"$2\"");
    assert_verdicts(&[
        (0, &writing("SAT\\n-1 2 -3 0\\n"), "satisfiable.cnf", "satisfiable, by -1 2 -3"),
        (0, "echo UNSATISFIABLE; exit 20", "unsatisfiable.cnf", "agree"),
        (1, &writing("SAT\\n1 2 3 0\\n"), "satisfiable.cnf", "model fails clause 4"),
        (1, &writing("UNSAT\\n"), "unsatisfiable.cnf", "and then UNSATISFIABLE"),
        (2, &writing(""), "satisfiable.cnf", "wrote no model"),
        (2, "echo SATISFIABLE; echo UNSATISFIABLE", "satisfiable.cnf", "expected one line"),
        (3, &writing("INDET\\n"), "satisfiable.cnf", "gave up"),
    ]);
}

#[test]
fn a_solver_takes_arguments_and_its_path_may_hold_spaces() {
    let scratch = Scratch::new();
    install(&scratch, "my", "[ \"$1 / $2\" = '-q / a b' ] && echo s UNSATISFIABLE");
    install(&scratch, "my solver's", "echo s UNSATISFIABLE");
    for solver in [r#""./my -q 'a b'""#, r#""./my solver's""#, r#""\"./my solver's\" -q""#] {
        scratch.run(0, &format!("verify unsatisfiable.cnf --solver {solver}"));
    }
    scratch.assert_fails(2, r#"verify satisfiable.cnf --solver "./my 'a""#, "quote is not closed");
}

#[test]
fn no_process_of_a_solver_outlives_the_command() {
    let scratch = Scratch::new();
    for (ending, flags, is_killed) in [
        ("wait", &["--time-limit", "1"][..], false),
        ("echo s UNSATISFIABLE", &[], false),
        ("wait", &[], true),
    ] {
        scratch.write("started", "");
        install(&scratch, "solver", &format!("sleep 60 &\necho yes >started\n{ending}"));
        let began = Instant::now();
        let mut command = Command::new(env!("CARGO_BIN_EXE_match3"));
        command.args(["verify", "unsatisfiable.cnf", "--solver", "./solver"]).args(flags);
        command.current_dir(scratch.path(".")).env("TMPDIR", scratch.path("."));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        if is_killed {
            while scratch.read("started").is_empty() && child.try_wait().unwrap().is_none() {
                std::thread::sleep(Duration::from_millis(5));
            }
            // The solver can get this far before the command has finished starting it.
            std::thread::sleep(Duration::from_millis(300));
            child.kill().unwrap();
        }
        // Standard error stays open for as long as `sleep` lives.
        child.wait_with_output().unwrap();
        assert!(began.elapsed() < Duration::from_secs(50), "{ending} {flags:?}");
    }
}

#[test]
#[ignore = "needs cadical and minisat"]
fn cadical_and_minisat_give_their_verdicts_or_give_up() {
    let scratch = Scratch::new();
    scratch.write("blank.cnf", "p cnf 0 0\n");
    scratch.write("unused.cnf", "p cnf 3 1\n1 0\n");
    for solver in ["cadical", "cadical -q", "minisat", "minisat -verb=0"] {
        for (file, satisfiable) in [
            ("satisfiable", true),
            ("random-20", true),
            ("blank", true),
            ("unused", true),
            ("unsatisfiable", false),
            ("pigeonhole-3", false),
        ] {
            let report = scratch.json(&format!("verify {file}.cnf --solver '{solver}'"));
            assert_eq!(report["satisfiable"], satisfiable, "{solver}: {report}");
        }
    }
    scratch.run(0, "formula pigeonhole --holes 14 -o hard.cnf");
    for solver in ["cadical -c 1", "cadical -q -t 1", "minisat -cpu-lim=1"] {
        scratch.assert_fails(3, &format!("verify hard.cnf --solver '{solver}'"), "gave up");
    }
}
