//! A level as a learner has it: with its observations and its reward.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::arrays::Observations;
use super::level::PyLevel;
use super::observer::Observer;
use super::shape::saturated;
use crate::Result;
use crate::engine::{Game, Observation, Playable, Position, Reward};

#[derive(Clone)]
pub(super) struct Task {
    pub(super) game: Game,
    pub(super) observer: Arc<Observer>,
    pub(super) reward: Reward,
}

impl Task {
    pub(super) fn new(level: &PyLevel, reward: &str) -> Result<Self> {
        Ok(Self { game: level.game.clone(), observer: level.observer()?, reward: reward.parse()? })
    }

    /// The observations of positions from which so many moves are left.
    pub(super) fn observe_all<'py>(
        &self,
        py: Python<'py>,
        positions: &[Position],
        moves_left: u64,
    ) -> PyResult<Bound<'py, PyDict>> {
        let mut arrays = Observations::new(py, &self.observer.shape, Some(positions.len()))?;
        let (mut frames, mut seen) = (arrays.rows(), Observation::default());
        frames.clear();
        for (number, position) in positions.iter().enumerate() {
            self.game.observe(position, &mut seen);
            self.observer.show(&mut frames, number, &seen, &[]);
        }
        frames.moves_left.values.fill(saturated(moves_left));
        Ok(arrays.dict)
    }
}
