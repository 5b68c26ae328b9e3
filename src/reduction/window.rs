//! The 4x4 windows that a play shows.
//!
//! A run, or a swap with the run that it makes, fits in four columns by four rows. So what happens
//! at a place depends only on the windows there. Windows met during a cascade are kept apart from
//! those met at rest, since a legal swap is harmless in the first and a fault in the second.

use std::fmt::{self, Display};
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::BoardSize;
use super::play::{Disagreement, Play};
use crate::board::Cell;
use crate::sat::Literal;
use crate::sim::Simulator;

const SIDE: usize = 4;
const COLOUR_BITS: usize = 3;
const SLICE_BITS: usize = SIDE * COLOUR_BITS;

/// Four slices from left to right, under a bit that is set at rest. A slice is four cells of a
/// column, with the lowest in its lowest bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Window(u64);

pub(super) type Windows = FxHashSet<Window>;

impl Window {
    /// Where the colour of a cell is kept. Columns count from the left, heights from the bottom.
    fn shift(column: usize, height: usize) -> usize {
        (SIDE - 1 - column) * SLICE_BITS + height * COLOUR_BITS
    }

    fn colour(self, column: usize, height: usize) -> u16 {
        (self.0 >> Self::shift(column, height) & 7) as u16
    }

    /// Whether it shows only the top of the board: empty cells over alternating background. That
    /// has no run or legal swap, and its shape adds up every wire below, which small boards cannot.
    pub(super) fn is_skyline(self) -> bool {
        let column = |column| [0, 1, 2, 3].map(|height| self.colour(column, height));
        let alternates = |(place, cells): (usize, [u16; SIDE])| {
            // Neighbouring columns share no colour, so the first candy tells each column's pair.
            let first = (0..SIDE).find(|&column| self.colour(column, 0) != 0).unwrap_or(0);
            let pair =
                (usize::from(self.colour(first, 0).saturating_sub(1)) / 2 + first + place) % 2;
            cells.iter().all(|&colour| colour == 0 || usize::from(colour - 1) / 2 == pair)
                && cells.windows(2).all(|two| two[1] == 0 || two[0] != two[1])
        };
        (0..SIDE).any(|column| self.colour(column, SIDE - 1) == 0)
            && (0..SIDE).map(column).enumerate().all(alternates)
    }
}

impl Display for Window {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for height in (0..SIDE).rev() {
            for column in 0..SIDE {
                write!(f, "{}", self.colour(column, height))?;
            }
            f.write_str(if height > 0 { "/" } else { " " })?;
        }
        f.write_str(if self.0 >> (SIDE * SLICE_BITS) == 1 { "at rest" } else { "in a cascade" })
    }
}

/// Gathers the windows of the positions that it is shown.
pub(super) struct Collector {
    /// For each column, the slice that starts at each height.
    slices: Vec<Vec<u16>>,
    rows: usize,
    pub(super) windows: Windows,
}

impl Collector {
    pub(super) fn new(BoardSize { rows, columns }: BoardSize) -> Self {
        let slices = vec![vec![0; rows + 1 - SIDE]; columns];
        Self { slices, rows, windows: Windows::default() }
    }

    /// Plays a swap, and gathers the windows before it, after each round, and at the end.
    pub(super) fn set(
        &mut self,
        play: &mut Play<'_>,
        literal: Literal,
    ) -> Result<(), Disagreement> {
        let everywhere = 0..self.slices.len();
        self.gather(&play.simulator, everywhere.clone(), 0, true);
        play.set_watched(literal, |after, _, crushed| self.gather_moved(after, crushed))?;
        self.gather(&play.simulator, everywhere, 0, true);
        Ok(())
    }

    /// Only a window that overlaps a column that fell, at or above its crush, can be new.
    fn gather_moved(&mut self, after: &Simulator, crushed: &[Cell]) {
        let mut columns: Vec<_> = crushed.iter().map(|cell| cell.column).collect();
        columns.sort_unstable();
        // The swap itself changes a cell beside the first crush.
        let lowest = crushed.iter().map(|cell| self.rows - 1 - cell.row).min().unwrap_or(0);
        for near in columns.chunk_by(|left, right| right - left <= SIDE + 1) {
            let (first, last) = (near[0], near[near.len() - 1]);
            let moved = first.saturating_sub(1)..self.slices.len().min(last + 2);
            self.gather(after, moved, lowest.saturating_sub(SIDE - 1), false);
        }
    }

