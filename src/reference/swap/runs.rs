//! Runs, and the special candies that their shapes make.

use std::collections::{BTreeMap, BTreeSet};

use crate::board::{Board, Cell, Lattice, Special, Swap, Tile};
use crate::reference::geometry::{Offset, directions, moved, point};
use crate::reference::is_covered;

/// Three or more cells of one colour in a line, from the left or the top, that cannot be extended.
pub(super) type Run = Vec<Cell>;

/// The cells after `cell` in one direction, for as long as they have its colour.
fn alike_beyond(
    board: &Board,
    lattice: Lattice,
    cell: Cell,
    (down, right): Offset,
) -> impl Iterator<Item = Cell> {
    let colour = board.get(cell).colour();
    let line =
        (1..).map_while(move |steps| moved(board, lattice, cell, (steps * down, steps * right)));
    line.take_while(move |&other| colour.is_some() && board.get(other).colour() == colour)
}

pub(super) fn passes_through(board: &Board, lattice: Lattice, cell: Cell) -> bool {
    let count = |down, right| alike_beyond(board, lattice, cell, (down, right)).count();
    directions(lattice).iter().any(|&(down, right)| count(down, right) + count(-down, -right) >= 2)
}

/// Every run, by its first cell. Of several from one cell, the vertical one comes last.
pub(super) fn all(board: &Board, lattice: Lattice) -> Vec<Run> {
    let mut runs = Vec::new();
    for cell in board.cells() {
        for &(down, right) in directions(lattice) {
            let beyond = |down, right| alike_beyond(board, lattice, cell, (down, right));
            if beyond(-down, -right).next().is_none() && beyond(down, right).count() >= 2 {
                runs.push([cell].into_iter().chain(beyond(down, right)).collect());
            }
        }
    }
    runs
}

/// The special candy of each shape that makes one, with its cell.
pub(super) fn specials(
    board: &Board,
    lattice: Lattice,
    runs: &[Run],
    swap: Option<Swap>,
) -> Vec<(Cell, Tile)> {
    let mut runs_at: BTreeMap<Cell, Vec<usize>> = BTreeMap::new();
    for (number, run) in runs.iter().enumerate() {
        run.iter().for_each(|&cell| runs_at.entry(cell).or_default().push(number));
    }
    let (mut unshaped, mut made): (BTreeSet<usize>, _) = ((0..runs.len()).collect(), Vec::new());
    while let Some(first) = unshaped.pop_first() {
        let (mut shape, mut followed) = (vec![first], 0);
        while let Some(&number) = shape.get(followed) {
            let crossing = runs[number].iter().flat_map(|cell| &runs_at[cell]);
            shape.extend(crossing.filter(|other| unshaped.remove(other)));
            followed += 1;
        }
        shape.sort_unstable();
        let cells = || shape.iter().flat_map(|&number| runs[number].iter().copied());
        let length = shape.iter().map(|&number| runs[number].len()).max().unwrap_or(0);
        let longest = shape.iter().map(|&number| &runs[number]).find(|run| run.len() == length);
        let (Some(longest), Some(colour)) = (longest, board.get(runs[first][0]).colour()) else {
            continue;
        };
        let middle = longest[(length - 1) / 2];
        let (usual, tile) = if length >= 5 {
            (middle, Tile::ColourBomb)
        } else if let Some(crossing) = cells().filter(|cell| runs_at[cell].len() >= 2).min() {
            (crossing, Tile::Special(colour, Special::Bomb))
        } else if length == 3 {
            continue;
        } else {
            let [from, to] = [longest[0], longest[1]].map(|cell| point(lattice, cell));
            let stripe = match (to.0 - from.0, to.1 - from.1) {
                (0, _) => Special::StripedRow,
                (_, 0) => Special::StripedColumn,
                (..0, _) => Special::StripedRising,
                _ => Special::StripedFalling,
            };
            (middle, Tile::Special(colour, stripe))
        };
        let swapped = cells().filter(|cell| swap.is_some_and(|swap| swap.cells().contains(cell)));
        let is_free = |cell: &Cell| !is_covered(board.get(*cell));
        let cell = swapped.min().or(Some(usual).filter(is_free)).or(cells().filter(is_free).min());
        made.extend(cell.map(|cell| (cell, tile)));
    }
    made
}
