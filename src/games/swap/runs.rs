//! Finding and marking runs.

use super::specials::Blasts;
use crate::games::Marked;
use crate::games::grid::{Grid, IN_COLUMN, IN_ROW};
use crate::rules::Crush;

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

/// Marks the runs that go, and the obstacles beside them. Says whether any is more than a lone line
/// of three.
pub(super) fn mark(
    grid: &mut Grid,
    crush: Crush,
    blasts: &mut Blasts,
    marked: &mut Marked,
) -> bool {
    let mut has_shapes = false;
    if crush == Crush::LowestFirst {
        let Some((mut first, step, mark)) = lowest_chain(grid) else { return false };
        while starts_triple(grid, first, step) {
            has_shapes |= mark_triple(grid, first, (step, mark), blasts, marked);
            first += step;
        }
        return has_shapes;
    }
    for (step, mark) in [(1, IN_ROW), (grid.down(), IN_COLUMN)] {
        for first in grid.places() {
            if starts_triple(grid, first, step) {
                has_shapes |= mark_triple(grid, first, (step, mark), blasts, marked);
            }
        }
    }
    has_shapes
}

/// The first place, the step and the mark of the chain that goes before all others.
fn lowest_chain(grid: &Grid) -> Option<(usize, usize, u8)> {
    let down = grid.down();
    grid.column(0).flat_map(|left| left..left + grid.columns).find_map(|place| {
        if starts_triple(grid, place, 1) {
            return Some((place, 1, IN_ROW));
        }
        let upward = (2..).map_while(|rows| place.checked_sub(rows * down));
        let top = upward.take_while(|&first| starts_triple(grid, first, down)).last()?;
        Some((top, down, IN_COLUMN))
    })
}

/// Marks one line of three, and says whether it shares a candy with another.
#[inline]
fn mark_triple(
    grid: &mut Grid,
    first: usize,
    (step, mark): (usize, u8),
    blasts: &mut Blasts,
    marked: &mut Marked,
) -> bool {
    let mut is_shared = false;
    marked.triples += 1;
    marked.chains += u64::from(!grid.pieces[first].has(mark));
    for place in [first, first + step, first + 2 * step] {
        is_shared |= grid.pieces[place].has(IN_ROW | IN_COLUMN);
        grid.pieces[place].marks |= mark;
        blasts.hit(grid, place);
        for beside in grid.beside(place) {
            if grid.pieces[beside].is_obstacle() {
                blasts.hit(grid, beside);
            }
        }
    }
    is_shared
}
