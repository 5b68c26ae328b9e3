//! A board's formula against exact search, and the commands that write and solve it.

use match3_lab::board::Board;
use match3_lab::encode::Encoding;
use match3_lab::engine::Session;
use match3_lab::rules::{Crush, Deal, Level, Rules, Score};
use match3_lab::sat::{Formula, Solver};
use match3_lab::search::{Algorithm, Method, Query, Request};
use match3_lab::{Limits, Seed, game};
use proptest::prelude::*;
use rayon::prelude::*;
use serde_json::json;

use crate::boards::{recipes, seeded};
use crate::folder::Folder;
use crate::sessions;

const BOARD: &str = include_str!("../../data/boards/5x6.txt");

fn session(board: Board, crush: Crush) -> Session {
    let level = Level::new(board, Rules::default().with_crush(crush));
    Session::start(level, Seed(0), &Limits::default()).unwrap()
}

fn within(swaps: Option<usize>) -> Query {
    swaps.map_or_else(Query::default, |most| Query::default().max_moves(most))
}

fn optimum(session: &Session, swaps: Option<usize>) -> Score {
    let exact = sessions::solve(session, &within(swaps), Algorithm::Exact).unwrap();
    assert!(exact.optimal);
    exact.score
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn the_solver_finds_and_proves_the_optimum(
        recipe in prop_oneof![recipes(3..=5, 3..=5), recipes(1..=2, 4..=9), recipes(6..=9, 1..=2)],
        swaps in prop::option::weighted(0.8, 0..=3usize),
        crush in prop::sample::select(Crush::ALL),
    ) {
        let session = session(recipe.board_at_rest(), crush);
        let request = Request { swaps, algorithm: Some(Method::Sat), ..Request::default() };
        let found = session.search(&request, &Limits::default()).unwrap().line().unwrap();
        prop_assert_eq!((found.score, found.optimal), (optimum(&session, swaps), true));
    }
}

#[test]
#[ignore = "needs cadical"]
fn on_200_boards_two_solvers_put_the_threshold_at_the_optimum() {
    (0..200).par_bridge().for_each(|index| {
        let mut rng = Seed(index).rng();
        // The largest size with the most swaps takes most of the time.
        let (rows, columns, swaps) = match index % 25 {
            0 => (6, 6, 4),
            _ => (4 + rng.below(3), 4 + rng.below(3), 1 + rng.below(4)),
        };
        let deal = Deal::new(rows, columns, 4 + rng.below(3) as u16).unwrap();
        let session =
            session(game::random_board(&deal, rng.seed()).unwrap().board, Crush::Together);
        let best = optimum(&session, Some(swaps));
        for target in [best, Score(best.0 + 1)] {
            let encoding = Encoding::new(&session, Some(swaps), target).unwrap();
            for solver in [Solver::Varisat, Solver::Program("cadical -q".into())] {
                let model = solver.solve(encoding.formula(), &Limits::default()).unwrap().model;
                assert_eq!(model.is_some(), target == best, "board {index}, {target}, {solver:?}");
            }
        }
    });
}

#[test]
fn the_written_formula_reads_back_and_its_comments_name_the_swaps() {
    let folder = Folder::with(&[("board.txt", BOARD)]);
    let size = folder.json("encode board.txt --swaps 2 --target 3 -o board.cnf");
    let text = folder.read("board.cnf");
    assert_eq!(folder.out("encode board.txt --swaps 2 --target 3"), text);
    let formula = Formula::parse(text.as_bytes()).unwrap();
    assert_eq!(
        size,
        json!({ "variables": formula.variables(), "clauses": formula.clauses().len() })
    );

    let model = Solver::Varisat.solve(&formula, &Limits::default()).unwrap().model.unwrap();
    let chosen = text.lines().filter_map(|line| {
        let words: Vec<_> = line.strip_prefix("c swap ")?.splitn(3, ' ').collect();
        model.value(words[0].parse::<usize>().unwrap() - 1)?.then(|| format!("{}\n", words[2]))
    });
    folder.write("moves.txt", &chosen.collect::<String>());
    assert!(folder.json("replay board.txt moves.txt")["score"].as_u64().unwrap() >= 3);
}

