//! Published formulas, and awkward DIMACS layouts, give the answers recorded beside them.

use std::path::PathBuf;

use match3_lab::reduction::{BoardSize, Goal, Reduction, VerifyOptions, verify};
use match3_lab::rules::Crush;
use match3_lab::sat::{Formula, Solver};
use match3_lab::{ErrorKind, Limits};
use serde::Deserialize;

/// Larger boards take many seconds each, so their formulas are only solved.
const MAX_PLAYED_CELLS: u64 = 40_000_000;

#[derive(Deserialize)]
struct Answer {
    file: String,
    expected: String,
    variables: Option<usize>,
    clauses: Option<usize>,
}

fn check_folder(name: &str) {
    let corpus = std::env::var_os("MATCH3_CORPUS").expect("MATCH3_CORPUS names the corpus");
    let folder = PathBuf::from(corpus).join(name);
    let mut reader = csv::Reader::from_path(folder.join("answers.csv")).unwrap();
    let answers: Vec<Answer> = reader.deserialize().map(Result::unwrap).collect();
    assert!(!answers.is_empty());
    for Answer { file, expected, variables, clauses } in answers {
        let read = Formula::read(&folder.join(&file));
        if expected == "error" {
            assert_eq!(read.unwrap_err().kind(), ErrorKind::Input, "{file}");
            continue;
        }
        let formula = read.unwrap();
        assert!(variables.is_none_or(|count| count == formula.variables()), "{file}");
        assert!(clauses.is_none_or(|count| count == formula.clauses().len()), "{file}");
        for (method, is_satisfiable) in verdicts(&formula, &file) {
            assert_eq!(if is_satisfiable { "sat" } else { "unsat" }, expected, "{file} {method}");
        }
    }
}

/// The verdict of each order of crushing whose board is small enough, or else of the solver alone.
fn verdicts(formula: &Formula, file: &str) -> Vec<(String, bool)> {
    let limits = Limits::default();
    if BoardSize::of(formula, Goal::Satisfy).cells() > MAX_PLAYED_CELLS {
        return vec![(
            "solver".into(),
            Solver::Varisat.solve(formula, &limits).unwrap().model.is_some(),
        )];
    }
    let plans =
        Crush::ALL.iter().flat_map(|&crush| Reduction::under(formula, Goal::Satisfy, crush));
    let verdict = |reduction: Reduction| {
        let found = verify(&reduction, &VerifyOptions::default(), &limits).unwrap();
        assert_eq!(found.disagreement, None, "{file}");
        assert_eq!(found.score == reduction.target(), found.satisfiable(), "{file}");
        (reduction.crush().to_string(), found.score == reduction.target())
    };
    let verdicts: Vec<_> =
        plans.filter(|plan| plan.size().cells() <= MAX_PLAYED_CELLS).map(verdict).collect();
    assert!(!verdicts.is_empty(), "{file}");
    verdicts
}

#[test]
#[ignore = "needs MATCH3_CORPUS"]
fn published_formulas_give_their_answers() {
    check_folder("cnf");
}

#[test]
#[ignore = "needs MATCH3_CORPUS"]
fn awkward_layouts_give_their_answers() {
    check_folder("dimacs-layouts");
}
