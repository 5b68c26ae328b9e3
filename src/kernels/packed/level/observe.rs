//! One position as arrays, without building its board.

use super::super::words::Words;
use super::compiled::Compiled;
use super::convert::{Codes, LOW_BITS};
use super::masks::{JELLY, LAST};
use super::state::Scalar;

/// Where to show a position. Each slice is in reading order, and comes filled with zeros.
pub(crate) struct ObservationBuffers<'a> {
    pub(crate) colours: &'a mut [u8],
    pub(crate) tiles: &'a mut [u8],
    /// It may be empty in a level whose tiles have none.
    pub(crate) contents: &'a mut [u8],
    pub(crate) jelly: &'a mut [u8],
    /// For each cell, its swap to the right and then its swap down.
    pub(crate) legal: Option<&'a mut [bool]>,
}

impl<const W: usize, const P: usize> Scalar<W, P> {
    /// Says whether it marked a swap as legal.
    #[inline(always)]
    pub(super) fn observe(&self, level: &Compiled<W, P>, out: ObservationBuffers) -> bool {
        let (order, layout) = (&level.order, &level.layout);
        if level.has.full_rounds {
            let holes = Words(level.rectangle) ^ Words(level.cells);
            for place in (self.kinds.occupied() | self.union(level.parts.all) | holes).places() {
                let (tile, rank) = (self.tile(level, Words::single(place)), order.rank(place));
                out.tiles[rank] = tile.code();
                if let Some(contents) = out.contents.get_mut(rank) {
                    *contents = tile.contents();
                }
            }
        }
        if level.has.jelly {
            for place in self.masks[JELLY..LAST].iter().flat_map(|layer| layer.places()) {
                out.jelly[order.rank(place)] += 1;
            }
        }
        if W == 1 && (layout.rows, layout.columns) == (8, 8) {
            // On the usual board each column is a byte of a plane, so a shift and a mask spell a row.
            for (height, row) in out.colours.as_chunks_mut().0[..8].iter_mut().rev().enumerate() {
                let mut spelled = 0;
                unrolled!(P, |plane| spelled |=
                    (self.colours.0[plane].0[0] >> height & LOW_BITS) << plane);
                *row = u64::to_le_bytes(spelled);
            }
        } else {
            let mut codes = Codes::of(self);
            for (colour, &place) in out.colours.iter_mut().zip(&order.places) {
                *colour = *codes.at(place) & ((1 << P) - 1);
            }
        }
        let Some(marks) = out.legal else { return false };
        let legal = self.swaps(level);
        legal.across.places().for_each(|place| marks[2 * order.rank(place)] = true);
        legal.upward.places().for_each(|place| marks[2 * order.rank(place + 1) + 1] = true);
        legal.any() != 0
    }
}
