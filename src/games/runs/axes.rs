//! The lines along which runs lie and stripes fire, on each lattice.

use crate::board::Cell;
use crate::games::grid::{Grid, IN_COLUMN, IN_FALLING, IN_ROW, Kind};

/// A direction in which runs lie. It points down or to the right.
#[derive(Clone, Copy)]
pub(crate) struct Axis {
    /// The distance to the next place from an even column and from an odd one. It may wrap around.
    steps: [usize; 2],
    /// What its runs leave on their candies.
    pub(super) mark: u8,
    /// The striped candy that fires along it.
    pub(super) stripe: Kind,
}

/// A lattice on which runs lie.
pub(crate) trait Axes: Sized {
    /// The axes, with the vertical one last.
    fn all(grid: &Grid) -> impl AsRef<[Axis]> + use<Self>;

    /// 1 if the place is half a cell lower than its row, and otherwise 0.
    fn drop(grid: &Grid, place: usize) -> usize;

    /// The places that share an edge with `place`.
    fn beside(grid: &Grid, place: usize) -> impl IntoIterator<Item = usize> + use<Self>;

    /// The places that a bomb of this reach hits.
    fn near(grid: &Grid, centre: usize, reach: usize) -> impl Iterator<Item = usize> + use<Self>;

    /// The places that a stripe hits, with `reach` more lines on either side.
    fn band(
        grid: &Grid,
        centre: usize,
        stripe: Kind,
        reach: usize,
    ) -> impl Iterator<Item = usize> + use<Self>;

    /// Five places along `axis`, with `place` in the middle.
    #[inline(always)]
    fn line(grid: &Grid, place: usize, axis: Axis) -> [usize; 5] {
        let drop = Self::drop(grid, place);
        let (ahead, behind) = (axis.steps[drop], axis.steps[1 - drop]);
        let both = ahead.wrapping_add(behind);
        let before = [both, behind].map(|step| place.wrapping_sub(step));
        [before[0], before[1], place, place.wrapping_add(ahead), place.wrapping_add(both)]
    }
}

/// The places after `place` along `axis`, or before it, for as long as they have its colour.
pub(super) fn alike<A: Axes>(
    grid: &Grid,
    place: usize,
    axis: Axis,
    is_onward: bool,
) -> impl Iterator<Item = usize> {
    let next = move |&place: &usize| {
        let next = A::line(grid, place, axis)[if is_onward { 3 } else { 1 }];
        (grid.pieces[next].colour == grid.pieces[place].colour).then_some(next)
    };
    std::iter::successors(next(&place), next)
}

pub(crate) struct Squares;

impl Axes for Squares {
    #[inline(always)]
    fn all(grid: &Grid) -> impl AsRef<[Axis]> + use<> {
        [Axis { steps: [1, 1], mark: IN_ROW, stripe: Kind::StripedRow }, column(grid)]
    }

    #[inline(always)]
    fn drop(_: &Grid, _: usize) -> usize {
        0
    }

    #[inline(always)]
    fn beside(grid: &Grid, place: usize) -> impl IntoIterator<Item = usize> + use<> {
        grid.beside(place)
    }

    fn near(grid: &Grid, centre: usize, reach: usize) -> impl Iterator<Item = usize> + use<> {
        grid.around(centre, reach, reach)
    }

    fn band(
        grid: &Grid,
        centre: usize,
        stripe: Kind,
        reach: usize,
    ) -> impl Iterator<Item = usize> + use<> {
        match stripe {
            Kind::StripedRow => grid.around(centre, reach, grid.columns),
            _ => grid.around(centre, grid.rows, reach),
        }
    }
}

pub(crate) struct Hexagons;

impl Hexagons {
    /// The places from `top` to `bottom` of each column, given how far right of `centre` it is.
    /// Heights are in half cells below `centre`.
    fn stretches(
        grid: &Grid,
        centre: usize,
        stretch: impl Fn(isize) -> [isize; 2],
    ) -> std::vec::IntoIter<usize> {
        let (middle, mut places) = (grid.cell(centre), Vec::new());
        for column in 0..grid.columns {
            let level = (2 * middle.row + middle.column % 2) as isize - (column % 2) as isize;
            let [top, bottom] =
                stretch(column as isize - middle.column as isize).map(|down| (level + down) / 2);
            let rows = top.max(0)..=bottom.min(grid.rows as isize - 1);
            places.extend(rows.map(|row| grid.place(Cell::new(row as usize, column))));
        }
        places.into_iter()
    }
}

impl Axes for Hexagons {
    #[inline(always)]
    fn all(grid: &Grid) -> impl AsRef<[Axis]> + use<> {
        let down = grid.down();
        [
            Axis {
                steps: [1usize.wrapping_sub(down), 1],
                mark: IN_ROW,
                stripe: Kind::StripedRising,
            },
            Axis { steps: [1, 1 + down], mark: IN_FALLING, stripe: Kind::StripedFalling },
            column(grid),
        ]
    }

    #[inline(always)]
    fn drop(grid: &Grid, place: usize) -> usize {
        // A grid has fewer than 2³² places, and the narrow division is the quicker.
        (place as u32 % grid.down() as u32) as usize % 2
    }

    #[inline]
    fn beside(grid: &Grid, place: usize) -> impl IntoIterator<Item = usize> + use<> {
        let [above, left, right, below] = grid.beside(place);
        let slanted = if Self::drop(grid, place) == 0 { above } else { below };
        [above, left, right, below, slanted - 1, slanted + 1]
    }

    fn near(grid: &Grid, centre: usize, reach: usize) -> impl Iterator<Item = usize> + use<> {
        let reach = reach as isize;
        Self::stretches(grid, centre, |right| match right.abs() {
            away if away > reach => NOWHERE,
            away => [away - 2 * reach, 2 * reach - away],
        })
    }

    fn band(
        grid: &Grid,
        centre: usize,
        stripe: Kind,
        reach: usize,
    ) -> impl Iterator<Item = usize> + use<> {
        let (reach, height) = (reach as isize, 2 * grid.rows as isize);
        Self::stretches(grid, centre, |right| match stripe {
            Kind::StripedRising => [-right - 2 * reach, -right + 2 * reach],
            Kind::StripedFalling => [right - 2 * reach, right + 2 * reach],
            _ if right.abs() <= reach => [right - height, right + height],
            _ => NOWHERE,
        })
    }
}

/// A stretch that ends before it begins.
const NOWHERE: [isize; 2] = [4, -4];

#[inline(always)]
fn column(grid: &Grid) -> Axis {
    Axis { steps: [grid.down(); 2], mark: IN_COLUMN, stripe: Kind::StripedColumn }
}
