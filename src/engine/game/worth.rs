//! What a move of a built-in game gains, and what a position is guessed to be worth.

use super::Game;
use crate::board::Move;
use crate::engine::distance::GoalDistance;
use crate::engine::objective::{Chance, Gain};
use crate::engine::position::Position;
use crate::rules::{Effect, Ending, Goal, NetScore, Score, Scoring, Spawner};
use crate::{Limits, Result, search};

impl Game {
    #[inline]
    pub(super) fn gain_by(&self, effect: &Effect, before: &Position, after: &Position) -> Score {
        match self.farthest {
            None if self.gain == Gain::Advance => self.advance(effect, before, after),
            None => self.gain.of(effect),
            Some(_) if after.halt() == Some(Ending::Lost) => Score(0),
            Some(farthest) => Score(farthest.saturating_sub(self.backend().distance(after))),
        }
    }

    /// What a legal line gains and what its end loses, even where the moves are too many to list.
    pub(crate) fn gain_of(
        &self,
        start: &Position,
        line: &[Move],
        limits: &Limits,
    ) -> Result<(Score, Score)> {
        let (mut position, mut total) = (start.clone(), Score(0));
        for step in line {
            let (next, effect) = self.backend().after(&position, step, self.chance, limits)?;
            total =
                search::Game::total(self).after(total, self.gain_by(&effect, &position, &next))?;
            position = next;
        }
        Ok((total, search::Game::penalty(self, &position).unwrap_or_default()))
    }

    /// How much nearer to a win a legal move would come if nothing refilled, and its score.
    pub(in crate::engine) fn appraise(
        &self,
        position: &Position,
        step: &Move,
        limits: &Limits,
    ) -> Result<(u64, NetScore)> {
        let (next, effect) = self.backend().after(position, step, Chance::None, limits)?;
        let advance = self.advance(&effect, position, &next).0.saturating_add(1);
        // Any move is better than one that loses.
        Ok((if next.halt() == Some(Ending::Lost) { 0 } else { advance }, effect.net()))
    }

    fn advance(&self, effect: &Effect, before: &Position, after: &Position) -> Score {
        let Some(distance) = &self.compiled.distance else { return Score(effect.progress) };
        let [before, after] = [before, after].map(|at| distance.from(self.backend(), at));
        Score((before - after).round() as u64)
    }

    pub(in crate::engine) fn distance_from(&self, position: &Position) -> Option<f64> {
        self.level().can_be_won().then(|| match (position.halt(), &self.compiled.distance) {
            (Some(Ending::Won), _) => 0.0,
            (Some(_), _) => f64::INFINITY,
            (None, Some(distance)) => distance.from(self.backend(), position),
            (None, None) => {
                position.needed().unwrap_or_else(|| self.backend().distance(position)) as f64
            }
        })
    }

    /// As [`search::Game::promise`], in the unit of the gain.
    #[inline]
    pub(super) fn evaluation(&self, position: &Position) -> f64 {
        let (backend, level) = (self.backend(), self.level());
        let in_chains = || self.evaluate(position, Scoring::Chains);
        match (self.gain, &self.compiled.distance, level.goal) {
            _ if self.farthest.is_some() => 0.0,
            (Gain::Advance, Some(_), _) => GoalDistance::POINT * in_chains(),
            // A beam ranks by this plus the gain so far, which the distance is to replace.
            (Gain::Progress, Some(distance), _) => {
                GoalDistance::POINT * in_chains() - distance.from(backend, position)
                    + position.needed().unwrap_or(0) as f64
            }
            (Gain::Score, ..) | (Gain::Progress, _, Some(Goal::Score(_))) => {
                self.evaluate(position, level.rules.scoring)
            }
            _ => in_chains(),
        }
    }

    /// The game's own guess at the points to come.
    #[inline]
    fn evaluate(&self, position: &Position, scoring: Scoring) -> f64 {
        let (backend, level) = (self.backend(), self.level());
        let guess = backend.evaluate(position, scoring);
        let refills_runs =
            level.rules.spawner != Spawner::None && level.rules.game.profile().has_runs;
        if self.chance != Chance::Sampled || !refills_runs {
            return guess;
        }
        // A player's legal swaps do not run out, so each further one is worth less. Each candy that
        // has gone brings a new one, which may start a cascade or be of a colour to collect.
        let (ample, plain_swap) = (scoring.mobility(10), scoring.mobility(4));
        let collects = level.goals().any(|goal| goal.colour().is_some());
        let new_candy = plain_swap * if collects { 0.4 } else { 0.1 };
        let candies = backend.remaining(position).unwrap_or_else(|| backend.candies(position));
        2.0 * guess * ample / (guess + ample) - new_candy * candies as f64
    }
}
