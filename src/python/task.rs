//! A level as a learner has it: with its observations and its reward.

use std::sync::Arc;

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::arrays::Observations;
use super::level::PyLevel;
use super::observer::Observer;
use super::shape::saturated;
use crate::board::Move;
use crate::engine::{Controller, Game, Observation, Playable, Position, Reward};
use crate::rules::Ending;
use crate::{Error, Limits, Result};

/// The moves' actions and rewards, whether each ends the game, and what they lead to.
pub(super) type Afterstates<'py> =
    (Array<'py, i64>, Array<'py, f64>, Array<'py, bool>, Bound<'py, PyDict>);
type Array<'py, T> = Bound<'py, PyArray1<T>>;

/// This keeps the afterstates of one position within a few gigabytes.
const MOST_AFTERSTATE_CELLS: u64 = 1 << 28;

pub(super) struct Task {
    pub(super) game: Game,
    pub(super) observer: Arc<Observer>,
    pub(super) reward: Reward,
}

impl Task {
    pub(super) fn new(level: &PyLevel, reward: &str) -> Result<Self> {
        Ok(Self { game: level.game.clone(), observer: level.observer()?, reward: reward.parse()? })
    }

    /// Those of a game's legal `moves`.
    pub(super) fn afterstates<'py>(
        &self,
        py: Python<'py>,
        controller: &Controller,
        moves: &[Move],
        moves_left: u64,
    ) -> PyResult<Afterstates<'py>> {
        let (session, size, count) =
            (controller.session(), self.observer.shape.size(), moves.len());
        if count as u64 * size.cells() > MOST_AFTERSTATE_CELLS {
            Err(Error::input(format!(
                "{count} afterstates of {size} are past the limit of 2^28 cells"
            )))?;
        }
        let (mut positions, mut rewards, mut is_over) = (Vec::new(), Vec::new(), Vec::new());
        for step in moves {
            let (after, effect) = self.game.afterstate(session.position(), step, Limits::none())?;
            let ending = self.game.sure_ending(&after);
            let needed = [session.needed(), after.needed()].map(Option::unwrap_or_default);
            rewards.push(self.reward.of(
                effect.net().0 as f64,
                needed,
                ending == Some(Ending::Won),
            ));
            is_over.push(session.moves_left() == Some(1) || ending.is_some());
            positions.push(after);
        }
        let actions =
            PyArray1::from_iter(py, moves.iter().map(|step| controller.action(step) as i64));
        let seen = self.observe_all(py, &positions, moves_left.saturating_sub(1))?;
        Ok((actions, rewards.into_pyarray(py), is_over.into_pyarray(py), seen))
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
