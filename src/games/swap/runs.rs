//! Finding and marking runs.

use super::specials::Blasts;
use crate::games::Marked;
use crate::games::grid::{Grid, IN_COLUMN, IN_ROW};

/// Whether a candy of `colour` at `place` would lie in a run along `step`.
#[inline]
pub(super) fn lines_up(grid: &Grid, colour: u16, place: usize, step: usize) -> bool {
    let same = |place: usize| grid.pieces[place].colour == colour;
    let (before, after) = (same(place - step), same(place + step));
    (before & (after | same(place - 2 * step))) | (after & same(place + 2 * step))
}

/// Whether three equal candies start at `place` and go on along `step`.
#[inline]
pub(super) fn starts_triple(grid: &Grid, place: usize, step: usize) -> bool {
    let colour = |place: usize| grid.pieces[place].colour;
    let first = colour(place);
    (first != 0) & (colour(place + step) == first) & (colour(place + 2 * step) == first)
}

/// Marks every run and the obstacles beside it. Says whether any is more than a lone line of three.
pub(super) fn mark(grid: &mut Grid, blasts: &mut Blasts, marked: &mut Marked) -> bool {
    let mut has_shapes = false;
    for (step, mark) in [(1, IN_ROW), (grid.down(), IN_COLUMN)] {
        for first in grid.places() {
            if !starts_triple(grid, first, step) {
                continue;
            }
            marked.triples += 1;
            marked.chains += u64::from(!grid.pieces[first].has(mark));
            for place in [first, first + step, first + 2 * step] {
                has_shapes |= grid.pieces[place].has(IN_ROW | IN_COLUMN);
                grid.pieces[place].marks |= mark;
                blasts.hit(grid, place);
                for beside in grid.beside(place) {
                    if grid.pieces[beside].is_obstacle() {
                        blasts.hit(grid, beside);
                    }
                }
            }
        }
    }
    has_shapes
}
