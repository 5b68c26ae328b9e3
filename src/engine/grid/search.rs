//! The grid engine as [`crate::search`] sees it.

use super::{Position, Referee};
use crate::engine::Gain;
use crate::games::Mechanics;
use crate::rules::{Goal, Score, Scoring, Spawner};
use crate::search::{self, Total};
use crate::{Result, Seed};

/// A level, played for one kind of gain.
pub(crate) struct Searched<'a, G>(pub(crate) Referee<'a, G>, pub(crate) Gain);

impl<G: Mechanics> search::Game for Searched<'_, G> {
    type Position = Position;
    type Move = G::Move;

    fn moves(&self, position: &Position, moves: &mut Vec<G::Move>) {
        position.moves::<G>(moves);
    }

    fn apply(&self, position: &Position, step: G::Move) -> Result<(Position, Score)> {
        let mut next = position.clone();
        let effect = self.0.play(&mut next, step, None)?;
        Ok((next, self.1.of(&effect)))
    }

    fn total(&self) -> Total {
        self.1.total()
    }

    fn penalty(&self, position: &Position) -> Option<Score> {
        let scoring = self.0.level.rules.scoring;
        if self.1 != Gain::Score || !scoring.scores_the_end() {
            Some(Score(0))
        } else if !G::has_moves(&position.grid, 1) {
            Some(scoring.penalty(position.grid.census().into_values()))
        } else {
            position.halt.map(|_| Score(0))
        }
    }

    fn promise(&self, position: &Position) -> f64 {
        let scoring = match (self.1, self.0.level.goal) {
            (Gain::Score, _) | (Gain::Progress, Some(Goal::Score(_))) => self.0.level.rules.scoring,
            _ => Scoring::Chains,
        };
        G::heuristic(&position.grid, scoring)
    }

    fn remaining(&self, position: &Position) -> Option<u64> {
        let candies =
            || position.grid.pieces.iter().filter(|piece| piece.is_candy()).count() as u64;
        (*self.0.spawner() == Spawner::None).then(candies)
    }

    fn heap_bytes(&self, position: &Position) -> usize {
        size_of_val(&*position.grid.pieces) + size_of_val(&*position.supply.histories)
    }

    fn imagine(&self, position: &Position, seed: Seed) -> Position {
        let mut sampled = position.clone();
        sampled.supply.determinise(self.0.spawner(), seed);
        sampled
    }
}
