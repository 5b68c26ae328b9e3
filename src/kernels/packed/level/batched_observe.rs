//! Many positions as arrays, with their legal swaps.

use super::super::planes::Swaps;
use super::PackedState;
use super::columns::{Columns, Loaded, MOST_ROWS};
use super::compiled::Compiled;
use super::observe::{ObservationBuffers, row_of, spell_8x8};
use crate::kernels::lanes::{Kernel, Lanes, MAX_LANES, dispatch};
use crate::rules::Ending;

/// Where to show many games. Each has so many `cells` of every array, and two of `legal` for each.
pub(crate) struct BatchBuffers<'a> {
    pub(crate) cells: usize,
    pub(crate) boards: ObservationBuffers<'a>,
    /// For each cell, 1 if its swap to the right is legal, and then likewise its swap down.
    pub(crate) legal: &'a mut [u8],
    /// For each game, why it cannot go on, if it cannot.
    pub(crate) endings: &'a mut [Option<Ending>],
}

pub(super) fn show<const W: usize, const P: usize>(
    level: &Compiled<W, P>,
    states: &[PackedState],
    games: &[usize],
    out: &mut BatchBuffers,
) {
    dispatch(Showing { level, states, games, out });
}

struct Showing<'a, 'b, const W: usize, const P: usize> {
    level: &'a Compiled<W, P>,
    states: &'a [PackedState],
    games: &'a [usize],
    out: &'a mut BatchBuffers<'b>,
}

impl<const W: usize, const P: usize> Kernel for Showing<'_, '_, W, P> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Self { level, states, games, out } = self;
        let &mut BatchBuffers { cells, ref mut boards, ref mut legal, ref mut endings } = out;
        let (is_8x8, is_plain) = (level.is_8x8(), !level.has.full_rounds);
        let mut columns = Columns::new(level);
        let mut vector = Loaded::<V, W, P, 0>::new(level);
        for games in games.chunks(MOST_ROWS) {
            columns.fill(games.iter().map(|&game| &states[game]));
            for first in (0..games.len()).step_by(V::COUNT) {
                vector.load(level, &columns, first, games.len());
                let swaps = vector.state.swaps(level);
                let (has_swap, halves) = (swaps.any().nonzero(), interleaved(level, swaps));
                let mut planes = [[0; MAX_LANES]; P];
                unrolled!(P, |plane| vector.state.colours.0[plane].0[0].store(&mut planes[plane]));
                for (lane, &game) in games[first..].iter().enumerate().take(V::COUNT) {
                    let (packed, start) = (&states[game], game * cells);
                    let is_stuck = has_swap >> lane & 1 == 0;
                    endings[game] = packed.halt.or(is_stuck.then_some(Ending::NoLegalSwap));
                    match packed.halt {
                        Some(_) => {}
                        None if is_8x8 => {
                            mark_8x8([halves[0][lane], halves[1][lane]], &mut legal[2 * start..]);
                        }
                        None => mark(level, swaps.lane(lane), &mut legal[2 * start..]),
                    }
                    if is_8x8 && is_plain {
                        let mut own = [0; P];
                        unrolled!(P, |plane| own[plane] = planes[plane][lane]);
                        spell_8x8(own, &mut boards.colours[start..]);
                    } else {
                        level.observe(packed, boards.within(start..start + cells));
                    }
                }
            }
        }
    }
}

fn mark<const W: usize, const P: usize>(
    level: &Compiled<W, P>,
    Swaps { across, upward }: Swaps<u64, W>,
    marks: &mut [u8],
) {
    across.places().for_each(|place| marks[2 * level.order.rank(place)] = 1);
    upward.places().for_each(|place| marks[2 * level.order.rank(place + 1) + 1] = 1);
}

/// For the left and the right half of 8x8, each column's swaps to the right and then its swaps down.
#[inline(always)]
fn interleaved<V: Lanes, const W: usize, const P: usize>(
    level: &Compiled<W, P>,
    swaps: Swaps<V, W>,
) -> [[u64; MAX_LANES]; 2] {
    let (mut halves, down) = ([[0; MAX_LANES]; 2], swaps.upward.raised(&level.layout));
    for (half, lanes) in (0..).zip(&mut halves) {
        let mut both = V::zero();
        for (way, plane) in (0..).zip([swaps.across.0[0], down.0[0]]) {
            let columns = plane.right(32 * half) & V::splat(u32::MAX.into());
            let pairs = (columns | columns.left(16)) & V::splat(0x0000_ffff_0000_ffff);
            both = both | ((pairs | pairs.left(8)) & V::splat(0x00ff_00ff_00ff_00ff)).left(8 * way);
        }
        both.store(lanes);
    }
    halves
}

#[inline(always)]
fn mark_8x8(halves: [u64; 2], marks: &mut [u8]) {
    for (index, eight) in marks.as_chunks_mut().0[..16].iter_mut().enumerate() {
        *eight = row_of(halves[index % 2], index / 2).to_le_bytes();
    }
}
