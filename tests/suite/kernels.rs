//! Every fast path against the reference simulator, on every instruction set.

use std::process::Command;

use match3_lab::board::{Board, Cell, Swap};
use match3_lab::engine::Session;
use match3_lab::rules::{Level, Rules};
use match3_lab::sim::*;
use match3_lab::{Limits, Seed};
use proptest::prelude::*;

use crate::boards::{Recipe, recipes, seeded};

/// A process has one instruction set, so this runs the comparisons again in others.
#[test]
fn the_other_instruction_sets_agree() {
    let lesser = [InstructionSet::Portable, InstructionSet::Avx2];
    for set in lesser.into_iter().filter(|&set| set < InstructionSet::current()) {
        let mut tests = Command::new(std::env::current_exe().unwrap());
        let run =
            tests.env("MATCH3_SIMD", set.to_string()).arg("the_reference_on_kernels").output();
        let report = String::from_utf8(run.unwrap().stdout).unwrap();
        assert!(
            report.contains("ok. 8 passed"),
            "{set}: {}",
            report.replace("test result", "result")
        );
    }
}

/// Sizes on both sides of every change of engine and of every word boundary.
fn any_size() -> impl Strategy<Value = Recipe> {
    prop_oneof![
        4 => recipes(1..=17, 1..=17),
        1 => recipes(60..=68, 1..=9),
        1 => recipes(1..=9, 60..=70),
        1 => recipes(126..=130, 1..=6),
        1 => recipes(600..=1300, 1..=4),
    ]
}

fn legal_swaps(reference: &mut Reference) -> Vec<Swap> {
    let mut swaps = Vec::new();
    reference.legal_swaps(&mut swaps);
    swaps
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn settling_matches_the_reference_on_kernels(recipe in any_size()) {
        let start = recipe.any_board();
        let mut reference = Reference::new(start.clone()).unwrap();
        let expected = reference.settle();
        let mut board = start.clone();
        assert_eq!(has_run(&board), expected.rounds > 0);
        assert_eq!(settle(&mut board).unwrap(), expected);
        assert_eq!(&board, reference.board());
    }

    #[test]
    fn play_matches_the_reference_on_kernels(recipe in any_size()) {
        let start = recipe.board_at_rest();
        let mut rng = Seed(recipe.seed).rng();
        let mut reference = Reference::new(start.clone()).unwrap();
        let mut simulator = Simulator::new(&start).unwrap();
        let mut as_game = Session::start(Level::new(start.clone(), Rules::default()), Seed(0), &Limits::default()).unwrap().reference().unwrap();
        for _ in 0..8 {
            let mut swaps = legal_swaps(&mut reference);
            assert_eq!(simulator.legal_swaps(), swaps);
            let cell = Cell::new(rng.below(start.rows() + 1), rng.below(start.columns() + 1));
            swaps.extend([Swap::below(cell), Swap::right_of(cell), Swap::new(cell, cell)]);
            let swap = swaps[rng.below(swaps.len())];

            let expected = reference.play(swap);
            let (mut watched, mut candies) = (simulator.clone(), 0);
            assert_eq!(simulator.play(swap), expected);
            assert_eq!(as_game.play(&swap.into(), &mut || Ok(())).map(|effect| effect.cascade), expected.map_err(Into::into));
            assert_eq!(watched.play_watched(swap, |_, _, cells| candies += cells.len()), expected);
            assert_eq!(candies as u64, expected.map_or(0, |cascade| cascade.candies));
            assert_eq!(&simulator.board(), reference.board());
            assert_eq!(as_game.board(), reference.board());
            assert_eq!(watched, simulator);
        }
    }
}

/// Sizes for every packing, and some that fit none.
fn game_size() -> impl Strategy<Value = Recipe> {
    prop_oneof![3 => recipes(1..=9, 1..=9), 3 => recipes(1..=21, 1..=18), 1 => recipes(1..=5, 1..=66)]
}

fn plain_perft(reference: &mut Reference, counts: &mut [PerftCount]) {
    let [count, later @ ..] = counts else { return };
    for swap in legal_swaps(reference) {
        let mut child = reference.clone();
        count.sequences += 1;
        count.chains += child.play(swap).unwrap().chains;
        plain_perft(&mut child, later);
    }
}

/// More boards than any vector has lanes, with their seeds.
fn several(recipe: Recipe) -> (Vec<Board>, Vec<Seed>) {
    let seeds = (0..11).map(|index| Seed(recipe.seed).child(index));
    seeds.map(|seed| (Recipe { seed: seed.0, ..recipe }.board_at_rest(), seed)).unzip()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn perft_matches_the_reference_on_kernels(recipe in game_size()) {
        let board = recipe.board_at_rest();
        let depth = match recipe.rows * recipe.columns {
            ..=30 => 11,
            31..=64 => 4,
            65..=130 => 3,
            _ => 2,
        };
        let mut expected = vec![PerftCount::default(); depth];
        plain_perft(&mut Reference::new(board.clone()).unwrap(), &mut expected);
        let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        one_thread.install(|| assert_eq!(perft(&board, depth, &Limits::default()).unwrap(), expected));
        prop_assert_eq!(perft(&board, depth, &Limits::default()).unwrap(), expected);
    }

    #[test]
    fn random_games_match_the_reference_on_kernels(recipe in game_size(), max_swaps in 0..30u64, max_rounds in 1..12u64) {
        let (boards, seeds) = several(recipe);
        let rules = RandomPlay { colours: recipe.colours, max_swaps, max_rounds };
        let plain = boards.iter().zip(&seeds).map(|(board, &seed)| rules.on_reference(board, seed).unwrap());
        let expected: Vec<_> = plain.collect();
        prop_assert_eq!(random_games(&boards, &seeds, rules).unwrap(), expected);
    }
}

#[test]
fn a_crossing_is_two_chains_that_share_a_candy() {
    let board = Board::from_rows(&[[2, 1, 3, 4], [1, 1, 1, 1], [3, 1, 2, 4]]).unwrap();
    let mut reference = Reference::new(board).unwrap();
    let cascade = reference.settle();
    assert_eq!((cascade.chains, cascade.candies, cascade.triples, cascade.rounds), (2, 6, 3, 1));
    assert_eq!(
        reference.board(),
        &Board::from_rows(&[[0; 4], [2, 0, 3, 4], [3, 0, 2, 4]]).unwrap()
    );
}

#[test]
fn play_refuses_a_board_that_is_not_at_rest() {
    let refusal = |rows: &[[u16; 3]]| {
        Simulator::new(&Board::from_rows(rows).unwrap()).unwrap_err().to_string()
    };
    assert!(refusal(&[[2, 2, 2], [1, 3, 1]]).starts_with("the candy at 0,0 is in a run"));
    assert!(refusal(&[[1, 2, 1], [1, 3, 0]]).starts_with("the candy at 0,2 floats"));
}
