//! Moves between any cells, as a few shifts and masks.

use std::array::from_fn;
use std::collections::BTreeMap;

use super::super::Layout;
use super::super::words::Words;
use crate::board::Cell;
use crate::kernels::lanes::Lanes;

/// Takes each of some cells to a different one.
pub(super) struct Permutation<const W: usize> {
    /// The cells that it takes.
    pub(super) sources: [u64; W],
    /// For each word, those into each word.
    shifts: [[Vec<Shift>; W]; W],
}

/// The cells of one word that go to the same word, by the same distance.
struct Shift {
    cells: u64,
    left: u64,
    right: u64,
}

impl<const W: usize> Permutation<W> {
    pub(super) fn of(layout: &Layout, moves: impl Iterator<Item = [Cell; 2]>) -> Self {
        let (mut sources, mut groups) = ([0; W], BTreeMap::new());
        for [from, to] in moves.map(|cells| cells.map(|cell| layout.place(cell))) {
            let distance = (to % 64) as i64 - (from % 64) as i64;
            *groups.entry((from / 64, to / 64, distance)).or_default() |= 1 << (from % 64);
            sources[from / 64] |= 1 << (from % 64);
        }
        let mut shifts: [[Vec<_>; W]; W] = from_fn(|_| from_fn(|_| Vec::new()));
        for ((from, to, distance), cells) in groups {
            let [left, right] = [distance, -distance].map(|bits| bits.max(0) as u64);
            shifts[from][to].push(Shift { cells, left, right });
        }
        Self { sources, shifts }
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        Words(self.sources).is_empty()
    }

    /// Where it takes those of `cells` that it takes.
    #[inline(always)]
    pub(super) fn image<V: Lanes>(&self, cells: Words<V, W>) -> Words<V, W> {
        let mut image = Words::none();
        unrolled!(W, |from| unrolled!(W, |to| for shift in &self.shifts[from][to] {
            let moved = (cells.0[from] & V::splat(shift.cells)).left_by(V::splat(shift.left));
            image.0[to] = image.0[to] | moved.right_by(V::splat(shift.right));
        }));
        image
    }

    /// `plane`, once the cells that are `moving` have gone to their places, which are free.
    #[inline(always)]
    pub(super) fn apply<V: Lanes>(&self, plane: Words<V, W>, moving: Words<V, W>) -> Words<V, W> {
        let moved = plane & moving;
        (plane ^ moved) | self.image(moved)
    }
}
