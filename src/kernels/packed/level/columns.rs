//! Many positions, stored so that any few in a row are a vector.

use super::PackedState;
use super::compiled::Compiled;
use super::state::State;
use crate::kernels::lanes::{LaneSet, Lanes, MAX_LANES};

/// So many positions fit a core's nearest cache.
pub(super) const MOST_ROWS: usize = 128;

/// A column for each of the caller's `OWN` numbers, for the ingredients that have entered, and for
/// each word of a [`PackedState`].
pub(super) struct Columns<const W: usize, const P: usize, const OWN: usize> {
    columns: Vec<[u64; MOST_ROWS + MAX_LANES]>,
    pub(super) rows: usize,
}

/// The rows that are being worked on.
pub(super) struct Loaded<V, const W: usize, const P: usize, const OWN: usize> {
    pub(super) state: State<V, W, P>,
    pub(super) own: [V; OWN],
    /// One for each column.
    words: Vec<V>,
}

impl<const W: usize, const P: usize, const OWN: usize> Columns<W, P, OWN> {
    /// Every level has so many words, so a loop over them is unrolled. The plainest has no more.
    const LEAST: usize = 1 + W * P;

    #[inline(always)]
    pub(super) fn new(level: &Compiled<W, P>) -> Self {
        Self { columns: vec![[0; _]; OWN + 1 + level.packed_words()], rows: 0 }
    }

    /// Takes at most [`MOST_ROWS`] positions in place of its own, and leaves the caller's numbers.
    #[inline(always)]
    pub(super) fn fill<'a>(&mut self, positions: impl ExactSizeIterator<Item = &'a PackedState>) {
        let (least, more) = self.columns[OWN..].split_at_mut(1 + Self::LEAST);
        self.rows = positions.len();
        for (row, packed) in (0..MOST_ROWS).zip(positions) {
            let (first, rest) = packed.words.split_at(Self::LEAST);
            least[0][row] = packed.entered.into();
            for index in 0..Self::LEAST {
                least[1 + index][row] = first[index];
            }
            for (column, &word) in more.iter_mut().zip(rest) {
                column[row] = word;
            }
        }
    }

    #[inline(always)]
    pub(super) fn own(&self, column: usize, row: usize) -> u64 {
        self.columns[..OWN][column][row % MOST_ROWS]
    }

    #[inline(always)]
    pub(super) fn unpack(&self, row: usize, packed: &mut PackedState) {
        let ((least, more), row) = (self.columns[OWN..].split_at(1 + Self::LEAST), row % MOST_ROWS);
        packed.entered = least[0][row] as u16;
        let (first, rest) = packed.words.split_at_mut(Self::LEAST);
        for index in 0..Self::LEAST {
            first[index] = least[1 + index][row];
        }
        for (word, column) in rest.iter_mut().zip(more) {
            *word = column[row];
        }
    }

    /// Appends some lanes of what was last [stored](Loaded::store).
    #[inline(always)]
    pub(super) fn append<V: Lanes>(&mut self, from: &Loaded<V, W, P, OWN>, lanes: LaneSet) {
        let (order, row) = (V::packing(lanes), self.rows.min(MOST_ROWS));
        for (word, column) in from.words.iter().zip(&mut self.columns) {
            word.permute(order).store(&mut column[row..]);
        }
        self.rows += lanes.count_ones() as usize;
    }
}

impl<V: Lanes, const W: usize, const P: usize, const OWN: usize> Loaded<V, W, P, OWN> {
    #[inline(always)]
    pub(super) fn new(level: &Compiled<W, P>) -> Self {
        let words = vec![V::zero(); OWN + 1 + level.packed_words()];
        Self { state: State::empty(level), own: [V::zero(); OWN], words }
    }

    /// Takes a vector of the rows from `first` on, and gives the lanes that are before `end`. The
    /// others get an empty board.
    #[inline(always)]
    pub(super) fn load(
        &mut self,
        level: &Compiled<W, P>,
        from: &Columns<W, P, OWN>,
        first: usize,
        end: usize,
    ) -> V {
        let live = V::numbers().is_less(V::splat((end - first) as u64));
        for (word, column) in self.words.iter_mut().zip(&from.columns) {
            *word = V::load(&column[first % MOST_ROWS..]) & live;
        }
        self.own.copy_from_slice(&self.words[..OWN]);
        self.state.entered = self.words[OWN];
        self.state.read(level, &self.words[OWN + 1..]);
        live
    }

    #[inline(always)]
    pub(super) fn store(&mut self, level: &Compiled<W, P>) {
        self.words[..OWN].copy_from_slice(&self.own);
        self.words[OWN] = self.state.entered;
        self.state.write(level, &mut self.words[OWN + 1..]);
    }
}
