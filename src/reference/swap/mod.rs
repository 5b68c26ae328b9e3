//! Swap, plainly.

mod blasts;
mod runs;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::geometry::{point, touching};
use super::{PlainRules, Removal, is_covered, is_loose};
use crate::Result;
use crate::board::{Board, Cell, Fault, Lattice, Move, Swap};
use crate::rules::{Crush, Gauges, Rules};

pub(crate) struct PlainSwap;

impl PlainRules for PlainSwap {
    fn moves(&self, board: &Board, rules: &Rules, _: &Gauges) -> Vec<Move> {
        let (mut scratch, lattice) = (board.clone(), rules.game.profile().lattice);
        let later = |cell| touching(board, lattice, cell).filter(move |&other| other > cell);
        let swaps =
            board.cells().flat_map(|cell| later(cell).map(move |other| Swap::new(cell, other)));
        let mut legal: Vec<Move> = swaps
            .filter(|&swap| fault(&mut scratch, rules, swap).is_none())
            .map(Move::from)
            .collect();
        legal.sort();
        legal
    }

    fn begin(&self, board: &mut Board, step: &Move, rules: &Rules, _: &Gauges) -> Result<Removal> {
        let swap = Swap::try_from(step)?;
        if let Some(fault) = fault(board, rules, swap) {
            return Err(fault.in_move(swap));
        }
        exchange(board, swap);
        Ok(round(board, Some(swap), rules))
    }

    fn next_round(&self, board: &Board, rules: &Rules) -> Option<Removal> {
        Some(round(board, None, rules)).filter(|removal| !removal.chains.is_empty())
    }
}

/// What is wrong with a swap, whatever its cells hold.
pub(super) fn fault_of_shape(board: &Board, lattice: Lattice, swap: Swap) -> Option<Fault> {
    let [a, b] = swap.cells();
    if !board.contains(a) || !board.contains(b) {
        Some(Fault::OutOfRange)
    } else if touching(board, lattice, a).all(|neighbour| neighbour != b) {
        Some(Fault::NotAdjacent)
    } else {
        None
    }
}

/// What is wrong with a swap, which is found by trying it. The board is left as it was.
fn fault(board: &mut Board, rules: &Rules, swap: Swap) -> Option<Fault> {
    let lattice = rules.game.profile().lattice;
    if let Some(fault) = fault_of_shape(board, lattice, swap) {
        return Some(fault);
    }
    let [a, b] = swap.cells().map(|cell| board.get(cell));
    if is_covered(a) || is_covered(b) {
        return Some(Fault::Locked);
    }
    if !is_loose(a) || !is_loose(b) {
        return Some(Fault::NoCandy);
    }
    if rules.fixtures.walls.contains(&swap) {
        return Some(Fault::Wall);
    }
    exchange(board, swap);
    let makes_run = swap.cells().iter().any(|&cell| runs::passes_through(board, lattice, cell));
    exchange(board, swap);
    (!makes_run && !blasts::is_pair(a, b)).then_some(Fault::NoRun)
}

fn exchange(board: &mut Board, swap: Swap) {
    let [a, b] = swap.cells();
    let (at_a, at_b) = (board.get(a), board.get(b));
    board.set(a, at_b);
    board.set(b, at_a);
}

pub(super) fn is_in_square_run(board: &Board, cell: Cell) -> bool {
    runs::passes_through(board, Lattice::Square, cell)
}

pub(super) fn round(board: &Board, swap: Option<Swap>, rules: &Rules) -> Removal {
    let lattice = rules.game.profile().lattice;
    let mut runs = runs::all(board, lattice);
    if rules.crush == Crush::LowestFirst {
        runs.sort_by_key(|run| {
            let [first, last] = [run[0], run[run.len() - 1]].map(|end| point(lattice, end));
            (Reverse(first.0.max(last.0)), first.1, first.1 == last.1, last.0 > first.0)
        });
        runs.truncate(1);
    }
    let in_runs: BTreeSet<Cell> = runs.iter().flatten().copied().collect();
    let mut cells = blasts::spread(board, lattice, in_runs.clone(), swap);
    let beside = in_runs.iter().flat_map(|&cell| touching(board, lattice, cell));
    cells.extend(beside.filter(|&cell| board.get(cell).part().is_some_and(|it| it.is_hit_beside)));
    Removal {
        outside: None,
        cells,
        chains: runs.iter().map(Vec::len).collect(),
        made: if rules.specials { runs::specials(board, lattice, &runs, swap) } else { Vec::new() },
    }
}
