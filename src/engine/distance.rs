//! How far a position is from a level's goals, in finer steps than the goals themselves count.

use super::backend::Backend;
use super::position::Position;
use crate::rules::{Goal, Level};

pub(super) struct GoalDistance {
    /// Each goal, with the weight that makes all of it worth [`GoalDistance::GOAL`].
    goals: Vec<(Goal, f64)>,
    /// The height of an ingredient that has yet to come.
    full_height: f64,
}

impl GoalDistance {
    const GOAL: f64 = 1e6;
    /// What a point of the game's own evaluation is worth.
    pub(super) const POINT: f64 = Self::GOAL / 200.0;

    /// There is none in a level whose one goal counts every step by itself.
    pub(super) fn of(level: &Level) -> Option<Self> {
        let full_height = (level.start.board().rows() + 1) as f64;
        let weighed = |goal| {
            let each = if matches!(goal, Goal::Ingredients(_)) { full_height } else { 1.0 };
            (goal, Self::GOAL / (level.size_of(goal).max(1) as f64 * each))
        };
        level
            .needs_heuristic()
            .then(|| Self { goals: level.goals().map(weighed).collect(), full_height })
    }

    pub(super) fn from(&self, backend: &dyn Backend, position: &Position) -> f64 {
        let steps = |goal, needed: u64| match goal {
            Goal::Ingredients(_) => self.descent(backend.ingredient_heights(position), needed),
            Goal::ClearJelly => (needed + backend.jelly_cover(position)) as f64,
            _ => needed as f64,
        };
        let goals = self.goals.iter().zip(position.needs());
        goals.map(|(&(goal, weight), &needed)| weight * steps(goal, needed)).sum()
    }

    /// The rows that the lowest `needed` ingredients have yet to fall.
    fn descent(&self, mut heights: Vec<u64>, needed: u64) -> f64 {
        heights.sort_unstable();
        heights.truncate(needed.try_into().unwrap_or(usize::MAX));
        let to_come = (needed - heights.len() as u64) as f64 * self.full_height;
        to_come + heights.iter().sum::<u64>() as f64
    }
}
