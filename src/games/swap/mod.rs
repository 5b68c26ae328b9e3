//! Swap: two neighbours change places to make a run.

mod runs;
mod specials;

use specials::Blasts;

use super::grid::{Grid, Kind};
use super::{Marked, Mechanics};
use crate::Result;
use crate::board::{Fault, Swap};
use crate::rules::{Rules, Scoring};

pub(crate) struct Game;

impl Mechanics for Game {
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
        let [first, second] = swap.cells().map(|cell| grid.place(cell));
        if !grid.pieces[first].is_loose() || !grid.pieces[second].is_loose() {
            let is_locked =
                [first, second].iter().any(|&place| grid.pieces[place].kind == Kind::Locked);
            return Err(swap
                .illegal(if is_locked { Fault::Locked } else { Fault::NoCandy })
                .into());
        }
        if !is_legal(grid, first, second - first) {
            return Err(swap.illegal(Fault::NoRun).into());
        }
        grid.pieces.swap(first, second);
        Ok(())
    }

    fn mark(grid: &mut Grid, swap: Option<Swap>, rules: &Rules) -> Marked {
        let swapped = swap.map(|swap| swap.cells().map(|cell| grid.place(cell)));
        let (mut marked, mut blasts) = (Marked::default(), Blasts::default());
        if let Some(swapped) = swapped {
            blasts.combine(grid, swapped);
        }
        let has_shapes = runs::mark(grid, rules.crush, &mut blasts, &mut marked);
        if rules.specials && has_shapes {
            marked.made = specials::made_by_runs(grid, swapped);
        }
        blasts.fire(grid);
        marked
    }

    fn heuristic(grid: &Grid, scoring: Scoring) -> f64 {
        scoring.mobility(Self::count_moves(grid))
    }

    #[inline]
    fn is_in_run(grid: &Grid, place: usize) -> bool {
        let colour = grid.pieces[place].colour;
        let along = |step| runs::lines_up(grid, colour, place, step);
        colour != 0 && along(1) | along(grid.down())
    }

    fn first_run(grid: &Grid) -> Option<usize> {
        let starts = |place, step| runs::starts_triple(grid, place, step);
        grid.places().find(|&place| starts(place, 1) | starts(place, grid.down()))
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
    if !(a.is_loose() & b.is_loose()) {
        return false;
    }
    let across = grid.down() + 1 - step;
    let pair = |colour: u16, place: usize| {
        (grid.pieces[place].colour == colour) & (grid.pieces[place + step].colour == colour)
    };
    let makes_run = |colour: u16, ahead: usize, at: usize| {
        (colour != 0) & (pair(colour, ahead) | runs::lines_up(grid, colour, at, across))
    };
    specials::are_a_pair(a, b)
        | makes_run(a.colour, second + step, second)
        | makes_run(b.colour, first - 2 * step, first)
}
