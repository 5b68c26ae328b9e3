//! Collapse: a tap removes a group of one colour, and empty columns close to the left.

use super::grid::{CRUSHED, Grid};
use super::{Marked, Mechanics};
use crate::Result;
use crate::board::{Cell, Fault};
use crate::rules::{Rules, Scoring};

pub(crate) struct CollapseGame;

impl Mechanics for CollapseGame {
    type Move = Cell;

    fn moves(grid: &Grid, taps: &mut Vec<Cell>) {
        let mut unlisted = grid.clone();
        for place in grid.places() {
            if !unlisted.pieces[place].has(CRUSHED) && has_equal_neighbour(grid, place) {
                mark_group(&mut unlisted, place);
                taps.push(grid.cell(place));
            }
        }
    }

    fn begin(grid: &mut Grid, tap: Cell) -> Result<()> {
        let fault = if tap.row >= grid.rows || tap.column >= grid.columns {
            Fault::OutOfRange
        } else if !grid.pieces[grid.place(tap)].is_candy() {
            Fault::NoCandy
        } else if !has_equal_neighbour(grid, grid.place(tap)) {
            Fault::NoGroup
        } else {
            return Ok(());
        };
        Err(fault.in_move(tap))
    }

    fn mark(grid: &mut Grid, tap: Option<Cell>, _: &Rules) -> Marked {
        let Some(tap) = tap else { return Marked::default() };
        Marked { chains: 1, triples: mark_group(grid, grid.place(tap)) - 2, made: Vec::new() }
    }

    fn heuristic(grid: &Grid, scoring: Scoring) -> f64 {
        scoring.tabu_colour_points(grid.colour_counts().into_values())
    }

    fn close_up(grid: &mut Grid) {
        let mut kept = 0;
        for column in 0..grid.columns {
            if grid.pieces[foot(grid, column)].is_candy() {
                if kept < column {
                    grid.column(kept).zip(grid.column(column)).for_each(|(to, from)| {
                        grid.pieces.swap(to, from);
                    });
                }
                kept += 1;
            }
        }
    }

    fn misplaced(grid: &Grid) -> Option<(usize, &'static str)> {
        let is_filled = |place: &usize| grid.pieces[*place].is_candy();
        let feet = (0..grid.columns).map(|column| foot(grid, column));
        Some((feet.skip_while(is_filled).find(is_filled)?, "has an empty column on its left"))
    }

    fn has_moves(grid: &Grid, wanted: usize) -> bool {
        match wanted {
            0 => true,
            1 => grid.places().any(|place| has_equal_neighbour(grid, place)),
            _ => Self::count_moves(grid) >= wanted,
        }
    }
}

/// The lowest place of a column.
fn foot(grid: &Grid, column: usize) -> usize {
    grid.place(Cell::new(grid.rows - 1, column))
}

/// Whether a candy of the same colour lies beside the one at `place`.
fn has_equal_neighbour(grid: &Grid, place: usize) -> bool {
    let colour = grid.pieces[place].colour;
    colour != 0 && grid.beside(place).iter().any(|&other| grid.pieces[other].colour == colour)
}

/// Marks the group that `first` is in, and gives its size.
fn mark_group(grid: &mut Grid, first: usize) -> u64 {
    let (colour, mut waiting, mut size) = (grid.pieces[first].colour, vec![first], 0);
    while let Some(place) = waiting.pop() {
        let piece = &mut grid.pieces[place];
        if piece.colour == colour && !piece.has(CRUSHED) {
            piece.marks |= CRUSHED;
            size += 1;
            waiting.extend(grid.beside(place));
        }
    }
    size
}
