//! From strips to candies, one column at a time, so that no second copy of a board is ever needed.

use super::Reduction;
use super::gadgets::{GREEN, YELLOW, background};
use super::layout::Strip;
use crate::board::{Board, Cell};
use crate::{Limits, Result};

impl Reduction {
    /// Builds the board, which takes two bytes a cell.
    pub fn board(&self) -> Board {
        self.board_within(&Limits::default())
            .expect("the size was checked, and nothing can stop it")
    }

    pub(crate) fn board_within(&self, limits: &Limits) -> Result<Board> {
        let (rows, columns) = (self.layout.rows(), self.layout.columns());
        let mut board = Board::empty(rows, columns)?;
        let blank_columns = board.numbers_mut().chunks_exact_mut(rows);
        for (column, (cells, strips)) in blank_columns.zip(self.strips_by_column()).enumerate() {
            limits.check()?;
            limits.report("columns", column as u64, Some(columns as u64));
            paint(column, strips, cells);
        }
        Ok(board)
    }

    /// A cell in which `board`, which has the right size, differs from this reduction's.
    pub(super) fn first_difference(&self, board: &Board) -> Option<Cell> {
        let mut expected = vec![0; board.rows()];
        let columns = board.numbers().chunks_exact(board.rows());
        columns.zip(self.strips_by_column()).enumerate().find_map(|(column, (cells, strips))| {
            paint(column, strips, &mut expected);
            let height = cells.iter().zip(&expected).position(|(found, wanted)| found != wanted)?;
            Some(self.layout.cell(column, height))
        })
    }

    fn strips_by_column(&self) -> Vec<Vec<Strip>> {
        let mut columns = vec![Vec::new(); self.layout.columns()];
        for (part, linked) in self.circuit.parts() {
            for strip in self.layout.strips(part, &linked) {
                columns[strip.column].push(strip);
            }
        }
        columns
    }
}

/// Fills one column from the bottom. Only background cells advance the alternation of background
/// colours, so it is unbroken once the strips have been crushed.
fn paint(column: usize, mut strips: Vec<Strip>, cells: &mut [u16]) {
    strips.sort_unstable_by_key(|strip| strip.height);
    let [mut next, mut other] = background(column);
    let mut colour = |symbol| match symbol {
        b'G' => GREEN,
        b'Y' => YELLOW,
        b'b' => next,
        b'a' => other,
        _ => {
            std::mem::swap(&mut next, &mut other);
            other
        }
    };
    let mut painted = 0;
    for Strip { height, candies, .. } in strips {
        cells[painted..height].fill_with(|| colour(b'.'));
        painted = height + candies.len();
        for (cell, symbol) in cells[height..painted].iter_mut().zip(candies.bytes()) {
            *cell = colour(symbol);
        }
    }
    cells[painted..].fill_with(|| colour(b'.'));
}
