//! Shift, plainly.

use super::{PlainRules, Removal, is_loose, swap};
use crate::Result;
use crate::board::{Board, Cell, Fault, Move, Shift, Tile};
use crate::rules::{Gauges, Rules};

pub(crate) struct PlainShift;

impl PlainRules for PlainShift {
    fn moves(&self, board: &Board, _: &Rules, _: &Gauges) -> Vec<Move> {
        let shifts = board.cells().map(|cell| Shift { row: cell.row, by: cell.column });
        shifts.filter(|&shift| shifted(board, shift).is_ok()).map(Move::from).collect()
    }

    fn begin(&self, board: &mut Board, step: &Move, rules: &Rules, _: &Gauges) -> Result<Removal> {
        let shift = Shift::try_from(step)?;
        *board = shifted(board, shift).map_err(|fault| fault.in_move(shift))?;
        Ok(swap::round(board, None, rules))
    }

    fn next_round(&self, board: &Board, rules: &Rules) -> Option<Removal> {
        swap::PlainSwap.next_round(board, rules)
    }
}

fn shifted(board: &Board, Shift { row, by }: Shift) -> Result<Board, Fault> {
    let width = board.columns();
    if row >= board.rows() {
        return Err(Fault::OutOfRange);
    } else if by == 0 || by >= width {
        return Err(Fault::NoSuchShift);
    }
    let tiles: Vec<Tile> = (0..width).map(|column| board.get(Cell::new(row, column))).collect();
    if !tiles.iter().all(|&tile| is_loose(tile)) {
        return Err(Fault::BrokenRow);
    }
    let mut after = board.clone();
    for (column, tile) in tiles.into_iter().enumerate() {
        after.set(Cell::new(row, (column + by) % width), tile);
    }
    let is_in_run = |column| swap::is_in_square_run(&after, Cell::new(row, column));
    if (0..width).any(is_in_run) { Ok(after) } else { Err(Fault::NoRun) }
}
