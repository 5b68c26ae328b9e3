//! The reduction from formulas to boards, through the library.

use std::fs;
use std::time::Duration;

use match3_lab::board::{BoardFile, Swap};
use match3_lab::engine::Session;
use match3_lab::reduction::{
    BoardSize, Goal, LandmarkKind, Method, Reduction, VerifyOptions, verify,
};
use match3_lab::rules::{Crush, Level, Rules, Score, Scoring};
use match3_lab::sat::{Assignment, Formula, WeightedFormula};
use match3_lab::search::{self, Algorithm, Answer, Objective, Query};
use match3_lab::{ErrorKind, Limits, Seed};
use rayon::prelude::*;
use serde_json::json;

use crate::folder::Folder;

/// A formula of up to four variables with clauses of any kind, perhaps with none of either.
fn small_formula(seed: Seed) -> Formula {
    let mut rng = seed.rng();
    let variables = rng.below(5);
    let clauses = (0..rng.below(7)).map(|_| -> Vec<_> {
        let width = if variables == 0 { 0 } else { rng.below(10).div_ceil(3) };
        (0..width).map(|_| (1 + rng.below(variables) as i32) * [-1, 1][rng.below(2)]).collect()
    });
    Formula::new(variables, clauses).unwrap()
}

/// Every full assignment.
fn assignments(formula: &Formula) -> impl Iterator<Item = Assignment> {
    (0..1 << formula.variables()).map(|bits: usize| {
        let literal = |index: usize| format!("{}{} ", ["-", ""][bits >> index & 1], index + 1);
        formula
            .parse_assignment(&(0..formula.variables()).map(literal).collect::<String>())
            .unwrap()
    })
}

fn best_play(reduction: &Reduction) -> Answer<Swap> {
    let (chains, query) =
        (Objective::Score(Scoring::Chains), Query::default().max_moves(reduction.swaps()));
    search::solve_board(&reduction.board(), chains, &query, Algorithm::Exact, &Limits::default())
        .unwrap()
}

#[test]
fn exhaustive_verdicts_match_brute_force() {
    for (index, crush) in (0..20).flat_map(|index| Crush::ALL.iter().map(move |&it| (index, it))) {
        let formula = small_formula(Seed(100 + index));
        let expected = assignments(&formula).any(|values| formula.is_satisfied_by(&values));
        let reduction = Reduction::under(&formula, Goal::Satisfy, crush).unwrap();
        let found = verify(&reduction, &VerifyOptions::default(), &Limits::default()).unwrap();
        assert_eq!((found.method, found.reachable), (Method::Exhaustive, Some(expected)));
        assert_eq!((found.satisfiable(), found.disagreement), (expected, None));
        assert_eq!(found.replayed, expected);
    }
}

#[test]
fn the_best_max_sat_score_gives_the_optimum() {
    for index in 0..20 {
        let formula = small_formula(Seed(200 + index));
        let satisfied = assignments(&formula).map(|values| formula.satisfied_clauses(&values));
        let optimum = satisfied.max().unwrap();
        let reduction = Reduction::new(&formula, Goal::MaxSat).unwrap();
        let best = best_play(&reduction);
        let unsatisfied = (formula.clauses().len() - optimum) as u64;
        assert_eq!(best.score.0, reduction.target().0 - 3 * unsatisfied, "{formula}");
        assert_eq!(formula.satisfied_clauses(&reduction.decode(&best.moves).unwrap()), optimum);
    }
}

#[test]
fn depth_first_search_plays_each_swap_of_a_board_that_cannot_be_won_once() {
    let formula = Formula::new(5, [[1], [-1]]).unwrap();
    let reduction = Reduction::new(&formula, Goal::Satisfy).unwrap();
    let query = Query::default().max_moves(5).target(reduction.target());
    let nodes = |memory| {
        let (board, limits) = (reduction.board(), Limits::default().with_memory(memory));
        let chains = Objective::Score(Scoring::Chains);
        let found = search::solve_board(&board, chains, &query, Algorithm::DepthFirst, &limits);
        found.map(|answer| (answer.reached, answer.nodes)).unwrap()
    };
    // Two for each variable in each assignment of the other four, if the table holds them all.
    assert_eq!(nodes(32 << 20), (Some(false), 2 * 5 * 81));
    assert!(matches!(nodes(4 << 20), (Some(false), 811..)));
}

