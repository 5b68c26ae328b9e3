//! Collapse, plainly.

use std::collections::BTreeSet;

use super::geometry::neighbours;
use super::{PlainRules, Removal, upward};
use crate::Result;
use crate::board::{Board, Cell, Fault, Move, Tile};
use crate::rules::{Gauges, Rules};

pub(crate) struct PlainCollapse;

impl PlainRules for PlainCollapse {
    fn moves(&self, board: &Board, _: &Rules, _: &Gauges) -> Vec<Move> {
        let (mut seen, mut taps) = (BTreeSet::new(), Vec::new());
        for cell in board.cells() {
            if board.get(cell) != Tile::Empty && !seen.contains(&cell) {
                let group = group_of(board, cell);
                if group.len() >= 2 {
                    taps.push(cell.into());
                }
                seen.extend(group);
            }
        }
        taps
    }

    fn has_moves(&self, board: &Board, _: &Rules, _: &Gauges) -> bool {
        board.cells().any(|cell| board.get(cell) != Tile::Empty && group_of(board, cell).len() >= 2)
    }

    fn begin(&self, board: &mut Board, step: &Move, _: &Rules, _: &Gauges) -> Result<Removal> {
        let tap = Cell::try_from(step)?;
        if !board.contains(tap) {
            return Err(Fault::OutOfRange.in_move(tap));
        }
        if board.get(tap) == Tile::Empty {
            return Err(Fault::NoCandy.in_move(tap));
        }
        let group = group_of(board, tap);
        if group.len() < 2 {
            return Err(Fault::NoGroup.in_move(tap));
        }
        Ok(Removal { chains: vec![group.len()], cells: group, ..Removal::default() })
    }

    fn after_refill(&self, board: &mut Board) {
        let mut columns: Vec<Vec<Tile>> = (0..board.columns())
            .map(|column| upward(board, column).map(|cell| board.get(cell)).collect())
            .collect();
        columns.sort_by_key(|tiles| tiles.iter().all(|&tile| tile == Tile::Empty));
        for (column, tiles) in columns.into_iter().enumerate() {
            upward(board, column).zip(tiles).for_each(|(cell, tile)| board.set(cell, tile));
        }
    }
}

/// The cells that are joined to `first` by candies like its own.
fn group_of(board: &Board, first: Cell) -> BTreeSet<Cell> {
    let (mut group, mut rim) = (BTreeSet::from([first]), vec![first]);
    while !rim.is_empty() {
        let around = rim.iter().flat_map(|&cell| neighbours(board, cell));
        rim = around
            .filter(|&cell| board.get(cell) == board.get(first) && group.insert(cell))
            .collect();
    }
    group
}
