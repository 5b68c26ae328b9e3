//! Tests that need the reduction's private parts, above all to show that its checks can fail.

use std::ops::Range;

use super::circuit::Part;
use super::explore::explore;
use super::family::random_formula;
use super::gadgets::{GREEN, YELLOW};
use super::layout::{Construction, Strip};
use super::together::Layout;
use super::verify::{Optimum, replay, verify_board};
use super::*;
use crate::board::{Board, Cell, Swap, Tile};
use crate::rules::{Crush, Score};
use crate::sat::{Assignment, Formula, Literal};
use crate::sim::{Reference, Simulator};
use crate::{Limits, Result, Seed};

/// One model: 1 and 2 are true.
const SATISFIABLE: &[&[i32]] = &[&[1], &[-1, 2]];
const UNSATISFIABLE: &[&[i32]] = &[&[1], &[-1]];

fn reduce(clauses: &[&[i32]], crush: Crush) -> Reduction {
    Reduction::under(&Formula::new(2, clauses).unwrap(), Goal::Satisfy, crush).unwrap()
}

/// Stands in for the general search, which is slow to compile a second time.
fn brute_force(board: &Board, reduction: &Reduction, _: &Limits) -> Result<Optimum> {
    fn best(position: &Simulator, swaps: usize) -> (u64, Vec<Swap>) {
        let legal = if swaps == 0 { Vec::new() } else { position.legal_swaps() };
        let lines = legal.into_iter().map(|swap| {
            let mut next = position.clone();
            let chains = next.play(swap).unwrap().chains;
            let (later, moves) = best(&next, swaps - 1);
            (chains + later, [vec![swap], moves].concat())
        });
        lines.max_by_key(|&(chains, _)| chains).unwrap_or_default()
    }
    let (chains, moves) = best(&Simulator::under(board, reduction.crush())?, reduction.swaps());
    Ok(Optimum { score: Score(chains), moves, nodes: 0 })
}

/// What the gadget check, an exhaustive verification and one without search find wrong.
fn faults(reduction: &Reduction, board: &Board) -> [Option<Disagreement>; 3] {
    let verify = |exhaustive| {
        let options = VerifyOptions { exhaustive: Some(exhaustive), ..VerifyOptions::default() };
        let found = verify_board(
            reduction,
            || Ok(board.clone()),
            brute_force,
            &options,
            &Limits::default(),
        );
        found.unwrap().disagreement
    };
    [
        explore(reduction, board, |play, literal| play.set(literal)).err(),
        verify(true),
        verify(false),
    ]
}

fn assert_caught(faults: &[Option<Disagreement>], causes: &[&str]) {
    assert_eq!(faults.len(), causes.len());
    for (fault, cause) in faults.iter().zip(causes) {
        assert!(fault.as_ref().is_some_and(|fault| fault.cause.contains(cause)), "{fault:?}");
    }
}

fn reference_score(board: &Board, swaps: &[Swap]) -> Score {
    let mut reference = Reference::new(board.clone()).unwrap();
    Score(swaps.iter().map(|&swap| reference.play(swap).unwrap().chains).sum())
}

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

#[test]
fn sound_boards_pass_every_check() {
    for &crush in Crush::ALL {
        for reduction in [reduce(SATISFIABLE, crush), reduce(UNSATISFIABLE, crush)] {
            assert_eq!(faults(&reduction, &reduction.board()), [None, None, None]);
        }
    }
}

#[test]
fn a_removed_tap_is_caught() {
    let found = faults(
        &reduce(SATISFIABLE, Crush::Together),
        &reduce(&[&[1], &[-1]], Crush::Together).board(),
    );
    assert_caught(&found, &["the score is", "satisfiable, but the best score", "the score is"]);
}

#[test]
fn an_added_tap_is_caught_with_the_swaps_that_cheat() {
    let (reduction, board) =
        (reduce(UNSATISFIABLE, Crush::Together), reduce(SATISFIABLE, Crush::Together).board());
    let found = faults(&reduction, &board);
    assert_caught(&found[..2], &["the score is", "unsatisfiable, but the best score"]);
    assert_eq!(reference_score(&board, &found[1].as_ref().unwrap().moves), reduction.target());
}

#[test]
fn a_stray_legal_swap_is_caught() {
    for &crush in Crush::ALL {
        let reduction = reduce(UNSATISFIABLE, crush);
        let mut board = reduction.board();
        let last = board.columns() - 1;
        for row in [0, 1, 3] {
            board.set(Cell::new(row, last), Tile::from_number(GREEN));
        }
        let found = faults(&reduction, &board);
        assert_caught(&found, &["a stray swap is legal"; 3]);
        assert_eq!(found[0].as_ref().unwrap().moves, [Swap::below(Cell::new(2, last))]);
    }
}

