//! The watchdog's two remedies for a board with too few legal swaps.

use super::climb;
use super::grid::{Grid, Piece};
use super::supply::Supply;
use crate::Rng;
use crate::rules::Spawner;

const SHUFFLES: usize = 50;
const CLIMBS: usize = 3;
const REDRAWS: usize = 500;

/// Rearranges the candies into a board with no run and `wanted` legal swaps, and says whether it
/// could. If not, the board is left as it was.
pub(super) fn shuffle(grid: &mut Grid, wanted: usize, rng: &mut Rng) -> bool {
    let places = grid.places_where(Piece::is_candy);
    let mut shuffled = grid.clone();
    for attempt in 0..SHUFFLES + CLIMBS {
        for last in (1..places.len()).rev() {
            shuffled.pieces.swap(places[last], places[rng.below(last + 1)]);
        }
        let is_good = if attempt < SHUFFLES {
            shuffled.first_run().is_none() && shuffled.has_swaps(wanted)
        } else {
            if !break_runs(&mut shuffled, &places, rng) {
                // The board as it stands has no run, so the climb can start there instead.
                shuffled.clone_from(grid);
            }
            climb::to_swaps(&mut shuffled, &places, wanted, rng, |[a, b], _| [b, a])
        };
        if is_good {
            *grid = shuffled;
            return true;
        }
    }
    false
}

/// Exchanges each candy that is in a run with one elsewhere, and says whether no run is left.
fn break_runs(grid: &mut Grid, places: &[usize], rng: &mut Rng) -> bool {
    for &place in places {
        for _ in 0..SHUFFLES {
            if !grid.is_in_run(place) {
                break;
            }
            let other = places[rng.below(places.len())];
            grid.pieces.swap(place, other);
            if grid.is_in_run(place) || grid.is_in_run(other) {
                grid.pieces.swap(place, other);
            }
        }
    }
    grid.first_run().is_none()
}

/// Refills `grid`, and says whether the first draw was refused for leaving no run and fewer than
/// `wanted` legal swaps.
///
/// In its place comes a draw with no run and enough swaps. Failing that it is a draw that makes a
/// run, since another round brings more candies to choose, or else the last draw.
pub(super) fn refill_with_bias(
    grid: &mut Grid,
    supply: &mut Supply,
    spawner: &Spawner,
    wanted: usize,
) -> bool {
    let (unfilled, histories) = (grid.pieces.clone(), supply.histories.clone());
    supply.refill(spawner, grid);
    if grid.first_run().is_some() || grid.has_swaps(wanted) {
        return false;
    }
    let (mut with_run, mut most_cleared) = (None, None);
    for _ in 0..REDRAWS {
        grid.pieces.clone_from(&unfilled);
        supply.histories.clone_from(&histories);
        supply.refill(spawner, grid);
        if grid.first_run().is_some() {
            // A run of new candies alone would only empty the same cells again.
            let is_cleared = |&place: &usize| unfilled[place].is_candy() && grid.is_in_run(place);
            let cleared = Some(grid.places().filter(is_cleared).count());
            if cleared > most_cleared {
                most_cleared = cleared;
                with_run = Some((grid.pieces.clone(), supply.histories.clone()));
            }
        } else if grid.has_swaps(wanted) {
            return true;
        }
    }
    if let Some(draw) = with_run {
        (grid.pieces, supply.histories) = draw;
    }
    true
}