#[test]
fn the_streamed_formula_is_the_one_that_a_solver_gets_and_states_its_problem() {
    let folder = Folder::with(&[("board.txt", BOARD)]);
    for &crush in Crush::ALL {
        let text = folder.out(&format!("encode board.txt --swaps 2 --target 3 --crush {crush}"));
        let board: Board = BOARD.parse().unwrap();
        let encoding = Encoding::new(&session(board.clone(), crush), Some(2), Score(3)).unwrap();
        assert_eq!(&Formula::parse(text.as_bytes()).unwrap(), encoding.formula());
        assert!(text.contains(&format!("c crush: {crush}\nc most swaps: 2\nc target: 3\n")));
        let rows: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("c row ")).collect();
        assert_eq!(rows.join("\n").parse::<Board>().unwrap(), board);
    }
}

#[test]
fn a_flag_raises_the_limit_on_clauses() {
    let folder = Folder::with(&[]);
    folder.out("generate --rows 60 --columns 60 -o large.txt");
    folder.assert_fails("encode large.txt --target 2 --json", 2, "past --max-clauses 4194304");
    let size = folder.json("encode large.txt --target 2 --max-clauses 9000000");
    assert!(size["clauses"].as_u64().unwrap() > 100_000);
}

#[test]
fn search_by_solver_answers_as_exact_search_does() {
    let folder = Folder::with(&[("board.txt", BOARD)]);
    for question in ["--swaps 2", "--swaps 2 --target 3", "--swaps 2 --target 9", "--target 999999"]
    {
        let exact = folder.json(&format!("search board.txt {question}"));
        for algorithm in ["sat", "depth-first"] {
            let found =
                folder.json(&format!("search board.txt {question} --algorithm {algorithm}"));
            assert_eq!(found["reached"], exact["reached"], "{question}");
            assert!(found["optimal"] == false || found["score"] == exact["score"], "{question}");
            assert!(found["seconds"].is_f64());
        }
    }
}

#[test]
fn what_no_formula_can_state_is_refused() {
    let folder = Folder::with(&[("board.txt", BOARD)]);
    folder.out("generate --rows 60 --columns 60 -o large.txt");
    for (arguments, status, cause) in [
        ("encode large.txt --target 50", 2, "need up to 225665001 clauses, or about 6.77 GB"),
        ("encode board.txt --target 2 --max-clauses 9", 2, "past --max-clauses 9"),
        ("search large.txt --target 50 --algorithm sat", 2, "clauses, past the limit of"),
        ("encode board.txt --swaps 2", 2, "--target must say"),
        ("encode board.txt --target 2 --scoring candies", 2, "only the bare rule"),
        ("encode board.txt --target 2 --specials", 2, "only the bare rule"),
        ("encode board.txt --target 2 --json -o -", 2, "only one output"),
        ("search board.txt --algorithm sat --count", 2, "only exact search"),
        ("search board.txt --algorithm sat --deepest", 2, "counts chains"),
        ("search board.txt --solver cadical", 2, "--solver needs --algorithm sat"),
        ("search board.txt --algorithm sat --target 9 --memory-limit 1M", 3, "memory limit"),
        ("search board.txt --algorithm sat --target 9 --time-limit 1ms", 3, "time limit"),
    ] {
        folder.assert_fails(arguments, status, cause);
    }
}

#[cfg(unix)]
#[test]
fn another_solver_cannot_make_a_target_unreachable() {
    let folder = Folder::with(&[("board.txt", BOARD), ("liar.sh", "echo s UNSATISFIABLE\n")]);
    let search = "search board.txt --swaps 1 --algorithm sat --solver \"sh liar.sh\"";
    folder.assert_fails(&format!("{search} --target 1"), 1, "varisat found a model");
    assert_eq!(folder.json(&format!("{search} --target 4"))["reached"], false);
}
