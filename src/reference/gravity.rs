//! Falling, one tile and one cell at a time.

use super::geometry::moved;
use super::{is_candy, upward};
use crate::board::{Board, Cell, Lattice, Tile};
use crate::rules::{Gravity, Rules};

pub(super) fn is_loose(tile: Tile) -> bool {
    is_candy(tile) || tile == Tile::Ingredient
}

fn is_fixed(tile: Tile) -> bool {
    !is_loose(tile) && tile != Tile::Empty
}

/// Brings the board to rest, with new tiles from `spawn`. Gives the ingredients that left, and the
/// columns that were given a tile.
pub(super) fn settle(
    board: &mut Board,
    rules: &Rules,
    mut spawn: impl FnMut(usize) -> Option<Tile>,
) -> (u64, Vec<usize>) {
    let (gravity, mut left, mut fed) = (rules.gravity, 0, Vec::new());
    loop {
        (0..board.columns()).for_each(|column| stack(board, column, gravity));
        let exits = (0..board.columns()).filter_map(|column| lowest_cell(board, column));
        let leaving: Vec<Cell> =
            exits.filter(|&cell| board.get(cell) == Tile::Ingredient).collect();
        leaving.iter().for_each(|&cell| board.set(cell, Tile::Empty));
        left += leaving.len() as u64;
        if !leaving.is_empty() {
            continue;
        }
        for column in 0..board.columns() {
            for cell in upward(board, column) {
                let is_open = board.get(cell) == Tile::Empty
                    && (gravity == Gravity::Past || !is_sheltered(board, cell));
                if let Some(tile) = is_open.then(|| spawn(column)).flatten() {
                    board.set(cell, tile);
                    fed.push(column);
                }
            }
        }
        if gravity == Gravity::Past || !slide(board, rules.game.profile().lattice) {
            return (left, fed);
        }
    }
}

pub(super) fn lowest_cell(board: &Board, column: usize) -> Option<Cell> {
    upward(board, column).find(|&cell| board.get(cell) != Tile::Hole)
}

/// The highest cell of a column that a loose tile can be in.
pub(super) fn highest_open_cell(board: &Board, column: usize) -> Option<Cell> {
    upward(board, column).filter(|&cell| !is_fixed(board.get(cell))).last()
}

/// Stacks the loose tiles of a column, or of each stretch of it between fixed cells.
fn stack(board: &mut Board, column: usize, gravity: Gravity) {
    let mut stretches = vec![Vec::new()];
    for cell in upward(board, column) {
        match (is_fixed(board.get(cell)), gravity) {
            (false, _) => stretches.last_mut().into_iter().for_each(|stretch| stretch.push(cell)),
            (true, Gravity::Around) => stretches.push(Vec::new()),
            (true, Gravity::Past) => {}
        }
    }
    for cells in stretches {
        let tiles: Vec<Tile> =
            cells.iter().map(|&cell| board.get(cell)).filter(|&tile| is_loose(tile)).collect();
        for (height, cell) in cells.into_iter().enumerate() {
            board.set(cell, tiles.get(height).copied().unwrap_or(Tile::Empty));
        }
    }
}

/// Whether a fixed cell stands between `cell` and the top of its column.
fn is_sheltered(board: &Board, cell: Cell) -> bool {
    let above = (0..cell.row).map(|row| board.get(Cell::new(row, cell.column)));
    above.skip_while(|&tile| tile == Tile::Hole).any(is_fixed)
}

fn slide(board: &mut Board, lattice: Lattice) -> bool {
    let before = board.clone();
    for row in (0..board.rows()).rev() {
        for cell in (0..board.columns()).map(|column| Cell::new(row, column)) {
            let loose = |above: &Cell| is_loose(board.get(*above));
            let loose_above = |right| moved(board, lattice, cell, (-1, right)).filter(loose);
            if board.get(cell) == Tile::Empty
                && moved(board, Lattice::Square, cell, (-1, 0)).filter(loose).is_none()
                && let Some(from) = loose_above(-1).or(loose_above(1))
                && is_sheltered(board, cell)
            {
                board.set(cell, board.get(from));
                board.set(from, Tile::Empty);
            }
        }
    }
    *board != before
}