#[test]
fn sizes_and_targets_are_pinned() {
    for (variables, clauses, rows, columns, target) in
        [(16, 18, 1999, 186, 12_192), (20, 91, 3372, 437, 44_877), (50, 218, 8203, 1058, 262_284)]
    {
        let formula = Formula::random(variables, clauses, 3, Seed(0)).unwrap();
        let reduction = Reduction::new(&formula, Goal::Satisfy).unwrap();
        assert_eq!(reduction.size(), BoardSize { rows, columns });
        assert_eq!(reduction.target(), Score(target));
    }
}

#[test]
fn sizes_and_targets_under_lowest_first_are_pinned() {
    let two: &[&[i32]] = &[&[1, 2], &[-1, 2], &[1, -2]];
    let three: &[&[i32]] = &[&[1, 2, 3], &[-1, -2, -3], &[1, -2, 3], &[2, -3]];
    for (variables, clauses, rows, columns, target) in
        [(2, two, 539, 47, 107), (3, three, 784, 65, 219)]
    {
        let formula = Formula::new(variables, clauses).unwrap();
        let reduction = Reduction::under(&formula, Goal::Satisfy, Crush::LowestFirst).unwrap();
        assert_eq!(
            (reduction.size(), reduction.target()),
            (BoardSize { rows, columns }, Score(target))
        );
    }
}

#[test]
fn padding_that_rises_past_the_verdict_wire_has_room() {
    let formula = Formula::new(1, [[1]; 40]).unwrap();
    let reduction = Reduction::under(&formula, Goal::Satisfy, Crush::LowestFirst).unwrap();
    let highest = reduction.landmarks().into_iter().min_by_key(|mark| mark.top_left.row).unwrap();
    assert_eq!((&*highest.label, highest.top_left.row), ("x1 = false", 2));
    let found = verify(&reduction, &VerifyOptions::default(), &Limits::default()).unwrap();
    assert_eq!(found.agree(), Some(true));
}

#[test]
fn every_command_follows_a_board_for_lowest_first_with_a_split_clause() {
    let folder = Folder::with(&[("f.cnf", "p cnf 4 4\n1 2 3 4 0\n-1 0\n-2 0\n-4 0\n")]);
    let reduce = "reduce f.cnf --crush lowest-first";
    let size = folder.json(&format!("{reduce} -o board.txt"));
    assert_eq!(size["swaps"], 5);
    assert!(folder.read("board.txt").contains("# crush: lowest-first\n"));

    folder.write("found.txt", &folder.out("search board.txt"));
    let decoded = folder.json("decode board.txt found.txt");
    assert_eq!(
        (&decoded["assignment"], &decoded["score"]),
        (&json!([-1, -2, 3, -4]), &size["target"])
    );
    assert_eq!(decoded["false_clauses"], json!([]));
    assert_eq!(folder.json("replay board.txt found.txt")["score"], size["target"]);

    folder.write("wrong.txt", &folder.out(&format!("{reduce} --assignment=-1,-2,-3,-4")));
    assert_eq!(folder.json("decode board.txt wrong.txt")["false_clauses"], json!([1]));
    assert!(folder.out("decode board.txt wrong.txt").contains("false: clause 1 (1 2 3 4)\n"));

    let verified = folder.json("verify f.cnf --crush lowest-first --no-exhaustive");
    assert_eq!((&verified["confirmed"], &verified["replayed"]), (&json!(true), &json!(true)));
    assert_eq!(folder.json("verify f.cnf --no-replay")["replayed"], false);

    folder.assert_fails(
        "decode board.txt found.txt --crush together",
        2,
        "built for --crush lowest",
    );
    folder.assert_fails(&format!("{reduce} --max-sat"), 2, "no MAX-SAT board");
    folder.assert_fails(&format!("{reduce} --max-cells 1000"), 2, "past --max-cells");
    folder.assert_fails("check-gadgets --crush lowest-first --windows", 2, "only --crush together");
    folder.write("edited.txt", &folder.read("board.txt").replace("lowest-first", "together"));
    folder.assert_fails("decode edited.txt found.txt", 2, "but its formula gives");
}

#[test]
#[ignore = "takes minutes"]
fn every_position_of_2000_random_formulas_keeps_the_guarantees_under_lowest_first() {
    let report = Folder::with(&[]).json("check-gadgets --crush lowest-first --family random");
    assert_eq!(report["formulas"], 2000);
}

