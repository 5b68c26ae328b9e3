//! The order in which a board is read, on planes.

use super::super::Layout;
use super::super::words::Words;
use crate::board::{Cell, Swap};
use crate::kernels::lanes::Lanes;

/// The way between places in a plane and the order in which a board is read.
pub(super) struct ReadingOrder<const W: usize> {
    /// How many cells come before each place.
    pub(super) ranks: [[u8; 64]; W],
    /// The place and the cell of each rank.
    pub(super) places: Vec<u8>,
    pub(super) cells: Vec<Cell>,
    /// For each bit of the row, highest first, the cells where it is 0. Then likewise the column.
    pub(super) row_halves: Vec<[u64; W]>,
    pub(super) column_halves: Vec<[u64; W]>,
}

impl<const W: usize> ReadingOrder<W> {
    pub(super) fn of(layout: &Layout) -> Self {
        let (rows, columns) = (layout.rows, layout.columns);
        let cells: Vec<_> =
            (0..rows * columns).map(|n| Cell::new(n / columns, n % columns)).collect();
        let (mut ranks, mut places) = ([[0; 64]; W], Vec::with_capacity(cells.len()));
        let (mut in_row, mut in_column) = (vec![Words::none(); rows], vec![Words::none(); columns]);
        for (rank, cell) in cells.iter().enumerate() {
            let place = layout.place(*cell);
            ranks.as_flattened_mut()[place] = rank as u8;
            places.push(place as u8);
            in_row[cell.row] = in_row[cell.row] | Words::single(place);
            in_column[cell.column] = in_column[cell.column] | Words::single(place);
        }
        let union = |lines: &[Words<u64, W>], test: &dyn Fn(usize) -> bool| {
            (0..lines.len())
                .filter(|&line| test(line))
                .fold(Words::none(), |all, line| all | lines[line])
        };
        let halves = |lines: &[_]| {
            let bits = (0..lines.len().next_power_of_two().ilog2()).rev();
            bits.map(|bit| union(lines, &|line| line >> bit & 1 == 0).0).collect()
        };
        Self {
            ranks,
            places,
            cells,
            row_halves: halves(&in_row),
            column_halves: halves(&in_column),
        }
    }

    #[inline(always)]
    pub(super) fn rank(&self, place: usize) -> usize {
        self.ranks[place / 64 % W][place % 64].into()
    }

    /// Those of `cells` in the top row that has any.
    #[inline(always)]
    pub(super) fn highest<V: Lanes>(&self, cells: Words<V, W>) -> Words<V, W> {
        self.outermost(cells, Words::none())
    }

    #[inline(always)]
    pub(super) fn lowest<V: Lanes>(&self, cells: Words<V, W>) -> Words<V, W> {
        self.outermost(cells, !Words::none())
    }

    #[inline(always)]
    fn outermost<V: Lanes>(&self, mut cells: Words<V, W>, flip: Words<V, W>) -> Words<V, W> {
        for &half in &self.row_halves {
            let outer = cells & (Words::splat(half) ^ flip);
            cells = outer | cells.within(outer.any().is_zero());
        }
        cells
    }

    /// The first of `cells`, in each lane that has any.
    #[inline(always)]
    pub(super) fn first<V: Lanes>(&self, layout: &Layout, cells: Words<V, W>) -> Words<V, W> {
        let mut others = cells;
        others.take_first(&mut !V::zero());
        if others.is_empty() { cells } else { self.highest(cells).first_by_column(layout) }
    }

    /// The one of `cells` that `rank` others come before. Few lanes have any, so they take turns.
    #[inline(always)]
    pub(super) fn nth<V: Lanes>(&self, cells: Words<V, W>, rank: V) -> Words<V, W> {
        let mut chosen = Words::none();
        for lane in cells.any().lanes() {
            let (mut cells, mut rank) = (cells.lane(lane), rank.lane(lane));
            for &half in self.row_halves.iter().chain(&self.column_halves) {
                let first = cells & Words(half);
                let is_later = !rank.is_less(first.ones());
                (cells, rank) = (first ^ cells.within(is_later), rank - (first.ones() & is_later));
            }
            chosen.set(V::only(lane), cells);
        }
        chosen
    }

    /// The swap of the cell of this rank with the next one to the right, or below.
    #[inline(always)]
    pub(super) fn swap(&self, rank: usize, is_downward: bool) -> Swap {
        if is_downward { Swap::below(self.cells[rank]) } else { Swap::right_of(self.cells[rank]) }
    }
}
