//! How far a position is from a level's goals, in finer steps than the goals themselves count.

use super::Gain;
use crate::rules::{Effect, Goal, Level, Score, Scoring};

/// What a compass sees of a position.
pub(crate) trait Terrain {
    /// What each goal still needs.
    fn needs(&self) -> &[u64];

    /// The hits that it takes to lay all jelly bare.
    fn jelly_cover(&self) -> u64;

    /// For each ingredient, one more than the cells under it. A cell counts once for each hit that
    /// it takes.
    fn ingredient_heights(&self) -> Vec<u64>;
}

#[derive(Clone, Debug)]
pub(crate) struct Compass {
    /// Each goal, with the weight that makes all of it worth [`Compass::GOAL`]. There is none in a
    /// level whose one goal counts every step by itself.
    goals: Vec<(Goal, f64)>,
    /// The height of an ingredient that has yet to come.
    full_height: f64,
    scoring: Scoring,
    is_for_points: bool,
}

impl Compass {
    pub(crate) const GOAL: f64 = 1e6;
    /// What a point of the game's own heuristic is worth.
    const HEURISTIC: f64 = Self::GOAL / 200.0;

    pub(crate) fn of(level: &Level) -> Self {
        let full_height = (level.start.board().rows() + 1) as f64;
        let weighed = |goal| {
            let each = if matches!(goal, Goal::Ingredients(_)) { full_height } else { 1.0 };
            (goal, Self::GOAL / (level.size_of(goal).max(1) as f64 * each))
        };
        Self {
            goals: level.goals().filter(|_| level.is_steered()).map(weighed).collect(),
            full_height,
            scoring: level.rules.scoring,
            is_for_points: matches!(level.goal, Some(Goal::Score(_))),
        }
    }

    /// What a move with this effect gains.
    #[inline]
    pub(super) fn gain<T: Terrain>(
        &self,
        gain: Gain,
        effect: &Effect,
        before: &T,
        after: &T,
    ) -> Score {
        if gain == Gain::Advance && !self.goals.is_empty() {
            Score((self.distance(before) - self.distance(after)).round() as u64)
        } else {
            gain.of(effect)
        }
    }

    /// A guess at the gain to come, given the game's own guess under any scoring.
    pub(super) fn promise(
        &self,
        gain: Gain,
        terrain: &impl Terrain,
        heuristic: impl Fn(Scoring) -> f64,
    ) -> f64 {
        let steered = || Self::HEURISTIC * heuristic(Scoring::Chains);
        match gain {
            Gain::Advance if !self.goals.is_empty() => steered(),
            // A beam ranks by this plus the gain so far, which the distance is to replace.
            Gain::Progress if !self.goals.is_empty() => {
                let needed = terrain.needs().iter().copied().fold(0, u64::saturating_add);
                steered() - self.distance(terrain) + needed as f64
            }
            Gain::Progress if self.is_for_points => heuristic(self.scoring),
            Gain::Score => heuristic(self.scoring),
            _ => heuristic(Scoring::Chains),
        }
    }

    fn distance(&self, terrain: &impl Terrain) -> f64 {
        let steps = |goal, needed: u64| match goal {
            Goal::Ingredients(_) => self.descent(terrain.ingredient_heights(), needed),
            Goal::ClearJelly => (needed + terrain.jelly_cover()) as f64,
            _ => needed as f64,
        };
        let goals = self.goals.iter().zip(terrain.needs());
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
