//! The formulas and proofs that `--proof` writes.

use std::process::Command;

use match3_lab::sat::Formula;

use crate::folder::Folder;

const FILES: [(&str, &str); 5] = [
    ("board.txt", include_str!("../../data/boards/5x6.txt")),
    ("yes.cnf", include_str!("../../data/formulas/satisfiable.cnf")),
    ("no.cnf", include_str!("../../data/formulas/unsatisfiable.cnf")),
    ("weighted.wcnf", include_str!("../../data/formulas/weighted.wcnf")),
    ("hard.wcnf", "h 1 0\nh -1 0\n2 2 0\n"),
];

#[test]
fn a_refutation_is_saved_with_its_question() {
    let folder = Folder::with(&FILES);
    for (command, comment) in [
        ("search board.txt --algorithm sat --swaps 2 --target 6", "swaps: 2\nc target: 6\n"),
        ("search board.txt --algorithm sat --swaps 2", "swaps: 2\nc target: 5\n"),
        ("verify weighted.wcnf", "the cost can be below 2"),
        ("verify hard.wcnf", "the hard clauses can hold"),
        ("verify no.cnf", "c crush: together\nc most swaps: 3\nc target: 912\nc board: 491x52"),
    ] {
        assert_eq!(folder.run(&format!("{command} --proof out/proof")).err, "");
        assert!(folder.read("out/proof/formula.cnf").contains(comment), "{command}");
        assert_eq!(folder.read("out/proof/proof.drat").lines().last(), Some("0"));
    }
    let formula = |name| Formula::parse(&folder.bytes(name)).unwrap();
    assert_eq!(formula("out/proof/formula.cnf"), formula("no.cnf"));
}

#[test]
fn an_earlier_proof_never_passes_for_that_of_a_run_with_no_refutation() {
    let folder = Folder::with(&FILES);
    for command in ["verify yes.cnf", "search board.txt --algorithm sat --swaps 2 --target 3"] {
        folder.out("verify no.cnf --proof out");
        let run = folder.run(&format!("{command} --proof out"));
        assert!(run.status == 0 && run.err.contains("nothing was refuted"), "{}", run.err);
        assert!(!folder.path("out/proof.drat").exists());
        folder.out("verify no.cnf --proof out");
        assert_eq!(folder.run(&format!("{command} --proof out --time-limit 0")).status, 3);
        assert!(!folder.path("out/proof.drat").exists());
    }
}

#[test]
fn a_proof_that_could_not_be_written_whole_is_refused() {
    let folder = Folder::with(&FILES);
    folder.write("formula.cnf", FILES[2].1);
    for (command, cause) in [
        ("verify formula.cnf --proof .", "would replace the input"),
        ("verify no.cnf --proof .", "--proof did not write it"),
        ("verify no.cnf yes.cnf --proof out", "takes one formula"),
        ("verify no.cnf --proof -", "name a folder"),
        ("verify no.cnf --proof yes.cnf", "yes.cnf"),
        ("search board.txt --proof out", "needs --algorithm sat"),
        ("search board.txt --algorithm sat --all-moves --proof out", "cannot go with"),
        ("search board.txt --algorithm sat --budget 1s --proof out", "cannot go with"),
    ] {
        folder.assert_fails(command, 2, cause);
    }
    assert_eq!(folder.read("formula.cnf"), FILES[2].1);
    assert!(!folder.path("out").exists());
}

#[test]
#[ignore = "needs the DRAT checker rate, and cadical"]
fn another_checker_accepts_each_proof_and_not_for_a_weaker_formula() {
    let folder = Folder::with(&FILES);
    let is_accepted = || {
        let files = ["formula.cnf", "proof.drat"];
        let run =
            Command::new("rate").current_dir(folder.path("out")).args(files).output().unwrap();
        String::from_utf8(run.stdout).unwrap().lines().any(|line| line == "s VERIFIED")
    };
    folder.write("holes.cnf", &folder.out("formula pigeonhole --holes 6"));
    folder.write("random.cnf", &folder.out("formula random --variables 60 --clauses 330"));
    folder.write("odd.cnf", "p cnf 2 4\n1 1 0\n2 -2 0\n-1 2 2 0\n-2 -1 0\n");
    for command in [
        "search board.txt --algorithm sat --swaps 2 --target 6",
        "search board.txt --algorithm sat --swaps 3 --crush lowest-first",
        "search board.txt --algorithm sat --target 999",
        "search board.txt --algorithm sat --target 11 --crush lowest-first",
        "verify weighted.wcnf",
        "verify hard.wcnf",
        "verify odd.cnf",
        "verify no.cnf --solver \"cadical -q\"",
        "verify random.cnf --samples 1",
        "verify holes.cnf --samples 1",
    ] {
        folder.out(&format!("{command} --proof out"));
        assert!(is_accepted(), "{command}");
    }
    // With one pigeon let off, the formula has a model.
    let weaker = folder.read("out/formula.cnf").replacen("\n1 2 3 4 5 6 0", "\n1 -1 0", 1);
    folder.write("out/formula.cnf", &weaker);
    assert!(!is_accepted());
}
