//! Hill climbing towards a board with enough legal moves, for when blind draws do not find one.

use crate::games::Mechanics;
use crate::games::grid::{Grid, Piece};
use crate::limits::Pacer;
use crate::{Limits, Rng, Stop};

/// About how many cells are looked at to judge a change.
const CELLS_A_CHANGE: usize = 200;

/// How many changes to try on a board with this many candies that can change.
fn patience(candies: usize) -> usize {
    (100 * candies).clamp(2_000, 1 << 20).max(4 * candies)
}

/// Tries changes to `places` on a board with no run until it has `wanted` legal moves, and says
/// whether it got there. A change is kept if it makes no run and loses no move.
///
/// `propose` is given what two random places hold, and says what each is to hold.
pub(super) fn to_moves<G: Mechanics>(
    grid: &mut Grid,
    places: &[usize],
    wanted: usize,
    rng: &mut Rng,
    limits: &Limits,
    propose: impl Fn([Piece; 2], &mut Rng) -> [Piece; 2],
) -> Result<bool, Stop> {
    let (mut moves, mut pacer) = (G::count_moves(grid), Pacer::new(limits));
    if places.is_empty() || wanted > 2 * grid.rows * grid.columns {
        return Ok(moves >= wanted);
    }
    for _ in 0..patience(places.len()) {
        if moves >= wanted {
            break;
        }
        pacer.spend(CELLS_A_CHANGE)?;
        let pair = [(); 2].map(|()| places[rng.below(places.len())]);
        let before = pair.map(|place| grid.pieces[place]);
        let mut changed = moves;
        for (place, piece) in pair.into_iter().zip(propose(before, rng)) {
            changed -= G::moves_near(grid, place);
            grid.pieces[place] = piece;
            changed += G::moves_near(grid, place);
        }
        if changed >= moves && !pair.iter().any(|&place| G::is_in_run(grid, place)) {
            moves = changed;
        } else {
            (grid.pieces[pair[0]], grid.pieces[pair[1]]) = (before[0], before[1]);
        }
    }
    Ok(moves >= wanted)
}