#[test]
fn a_lowered_target_is_caught() {
    for &crush in Crush::ALL {
        let mut reduction = reduce(UNSATISFIABLE, crush);
        reduction.target = Score(reduction.target.0 * 3 / 4);
        let found = faults(&reduction, &reduction.board());
        assert_caught(
            &found,
            &["not a model reaches", "but the best score", "not a model reaches"],
        );

        let mut reduction = reduce(SATISFIABLE, crush);
        reduction.target.0 -= 1;
        assert_caught(&faults(&reduction, &reduction.board())[1..2], &["but the best score"]);
    }
}

#[test]
fn a_raised_target_is_caught() {
    for &crush in Crush::ALL {
        let mut reduction = reduce(SATISFIABLE, crush);
        reduction.target.0 += 1;
        let found = faults(&reduction, &reduction.board());
        assert_caught(
            &found,
            &["short of the target", "but the best score", "short of the target"],
        );
    }
}

#[test]
fn a_missing_lemon_drop_is_caught() {
    for &crush in Crush::ALL {
        let reduction = reduce(SATISFIABLE, crush);
        let mut board = reduction.board();
        let column = reduction.lemon_square().unwrap().column;
        let is_yellow = |cell: &Cell| board.get(*cell) == Tile::from_number(YELLOW);
        let drop = (0..board.rows()).map(|row| Cell::new(row, column)).find(is_yellow).unwrap();
        board.set(drop, Tile::from_number(GREEN));
        assert_caught(&faults(&reduction, &board), &["the lemon square is not yellow"; 3]);
    }
}

#[test]
fn a_long_chain_is_caught() {
    let reduction = reduce(SATISFIABLE, Crush::Together);
    let mut board = reduction.board();
    // The first variable's left column holds two greens just under its switch. Add one above.
    let Cell { row, column } = reduction.layout.switch(0, 0);
    board.set(Cell::new(row - 1, column - 1), Tile::from_number(GREEN));
    let mut play = play::Play::start(&reduction, &board).unwrap();
    assert_caught(&[play.set(Literal::of(0, false)).err()], &["longer than three"]);
}

#[test]
fn a_board_that_is_not_full_or_not_stable_is_caught() {
    for &crush in Crush::ALL {
        let reduction = reduce(SATISFIABLE, crush);
        for (number, cause) in [(0, "not full"), (GREEN, "run")] {
            let mut board = reduction.board();
            (0..3).for_each(|column| board.set(Cell::new(0, column), Tile::from_number(number)));
            assert_caught(&faults(&reduction, &board), &[cause; 3]);
        }
    }
}

#[test]
fn under_lowest_first_a_damaged_tap_or_gate_is_caught() {
    let reduction = reduce(&[&[1, 2], &[-1, 2], &[1, -2]], Crush::LowestFirst);
    let mut marks = reduction.landmarks();
    marks.retain(|mark| matches!(mark.kind, LandmarkKind::Tap | LandmarkKind::Clause));
    assert_eq!(marks.len(), 9);
    for Landmark { top_left, bottom_right, label, .. } in marks {
        let mut board = reduction.board();
        for row in top_left.row..=bottom_right.row {
            board.set(Cell::new(row, top_left.column), Tile::from_number(7 + row as u16 % 2));
        }
        assert!(explore(&reduction, &board, |play, literal| play.set(literal)).is_err(), "{label}");
    }
    // Here every wire still runs, but one tap is on the wrong one.
    let moved = reduce(&[&[1, 2], &[-1, 2], &[-1, -2]], Crush::LowestFirst).board();
    assert_caught(&faults(&reduction, &moved)[..1], &["the score is"]);
}

#[test]
fn neither_construction_works_under_the_other_rule() {
    let clauses: &[&[i32]] = &[&[1, 2], &[-1, 2], &[1, -2]];
    for (built, played) in
        [(Crush::Together, Crush::LowestFirst), (Crush::LowestFirst, Crush::Together)]
    {
        let reduction = reduce(clauses, built);
        let start = Simulator::under(&reduction.board(), played).unwrap();
        let score_of = |values: Assignment| -> Option<Score> {
            let mut simulator = start.clone();
            let swaps = reduction.encode(&values).unwrap().into_iter();
            swaps.map(|swap| Some(simulator.play(swap).ok()?.chains)).sum::<Option<_>>().map(Score)
        };
        let is_right = |values: Assignment| {
            score_of(values.clone()) == Some(reduction.expected_score(&values))
        };
        assert!(!reduction.formula().assignments().all(is_right), "{built}");
    }
}

#[test]
fn the_reference_refuses_a_witness_on_a_damaged_board() {
    for &crush in Crush::ALL {
        let reduction = reduce(SATISFIABLE, crush);
        let moves = reduction.encode(&Assignment::from_values([true, true])).unwrap();
        let cause = |board| match replay(
            &reduction,
            board,
            moves.clone(),
            reduction.target(),
            Limits::none(),
        ) {
            Err(Halt::Found(disagreement)) => Some(disagreement.cause),
            Err(Halt::Failed(error)) => panic!("{error}"),
            Ok(()) => None,
        };
        assert_eq!(cause(reduction.board()), None);
        let mut board = reduction.board();
        let Landmark { top_left, .. } = reduction
            .landmarks()
            .into_iter()
            .rfind(|mark| mark.kind == LandmarkKind::Clause)
            .unwrap();
        (0..board.rows()).take(top_left.row + 30).for_each(|row| {
            board.set(Cell::new(row, top_left.column), Tile::from_number(7 + row as u16 % 2))
        });
        assert!(cause(board).unwrap().contains("a model scores"), "{crush}");
        let mut board = reduction.board();
        board.set(reduction.layout.switch(1, 0), Tile::from_number(7));
        assert!(cause(board).unwrap().contains("is illegal"), "{crush}");
    }
}

