//! Prints how the searches do on random 8x8 boards of six colours, with no refill.
//!
//! With the argument `whole` it solves 100 boards with no limit on swaps instead.

mod common;

use common::{on_threads, random_board, timed};
use match3_lab::board::{Board, Swap};
use match3_lab::search::{Algorithm, Answer, Objective, Query, solve_board};
use match3_lab::{Limits, Seed};

const SWAPS: usize = 10;

fn boards(count: u64) -> Vec<Board> {
    (0..count).map(|seed| random_board(8, 8, 6, Seed(seed))).collect()
}

fn search(board: &Board, query: Query, algorithm: Algorithm) -> Answer<Swap> {
    let limits = Limits::default().with_memory(4 << 30);
    solve_board(board, Objective::default(), &query, algorithm, &limits).unwrap()
}

fn ten_swaps() {
    let boards = boards(20);
    let search_all = |algorithm| -> Vec<_> {
        boards
            .iter()
            .map(|board| search(board, Query::default().max_moves(SWAPS), algorithm))
            .collect()
    };
    let total = |answers: &[Answer<Swap>]| answers.iter().map(|answer| answer.score.0).sum::<u64>();

    let exact = search_all(Algorithm::Exact);
    assert!(exact.iter().all(|answer| answer.optimal));

    let beams = [100, 1000, 10_000].map(|width| Algorithm::Beam { width });
    let trees = [10_000, 100_000].map(|iterations| Algorithm::Mcts { iterations, seed: Seed(0) });
    for algorithm in beams.into_iter().chain(trees) {
        let (time, answers) = timed(|| on_threads(1, || search_all(algorithm)));
        let (found, optimum) = (total(&answers), total(&exact));
        let share = 100.0 * found as f64 / optimum as f64;
        println!(
            "{algorithm:?}: {found} of {optimum} chains, {share:.1}%, {time:.2?} on one thread"
        );
    }
}

fn whole_games() {
    let solve = |board| search(board, Query::default(), Algorithm::Exact);
    let boards = boards(100);
    let (time, answers) = timed(|| boards.iter().map(solve).collect::<Vec<_>>());
    let solved = answers.iter().filter(|answer| answer.optimal).count();
    let mut nodes: Vec<_> = answers.iter().map(|answer| answer.nodes).collect();
    nodes.sort_unstable();
    println!(
        "solved {solved} of 100 in {time:.1?}; nodes: median {}, most {}",
        nodes[50], nodes[99]
    );
}

fn main() {
    if std::env::args().any(|argument| argument == "whole") { whole_games() } else { ten_swaps() }
}
