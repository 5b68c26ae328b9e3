//! The watchdog's two remedies for a board with too few legal moves.

use super::climb;
use super::gravity::{Fall, Traffic};
use super::hopeless::Question;
use super::supply::Supply;
use crate::games::Mechanics;
use crate::games::grid::{Grid, Piece};
use crate::limits::Pacer;
use crate::rules::{Spawner, Watchdog};
use crate::{Limits, Rng, Stop};

const CLIMBS: usize = 3;
/// After so many refills have failed, it pays to prepare a quicker test for the rest.
const HASTY_REFILLS: usize = 8;
/// A thorough watchdog tries every refill if there are at most this many.
const MOST_REFILLS: usize = 1 << 16;

/// Rearranges the candies into a board with no run and `wanted` legal moves, and says whether it
/// could. If not, the board is left as it was.
pub(super) fn shuffle<G: Mechanics>(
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

/// How hard the watchdog looks for a better refill.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effort {
    /// It draws again at random.
    Quick,
    /// It tries every refill if there are few, and takes none that clears only new candies.
    Thorough,
}

/// A watchdog that chooses refills.
pub(super) struct Bias<'a> {
    pub(super) spawner: &'a Spawner,
    /// The legal moves to keep.
    pub(super) wanted: usize,
    pub(super) effort: Effort,
    pub(super) fall: Fall<'a>,
}

impl Bias<'_> {
    /// Refills `grid`, and says whether the first draw was refused for leaving no run and too few
    /// legal moves.
    ///
    /// In its place comes a refill with no run and enough moves. Failing that it is one that makes
    /// a run, since another round brings more candies to choose, or else the last one tried.
    pub(super) fn refill<G: Mechanics>(
        &self,
        grid: &mut Grid,
        supply: &mut Supply,
    ) -> Result<(Traffic, bool), Stop> {
        let (unfilled, histories) = (grid.pieces.clone(), supply.histories.clone());
        // Where tiles go does not depend on their colours, so this holds for every refill.
        let mut gaps = 0;
        let traffic = self.fall.fill(grid, |column| {
            gaps += 1;
            supply.draw(self.spawner, column)
        })?;
        if G::first_run(grid).is_some() || G::has_moves(grid, self.wanted) {
            return Ok((traffic, false));
        }
        let is_thorough = self.effort == Effort::Thorough;
        let colours = self.spawner.colours();
        let all =
            (colours.len().checked_pow(gaps)).filter(|&all| is_thorough && all <= MOST_REFILLS);
        // Starting anywhere in the list of refills favours no colour.
        let first = all.map_or(0, |all| supply.rng.below(all));
        let (mut fallback, mut most_cleared) = (None, is_thorough.then_some(0));
        if is_thorough {
            fallback = Some((grid.pieces.clone(), supply.histories.clone()));
        }
        let mut prepared = None;
        let mut pacer = Pacer::new(self.fall.limits);
        for attempt in 0..all.unwrap_or(Watchdog::REDRAWS) {
            pacer.spend(unfilled.len())?;
            if attempt == HASTY_REFILLS {
                prepared = Some(G::move_test(grid, &self.newcomers(grid, &unfilled)?, self.wanted));
            }
            grid.pieces.clone_from(&unfilled);
            supply.histories.clone_from(&histories);
            let (mut number, mut is_possible) = (all.map(|all| (first + attempt) % all), true);
            self.fall.fill(grid, |column| {
                // The digits of a refill's number pick its colours.
                let Some(digits) = number else { return supply.draw(self.spawner, column) };
                let colour = colours[digits % colours.len()];
                number = Some(digits / colours.len());
                is_possible &= supply.admits(column, colour);
                Some(colour)
            })?;
            if !is_possible {
                continue;
            }
            if G::first_run(grid).is_some() {
                // A run of new candies alone would only empty the same cells again.
                let is_cleared =
                    |&place: &usize| unfilled[place].colour != 0 && G::is_in_run(grid, place);
                let cleared = Some(grid.places().filter(is_cleared).count());
                if cleared > most_cleared {
                    most_cleared = cleared;
                    fallback = Some((grid.pieces.clone(), supply.histories.clone()));
                }
            } else if prepared
                .as_ref()
                .map_or_else(|| G::has_moves(grid, self.wanted), |test| test(grid))
            {
                return Ok((traffic, true));
            }
        }
        if let Some(refill) = fallback {
            (grid.pieces, supply.histories) = refill;
        }
        Ok((traffic, true))
    }

    /// The places of `filled` in which the new candies came to rest.
    fn newcomers(&self, filled: &Grid, unfilled: &[Piece]) -> Result<Vec<usize>, Stop> {
        let [ones, twos] = [1, 2].map(|colour| {
            let mut grid = filled.clone();
            grid.pieces.copy_from_slice(unfilled);
            self.fall.fill(&mut grid, |_| Some(colour)).map(|_| grid.pieces)
        });
        let (ones, twos) = (ones?, twos?);
        Ok(filled.places().filter(|&place| ones[place] != twos[place]).collect())
    }
}
