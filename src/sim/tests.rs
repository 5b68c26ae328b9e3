//! Every fast path against the reference simulator, on every instruction set.

use proptest::prelude::*;

use super::lanes::on_every_instruction_set;
use super::testing::{Recipe, recipes, seeded};
use super::*;
use crate::Seed;
use crate::board::{Board, Cell, Swap};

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
    fn settling_matches_the_reference(recipe in any_size()) {
        let start = recipe.any_board();
        let mut reference = Reference::new(start.clone()).unwrap();
        let expected = reference.settle();
        on_every_instruction_set(|| {
            let mut board = start.clone();
            assert_eq!(has_run(&board), expected.rounds > 0);
            assert_eq!(settle(&mut board).unwrap(), expected);
            assert_eq!(&board, reference.board());
        });
    }

    #[test]
    fn play_matches_the_reference(recipe in any_size()) {
        let start = recipe.board_at_rest();
        on_every_instruction_set(|| {
            let mut rng = Seed(recipe.seed).rng();
            let mut reference = Reference::new(start.clone()).unwrap();
            let (mut local, mut simulator) = (reference.clone(), Simulator::new(&start).unwrap());
            for _ in 0..8 {
                let mut swaps = legal_swaps(&mut reference);
                assert_eq!(simulator.legal_swaps(), swaps);
                let cell = Cell::new(rng.below(start.rows() + 1), rng.below(start.columns() + 1));
                swaps.extend([Swap::below(cell), Swap::right_of(cell), Swap::new(cell, cell)]);
                let swap = swaps[rng.below(swaps.len())];

                let expected = reference.play(swap);
                let (mut watched, mut candies) = (simulator.clone(), 0);
                assert_eq!(simulator.play(swap), expected);
                assert_eq!(local.play_locally(swap), expected);
                assert_eq!(watched.play_watched(swap, |_, _, cells| candies += cells.len()), expected);
                assert_eq!(candies as u64, expected.map_or(0, |cascade| cascade.candies));
                assert_eq!(&simulator.board(), reference.board());
                assert_eq!(local.board(), reference.board());
                assert_eq!(watched, simulator);
            }
        });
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
