//! Shift: a whole row rotates to make a run.

use super::grid::{Grid, Piece};
use super::runs::{self, Axes, Squares};
use super::{Marked, Mechanics};
use crate::Result;
use crate::board::{Cell, Fault, Shift};
use crate::rules::{Rules, Scoring};

pub(crate) struct ShiftGame;

impl Mechanics for ShiftGame {
    type Move = Shift;

    fn moves(grid: &Grid, shifts: &mut Vec<Shift>) {
        shifts.extend(legal_shifts(grid, 0..grid.rows));
    }

    fn begin(grid: &mut Grid, shift: Shift) -> Result<()> {
        shift.check_range(grid.rows, grid.columns)?;
        if !can_turn(grid, shift.row) {
            return Err(Fault::BrokenRow.in_move(shift));
        } else if !makes_run(grid, shift) {
            return Err(Fault::NoRun.in_move(shift));
        }
        let left = grid.place(Cell::new(shift.row, 0));
        grid.pieces[left..][..grid.columns].rotate_right(shift.by);
        Ok(())
    }

    fn mark(grid: &mut Grid, _: Option<Shift>, rules: &Rules) -> Marked {
        runs::mark::<Squares>(grid, None, rules)
    }

    fn heuristic(grid: &Grid, scoring: Scoring) -> f64 {
        scoring.mobility(Self::count_moves(grid))
    }

    fn is_in_run(grid: &Grid, place: usize) -> bool {
        runs::is_in_run::<Squares>(grid, place)
    }

    fn first_run(grid: &Grid) -> Option<usize> {
        runs::first::<Squares>(grid)
    }

    fn has_moves(grid: &Grid, wanted: usize) -> bool {
        legal_shifts(grid, 0..grid.rows).take(wanted).count() == wanted
    }

    fn moves_near(grid: &Grid, place: usize) -> usize {
        let row = grid.cell(place).row;
        legal_shifts(grid, row.saturating_sub(2)..grid.rows.min(row + 3)).count()
    }
}

fn legal_shifts(grid: &Grid, rows: impl Iterator<Item = usize>) -> impl Iterator<Item = Shift> {
    rows.filter(|&row| can_turn(grid, row))
        .flat_map(|row| (1..grid.columns).map(move |by| Shift { row, by }))
        .filter(|&shift| makes_run(grid, shift))
}

fn pieces_of(grid: &Grid, row: usize) -> &[Piece] {
    &grid.pieces[grid.place(Cell::new(row, 0))..][..grid.columns]
}

fn can_turn(grid: &Grid, row: usize) -> bool {
    pieces_of(grid, row).iter().all(|piece| piece.is_loose())
}

fn makes_run(grid: &Grid, Shift { row, by }: Shift) -> bool {
    let (staying, wrapping) = pieces_of(grid, row).split_at(grid.columns - by);
    let (vertical, mut before) = (Squares::all(grid).as_ref()[1], [0; 2]);
    let mut turned = wrapping.iter().chain(staying).zip(grid.place(Cell::new(row, 0))..);
    turned.any(|(&Piece { colour, .. }, place)| {
        let ends_triple = before == [colour; 2];
        before = [before[1], colour];
        colour != 0 && (ends_triple || runs::lines_up::<Squares>(grid, colour, place, vertical))
    })
}
