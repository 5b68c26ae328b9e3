//! From strips to candies, one column at a time, so that no second copy of a board is ever needed.

use super::gadgets::{GREEN, YELLOW, background};
use super::layout::Strip;
use super::{BoardSize, Reduction};
use crate::board::{Board, Cell};
use crate::{Error, Limits, Result};

impl Reduction {
    /// Builds the board, which takes two bytes a cell.
    pub fn board(&self) -> Board {
        self.board_within(&Limits::default())
            .expect("the size was checked, and nothing can stop it")
    }

    pub(crate) fn board_within(&self, limits: &Limits) -> Result<Board> {
        board(self.size(), self.strips(), limits)
    }

    /// A cell in which `board`, which has the right size, differs from this reduction's.
    pub(super) fn first_difference(&self, board: &Board) -> Result<Option<Cell>> {
        let mut expected = vec![0; board.rows()];
        let columns = board.numbers().chunks_exact(board.rows());
        for (column, (cells, strips)) in
            columns.zip(by_column(self.size(), self.strips())).enumerate()
        {
            paint(column, strips, &mut expected)?;
            if let Some(height) = cells.iter().zip(&expected).position(|(found, own)| found != own)
            {
                return Ok(Some(self.layout.cell(column, height)));
            }
        }
        Ok(None)
    }

    pub(super) fn strips(&self) -> impl Iterator<Item = Strip> {
        self.circuit.parts().flat_map(|(part, linked)| self.layout.strips(part, &linked))
    }
}

/// The background with `strips` set into it.
pub(super) fn board(
    size: BoardSize,
    strips: impl Iterator<Item = Strip>,
    limits: &Limits,
) -> Result<Board> {
    let mut board = Board::empty(size.rows, size.columns)?;
    let blank_columns = board.numbers_mut().chunks_exact_mut(size.rows);
    for (column, (cells, strips)) in blank_columns.zip(by_column(size, strips)).enumerate() {
        limits.check()?;
        limits.report("columns", column as u64, Some(size.columns as u64));
        paint(column, strips, cells)?;
    }
    Ok(board)
}

fn by_column(size: BoardSize, strips: impl Iterator<Item = Strip>) -> Vec<Vec<Strip>> {
    let mut columns = vec![Vec::new(); size.columns];
    strips.for_each(|strip| columns[strip.column].push(strip));
    columns
}

/// Fills one column from the bottom. Only background cells advance the alternation of background
/// colours, so it is unbroken once the strips have been crushed.
fn paint(column: usize, mut strips: Vec<Strip>, cells: &mut [u16]) -> Result<()> {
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
    for strip @ &Strip { height, ref candies, .. } in &strips {
        if height < painted || strip.end() > cells.len() {
            return Err(Error::check(format!("column {column} has no room for {candies}")));
        }
        cells[painted..height].fill_with(|| colour(b'.'));
        painted = strip.end();
        for (cell, symbol) in cells[height..painted].iter_mut().zip(candies.bytes()) {
            *cell = colour(symbol);
        }
    }
    cells[painted..].fill_with(|| colour(b'.'));
    Ok(())
}
