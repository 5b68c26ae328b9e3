//! Squares and hexagons, as points whose neighbours are at fixed offsets.

use crate::board::{Board, Cell, Lattice};

/// So far down and to the right. On hexagons, down is in half cells.
pub(super) type Offset = (isize, isize);

/// One way along each line on which runs lie. The vertical line is last.
pub(super) fn directions(lattice: Lattice) -> &'static [Offset] {
    if lattice == Lattice::Hexagonal { &[(-1, 1), (1, 1), (2, 0)] } else { &[(0, 1), (1, 0)] }
}

/// Where a cell is from the top left.
pub(super) fn point(lattice: Lattice, Cell { row, column }: Cell) -> Offset {
    let down = if lattice == Lattice::Hexagonal { 2 * row + column % 2 } else { row };
    (down as isize, column as isize)
}

/// The cell at an offset from another, if it is on the board.
pub(super) fn moved(
    board: &Board,
    lattice: Lattice,
    cell: Cell,
    (down, right): Offset,
) -> Option<Cell> {
    let (y, x) = point(lattice, cell);
    let (y, column) = (usize::try_from(y + down).ok()?, usize::try_from(x + right).ok()?);
    let moved = Cell::new(if lattice == Lattice::Hexagonal { y / 2 } else { y }, column);
    board.contains(moved).then_some(moved)
}

/// The cells that share an edge with `cell`.
pub(super) fn touching(board: &Board, lattice: Lattice, cell: Cell) -> impl Iterator<Item = Cell> {
    let both_ways =
        directions(lattice).iter().flat_map(|&(down, right)| [(down, right), (-down, -right)]);
    both_ways.filter_map(move |offset| moved(board, lattice, cell, offset))
}

/// As [`touching`] on squares, in reading order.
pub(super) fn neighbours(board: &Board, cell: Cell) -> impl Iterator<Item = Cell> {
    let steps = [(-1, 0), (0, -1), (0, 1), (1, 0)];
    steps.into_iter().filter_map(move |step| moved(board, Lattice::Square, cell, step))
}
