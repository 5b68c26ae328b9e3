//! How far a position is from a level's goals, in finer steps than the goals themselves count.

use super::Position;
use crate::games::grid::{Grid, Kind};
use crate::rules::{Goal, Level};

/// Each goal, with the weight that makes all of it worth [`Compass::GOAL`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Compass(Vec<(Goal, f64)>);

impl Compass {
    pub(crate) const GOAL: f64 = 1e6;
    /// What a point of the game's own heuristic is worth.
    pub(super) const HEURISTIC: f64 = Self::GOAL / 200.0;

    /// A level whose one goal counts every step by itself gets a compass with nothing on it.
    pub(crate) fn of(level: &Level) -> Self {
        let weighed = |goal| {
            let each = if matches!(goal, Goal::Ingredients(_)) {
                level.start.board().rows() + 1
            } else {
                1
            };
            (goal, Self::GOAL / (level.size_of(goal).max(1) as f64 * each as f64))
        };
        Self(level.goals().filter(|_| level.is_steered()).map(weighed).collect())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn distance(&self, position: &Position) -> f64 {
        let grid = &position.grid;
        let steps = |goal, needed: u64| match goal {
            Goal::Ingredients(_) => descent(grid, needed),
            Goal::ClearJelly => {
                let covered =
                    grid.pieces.iter().zip(&position.jelly).filter(|&(_, &layers)| layers > 0);
                (needed + covered.map(|(piece, _)| piece.cover()).sum::<u64>()) as f64
            }
            _ => needed as f64,
        };
        self.0
            .iter()
            .zip(&position.needed)
            .map(|(&(goal, weight), &needed)| weight * steps(goal, needed))
            .sum()
    }

    /// By how much a move shortened the distance, if it did.
    pub(super) fn advance(&self, before: &Position, after: &Position) -> u64 {
        (self.distance(before) - self.distance(after)).round() as u64
    }
}

/// The rows that the lowest `needed` ingredients have yet to fall. One to come has them all.
fn descent(grid: &Grid, needed: u64) -> f64 {
    let mut heights = Vec::new();
    for column in 0..grid.columns {
        let upward = grid
            .column(column)
            .map(|place| grid.pieces[place])
            .filter(|piece| piece.kind != Kind::Hole);
        let mut height = 1;
        for piece in upward {
            if piece.kind == Kind::Ingredient {
                heights.push(height);
            }
            height += piece.cover().max(1);
        }
    }
    heights.sort_unstable();
    heights.truncate(needed.try_into().unwrap_or(usize::MAX));
    let to_come = (needed - heights.len() as u64) as f64 * (grid.rows + 1) as f64;
    to_come + heights.iter().sum::<u64>() as f64
}
