//! Swap, plainly.

mod blasts;
mod runs;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::gravity::is_loose;
use super::{PlainRules, Removal, neighbours};
use crate::Result;
use crate::board::{Board, Cell, Fault, Move, Swap, Tile};
use crate::rules::{Crush, Rules};

pub(crate) struct Game;

impl PlainRules for Game {
    fn moves(&self, board: &Board) -> Vec<Move> {
        let mut scratch = board.clone();
        let swaps = board.cells().flat_map(|cell| [Swap::right_of(cell), Swap::below(cell)]);
        swaps.filter(|&swap| fault(&mut scratch, swap).is_none()).map(Move::from).collect()
    }

    fn first_round(&self, board: &mut Board, step: &Move, rules: &Rules) -> Result<Removal> {
        let swap = Swap::try_from(step)?;
        if let Some(fault) = fault(board, swap) {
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
pub(super) fn fault_of_shape(board: &Board, swap: Swap) -> Option<Fault> {
    let [a, b] = swap.cells();
    if !board.contains(a) || !board.contains(b) {
        Some(Fault::OutOfRange)
    } else if neighbours(board, a).all(|neighbour| neighbour != b) {
        Some(Fault::NotAdjacent)
    } else {
        None
    }
}

/// What is wrong with a swap, which is found by trying it. The board is left as it was.
fn fault(board: &mut Board, swap: Swap) -> Option<Fault> {
    if let Some(fault) = fault_of_shape(board, swap) {
        return Some(fault);
    }
    let [a, b] = swap.cells().map(|cell| board.get(cell));
    if matches!((a, b), (Tile::Locked(_), _) | (_, Tile::Locked(_))) {
        return Some(Fault::Locked);
    }
    if !is_loose(a) || !is_loose(b) {
        return Some(Fault::NoCandy);
    }
    exchange(board, swap);
    let makes_run = swap.cells().iter().any(|&cell| runs::passes_through(board, cell));
    exchange(board, swap);
    (!makes_run && !blasts::is_pair(a, b)).then_some(Fault::NoRun)
}

fn exchange(board: &mut Board, swap: Swap) {
    let [a, b] = swap.cells();
    let (at_a, at_b) = (board.get(a), board.get(b));
    board.set(a, at_b);
    board.set(b, at_a);
}

fn round(board: &Board, swap: Option<Swap>, rules: &Rules) -> Removal {
    let mut runs = runs::all(board);
    if rules.crush == Crush::LowestFirst {
        runs.sort_by_key(|run| {
            let (first, last) = (run[0], run[run.len() - 1]);
            (Reverse(last.row), first.column, first.column == last.column)
        });
        runs.truncate(1);
    }
    let mut marked: BTreeSet<Cell> = runs.iter().flatten().copied().collect();
    let beside = runs.iter().flatten().flat_map(|&cell| neighbours(board, cell));
    marked.extend(beside.filter(|&cell| {
        matches!(board.get(cell), Tile::Blocker | Tile::Layered(_) | Tile::Chocolate)
    }));
    Removal {
        cells: blasts::spread(board, marked, swap),
        chains: runs.iter().map(Vec::len).collect(),
        made: if rules.specials { runs::specials(board, &runs, swap) } else { Vec::new() },
    }
}
