//! Weighted formulas, and the output of other solvers.

use assert_cmd::cargo::cargo_bin_cmd;
use match3_lab::reduction::{Reduction, VerifyOptions, verify};
use match3_lab::sat::{Formula, WeightedFormula};
use match3_lab::{Limits, Seed};
use serde_json::json;

use crate::defaults::folder_with;

#[test]
fn a_weighted_formula_means_max_sat() {
    let folder = folder_with(&[
        ("ones.wcnf", "1 1 0\n1 -1 0\n"),
        ("hopeless.wcnf", "h 1 0\nh -1 0\n1 1 0\n"),
    ]);
    for (arguments, cost, agree, line) in [
        ("weights.wcnf", json!(3), json!(true), "agree: the least cost is 3"),
        ("weights.wcnf --no-exhaustive", json!(3), json!(null), "only sampled: one play costs 3"),
        ("bits.wcnf --no-exhaustive", json!(0), json!(true), "agree: the least cost is 0"),
        ("ones.wcnf", json!(1), json!(true), "solver: least cost 1"),
        ("model.cnf --max-sat", json!(0), json!(true), "solver: least cost 0"),
        ("hopeless.wcnf", json!(null), json!(true), "agree: no play keeps the hard clauses"),
        ("hopeless.wcnf --no-exhaustive", json!(null), json!(null), "no sample kept the hard"),
        ("weights.wcnf --unweighted", json!(null), json!(true), "solver: unsatisfiable"),
    ] {
        let (report, run) = (
            folder.json(&format!("verify {arguments}")),
            folder.run(&format!("verify {arguments}")),
        );
        assert_eq!([&report["cost"], &report["agree"]], [&cost, &agree], "{arguments}");
        assert!(run.out.contains(line) && run.err.is_empty(), "{}{}", run.out, run.err);
        if let Some(cost) = cost.as_u64() {
            assert_eq!(report["target"], report["score"].as_u64().unwrap() + 3 * cost);
        }
    }
    assert!(folder.out("verify weights.wcnf --csv").ends_with(",3,\n"));
    assert_eq!(folder.out("reduce weights.wcnf"), folder.out("reduce weights.wcnf --max-sat"));
    assert!(folder.out("reduce weights.wcnf --unweighted").contains("# goal: satisfy"));
    folder.assert_fails("verify weights.wcnf --crush lowest-first", 2, "--unweighted");
}

#[test]
fn the_solver_and_the_board_find_the_same_least_cost() {
    let folder = folder_with(&[]);
    for seed in (0..30).map(Seed) {
        let (formula, mut rng) =
            (Formula::random(3, 6, 1 + seed.0 as usize % 2, seed).unwrap(), seed.rng());
        let weigh = |clause| format!("{} {clause}\n", ["h", "0", "1", "2", "3"][rng.below(5)]);
        folder.write(
            "random.wcnf",
            &formula.to_string().lines().skip(1).map(weigh).collect::<String>(),
        );
        let problem = WeightedFormula::read(&folder.path("random.wcnf"), false).unwrap();
        let cost_of =
            |bits| problem.cost(&formula.parse_assignment(&format!("v {bits:03b}")).unwrap());
        let reduction = Reduction::weighted(&problem).unwrap();
        let found = verify(&reduction, &VerifyOptions::default(), &Limits::default()).unwrap();
        assert_eq!(found.cost.map(u128::from), (0..8).filter_map(cost_of).min());
        assert_eq!(found.agree(), Some(true), "{:?}", found.disagreement);
    }
}

#[test]
fn the_experiment_gives_the_cost_of_a_weighted_file() {
    let folder = folder_with(&[]);
    let row_of_weights = |flags: &[&str]| {
        let mut command = cargo_bin_cmd!("match3-reduction-check");
        command
            .current_dir(folder.path(""))
            .args(["--folder", ".", "--overwrite"])
            .args(flags)
            .unwrap();
        let rows = folder.read("results/reduction-check.csv");
        let row = rows.lines().find(|row| row.starts_with("weights.wcnf")).unwrap().to_owned();
        (rows.lines().next().unwrap().ends_with(",cost"), row)
    };
    let (has_cost, row) = row_of_weights(&[]);
    assert!(has_cost && row.contains(",TRUE,TRUE,exhaustive,") && row.ends_with(",3"), "{row}");
    let (has_cost, row) = row_of_weights(&["--unweighted"]);
    assert!(!has_cost && row.contains(",FALSE,FALSE,exhaustive,"), "{row}");
}

#[test]
fn an_assignment_may_be_a_solvers_whole_output() {
    let folder = folder_with(&[]);
    let swaps =
        |formula, text: &str| folder.out(&format!("reduce {formula} --assignment \"{text}\""));
    assert_eq!(swaps("bits.wcnf", "v 001"), swaps("bits.wcnf", "-1 -2 3"));
    assert_eq!(swaps("model.cnf", &folder.read("model.txt")), swaps("model.cnf", "-1 2 -3"));

    let read = |variables, text| {
        let formula = Formula::new(variables, [[1]]).unwrap();
        formula
            .parse_assignment(text)
            .map(|found| found.to_string())
            .map_err(|error| error.to_string())
    };
    for (variables, text, literals) in [
        (3, "c a solver\r\ns SATISFIABLE\r\nv -1 2\r\nc more\r\nv -3 0\r\nc 0.1 s", "-1 2 -3"),
        (3, "s SATISFIABLE v -1 2 -3 0", "-1 2 -3"),
        (3, "o 5\nv 111\no 0\nv 010\ns OPTIMUM FOUND", "-1 2 -3"),
        (3, "s OPTIMUM FOUND\nv 010\no 0", "-1 2 -3"),
        (3, "v 001\nv 101", "1 -2 3"),
        (3, "101", "1 -2 3"),
        (3, "1,1,0", "1 2 -3"),
        (4, "v 11\nv 01", "1 2 -3 4"),
        (1, "v 0", "-1"),
        (1, "v 1", "1"),
        (3, "v 1 0", "1"),
        (12, "10", "10"),
        (12, "1 10 11", "1 10 11"),
    ] {
        assert_eq!(read(variables, text), Ok(literals.into()), "{text}");
    }
    for (variables, text, cause) in [
        (5, "v 001", "3 bits for 5 variables"),
        (12, "v 10", "2 bits for 12 variables"),
        (3, "s UNSATISFIABLE", "found no model"),
        (3, "SATISFIABLE", "has no model"),
        (3, "v 1 2 3 0\nv -1 2 3 0", "goes on after its closing 0"),
    ] {
        assert!(read(variables, text).unwrap_err().contains(cause), "{text}");
    }
}

#[test]
fn a_formulas_board_is_drawn_and_decoded_under_its_own_crush_order() {
    let folder = folder_with(&[("none", "")]);
    for [own, other] in [["together", "lowest-first"], ["lowest-first", "together"]] {
        folder.out(&format!("reduce model.cnf --crush {own} -o board"));
        for command in ["decode board none", "render board -o a.svg", "render board --play"] {
            folder.assert_fails(&format!("{command} --crush {other}"), 2, "was built for --crush");
            folder.out(&format!("{command} --crush {own}"));
        }
    }
}
