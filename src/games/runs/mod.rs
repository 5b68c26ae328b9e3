//! Finding and marking runs, for every game in which they go by themselves.

mod axes;
mod specials;

use std::cmp::Reverse;

use axes::alike;
pub(crate) use axes::{Axes, Axis, Hexagons, Squares};
use specials::Blasts;
pub(super) use specials::are_a_pair;

use super::Marked;
use super::grid::{CRUSHED, Grid, IN_RUN, Kind};
use crate::Result;
use crate::board::{Fault, Swap};
use crate::rules::{Crush, Rules};

/// Whether a candy of `colour` at `place` would lie in a run along `axis`.
#[inline(always)]
pub(super) fn lines_up<A: Axes>(grid: &Grid, colour: u16, place: usize, axis: Axis) -> bool {
    let line = A::line(grid, place, axis);
    let same = |index: usize| grid.pieces[line[index]].colour == colour;
    (same(1) & (same(3) | same(0))) | (same(3) & same(4))
}

/// Whether three equal candies start at `place` and go on along `axis`.
#[inline(always)]
fn starts_triple<A: Axes>(grid: &Grid, place: usize, axis: Axis) -> bool {
    let line = A::line(grid, place, axis);
    let colour = |index: usize| grid.pieces[line[index]].colour;
    (colour(2) != 0) & (colour(3) == colour(2)) & (colour(4) == colour(2))
}

#[inline]
pub(super) fn is_in_run<A: Axes>(grid: &Grid, place: usize) -> bool {
    let colour = grid.pieces[place].colour;
    let along = |found, &axis| found | lines_up::<A>(grid, colour, place, axis);
    colour != 0 && A::all(grid).as_ref().iter().fold(false, along)
}

/// The first place at which a run starts.
#[inline]
pub(super) fn first<A: Axes>(grid: &Grid) -> Option<usize> {
    let axes = A::all(grid);
    grid.places().find(|&place| {
        axes.as_ref()
            .iter()
            .fold(false, |found, &axis| found | starts_triple::<A>(grid, place, axis))
    })
}

/// Exchanges two neighbours, unless one cannot move or the swap is not `legal`.
pub(super) fn exchange(
    grid: &mut Grid,
    swap: Swap,
    is_legal: impl FnOnce(&Grid, [usize; 2]) -> bool,
) -> Result<()> {
    let places = swap.cells().map(|cell| grid.place(cell));
    let pieces = places.map(|place| grid.pieces[place]);
    let fault = if pieces.iter().any(|piece| piece.kind == Kind::Cover) {
        Fault::Locked
    } else if pieces.iter().any(|piece| !piece.is_loose()) {
        Fault::NoCandy
    } else if !is_legal(grid, places) {
        Fault::NoRun
    } else {
        grid.pieces.swap(places[0], places[1]);
        return Ok(());
    };
    Err(swap.illegal(fault).into())
}

/// Marks all that goes in a round. The first round of a swap is given it.
pub(super) fn mark<A: Axes>(grid: &mut Grid, swap: Option<Swap>, rules: &Rules) -> Marked {
    let swapped = swap.map(|swap| swap.cells().map(|cell| grid.place(cell)));
    let mut marker = Marker::default();
    if let Some(swapped) = swapped {
        marker.blasts.combine::<A>(grid, swapped);
    }
    if rules.crush == Crush::Together {
        for &axis in A::all(grid).as_ref() {
            for first in grid.places() {
                if starts_triple::<A>(grid, first, axis) {
                    marker.add_triple::<A>(grid, first, axis);
                }
            }
        }
    } else if let Some((mut first, axis)) = lowest_chain::<A>(grid) {
        while starts_triple::<A>(grid, first, axis) {
            marker.add_triple::<A>(grid, first, axis);
            first = A::line(grid, first, axis)[3];
        }
    }
    let Marker { mut marked, blasts, has_shapes } = marker;
    if rules.specials && has_shapes {
        marked.made = specials::made_by_runs::<A>(grid, swapped);
    }
    blasts.fire::<A>(grid);
    marked
}

/// The first place and the axis of the chain that goes before all others.
fn lowest_chain<A: Axes>(grid: &Grid) -> Option<(usize, Axis)> {
    let axes = A::all(grid);
    grid.column(0).find_map(|left| {
        let mut chains = Vec::new();
        for place in (left..left + grid.columns).filter(|&place| is_in_run::<A>(grid, place)) {
            for (order, &axis) in axes.as_ref().iter().enumerate() {
                let [mut behind, mut ahead] =
                    [false, true].map(|way| alike::<A>(grid, place, axis, way).peekable());
                // A chain's lowest cell is one of its ends.
                if (behind.peek().is_none() || ahead.peek().is_none())
                    && lines_up::<A>(grid, grid.pieces[place].colour, place, axis)
                {
                    let first = behind.last().unwrap_or(place);
                    chains.push((
                        Reverse(A::drop(grid, place)),
                        grid.cell(first).column,
                        order,
                        first,
                    ));
                }
            }
        }
        chains.into_iter().min().map(|(.., order, first)| (first, axes.as_ref()[order]))
    })
}

/// A round's marks so far.
#[derive(Default)]
struct Marker {
    marked: Marked,
    blasts: Blasts,
    /// Whether any run is more than a lone line of three.
    has_shapes: bool,
}

impl Marker {
    /// Marks a line of three, and the obstacles beside it.
    #[inline]
    fn add_triple<A: Axes>(&mut self, grid: &mut Grid, first: usize, axis: Axis) {
        let [_, before, triple @ ..] = A::line(grid, first, axis);
        self.marked.triples += 1;
        self.marked.chains += u64::from(grid.pieces[before].colour != grid.pieces[first].colour);
        for place in triple {
            self.has_shapes |= grid.pieces[place].has(IN_RUN);
            grid.pieces[place].marks |= axis.mark;
            self.blasts.hit(grid, place);
            for beside in A::beside(grid, place) {
                if grid.pieces[beside].has_part(|part| part.is_hit_beside) {
                    grid.pieces[beside].marks |= CRUSHED;
                }
            }
        }
    }
}
