//! How far a position is from a level's goals, in finer steps than the goals themselves count.

use super::backend::Backend;
use super::position::Position;
use crate::board::Cell;
use crate::rules::{FallGraph, Goal, Level};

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
        let (board, graph) = (level.start.board(), FallGraph::of(level));
        let through_portals = level
            .rules
            .fixtures
            .portals
            .iter()
            .map(|portal| graph.descent(Cell::new(0, portal.from.column)).len() + 1);
        let full_height = (through_portals.fold(board.rows(), usize::max) + 1) as f64;
        let weighed = |goal: Goal| {
            let each = if goal.counts_exits() { full_height } else { 1.0 };
            (goal, Self::GOAL / (level.size_of(goal).max(1) as f64 * each))
        };
        level
            .needs_heuristic()
            .then(|| Self { goals: level.goals().map(weighed).collect(), full_height })
    }

    pub(super) fn from(&self, backend: &dyn Backend, position: &Position) -> f64 {
        let steps = |goal: Goal, needed: u64| match goal {
            _ if goal.counts_exits() => self.descent(backend.ingredient_heights(position), needed),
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