#[test]
#[ignore = "takes half a minute"]
fn every_local_case_of_the_proof_holds() {
    for (flags, boards) in [("", 8992), ("--max-sat", 8912), ("--crush lowest-first", 2842)] {
        let report = Folder::with(&[]).json(&format!("check-gadgets --prove {flags}"));
        assert_eq!(report["proof"]["boards"], boards);
    }
}

/// Searches the gap boards of so many random formulas under each rule.
fn assert_gaps_hold(formulas: u64) {
    let is_satisfiable = |index: u64| {
        let mut rng = Seed(index).named("gap").rng();
        let variables = 1 + rng.below(5);
        let (clauses, width) = (1 + rng.below(4 * variables), 1 + rng.below(variables.min(3)));
        let formula = Formula::random(variables, clauses, width, rng.seed()).unwrap();
        let satisfiable = assignments(&formula).any(|values| formula.is_satisfied_by(&values));
        let gap = Score([1, 2, 9, 43, 100, 333][rng.below(6)]);
        for &crush in Crush::ALL {
            let plain = Reduction::under(&formula, Goal::Satisfy, crush).unwrap();
            let reduction = plain.with_gap(gap).unwrap();
            let mut options = VerifyOptions::default();
            options.exhaustive = Some(true);
            let found = verify(&reduction, &options, &Limits::default()).unwrap();
            let shortfall = reduction.target().0 - found.score.0;
            assert_eq!((found.method, found.agree()), (Method::Exhaustive, Some(true)));
            assert!(if satisfiable { shortfall == 0 } else { shortfall > gap.0 }, "{formula}");
            assert!(reduction.target().0 >= plain.target().0 + gap.0);
        }
        satisfiable
    };
    let satisfiable = (0..formulas).into_par_iter().filter(|&index| is_satisfiable(index)).count();
    assert!((formulas / 4..=formulas * 3 / 4).contains(&(satisfiable as u64)), "{satisfiable}");
}

#[test]
fn only_a_satisfiable_formula_comes_within_its_gap() {
    assert_gaps_hold(12);
}

#[test]
#[ignore = "takes half a minute"]
fn on_200_formulas_only_the_satisfiable_come_within_their_gap() {
    assert_gaps_hold(200);
}

#[test]
fn every_command_follows_a_board_with_a_gap() {
    // One swap satisfies this formula, and so wins the gap before play is over.
    let folder = Folder::with(&[("f.cnf", "p cnf 2 1\n1 0\n"), ("f.wcnf", "p wcnf 1 1\n3 1 0\n")]);
    for crush in Crush::ALL {
        let flags = format!("f.cnf --gap 500 --crush {crush}");
        let size = folder.json(&format!("reduce {flags} -o board.txt"));
        folder.write("found.txt", &folder.out("search board.txt"));
        assert_eq!(folder.json("decode board.txt found.txt")["score"], size["target"]);
        assert!(folder.out("render board.txt --moves found.txt").contains(">lemon square<"));
        let verified = folder.json(&format!("verify {flags}"));
        assert_eq!((&verified["agree"], &verified["gap"]), (&json!(true), &json!(500)));
        folder.write("edited.txt", &folder.read("board.txt").replace("gap: 500", "gap: 600"));
        folder.assert_fails("decode edited.txt found.txt", 2, "but its formula gives");
    }
    folder.assert_fails("reduce f.wcnf --gap 5", 2, "a MAX-SAT board lacks");
    folder.assert_fails("reduce f.cnf --gap 100000000", 2, "cells are past");
    folder.assert_fails("reduce f.cnf --gap 18446744073709551615", 2, "no board has cells enough");
}