#[test]
fn the_random_family_has_every_kind_of_clause() {
    let formulas: Vec<_> = (0..100).map(|index| random_formula(Seed(0).child(index))).collect();
    let any =
        |test: &dyn Fn(&[Literal]) -> bool| formulas.iter().flat_map(Formula::clauses).any(test);
    assert!(any(&<[Literal]>::is_empty));
    assert!(any(&|clause| clause.iter().any(|&literal| clause.contains(&!literal))));
    let split = |formula| Reduction::under(formula, Goal::Satisfy, Crush::LowestFirst).unwrap();
    assert!(formulas.iter().any(|formula| split(formula).swaps() > formula.variables()));
}

#[test]
fn winning_positions_are_as_many_as_models() {
    for index in 0..30 {
        let reduction = Reduction::new(&small_formula(Seed(index)), Goal::Satisfy).unwrap();
        let formula = &reduction.padded;
        let models = formula.assignments().filter(|values| formula.is_satisfied_by(values)).count();
        let explored = explore(&reduction, &reduction.board(), |play, literal| play.set(literal));
        let explored = explored.unwrap();
        assert_eq!(explored.wins, models as u64);
        assert_eq!(explored.positions, 3u64.pow(reduction.swaps() as u32));
    }
}

#[test]
fn any_play_on_the_reference_simulator_decodes_and_scores_as_predicted() {
    for index in 0..10 {
        let mut rng = Seed(index).rng();
        let formula = Formula::random(3, 4, 2, rng.seed()).unwrap();
        let reduction = Reduction::new(&formula, Goal::Satisfy).unwrap();
        let mut reference = Reference::new(reduction.board()).unwrap();
        let (mut legal, mut swaps, mut chains) = (Vec::new(), Vec::new(), 0);
        for unset in [3, 2, 1] {
            reference.legal_swaps(&mut legal);
            assert_eq!(legal.len(), 2 * unset);
            swaps.push(legal[rng.below(legal.len())]);
            chains += reference.play(swaps[swaps.len() - 1]).unwrap().chains;
            let assignment = reduction.decode(&swaps).unwrap();
            assert_eq!(reduction.expected_score(&assignment), Score(chains));
            assert_eq!(reduction.decode(&reduction.encode(&assignment).unwrap()), Ok(assignment));
        }
        swaps.push(swaps[0]);
        assert!(reduction.decode(&swaps).unwrap_err().to_string().starts_with("swap 4:"));
    }
}

/// The strips in `columns`, top row first, with a dot for background.
fn picture(strips: &[Strip], columns: Range<usize>) -> Vec<String> {
    let shown: Vec<_> = strips.iter().filter(|strip| columns.contains(&strip.column)).collect();
    let bottom = shown.iter().map(|strip| strip.height).min().unwrap();
    let top = shown.iter().map(|strip| strip.height + strip.candies.len()).max().unwrap();
    let row = |height: usize| {
        let symbol = |strip: &&Strip| strip.candies.chars().nth(height.checked_sub(strip.height)?);
        shown.iter().flat_map(|strip| [symbol(strip).unwrap_or('.'), ' ']).collect()
    };
    (bottom..top).rev().map(row).collect()
}

#[test]
fn the_manual_draws_the_real_gadgets() {
    let layout = Layout::new(1, 2, Goal::Satisfy);
    let wire = layout.strips(Part::Wire(Literal::of(0, false)), &[0]);
    let figures = [
        ("variable", picture(&layout.strips(Part::Variable(0), &[]), 0..3)),
        ("wire: A A A", picture(&wire, 2..5)),
        ("tap: B C A", picture(&wire, layout.clause_columns(0))),
        ("bypass: A B C", picture(&wire, layout.clause_columns(1))),
        ("clause", picture(&layout.strips(Part::Clause(0), &[]), layout.clause_columns(0))),
    ];
    let mut drawing = String::new();
    for row in 0..=figures.iter().map(|(_, rows)| rows.len()).max().unwrap() {
        let parts = figures.iter().map(|(title, rows)| match row {
            0 => format!("{title:17}"),
            _ => format!("{:17}", rows.get(row - 1).map_or("", String::as_str)),
        });
        drawing = drawing + parts.collect::<String>().trim_end() + "\n";
    }
    let manual = include_str!("../../docs/reduction.md").replace('\r', "");
    assert!(manual.contains(&drawing), "docs/reduction.md should show:\n{drawing}");
}
