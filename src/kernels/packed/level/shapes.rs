//! The special candies that runs make.

use super::super::words::Words;
use super::compiled::Compiled;
use super::runs::Runs;
use super::state::State;
use crate::kernels::lanes::Lanes;
use crate::kernels::pattern::{RIGHT, UP};

/// New special candies, as planes of kinds.
pub(super) struct Made<V, const W: usize> {
    pub(super) row: Words<V, W>,
    pub(super) column: Words<V, W>,
    /// Those that lose their colour.
    pub(super) colourless: Words<V, W>,
}

impl<V: Lanes, const W: usize> Made<V, W> {
    #[inline(always)]
    pub(super) fn none() -> Self {
        Self { row: Words::none(), column: Words::none(), colourless: Words::none() }
    }
}

impl<V: Lanes, const W: usize, const P: usize> State<V, W, P> {
    /// Makes at most one special candy for each shape. The `swapped` cells are in reading order.
    #[inline(always)]
    pub(super) fn make_specials(
        &self,
        level: &Compiled<W, P>,
        runs: Runs<V, W>,
        swapped: [Words<V, W>; 2],
    ) -> Made<V, W> {
        let (layout, order, mut made) = (&level.layout, &level.order, Made::none());
        let (fours, [in_row, in_column]) =
            (runs.shortened(layout).shortened(layout), runs.cells(layout));
        let crossings = in_row & in_column;
        let mut seeds = fours.across | fours.upward | crossings;
        if seeds.is_empty() {
            return made;
        }
        apart!(V, {
            let covers = self.union(level.parts.covers);
            while !seeds.is_empty() {
                let shape = runs.joined_to(layout, seeds.take_first(&mut !V::zero()));
                let [in_row, in_column] = shape.cells(layout);
                let (cells, crossings) = (in_row | in_column, in_row & in_column);
                seeds = seeds & !cells;

                let Longest { is_five, is_row, middle } = Longest::of(level, shape);
                let is_bomb = !is_five & crossings.has_any();
                let usual =
                    order.first(layout, crossings.within(is_bomb)) | middle.within(!is_bomb);
                let mut cell = swapped[0] & cells;
                cell = cell | (swapped[1] & cells).within(!cell.has_any());
                cell = cell | usual.within(!cell.has_any());
                // A covered candy stays in its cell.
                if !(cell & covers).is_empty() {
                    let elsewhere = (cells & !covers).within((cell & covers).has_any());
                    cell = (cell & !covers) | order.first(layout, elsewhere);
                }
                made.row = made.row | cell.within(is_five | is_bomb | is_row);
                made.column = made.column | cell.within(!is_five & (is_bomb | !is_row));
                made.colourless = made.colourless | cell.within(is_five);
            }
            made
        })
    }
}

/// The longest run of a shape. Of several, it is the one that starts first, and then the row.
struct Longest<V, const W: usize> {
    /// Whether it has five cells or more.
    is_five: V,
    is_row: V,
    /// Of two middle cells, the left or upper.
    middle: Words<V, W>,
}

impl<V: Lanes, const W: usize> Longest<V, W> {
    #[inline(always)]
    fn of<const P: usize>(level: &Compiled<W, P>, shape: Runs<V, W>) -> Self {
        let layout = &level.layout;
        // The left and upper ends of the lines of `length` cells.
        let (mut length, mut rows, mut columns) =
            (V::splat(2), shape.across, shape.upward.at(-UP, layout));
        loop {
            let longer = [rows & rows.at(RIGHT, layout), columns & columns.at(-UP, layout)];
            let is_longest = (longer[0] | longer[1]).any().is_zero();
            if (!is_longest).nonzero() == 0 {
                break;
            }
            (rows, columns) =
                (longer[0] | rows.within(is_longest), longer[1] | columns.within(is_longest));
            length = length.minus(!is_longest);
        }
        let mut middle = level.order.first(layout, rows | columns);
        let (is_row, mut passed) = ((middle & rows).has_any(), V::splat(2));
        while passed.is_less(length).nonzero() != 0 {
            let moving = middle.within(passed.is_less(length));
            let moved =
                moving.within(is_row).at(-RIGHT, layout) | moving.within(!is_row).at(UP, layout);
            (middle, passed) = ((middle ^ moving) | moved, passed.plus(V::splat(2)));
        }
        Self { is_five: V::splat(4).is_less(length), is_row, middle }
    }
}
