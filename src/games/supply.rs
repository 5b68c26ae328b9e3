//! A spawner at work: its random numbers, and what each column has had so far.

use crate::rules::{GameState, History, Spawner};
use crate::{Rng, Seed};

/// The most candies of one colour in a row that a throttled column spawns.
const LONGEST_STREAK: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Supply {
    pub(crate) rng: Rng,
    /// Empty unless the spawner needs it.
    pub(crate) histories: Box<[History]>,
}

impl Supply {
    pub(crate) fn new(spawner: &Spawner, columns: usize, seed: Seed) -> Self {
        let remembers = matches!(spawner, Spawner::Throttled { .. } | Spawner::Streams(_));
        let histories = vec![History::default(); if remembers { columns } else { 0 }].into();
        Self { rng: seed.for_candies().rng(), histories }
    }

    /// The same supply, as far on as a saved game's was.
    pub(crate) fn resuming(mut self, saved: &GameState) -> Self {
        self.rng = saved.random.map_or(self.rng, Rng::from_state);
        if saved.spawned.len() == self.histories.len() {
            self.histories.copy_from_slice(&saved.spawned);
        }
        self
    }

    /// Replaces what a player cannot know. Given streams have no odds to go by, so they run dry.
    pub(crate) fn determinize(&mut self, spawner: &Spawner, seed: Seed) {
        self.rng = seed.rng();
        if matches!(spawner, Spawner::Streams(_)) {
            self.histories.fill(History { last_colour: 0, count: usize::MAX });
        }
    }

    /// Notes that a random spawner gave `column` this colour, and says whether it could have,
    /// which a throttled one cannot always.
    pub(super) fn admits(&mut self, column: usize, colour: u16) -> bool {
        self.histories
            .get_mut(column)
            .is_none_or(|history| extend(history, colour) <= LONGEST_STREAK)
    }

    #[inline]
    pub(crate) fn draw(&mut self, spawner: &Spawner, column: usize) -> Option<u16> {
        match spawner {
            Spawner::None => None,
            Spawner::Uniform { colours } => Some(uniform(&mut self.rng, *colours)),
            Spawner::Weighted(weights) => Some(Spawner::weigh(weights, self.rng.fraction())),
            Spawner::Throttled { colours } => {
                let history = self.histories.get_mut(column)?;
                let colour = if history.count < LONGEST_STREAK {
                    uniform(&mut self.rng, *colours)
                } else {
                    let other = uniform(&mut self.rng, colours - 1);
                    other + u16::from(other >= history.last_colour)
                };
                extend(history, colour);
                Some(colour)
            }
            Spawner::Streams(streams) => {
                let used = &mut self.histories.get_mut(column)?.count;
                let colour = streams.get(column)?.get(*used)?;
                *used += 1;
                Some(colour.number())
            }
        }
    }
}

/// Notes that a throttled column spawned `colour`, and gives the length of its streak.
fn extend(history: &mut History, colour: u16) -> usize {
    let count = if colour == history.last_colour { history.count.saturating_add(1) } else { 1 };
    *history = History { last_colour: colour, count };
    count
}

/// One of the colours 1 to `colours`.
#[inline]
pub(crate) fn uniform(rng: &mut Rng, colours: u16) -> u16 {
    1 + rng.below(colours.into()) as u16
}

#[cfg(test)]
mod tests {
    use super::*;

    fn draws(spawner: &Spawner, columns: usize) -> Vec<Vec<u16>> {
        let mut supply = Supply::new(spawner, columns, Seed(1));
        let mut drawn = vec![Vec::new(); columns];
        for column in (0..columns).cycle().take(60_000) {
            drawn[column].extend(supply.draw(spawner, column));
        }
        drawn
    }

    #[test]
    fn throttling_gives_three_running_but_never_four() {
        for colours in 2..=6 {
            for column in draws(&Spawner::Throttled { colours }, 5) {
                assert_eq!(column.chunk_by(u16::eq).map(<[u16]>::len).max(), Some(3));
                assert_eq!(column.iter().min().zip(column.iter().max()), Some((&1, &colours)));
            }
        }
    }

    #[test]
    fn colours_follow_their_weights() {
        let drawn = draws(&Spawner::Weighted(vec![0.0, 0.5, 0.0, 1.5, 1.0, 0.0]), 1).remove(0);
        for (colour, expected) in (1..).zip([0, 10_000, 0, 30_000, 20_000, 0]) {
            let found = drawn.iter().filter(|&&drawn| drawn == colour).count();
            assert!(found.abs_diff(expected) <= expected / 25, "colour {colour}: {found}");
        }
    }
}
