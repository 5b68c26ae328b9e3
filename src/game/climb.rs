//! Hill climbing towards a board with enough legal swaps, for when blind draws do not find one.

use super::grid::{Grid, Piece};
use crate::Rng;

/// How many changes to try on a board with this many candies that can change.
fn patience(candies: usize) -> usize {
    (100 * candies).clamp(2_000, 1 << 20).max(4 * candies)
}

/// Tries changes to `places` on a board with no run until it has `wanted` legal swaps, and says
/// whether it got there. A change is kept if it makes no run and loses no swap.
///
/// `propose` is given two random places, and says what each is to hold.
pub(super) fn to_swaps(
    grid: &mut Grid,
    places: &[usize],
    wanted: usize,
    rng: &mut Rng,
    propose: impl Fn([Piece; 2], &mut Rng) -> [Piece; 2],
) -> bool {
    let mut swaps = grid.count_swaps();
    if places.is_empty() || wanted > 2 * grid.rows * grid.columns {
        return swaps >= wanted;
    }
    for _ in 0..patience(places.len()) {
        if swaps >= wanted {
            break;
        }
        let pair = [(); 2].map(|()| places[rng.below(places.len())]);
        let before = pair.map(|place| grid.pieces[place]);
        let mut changed = swaps;
        for (place, piece) in pair.into_iter().zip(propose(before, rng)) {
            changed -= swaps_near(grid, place);
            grid.pieces[place] = piece;
            changed += swaps_near(grid, place);
        }
        if changed >= swaps && !pair.iter().any(|&place| grid.is_in_run(place)) {
            swaps = changed;
        } else {
            (grid.pieces[pair[0]], grid.pieces[pair[1]]) = (before[0], before[1]);
        }
    }
    swaps >= wanted
}

/// Counts the legal swaps among all those that the piece at `centre` has a say in.
fn swaps_near(grid: &Grid, centre: usize) -> usize {
    grid.around(centre, 3, 3).map(|place| grid.swaps_from(place)).sum()
}
