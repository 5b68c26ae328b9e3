//! Swap: two neighbours change places to make a run.

use super::grid::Grid;
use super::runs::{self, Axes, Squares};
use super::{Marked, Mechanics};
use crate::Result;
use crate::board::Swap;
use crate::rules::{Rules, Scoring};

pub(crate) struct SwapGame;

impl Mechanics for SwapGame {
    type Move = Swap;

    fn moves(grid: &Grid, swaps: &mut Vec<Swap>) {
        for place in grid.places() {
            if is_legal(grid, place, 1) {
                swaps.push(Swap::right_of(grid.cell(place)));
            }
            if is_legal(grid, place, grid.down()) {
                swaps.push(Swap::below(grid.cell(place)));
            }
        }
    }

    fn begin(grid: &mut Grid, swap: Swap) -> Result<()> {
        swap.check_shape(grid.rows, grid.columns)?;
        runs::exchange(grid, swap, |grid, [first, second]| is_legal(grid, first, second - first))
    }

    fn mark(grid: &mut Grid, swap: Option<Swap>, rules: &Rules) -> Marked {
        runs::mark::<Squares>(grid, swap, rules)
    }

    fn heuristic(grid: &Grid, scoring: Scoring) -> f64 {
        scoring.mobility(Self::count_moves(grid))
    }

    #[inline]
    fn is_in_run(grid: &Grid, place: usize) -> bool {
        runs::is_in_run::<Squares>(grid, place)
    }

    fn first_run(grid: &Grid) -> Option<usize> {
        runs::first::<Squares>(grid)
    }

    fn count_moves(grid: &Grid) -> usize {
        grid.places().map(|place| swaps_from(grid, place)).sum()
    }

    fn has_moves(grid: &Grid, wanted: usize) -> bool {
        let mut found = 0;
        grid.places().any(|place| {
            found += swaps_from(grid, place);
            found >= wanted
        })
    }

    fn moves_near(grid: &Grid, centre: usize) -> usize {
        grid.around(centre, 3, 3).map(|place| swaps_from(grid, place)).sum()
    }
}

/// The legal swaps whose first cell is `place`.
#[inline]
fn swaps_from(grid: &Grid, place: usize) -> usize {
    usize::from(is_legal(grid, place, 1)) + usize::from(is_legal(grid, place, grid.down()))
}

/// Whether `first` may be swapped with the place `step` after it, on a board with no run.
#[inline]
fn is_legal(grid: &Grid, first: usize, step: usize) -> bool {
    let second = first + step;
    let (a, b) = (grid.pieces[first], grid.pieces[second]);
    if !(a.is_loose() & b.is_loose()) || grid.has_wall(first, second) {
        return false;
    }
    let across = Squares::all(grid).as_ref()[usize::from(step == 1)];
    let pair = |colour: u16, place: usize| {
        (grid.pieces[place].colour == colour) & (grid.pieces[place + step].colour == colour)
    };
    let makes_run = |colour: u16, ahead: usize, at: usize| {
        (colour != 0) & (pair(colour, ahead) | runs::lines_up::<Squares>(grid, colour, at, across))
    };
    runs::are_a_pair(a, b)
        | makes_run(a.colour, second + step, second)
        | makes_run(b.colour, first - 2 * step, first)
}
