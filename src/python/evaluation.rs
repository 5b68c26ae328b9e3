//! A value function in Python. It runs on the caller's thread, one batch at a time, so that it
//! needs no lock and keeps that thread's settings, such as PyTorch's `no_grad`.

use std::sync::mpsc::{self, Sender};

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use super::level::PyLevel;
use super::shape::most_moves;
use super::task::Task;
use super::work::Allowance;
use crate::engine::{Evaluation, Game, Position, Reward};
use crate::rules::Variant;
use crate::{Error, Limits, Result, Stop};

/// A function that gives one finite `float64` for each observation, and the reward that it adds up.
#[derive(FromPyObject)]
pub(super) struct ValueFunction(Py<PyAny>, String);

/// Stands for a [`ValueFunction`] on the threads that search.
pub(super) struct Proxy {
    batches: Sender<Batch>,
    reward: Reward,
}

struct Batch {
    positions: Vec<Position>,
    moves_left: u64,
    values: Sender<Vec<f64>>,
}

impl ValueFunction {
    /// Answers for the function while `work` runs.
    pub(super) fn serve<T: Send>(
        self,
        py: Python,
        level: &PyLevel,
        allowance: Allowance,
        work: impl FnOnce(Proxy, &Limits) -> Result<T> + Send,
    ) -> PyResult<T> {
        if level.game.level().rules.game == Variant::Drag {
            Err(Error::input("drag has too many paths for an evaluation to see each"))?;
        }
        let task = Task::new(level, &self.1)?;
        let answer = |py: Python, Batch { positions, moves_left, values }| {
            let found = self.0.bind(py).call1((task.observe_all(py, &positions, moves_left)?,))?;
            let _ = values.send(found.extract::<PyReadonlyArray1<f64>>()?.as_array().to_vec());
            Ok(())
        };
        let work = |limits: &Limits, batches| work(Proxy { batches, reward: task.reward }, limits);
        allowance.spend_answering(py, work, answer)
    }
}

impl Evaluation<Game> for Proxy {
    /// If the function raises, that ends the work whatever is given here.
    fn evaluate(&self, game: &Game, position: &Position) -> f64 {
        let mut values = Vec::new();
        self.evaluate_all(game, &[position], None, &mut values).map_or(0.0, |()| values[0])
    }

    fn evaluate_all(
        &self,
        game: &Game,
        positions: &[&Position],
        moves_left: Option<u64>,
        found: &mut Vec<f64>,
    ) -> Result<()> {
        let (positions, most) = (positions.iter().map(|&it| it.clone()), most_moves(game.level()));
        let ((values, reply), moves_left) = (mpsc::channel(), moves_left.unwrap_or(most).min(most));
        // If the function has raised, the batch is dropped and no reply comes.
        let _ = self.batches.send(Batch { positions: positions.collect(), moves_left, values });
        found.extend(reply.recv().map_err(|_| Stop::Interrupt)?);
        Ok(())
    }

    fn reward(&self) -> Option<Reward> {
        Some(self.reward)
    }
}
