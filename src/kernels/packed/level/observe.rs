//! One position as arrays, without building its board.

use super::super::words::Words;
use super::PackedState;
use super::compiled::Compiled;
use super::convert::{Codes, LOW_BITS};
use super::masks::{COUNTS, JELLY, LAST, PARTS};
use super::state::Scalar;
use crate::board::Tile;
use crate::kernels::lanes::Ones;

/// Where to show a position. Each slice is in reading order, and comes filled with zeros.
pub(crate) struct ObservationBuffers<'a> {
    pub(crate) colours: &'a mut [u8],
    pub(crate) tiles: &'a mut [u8],
    /// It may be empty in a level whose tiles have none.
    pub(crate) contents: &'a mut [u8],
    pub(crate) jelly: &'a mut [u8],
}

#[cfg(feature = "python")]
impl ObservationBuffers<'_> {
    #[inline(always)]
    pub(super) fn within(&mut self, cells: std::ops::Range<usize>) -> ObservationBuffers<'_> {
        ObservationBuffers {
            colours: &mut self.colours[cells.clone()],
            tiles: &mut self.tiles[cells.clone()],
            contents: self.contents.get_mut(cells.clone()).unwrap_or_default(),
            jelly: &mut self.jelly[cells],
        }
    }
}

impl<const W: usize, const P: usize> Compiled<W, P> {
    #[inline(always)]
    pub(super) fn is_8x8(&self) -> bool {
        W == 1 && (self.layout.rows, self.layout.columns) == (8, 8)
    }

    pub(super) fn observe(&self, packed: &PackedState, out: ObservationBuffers) {
        let (state, order, parts) = (&Scalar::of(self, packed), &self.order, &self.parts);
        if self.is_8x8() {
            spell_8x8(state.colours.0.map(|plane| plane.0[0]), out.colours);
        } else {
            let mut codes = Codes::of(state);
            for (colour, &place) in out.colours.iter_mut().zip(&order.places) {
                *colour = *codes.at(place) & ((1 << P) - 1);
            }
        }
        if !self.has.full_rounds {
            return;
        }
        let add = |shown: &mut [u8], cells: Words<u64, W>, number: u8| {
            for (word, &bits) in cells.0.iter().enumerate() {
                Ones(bits).for_each(|bit| shown[order.rank(64 * word + bit)] += number);
            }
        };
        add(out.tiles, Words(self.rectangle) ^ Words(self.cells), Tile::Hole.code());
        for (part, &cells) in parts.rows.iter().zip(&state.masks[PARTS..]) {
            add(out.tiles, cells, part.code);
        }
        let countdowns = state.union(parts.counting_down);
        for bit in parts.counts {
            add(out.tiles, state.masks[bit] & !countdowns, 1 << (bit - COUNTS));
            add(out.contents, state.masks[bit] & countdowns, 1 << (bit - COUNTS));
        }
        for place in (state.kinds.occupied() & !countdowns).places() {
            let (tile, rank) = (state.tile(self, Words::single(place)), order.rank(place));
            out.tiles[rank] = tile.code();
            if let Some(contents) = out.contents.get_mut(rank) {
                *contents = tile.contents();
            }
        }
        state.masks[JELLY..LAST].iter().for_each(|&layer| add(out.jelly, layer, 1));
    }
}

#[inline(always)]
pub(super) fn spell_8x8<const P: usize>(planes: [u64; P], colours: &mut [u8]) {
    for (row, eight) in colours.as_chunks_mut().0[..8].iter_mut().enumerate() {
        let mut spelled = 0;
        unrolled!(P, |plane| spelled |= row_of(planes[plane], row) << plane);
        *eight = u64::to_le_bytes(spelled);
    }
}

/// A byte for each cell of a row of 8x8. There each column is a byte of the `plane`.
#[inline(always)]
pub(super) fn row_of(plane: u64, row: usize) -> u64 {
    plane >> (7 - row) & LOW_BITS
}
