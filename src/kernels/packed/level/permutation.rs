//! Moves between any cells, as a few shifts and masks.

use std::collections::BTreeMap;

use super::super::Layout;
use super::super::words::Words;
use crate::board::Cell;
use crate::kernels::lanes::Lanes;

/// Takes each of some cells to a different one.
pub(super) struct Permutation<const W: usize> {
    /// The cells that it takes.
    pub(super) sources: [u64; W],
    shifts: Vec<Shift>,
}

/// The cells of one word that go to the same word, by the same distance.
struct Shift {
    from: usize,
    to: usize,
    cells: u64,
    left: u32,
    right: u32,
}

impl<const W: usize> Permutation<W> {
    pub(super) fn of(layout: &Layout, moves: impl Iterator<Item = [Cell; 2]>) -> Self {
        let (mut sources, mut groups) = ([0; W], BTreeMap::new());
        for [from, to] in moves.map(|cells| cells.map(|cell| layout.place(cell))) {
            let distance = (to % 64) as i32 - (from % 64) as i32;
            *groups.entry((from / 64, to / 64, distance)).or_default() |= 1u64 << (from % 64);
            sources[from / 64] |= 1 << (from % 64);
        }
        let shift = |((from, to, distance), cells): ((_, _, i32), _)| Shift {
            from,
            to,
            cells,
            left: distance.max(0) as u32,
            right: (-distance).max(0) as u32,
        };
        Self { sources, shifts: groups.into_iter().map(shift).collect() }
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.shifts.is_empty()
    }

    /// Where it takes those of `cells` that it takes.
    #[inline(always)]
    pub(super) fn image<V: Lanes>(&self, cells: Words<V, W>) -> Words<V, W> {
        let mut image = Words::none();
        for &Shift { from, to, cells: taken, left, right } in &self.shifts {
            let moved = (cells.0[from % W] & V::splat(taken)).left(left).right(right);
            image.0[to % W] = image.0[to % W] | moved;
        }
        image
    }

    /// `plane`, once the cells that are `moving` have gone to their places, which are free.
    #[inline(always)]
    pub(super) fn apply<V: Lanes>(&self, plane: Words<V, W>, moving: Words<V, W>) -> Words<V, W> {
        (plane & !moving) | self.image(plane & moving)
    }
}
