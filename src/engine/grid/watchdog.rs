//! The watchdog that shuffles a board with too few legal moves.

use super::climb;
use super::hopeless::Question;
use crate::games::Mechanics;
use crate::games::grid::{Grid, Piece};
use crate::limits::Pacer;
use crate::rules::Watchdog;
use crate::{Limits, Rng, Stop};

const CLIMBS: usize = 3;

/// Rearranges the candies into a board with no run and `wanted` legal moves, and says whether it
/// could. If not, the board is left as it was.
pub(in crate::engine) fn shuffle<G: Mechanics>(
    grid: &mut Grid,
    wanted: usize,
    rng: &mut Rng,
    limits: &Limits,
) -> Result<bool, Stop> {
    let places = grid.places_where(Piece::is_candy);
    let question = Question::of::<G>(grid, &places, wanted);
    if question.as_ref().is_some_and(Question::is_known_hopeless) {
        return Ok(false);
    }
    let (mut shuffled, mut pacer) = (grid.clone(), Pacer::new(limits));
    for attempt in 0..Watchdog::SHUFFLES + CLIMBS {
        for last in (1..places.len()).rev() {
            pacer.spend(1)?;
            shuffled.pieces.swap(places[last], places[rng.below(last + 1)]);
        }
        let is_good = if attempt < Watchdog::SHUFFLES {
            G::first_run(&shuffled).is_none() && G::has_moves(&shuffled, wanted)
        } else {
            if !break_runs::<G>(&mut shuffled, &places, rng, &mut pacer)? {
                // The board as it stands has no run, so the climb can start there instead.
                shuffled.clone_from(grid);
            }
            climb::to_moves::<G>(&mut shuffled, &places, wanted, rng, limits, |[a, b], _| [b, a])?
        };
        if is_good {
            *grid = shuffled;
            return Ok(true);
        }
    }
    if let Some(question) = question {
        question.study::<G>(&places);
    }
    Ok(false)
}

/// Exchanges each candy that is in a run with one elsewhere, and says whether no run is left.
fn break_runs<G: Mechanics>(
    grid: &mut Grid,
    places: &[usize],
    rng: &mut Rng,
    pacer: &mut Pacer,
) -> Result<bool, Stop> {
    for &place in places {
        for _ in 0..Watchdog::SHUFFLES {
            pacer.spend(1)?;
            if !G::is_in_run(grid, place) {
                break;
            }
            let other = places[rng.below(places.len())];
            grid.pieces.swap(place, other);
            if G::is_in_run(grid, place) || G::is_in_run(grid, other) {
                grid.pieces.swap(place, other);
            }
        }
    }
    Ok(G::first_run(grid).is_none())
}
