//! Slide, plainly.

use super::{Next, PlainRules, Removal, Settled};
use crate::Result;
use crate::board::{Board, Cell, Fault, Move, MoveForm, Tile};
use crate::rules::{Ending, Gauges, Rules, Spawner};

pub(crate) struct PlainSlide;

impl PlainRules for PlainSlide {
    fn moves(&self, board: &Board, _: &Rules, _: &Gauges) -> Vec<Move> {
        let mut moves = Vec::new();
        for piece in (0..board.rows()).flat_map(|row| pieces(board, row)) {
            let ends = (0..board.columns()).map(|column| Cell::new(piece[0].row, column));
            let free = ends.filter(|&to| can_slide(board, &piece, to));
            moves.extend(free.map(|to| Move::through([piece[0], to])));
        }
        moves
    }

    fn begin(&self, board: &mut Board, step: &Move, rules: &Rules, _: &Gauges) -> Result<Removal> {
        let &[from, to] = step.cells() else { return Err(step.misshapen(MoveForm::Slide)) };
        if !board.contains(from) || !board.contains(to) {
            return Err(Fault::OutOfRange.in_move(step));
        }
        let piece = pieces(board, from.row).into_iter().find(|piece| piece[0] == from);
        let piece = piece.ok_or_else(|| Fault::NoPiece.in_move(step))?;
        if !can_slide(board, &piece, to) {
            return Err(Fault::Blocked.in_move(step));
        }
        put(board, &piece, to);
        self.fall(board);
        Ok(self.next_round(board, rules).unwrap_or_default())
    }

    fn next_round(&self, board: &Board, _: &Rules) -> Option<Removal> {
        let is_full = |&row: &usize| row_of(board, row).all(|cell| board.get(cell) != Tile::Empty);
        let full: Vec<usize> = (0..board.rows()).filter(is_full).collect();
        let cells = full.iter().flat_map(|&row| row_of(board, row)).collect();
        let chains = vec![board.columns(); full.len()];
        (!full.is_empty()).then_some(Removal { cells, chains, ..Removal::default() })
    }

    fn fall(&self, board: &mut Board) -> bool {
        let mut has_fallen = true;
        while std::mem::take(&mut has_fallen) {
            for row in 0..board.rows() - 1 {
                for piece in pieces(board, row) {
                    let under = |cell: &Cell| Cell::new(row + 1, cell.column);
                    if piece.iter().all(|cell| board.get(under(cell)) == Tile::Empty) {
                        put(board, &piece, under(&piece[0]));
                        has_fallen = true;
                    }
                }
            }
        }
        true
    }

    fn after_rounds(&self, Settled { board, rules, source, is_first, .. }: Settled) -> Next {
        let holds_any = |row| row_of(board, row).any(|cell| board.get(cell) != Tile::Empty);
        let Some(source) = source.filter(|_| rules.spawner != Spawner::None) else {
            return Next::Rest;
        };
        if !is_first && holds_any(board.rows() - 1) {
            return Next::Rest;
        } else if holds_any(0) {
            return Next::End(Ending::Lost);
        }
        let (width, mut new) = (board.columns(), Vec::new());
        while !new.contains(&0) || new.iter().all(|&cell| cell == 0) {
            new.clear();
            while new.len() < width {
                if source.rng.below(4) == 0 {
                    new.push(0);
                } else if let Some(drawn) = source.next(&rules.spawner, 0) {
                    let room = (width - new.len()).min(width - 1) as u16;
                    let piece = drawn.number().min(room);
                    new.extend(vec![piece; piece.into()]);
                }
            }
        }
        for cell in board.cells() {
            let below = Cell::new(cell.row + 1, cell.column);
            let risen = if board.contains(below) {
                board.get(below)
            } else {
                Tile::from_number(new[cell.column])
            };
            board.set(cell, risen);
        }
        self.fall(board);
        Next::MoreRounds
    }
}

fn row_of(board: &Board, row: usize) -> impl Iterator<Item = Cell> + use<> {
    (0..board.columns()).map(move |column| Cell::new(row, column))
}

/// The cells of each piece of a row.
fn pieces(board: &Board, row: usize) -> Vec<Vec<Cell>> {
    let (mut cells, mut pieces) = (row_of(board, row), Vec::new());
    while let Some(left) = cells.next() {
        if let Some(width) = board.get(left).colour() {
            let rest = cells.by_ref().take(usize::from(width.number()) - 1);
            pieces.push([left].into_iter().chain(rest).collect());
        }
    }
    pieces
}

fn can_slide(board: &Board, piece: &[Cell], to: Cell) -> bool {
    let from = piece[0];
    let mut swept = from.column.min(to.column)..from.column.max(to.column) + piece.len();
    let is_free =
        |cell| board.contains(cell) && (piece.contains(&cell) || board.get(cell) == Tile::Empty);
    to.row == from.row && to != from && swept.all(|column| is_free(Cell::new(from.row, column)))
}

/// Moves a piece so that its left end is at `to`.
fn put(board: &mut Board, piece: &[Cell], to: Cell) {
    let tile = board.get(piece[0]);
    piece.iter().for_each(|&cell| board.set(cell, Tile::Empty));
    (0..piece.len()).for_each(|offset| board.set(Cell::new(to.row, to.column + offset), tile));
}
