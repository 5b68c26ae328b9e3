//! The watchdog that chooses refills, for any engine.

use super::supply::Supply;
use crate::limits::Pacer;
use crate::rules::{Spawner, Watchdog};
use crate::{Limits, Stop};

/// A thorough watchdog tries every refill if there are at most this many.
const MOST_REFILLS: usize = 1 << 16;

/// How hard the watchdog looks for a better refill.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effort {
    /// It draws again at random.
    Quick,
    /// It tries every refill if there are few, and takes none that clears only new candies.
    Thorough,
}

/// What a refill leaves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verdict {
    EnoughMoves,
    TooFewMoves,
    /// Runs, which hold so many of the candies that were there before.
    Runs(usize),
}

/// Gives the next colour for an entrance in some column.
pub(crate) type Draw<'a> = &'a mut dyn FnMut(usize) -> Option<u16>;

pub(crate) struct Bias<'a> {
    pub(crate) spawner: &'a Spawner,
    pub(crate) effort: Effort,
    /// The size of the board, which is what a try costs.
    pub(crate) cells: usize,
    pub(crate) limits: &'a Limits,
}

impl Bias<'_> {
    /// The board that `fill` makes, and whether the first draw was refused for leaving no run and
    /// too few legal moves.
    ///
    /// In its place comes a refill with no run and enough moves. Failing that it is one that makes
    /// a run, since another round brings more candies to choose, or else the last one tried.
    pub(crate) fn refill<B>(
        &self,
        supply: &mut Supply,
        fill: impl Fn(Draw) -> Result<(B, Verdict), Stop>,
    ) -> Result<(B, bool), Stop> {
        // Where tiles go does not depend on their colours, so every refill has as many gaps.
        let (histories, mut gaps) = (supply.histories.clone(), 0);
        let (first_board, verdict) = fill(&mut |column| {
            gaps += 1;
            supply.draw(self.spawner, column)
        })?;
        if verdict != Verdict::TooFewMoves {
            return Ok((first_board, false));
        }
        let (is_thorough, colours) = (self.effort == Effort::Thorough, self.spawner.colours());
        let all =
            (colours.len().checked_pow(gaps)).filter(|&all| is_thorough && all <= MOST_REFILLS);
        // Starting anywhere in the list of refills favours no colour.
        let first = all.map_or(0, |all| supply.rng.below(all));
        let mut fallback = (first_board, supply.histories.clone());
        // A run of new candies alone would only empty the same cells again.
        let (mut most_cleared, mut pacer) = (is_thorough.then_some(0), Pacer::new(self.limits));
        for attempt in 0..all.unwrap_or(Watchdog::REDRAWS) {
            pacer.spend(self.cells)?;
            supply.histories.clone_from(&histories);
            let (mut number, mut is_possible) = (all.map(|all| (first + attempt) % all), true);
            let (board, verdict) = fill(&mut |column| {
                // The digits of a refill's number pick its colours.
                let Some(digits) = number else { return supply.draw(self.spawner, column) };
                let colour = colours[digits % colours.len()];
                number = Some(digits / colours.len());
                is_possible &= supply.admits(column, colour);
                Some(colour)
            })?;
            match verdict {
                _ if !is_possible => continue,
                Verdict::EnoughMoves => return Ok((board, true)),
                Verdict::Runs(cleared) if Some(cleared) > most_cleared => {
                    most_cleared = Some(cleared)
                }
                _ if most_cleared.is_some() => continue,
                _ => {}
            }
            fallback = (board, supply.histories.clone());
        }
        supply.histories = fallback.1;
        Ok((fallback.0, true))
    }
}
