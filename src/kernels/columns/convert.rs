//! From a board to bit planes and back, 64 cells at a time.

use super::{Columns, Shape};
use crate::board::Board;
use crate::kernels::lanes::{Kernel, Lanes, dispatch};
use crate::rules::Crush;

impl Columns {
    /// The planes of a plain board.
    pub(in crate::kernels) fn new(board: &Board) -> Self {
        dispatch(Load(board))
    }

    /// Overwrites a plain board of the same size.
    pub(in crate::kernels) fn store(&self, board: &mut Board) {
        dispatch(Store(self, board));
    }

    #[inline(always)]
    fn load_planes<V: Lanes, const P: usize>(&mut self, numbers: &[u16]) {
        let shape = self.shape;
        for column in 0..shape.columns {
            for word in 0..shape.rows.div_ceil(64) {
                let rest = &numbers[column * shape.rows + 64 * word..];
                let planes = match rest.first_chunk() {
                    Some(chunk) => V::to_planes::<P>(chunk),
                    None => {
                        let mut padded = [0; 64];
                        padded[..rest.len()].copy_from_slice(rest);
                        V::to_planes::<P>(&padded)
                    }
                };
                let own = u64::MAX >> (64 * (word + 1)).saturating_sub(shape.rows);
                for (plane, bits) in planes.into_iter().enumerate().take(shape.planes::<P>()) {
                    self.planes[plane * shape.span() + shape.start(column) + word] = bits & own;
                }
            }
        }
    }

    #[inline(always)]
    fn store_planes<V: Lanes, const P: usize>(&self, numbers: &mut [u16]) {
        let shape = self.shape;
        for column in 0..shape.columns {
            for word in 0..shape.rows.div_ceil(64) {
                let mut planes = [0; P];
                for (plane, bits) in planes.iter_mut().enumerate().take(shape.planes::<P>()) {
                    *bits = self.planes[plane * shape.span() + shape.start(column) + word];
                }
                // This may spill into later columns, which are written after it.
                let rest = &mut numbers[column * shape.rows + 64 * word..];
                match rest.first_chunk_mut() {
                    Some(chunk) => V::from_planes(planes, chunk),
                    None => {
                        let mut padded = [0; 64];
                        V::from_planes(planes, &mut padded);
                        rest.copy_from_slice(&padded[..rest.len()]);
                    }
                }
            }
        }
    }
}

struct Load<'a>(&'a Board);

impl Kernel for Load<'_> {
    type Output = Columns;

    #[inline(always)]
    fn run<V: Lanes>(self) -> Columns {
        let Self(board) = self;
        let mut used_bits = 0;
        for number in board.numbers() {
            used_bits |= number;
        }
        let depth = (used_bits | 7u16).ilog2() as u8 + 1;
        let shape =
            Shape { rows: board.rows(), columns: board.columns(), depth, crush: Crush::Together };
        let planes = vec![0; usize::from(depth) * shape.span() + shape.margin()];
        let mut columns = Columns { shape, planes };
        for_depth!(depth, columns.load_planes::<V>(board.numbers()));
        columns
    }
}

struct Store<'a>(&'a Columns, &'a mut Board);

impl Kernel for Store<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Self(columns, board) = self;
        for_depth!(columns.shape.depth, columns.store_planes::<V>(board.numbers_mut()));
    }
}