#[test]
fn a_limit_is_noticed_within_a_long_cascade() {
    let formula = Formula::new(1, [[1]]).unwrap();
    let reduction = Reduction::new(&formula, Goal::Satisfy).unwrap().with_gap(Score(1000)).unwrap();
    let level = Level::new(reduction.board(), Rules::default());
    let mut session = Session::start(level, Seed(0), &Limits::default()).unwrap();
    let swap = reduction.encode(&formula.parse_assignment("1").unwrap()).unwrap()[0];
    let over = Limits::default().with_time(Duration::ZERO);
    assert_eq!(session.play_within(&swap.into(), &over).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn boards_are_those_that_the_release_saved() {
    let formula = include_str!("../../data/formulas/satisfiable.cnf");
    for (crush, released) in [("together", 1_240_512_892), ("lowest-first", 1_417_044_902)] {
        let text =
            Folder::with(&[("f.cnf", formula)]).out(&format!("reduce f.cnf --crush {crush}"));
        let mut crc = flate2::Crc::new();
        crc.update(text.as_bytes());
        assert_eq!(crc.sum(), released, "{crush}");
    }
}

#[test]
fn the_highest_landmark_is_two_rows_from_the_top_and_taps_lie_under_their_clauses() {
    for (index, goal) in (0..40).zip([Goal::Satisfy, Goal::MaxSat].into_iter().cycle()) {
        let reduction = Reduction::new(&small_formula(Seed(index)), goal).unwrap();
        let landmarks = reduction.landmarks();
        assert_eq!(landmarks.iter().map(|mark| mark.top_left.row).min(), Some(2));
        for tap in landmarks.iter().filter(|mark| mark.kind == LandmarkKind::Tap) {
            let (_, name) = tap.label.split_once(" taps ").unwrap();
            let clause = landmarks.iter().find(|mark| mark.label == name).unwrap();
            assert_eq!(clause.top_left.column, tap.top_left.column);
            assert!(clause.bottom_right.row < tap.top_left.row);
        }
    }
}

#[test]
fn a_board_file_gives_its_formula_back() {
    for (index, goal) in (0..30).zip([Goal::Satisfy, Goal::MaxSat].into_iter().cycle()) {
        let formula = small_formula(Seed(index));
        let mut text = Vec::new();
        Reduction::new(&formula, goal).unwrap().board_file().write_to(&mut text).unwrap();
        let read = Reduction::from_board_file(&BoardFile::parse(&text).unwrap()).unwrap().unwrap();
        assert_eq!((read.formula(), read.goal()), (&formula, goal));
    }
}

#[test]
fn a_board_file_that_belies_its_formula_is_refused() {
    let formula = Formula::new(2, [&[1][..], &[-1, 2]]).unwrap();
    for (key, value, cause) in [
        ("formula", "p cnf 2 2 / 1 0 / -1 0", "is not what the board's formula gives"),
        ("formula", "p cnf 4000000 1 / 1 0", "the board is"),
        ("formula", "p cnf 2 2 / 1 0", "the header declares"),
        ("goal", "max-sat", "the board is"),
        ("goal", "win", "expected the line"),
        ("weights", "1 1", "only a board with `# goal: max-sat` has weights"),
        ("target", "1", "says 1,"),
        ("swaps", "9", "says 9,"),
        ("lemon", "0,0", "says 0,0,"),
    ] {
        let mut file = Reduction::new(&formula, Goal::Satisfy).unwrap().board_file();
        file.set_metadata(key, value);
        let error = Reduction::from_board_file(&file).unwrap_err().to_string();
        assert!(error.contains(cause), "{key}: {error}");
    }
}

#[test]
fn the_best_play_on_a_weighted_board_has_the_least_cost() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut feasible) = (folder.path().join("random.wcnf"), 0);
    for index in 0..30 {
        let (formula, mut rng) = (small_formula(Seed(300 + index)), Seed(index).rng());
        // A weight of 4 is hard.
        let weights: Vec<_> = formula.clauses().map(|_| rng.below(5) as u128).collect();
        let mut text = format!("p wcnf {} {} 4\n", formula.variables(), weights.len());
        for (weight, clause) in weights.iter().zip(formula.to_string().lines().skip(1)) {
            text += &format!("{weight} {clause}\n");
        }
        let cost = |values: &Assignment| -> Option<u128> {
            let clauses = formula.clauses().zip(&weights);
            let lost = clauses.filter(|(clause, _)| !clause.iter().any(|&it| values.holds(it)));
            lost.map(|(_, &weight)| (weight < 4).then_some(weight)).sum()
        };
        let least = assignments(&formula).filter_map(|values| cost(&values)).min();

        fs::write(&path, &text).unwrap();
        let weighted = WeightedFormula::read(&path, false).unwrap();
        let file = Reduction::weighted(&weighted).unwrap().board_file();
        let reduction = Reduction::from_board_file(&file).unwrap().unwrap();
        let best = best_play(&reduction);
        let values = reduction.decode(&best.moves).unwrap();
        assert_eq!((cost(&values), weighted.cost(&values)), (least, least), "{text}");
        if let Some(least) = least {
            assert_eq!(u128::from(reduction.target().0 - best.score.0), 3 * least, "{text}");
            feasible += 1;
        }
    }
    assert!((10..30).contains(&feasible), "{feasible}");
}
