//! Windows of six cells, read blind to colour: only which cells are equal, and which have no colour.

/// Each window's cells, as rows and columns from the cell that it belongs to.
pub(super) const WINDOWS: [[(isize, isize); 6]; 5] = [
    [(-1, 0), (0, 0), (1, 0), (-1, 1), (0, 1), (1, 1)],
    [(0, -1), (0, 0), (0, 1), (1, -1), (1, 0), (1, 1)],
    [(-2, 0), (-1, 0), (0, 0), (1, 0), (2, 0), (3, 0)],
    [(0, -1), (0, 0), (0, 1), (0, 2), (1, 0), (1, 1)],
    [(-1, 0), (0, 0), (1, 0), (2, 0), (0, 1), (1, 1)],
];

/// The numbers that a window can have. Only 877 of them occur.
pub(super) const CLASSES: usize = 5040;

/// So many windows are read at once.
const CHUNK: usize = 32;

/// The class of each window at each cell of one board.
#[derive(Default)]
pub(super) struct Classes {
    /// The colours, with a margin of none on every side.
    padded: Vec<u8>,
    chunks: Vec<[[u16; CHUNK]; WINDOWS.len()]>,
    stride: usize,
}

impl Classes {
    pub(super) fn new(rows: usize, columns: usize) -> Self {
        let stride = columns + 2;
        let chunks = vec![[[0; CHUNK]; WINDOWS.len()]; (rows * stride).div_ceil(CHUNK)];
        Self { padded: vec![0; chunks.len() * CHUNK + 6 * stride + 2], chunks, stride }
    }

    #[inline(always)]
    pub(super) fn read(&mut self, colours: &[u8]) {
        let (stride, columns) = (self.stride, self.stride - 2);
        let margin = 2 * stride + 1;
        for (row, colours) in colours.chunks_exact(columns).enumerate() {
            self.padded[margin + row * stride..][..columns].copy_from_slice(colours);
        }
        for (chunk, classes) in self.chunks.iter_mut().enumerate() {
            for (window, classes) in WINDOWS.iter().zip(classes) {
                let mut cells = [[0; CHUNK]; 6];
                for (cells, &(down, right)) in cells.iter_mut().zip(window) {
                    let offset = down * stride as isize + right;
                    let first = (margin + chunk * CHUNK).wrapping_add_signed(offset);
                    cells.copy_from_slice(&self.padded[first..][..CHUNK]);
                }
                classify(&cells, classes);
            }
        }
    }

    #[inline(always)]
    pub(super) fn of(&self, window: usize, row: usize, column: usize) -> usize {
        let place = row * self.stride + column;
        self.chunks[place / CHUNK][window][place % CHUNK].into()
    }
}

/// A cell's digit is 0 if it has no colour, and else one more than the first cell of its colour.
/// The digits make a number in the mixed radix 2, 3, … 7.
#[inline(always)]
fn classify(cells: &[[u8; CHUNK]; 6], classes: &mut [u16; CHUNK]) {
    // Two halves that each fit a byte keep the vectors narrow.
    let (mut low, mut high) = ([0; CHUNK], [0; CHUNK]);
    for lane in 0..CHUNK {
        let mut digits = [0u8; 6];
        for own in 0..6 {
            let (colour, mut digit) = (cells[own][lane], own as u8 + 1);
            for earlier in (0..own).rev() {
                digit = if cells[earlier][lane] == colour { earlier as u8 + 1 } else { digit };
            }
            digits[own] = if colour == 0 { 0 } else { digit };
        }
        let [a, b, c, d, e, f] = digits;
        (low[lane], high[lane]) = (a + 2 * b + 6 * c + 24 * d, e + 6 * f);
    }
    let (low, high) = std::hint::black_box((&low, &high));
    for lane in 0..CHUNK {
        classes[lane] = u16::from(low[lane]) + 120 * u16::from(high[lane]);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::Seed;

    #[test]
    fn two_windows_share_a_class_exactly_if_recolouring_makes_them_equal() {
        let (mut rng, mut classes_of, mut patterns_of) =
            (Seed(1).rng(), HashMap::new(), HashMap::new());
        for _ in 0..300 {
            let (rows, columns) = (1 + rng.below(12), 1 + rng.below(40));
            let colours: Vec<_> = (0..rows * columns).map(|_| 36 * rng.below(8) as u8).collect();
            let mut classes = Classes::new(rows, columns);
            classes.read(&colours);
            let colour_at = |row: isize, column: isize| {
                let is_on_board =
                    (0..rows as isize).contains(&row) && (0..columns as isize).contains(&column);
                if is_on_board { colours[row as usize * columns + column as usize] } else { 0 }
            };
            for (cell, window) in (0..rows * columns).zip((0..WINDOWS.len()).cycle()) {
                let (row, column) = (cell / columns, cell % columns);
                let seen = WINDOWS[window]
                    .map(|(down, right)| colour_at(row as isize + down, column as isize + right));
                let pattern = seen.map(|own| seen.map(|other| own != 0 && own == other));
                let class = classes.of(window, row, column);
                assert_eq!(*classes_of.entry(pattern).or_insert(class), class);
                assert_eq!(*patterns_of.entry(class).or_insert(pattern), pattern);
            }
        }
        assert!(classes_of.len() > 800 && patterns_of.keys().all(|&class| class < CLASSES));
    }
}
