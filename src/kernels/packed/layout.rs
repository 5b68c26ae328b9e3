//! Where each cell and colour of a small board lies in its bit planes.

use crate::board::{Board, Cell, Swap};

pub(super) const MAX_WORDS: usize = 4;
/// Patterns reach three columns and three rows, and that shift must stay below 64.
const MAX_ROWS: usize = 20;
/// A shift by one column must outweigh one by three rows.
const MIN_STRIDE: usize = 4;
const MAX_COLOURS: usize = 15;

/// Columns are dealt to the words in turn: column `c` is slot `c / words` of word `c % words`, from
/// the bottom up. So a column's neighbour is nearly always the same bits of the next word.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub(super) rows: usize,
    pub(super) columns: usize,
    words: usize,
    /// The bits in a slot.
    pub(super) stride: u32,
    /// The lowest bit of each slot.
    pub(super) floor: u64,
    /// `under[n]` is each slot without its top `n` bits.
    pub(super) under: [u64; 4],
    /// The colour number of each code, rising. Code 0 is an empty cell.
    palette: [u16; MAX_COLOURS + 1],
    colours: usize,
}

impl Layout {
    /// The layout for a plain board, if it fits one.
    pub(crate) fn for_board(board: &Board) -> Option<Self> {
        let colours = board.colours();
        let mut layout = Self::new(board.rows(), board.columns(), colours.len() as u16)?;
        for (number, colour) in layout.palette[1..].iter_mut().zip(colours) {
            *number = colour.number();
        }
        Some(layout)
    }

    /// The same board in as many words as any has, for a kernel that is compiled for one packing.
    pub(crate) fn widest(self) -> Self {
        Self { words: MAX_WORDS, ..self }
    }

    /// The layout in which the colours up to `highest` are their own codes, if there is one.
    pub(crate) fn new(rows: usize, columns: usize, highest: u16) -> Option<Self> {
        if rows > MAX_ROWS || usize::from(highest) > MAX_COLOURS {
            return None;
        }
        let stride = rows.max(MIN_STRIDE);
        let slots = 64 / stride;
        let words = [1, 2, MAX_WORDS].into_iter().find(|words| words * slots >= columns)?;
        let floor: u64 = (0..slots).map(|slot| 1 << (slot * stride)).sum();
        let under = [0, 1, 2, 3].map(|top| floor * ((1 << (stride - top)) - 1));
        let (palette, colours) = (std::array::from_fn(|code| code as u16), highest.into());
        Some(Self { rows, columns, words, stride: stride as u32, floor, under, palette, colours })
    }

    /// The words in a plane, and the planes.
    pub(crate) fn packing(&self) -> (usize, usize) {
        (self.words, if self.colours < 8 { 3 } else { 4 })
    }

    /// The top bit of each slot.
    #[inline(always)]
    pub(super) fn top(&self) -> u64 {
        self.under[0] ^ self.under[1]
    }

    /// The colour number of each code.
    #[inline]
    pub(super) fn palette(&self) -> &[u16] {
        &self.palette[..=self.colours]
    }

    /// The word that holds `column`, and the bit of its bottom cell.
    #[inline]
    pub(super) fn locate(&self, column: usize) -> (usize, usize) {
        (column & (self.words - 1), (column >> self.words.ilog2()) * self.stride as usize)
    }

    /// The word of a cell times 64, plus its bit.
    pub(super) fn place(&self, cell: Cell) -> usize {
        let (word, bottom) = self.locate(cell.column);
        64 * word + bottom + self.rows - 1 - cell.row
    }

    /// Some cells of the board.
    pub(super) fn mask_of<const W: usize>(
        &self,
        cells: impl IntoIterator<Item = Cell>,
    ) -> [u64; W] {
        let mut mask = [0; W];
        for place in cells.into_iter().map(|cell| self.place(cell)) {
            mask[place / 64] |= 1 << (place % 64);
        }
        mask
    }

    /// The cells that pass `test`.
    pub(super) fn mask<const W: usize>(&self, test: impl Fn(Cell) -> bool) -> [u64; W] {
        let cells = (0..self.columns)
            .flat_map(|column| (0..self.rows).map(move |row| Cell::new(row, column)));
        self.mask_of(cells.filter(|&cell| test(cell)))
    }

    /// The cell that lies at a bit of a word.
    #[inline]
    pub(super) fn cell(&self, word: usize, bit: u32) -> Cell {
        let (slot, height) = (bit / self.stride, bit % self.stride);
        Cell::new(self.rows - 1 - height as usize, slot as usize * self.words + word)
    }

    pub(crate) fn contains(&self, cell: Cell) -> bool {
        cell.row < self.rows && cell.column < self.columns
    }

    pub(crate) fn swap(&self, packed: PackedSwap) -> Swap {
        let cell = self.cell(usize::from(packed.place / 64), u32::from(packed.place % 64));
        if packed.upward {
            Swap::below(Cell::new(cell.row - 1, cell.column))
        } else {
            Swap::right_of(cell)
        }
    }

    /// The inverse of [`Self::swap`], for a swap of neighbours on the board.
    pub(crate) fn pack_swap(&self, swap: Swap) -> PackedSwap {
        let [first, second] = swap.cells();
        let (word, bottom) = self.locate(first.column);
        PackedSwap::new(first.row != second.row, word, bottom + self.rows - 1 - second.row)
    }
}

/// A swap, by the place of its left or lower cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PackedSwap {
    /// The word times 64, plus the bit.
    pub(super) place: u8,
    /// A `bool` leaves room for an `Option` around the swap, which keeps search nodes small.
    pub(super) upward: bool,
}

impl PackedSwap {
    #[inline]
    pub(super) fn new(upward: bool, word: usize, bit: usize) -> Self {
        Self { place: (word * 64 + bit) as u8, upward }
    }
}
