//! The grid engine as [`crate::search`] sees it.

use super::{Position, Referee};
use crate::engine::{Compass, Gain};
use crate::games::Mechanics;
use crate::games::grid::{Kind, Piece};
use crate::rules::{Score, Spawner};
use crate::search::{self, Total};
use crate::{Result, Seed};

/// A level, played for one kind of gain.
pub(crate) struct Searched<'a, G> {
    pub(crate) referee: Referee<'a, G>,
    pub(crate) gain: Gain,
    pub(crate) compass: &'a Compass,
}

impl<G: Mechanics> search::Game for Searched<'_, G> {
    type Position = Position;
    type Move = G::Move;

    fn moves(&self, position: &Position, moves: &mut Vec<G::Move>) {
        position.moves::<G>(moves);
    }

    fn apply(&self, position: &Position, step: G::Move) -> Result<(Position, Score)> {
        let mut next = position.clone();
        let effect = self.referee.play(&mut next, step, None)?;
        let gain = self.compass.gain(self.gain, &effect, position, &next);
        Ok((next, gain))
    }

    fn total(&self) -> Total {
        self.gain.total()
    }

    fn penalty(&self, position: &Position) -> Option<Score> {
        let scoring = self.referee.level.rules.scoring;
        if self.gain != Gain::Score || !scoring.scores_the_end() {
            Some(Score(0))
        } else if !G::has_moves(&position.grid, 1) {
            Some(scoring.penalty(position.grid.census().into_values()))
        } else {
            position.halt.map(|_| Score(0))
        }
    }

    fn promise(&self, position: &Position) -> f64 {
        let heuristic = |scoring| G::heuristic(&position.grid, scoring);
        self.compass.promise(self.gain, position, heuristic)
    }

    fn remaining(&self, position: &Position) -> Option<u64> {
        // A move may only free locked candies, and put a special one in place of the one it moved.
        let weight =
            |piece: &Piece| u64::from(piece.is_candy()) + 2 * u64::from(piece.kind == Kind::Locked);
        let candies = || position.grid.pieces.iter().map(weight).sum();
        (*self.referee.spawner() == Spawner::None).then(candies)
    }

    fn heap_bytes(&self, position: &Position) -> usize {
        position.heap_bytes()
    }

    fn imagine(&self, position: &Position, seed: Seed) -> Position {
        let mut sampled = position.clone();
        sampled.supply.determinise(self.referee.spawner(), seed);
        sampled
    }
}