    /// Reads `columns` afresh, and gathers the windows that overlap them and start at or above
    /// `lowest`.
    fn gather(&mut self, position: &Simulator, columns: Range<usize>, lowest: usize, rest: bool) {
        for column in columns.clone() {
            let planes: [_; COLOUR_BITS] =
                std::array::from_fn(|plane| position.bits(column, plane));
            let mut slice = 0;
            for height in lowest..self.rows {
                let bit = |plane: usize| (planes[plane][height / 64] >> (height % 64) & 1) << plane;
                let colour = (bit(0) | bit(1) | bit(2)) as u16;
                slice = slice >> COLOUR_BITS | colour << (SLICE_BITS - COLOUR_BITS);
                if height + 1 >= lowest + SIDE {
                    self.slices[column][height + 1 - SIDE] = slice;
                }
            }
        }
        let end = self.slices.len().min(columns.end + SIDE - 1);
        for group in self.slices[columns.start.saturating_sub(SIDE - 1)..end].windows(SIDE) {
            let mut recent = [None; 2];
            for height in lowest..group[0].len() {
                let append =
                    |bits, column: &Vec<u16>| bits << SLICE_BITS | u64::from(column[height]);
                let window = Window(group.iter().fold(u64::from(rest), append));
                // Most of a board is background, which repeats every two rows.
                if recent[height % 2].replace(window) != Some(window) {
                    self.windows.insert(window);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reduction::{Goal, Reduction};
    use crate::sat::Formula;

    fn every_window(position: &Simulator, size: BoardSize, rest: bool) -> Windows {
        let board = position.board();
        let window = |corner: Cell| {
            let cells = (0..SIDE * SIDE)
                .map(|place| Cell::new(corner.row + place % SIDE, corner.column + place / SIDE));
            let colours = cells.map(|cell| u64::from(board.numbers()[board.index(cell)]));
            Window(colours.fold(u64::from(rest), |bits, colour| bits << COLOUR_BITS | colour))
        };
        let fits = |cell: &Cell| cell.row + SIDE <= size.rows && cell.column + SIDE <= size.columns;
        board.cells().filter(fits).map(window).collect()
    }

    #[test]
    fn a_skyline_has_an_empty_cell_and_only_plain_background() {
        let window = |rows: &str| {
            let cells = rows.bytes().filter(u8::is_ascii_digit).enumerate();
            let bits = |(n, digit): (usize, u8)| {
                u64::from(digit - b'0') << Window::shift(n % SIDE, SIDE - 1 - n / SIDE)
            };
            Window(cells.map(bits).sum())
        };
        assert!(window("0000/0240/0130/3240").is_skyline());
        for other in [
            "4130/3240/3130/3240",
            "0000/0240/0130/5240",
            "0000/0000/0000/1120",
            "1313/2424/1313/2424",
        ] {
            assert!(!window(other).is_skyline(), "{other}");
        }
    }

    #[test]
    fn looking_only_where_candies_moved_misses_no_window() {
        let formula = Formula::new(2, [[1, 2], [-1, 2]]).unwrap();
        let reduction = Reduction::new(&formula, Goal::Satisfy).unwrap();
        let size = reduction.size();
        let mut quick = Play::start(&reduction, &reduction.board()).unwrap();
        let mut plain = quick.clone();
        let mut collector = Collector::new(size);
        let mut expected = every_window(&plain.simulator, size, true);
        for literal in [Literal::of(0, false), Literal::of(1, true)] {
            collector.set(&mut quick, literal).unwrap();
            let watch = |after: &Simulator, _, _: &[Cell]| {
                expected.extend(every_window(after, size, false));
            };
            plain.set_watched(literal, watch).unwrap();
            expected.extend(every_window(&plain.simulator, size, true));
        }
        // A window that a cascade leaves alone was gathered at rest, before the swap.
        let gathered = |bits| collector.windows.contains(&Window(bits));
        let at_rest = 1 << (SIDE * SLICE_BITS);
        let missed =
            expected.iter().find(|found| !gathered(found.0) && !gathered(found.0 | at_rest));
        assert_eq!(missed, None);
        assert_eq!(collector.windows.difference(&expected).next(), None);
    }
}
