//! Many games whose swaps are chosen elsewhere, each played one swap further.

use super::super::planes::Swaps;
use super::super::words::Words;
use super::Record;
use super::book::Book;
use super::convert::{Codes, LOW_BITS};
use super::state::{JELLY, LAST, One, State, Tally};
use super::turn::ROUNDS_A_CHECK;
use crate::board::{Swap, Tile};
use crate::kernels::lanes::{Kernel, Lanes, MAX_LANES, dispatch};
use crate::rules::{Cascade, Effect, Ending};
use crate::{Limits, Result};

/// A game's part in one step of all.
#[derive(Clone, Copy)]
pub(crate) enum Turn {
    Idle,
    /// The swap is legal.
    Due(Swap),
    Played(Effect),
}

/// Where to show a position. Each slice is in reading order, and comes filled with zeros.
pub(crate) struct Glance<'a> {
    pub(crate) colours: &'a mut [u8],
    pub(crate) jelly: &'a mut [u8],
    /// For each cell, its swap to the right and then its swap down.
    pub(crate) legal: &'a mut [bool],
    /// Is told of each tile that is not plain, and how many cells come before it.
    pub(crate) unusual: &'a mut dyn FnMut(usize, Tile),
}

pub(super) fn play<const W: usize, const P: usize>(
    book: &Book<W, P>,
    records: &mut [Record],
    turns: &mut [Turn],
    limits: &Limits,
) -> Result<()> {
    dispatch(InStep { book, records, turns, limits })
}

struct InStep<'a, const W: usize, const P: usize> {
    book: &'a Book<W, P>,
    records: &'a mut [Record],
    turns: &'a mut [Turn],
    limits: &'a Limits,
}

impl<const W: usize, const P: usize> Kernel for InStep<'_, W, P> {
    type Output = Result<()>;

    #[inline(always)]
    fn run<V: Lanes>(self) -> Result<()> {
        let Self { book, records, turns, limits } = self;
        for (records, turns) in records.chunks_mut(V::COUNT).zip(turns.chunks_mut(V::COUNT)) {
            // A lane that sits out holds an empty board.
            let (mut state, mut opening) = (State::<V, W, P>::empty(), Swaps::<V, W>::none());
            let mut due = V::zero();
            for (lane, (record, turn)) in records.iter().zip(&*turns).enumerate() {
                let Turn::Due(swap) = *turn else { continue };
                let (here, swap) = (V::only(lane), book.layout.pack_swap(swap).alone());
                state.set(book, here, &One::of(book, record));
                opening.across.set(here, swap.across);
                opening.upward.set(here, swap.upward);
                due = due | here;
            }
            let (mut tally, mut cascades) = (Tally::new(), [Cascade::default(); MAX_LANES]);
            let (mut active, mut rounds) = (due, 0);
            while active.nonzero() != 0 && rounds < book.max_rounds {
                let crushed = state.round(book, &opening, &mut tally);
                state.refill(book, active, &mut tally);
                for lane in active.lanes() {
                    cascades[lane].add(crushed.lane(lane));
                }
                active = !state.colours.runs(&book.layout).is_zero();
                (opening, rounds) = (Swaps::none(), rounds + 1);
                if rounds % ROUNDS_A_CHECK == 0 {
                    limits.check()?;
                }
            }
            for lane in due.lanes() {
                let mut one = state.lane(book, lane);
                let mut halt = (active.lane(lane) != 0).then_some(Ending::EndlessCascade);
                let own = Tally {
                    progress: tally.progress.lane(lane),
                    chocolate: tally.chocolate.lane(lane),
                    biased_refills: tally.biased_refills.lane(lane),
                };
                if let Some(effect) =
                    book.finish(&mut one, own, cascades[lane], &mut halt, false)?
                {
                    one.store(book, halt, &mut records[lane]);
                    turns[lane] = Turn::Played(effect);
                }
            }
        }
        Ok(())
    }
}

impl<const W: usize, const P: usize> One<W, P> {
    #[inline(always)]
    pub(super) fn glance(&self, book: &Book<W, P>, is_going: bool, glance: Glance) -> bool {
        let (order, layout) = (&book.order, &book.layout);
        if book.has.kinds | book.has.fixed {
            for place in (self.kinds.occupied() | self.covers() | Words(book.holes)).places() {
                (glance.unusual)(order.rank(place), self.tile(book, Words::single(place)));
            }
        }
        if book.has.jelly {
            for place in self.masks[JELLY..LAST].iter().flat_map(|layer| layer.places()) {
                glance.jelly[order.rank(place)] += 1;
            }
        }
        if W == 1 && (layout.rows, layout.columns) == (8, 8) {
            // On the usual board each column is a byte of a plane, so a shift and a mask spell a row.
            for (height, row) in glance.colours.as_chunks_mut().0[..8].iter_mut().rev().enumerate()
            {
                let mut spelled = 0;
                unrolled!(P, |plane| spelled |=
                    (self.colours.0[plane].0[0] >> height & LOW_BITS) << plane);
                *row = u64::to_le_bytes(spelled);
            }
        } else {
            let mut codes = Codes::of(self);
            for (colour, &place) in glance.colours.iter_mut().zip(&order.places) {
                *colour = *codes.at(place) & ((1 << P) - 1);
            }
        }
        let legal = if is_going { self.swaps(book) } else { Swaps::none() };
        legal.across.places().for_each(|place| glance.legal[2 * order.rank(place)] = true);
        legal.upward.places().for_each(|place| glance.legal[2 * order.rank(place + 1) + 1] = true);
        legal.any() != 0
    }
}
