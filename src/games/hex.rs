//! Hex: swaps on hexagons, where runs lie along three axes.

use super::grid::Grid;
use super::runs::{self, Axes, Axis, Hexagons};
use super::{Marked, Mechanics};
use crate::Result;
use crate::board::{Fault, Swap};
use crate::rules::{Rules, Scoring};

pub(crate) struct HexGame;

impl Mechanics for HexGame {
    type Move = Swap;

    fn beside(grid: &Grid, place: usize) -> impl IntoIterator<Item = usize> {
        Hexagons::beside(grid, place)
    }

    fn moves(grid: &Grid, swaps: &mut Vec<Swap>) {
        let first = swaps.len();
        swaps.extend(
            legal_swaps(grid, grid.places()).map(|[a, b]| Swap::new(grid.cell(a), grid.cell(b))),
        );
        swaps[first..].sort_unstable();
    }

    fn begin(grid: &mut Grid, swap: Swap) -> Result<()> {
        if swap.cells().iter().any(|cell| cell.row >= grid.rows || cell.column >= grid.columns) {
            return Err(swap.illegal(Fault::OutOfRange).into());
        }
        let [first, second] = swap.cells().map(|cell| grid.place(cell));
        if Hexagons::beside(grid, first).into_iter().all(|beside| beside != second) {
            return Err(swap.illegal(Fault::NotAdjacent).into());
        }
        runs::exchange(grid, swap, |grid, [a, b]| {
            legal_swaps(grid, [a, b].into_iter()).any(|pair| pair == [a, b] || pair == [b, a])
        })
    }

    fn mark(grid: &mut Grid, swap: Option<Swap>, rules: &Rules) -> Marked {
        runs::mark::<Hexagons>(grid, swap, rules)
    }

    fn heuristic(grid: &Grid, scoring: Scoring) -> f64 {
        scoring.mobility(Self::count_moves(grid))
    }

    fn is_in_run(grid: &Grid, place: usize) -> bool {
        runs::is_in_run::<Hexagons>(grid, place)
    }

    fn first_run(grid: &Grid) -> Option<usize> {
        runs::first::<Hexagons>(grid)
    }

    fn count_moves(grid: &Grid) -> usize {
        legal_swaps(grid, grid.places()).count()
    }

    fn has_moves(grid: &Grid, wanted: usize) -> bool {
        legal_swaps(grid, grid.places()).take(wanted).count() == wanted
    }

    fn moves_near(grid: &Grid, centre: usize) -> usize {
        legal_swaps(grid, grid.around(centre, 3, 3)).count()
    }
}

/// The legal swaps of each of `places` with the next place along an axis.
fn legal_swaps(
    grid: &Grid,
    places: impl Iterator<Item = usize>,
) -> impl Iterator<Item = [usize; 2]> {
    places.filter(|&place| grid.pieces[place].is_loose()).flat_map(move |place| {
        (0..3).filter_map(move |axis| partner(grid, place, axis).map(|next| [place, next]))
    })
}

/// The next place along an axis, if the loose tile at `first` may be swapped with it.
#[inline]
fn partner(grid: &Grid, first: usize, axis: usize) -> Option<usize> {
    let axes = Hexagons::all(grid);
    let axes: &[Axis] = axes.as_ref();
    let [far_behind, behind, _, second, _] = Hexagons::line(grid, first, axes[axis]);
    let (a, b) = (grid.pieces[first], grid.pieces[second]);
    if !b.is_loose() {
        return None;
    }
    let [.., ahead, far_ahead] = Hexagons::line(grid, second, axes[axis]);
    let across = [axes[(axis + 1) % 3], axes[(axis + 2) % 3]];
    let is_legal = runs::are_a_pair(a, b)
        | makes_run(grid, a.colour, second, [ahead, far_ahead], across)
        | makes_run(grid, b.colour, first, [behind, far_behind], across);
    is_legal.then_some(second)
}

/// Whether a colour that comes to `at` lines up with the places `beyond`, or along another axis.
/// It has no branches, since they would be mispredicted.
#[inline(always)]
fn makes_run(grid: &Grid, colour: u16, at: usize, beyond: [usize; 2], across: [Axis; 2]) -> bool {
    let is_alike = |place: usize| grid.pieces[place].colour == colour;
    (colour != 0)
        & ((is_alike(beyond[0]) & is_alike(beyond[1]))
            | runs::lines_up::<Hexagons>(grid, colour, at, across[0])
            | runs::lines_up::<Hexagons>(grid, colour, at, across[1]))
}
