//! New candies, one at a time.

use crate::Rng;
use crate::board::Colour;
use crate::rules::{GameState, Spawner};

/// The random numbers to come, and the candies that each column has had.
#[derive(Clone)]
pub(super) struct Source {
    pub(super) rng: Rng,
    /// A throttled column's latest candies, as far back as they matter.
    latest: Vec<Vec<usize>>,
    used: Vec<usize>,
}

impl Source {
    pub(super) fn new(columns: usize, state: &GameState) -> Self {
        let (mut latest, mut used) = (vec![Vec::new(); columns], vec![0; columns]);
        for (column, history) in state.spawned.iter().enumerate() {
            latest[column] = vec![history.last_colour.into(); history.count.min(3)];
            used[column] = history.count;
        }
        Self { rng: Rng::from_state(state.random.unwrap_or(0)), latest, used }
    }

    pub(super) fn next(&mut self, spawner: &Spawner, column: usize) -> Option<Colour> {
        let number = match spawner {
            Spawner::None => return None,
            Spawner::Streams(streams) => {
                let colour = streams[column].get(self.used[column]).copied();
                self.used[column] += usize::from(colour.is_some());
                return colour;
            }
            Spawner::Uniform { colours } => self.rng.below((*colours).into()) + 1,
            Spawner::Throttled { colours } => {
                let barred = |colour: &usize| self.latest[column].ends_with(&[*colour; 3]);
                let allowed: Vec<_> =
                    (1..=usize::from(*colours)).filter(|colour| !barred(colour)).collect();
                let colour = allowed[self.rng.below(allowed.len())];
                self.latest[column].push(colour);
                colour
            }
            Spawner::Weighted(weights) => {
                let dart = self.rng.fraction() * weights.iter().sum::<f64>();
                let beyond = weights.iter().scan(dart, |dart, weight| {
                    *dart -= weight;
                    Some(*dart)
                });
                let passed = beyond.take_while(|&beyond| beyond >= 0.0).count();
                passed.min(weights.iter().rposition(|&weight| weight > 0.0)?) + 1
            }
        };
        Colour::new(number as u16)
    }
}
