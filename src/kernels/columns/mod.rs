//! The kernel for one board of any size: bit planes, with whole words for each column.
//!
//! Plane `p` holds bit `p` of every cell's colour number. Within a plane the columns follow each
//! other, each from the bottom up and ending in at least one empty bit. So a cell's neighbours are a
//! fixed distance away, no run crosses from one column into the next, and margins of empty words
//! make the edges of the board need no special case.

/// Calls a method whose constant parameter is the number of planes, or else [`ANY_DEPTH`]. Boards of
/// over seven colours are rare, and unrolling their planes would take a tenth of the whole build.
macro_rules! for_depth {
    ($depth:expr, $receiver:ident.$method:ident$(::<$lanes:ty>)?($($argument:expr),*)) => {
        match $depth {
            3 => $receiver.$method::<$($lanes,)? 3>($($argument),*),
            _ => $receiver.$method::<$($lanes,)? { super::ANY_DEPTH }>($($argument),*),
        }
    };
}

mod convert;
mod follow;
mod inspect;
mod sweep;
mod window;

pub(super) use follow::Follower;

use super::lanes::MAX_LANES;
use crate::board::{Cell, Swap};
use crate::rules::Crush;

/// The most planes, which as a constant parameter stands for as many as the board has.
const ANY_DEPTH: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Columns {
    shape: Shape,
    planes: Vec<u64>,
}

/// All that play leaves as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    pub(super) rows: usize,
    pub(super) columns: usize,
    /// The number of planes: from 3 to 16.
    depth: u8,
    crush: Crush,
}

impl Shape {
    /// The number of planes, as a constant where it is one.
    #[inline(always)]
    fn planes<const P: usize>(self) -> usize {
        if P == ANY_DEPTH { self.depth.into() } else { P }
    }

    /// The words in a column.
    #[inline(always)]
    fn words(self) -> usize {
        self.rows / 64 + 1
    }

    /// The empty words on each side of a plane. A pattern reaches three columns and one word, and
    /// a vector may begin at the last word.
    #[inline(always)]
    fn margin(self) -> usize {
        3 * self.words() + MAX_LANES
    }

    /// The distance between planes, which share their margins.
    #[inline(always)]
    fn span(self) -> usize {
        self.margin() + self.columns * self.words()
    }

    /// The index of the bottom word of `column` in the first plane.
    #[inline(always)]
    fn start(self, column: usize) -> usize {
        self.margin() + column * self.words()
    }

    /// The index of the word that holds `cell` in the first plane, and the bit within it.
    fn locate(self, cell: Cell) -> (usize, usize) {
        let height = self.rows - 1 - cell.row;
        (self.start(cell.column) + height / 64, height % 64)
    }

    /// The inverse of [`Self::locate`].
    fn cell(self, index: usize, bit: usize) -> Cell {
        let offset = index - self.margin();
        Cell::new(self.rows - 1 - (offset % self.words() * 64 + bit), offset / self.words())
    }
}

impl Columns {
    pub(super) fn shape(&self) -> Shape {
        self.shape
    }

    pub(super) fn with_crush(self, crush: Crush) -> Self {
        Self { shape: Shape { crush, ..self.shape }, ..self }
    }

    /// The bytes held on the heap.
    pub(super) fn heap_bytes(&self) -> usize {
        size_of_val(self.planes.as_slice())
    }

    /// One plane of one column.
    pub(super) fn bits(&self, column: usize, plane: usize) -> &[u64] {
        &self.planes[plane * self.shape.span() + self.shape.start(column)..][..self.shape.words()]
    }

    /// The colour number in `cell`, which is 0 if it is empty or off the board.
    pub(super) fn number(&self, cell: Cell) -> u16 {
        if cell.row >= self.shape.rows || cell.column >= self.shape.columns {
            return 0;
        }
        let (index, bit) = self.shape.locate(cell);
        let bit_of = |plane| (self.planes[plane * self.shape.span() + index] >> bit) as u16 & 1;
        (0..self.shape.depth.into()).map(|plane| bit_of(plane) << plane).sum()
    }

    pub(super) fn exchange(&mut self, swap: Swap) {
        let [(first, first_bit), (second, second_bit)] =
            swap.cells().map(|cell| self.shape.locate(cell));
        for plane in self.planes.chunks_exact_mut(self.shape.span()) {
            let differs = ((plane[first] >> first_bit) ^ (plane[second] >> second_bit)) & 1;
            plane[first] ^= differs << first_bit;
            plane[second] ^= differs << second_bit;
        }
    }
}
