//! Moving the weights towards the samples' targets, by RMSprop on minibatches.

use super::actor::Sample;
use super::model::Model;
use super::network::Workspace;
use crate::kernels::row::Row;

const BATCH: usize = 256;
const RATE: f32 = 0.01;
const OFFSET_RATE: f32 = 0.3;
/// About how many steps a row's mean square remembers.
const MEMORY: u32 = 200;
/// Keeps a row with a tiny gradient from taking full steps.
const EPSILON: f32 = 0.02;

/// What RMSprop knows of one row.
#[derive(Clone, Copy, Default)]
struct History {
    mean_square: f32,
    steps: u32,
}

pub(super) struct Learner {
    gradient: Vec<Row>,
    histories: Vec<History>,
    room: Workspace,
}

impl Learner {
    pub(super) fn new(model: &Model) -> Self {
        let layout = &model.network.layout;
        Self {
            gradient: vec![Row::ZERO; layout.weights],
            histories: vec![History::default(); layout.weights],
            room: Workspace::new(layout),
        }
    }

    /// `pace`, from 0 to 1, scales the steps.
    pub(super) fn learn(&mut self, model: &mut Model, samples: &[&Sample], pace: f32) {
        let (mut errors, mut squares) = (vec![(0.0, 0.0); model.offsets.len()], 0.0);
        for batch in samples.chunks(BATCH) {
            for Sample { seen, context, target, .. } in batch {
                let target = (*target as f32 - model.baseline(*context)) / model.unit;
                let (room, gradient) = (&mut self.room, &mut self.gradient);
                let error =
                    target - model.network.add_gradient((seen, *context), target, room, gradient);
                let (sum, count) = &mut errors[context.moves_left as usize];
                (*sum, *count) = (*sum + error, *count + 1.0);
                squares += f64::from(error) * f64::from(error);
            }
            self.step(&mut model.network.weights, pace * RATE);
        }
        for (offset, (sum, count)) in model.offsets.iter_mut().zip(errors) {
            *offset += OFFSET_RATE * pace * model.unit * sum / (count + 1.0);
        }
        let deviation = model.unit * (squares / samples.len().max(1) as f64).sqrt() as f32;
        model.deviation += 0.05 * (deviation - model.deviation);
    }

    fn step(&mut self, weights: &mut [Row], rate: f32) {
        let rows = weights.iter_mut().zip(&mut self.gradient).zip(&mut self.histories);
        for ((weight, gradient), history) in rows {
            if gradient.0.iter().fold(0, |bits, lane| bits | lane.to_bits()) == 0 {
                continue;
            }
            history.steps = (history.steps + 1).min(MEMORY);
            let square = (*gradient * *gradient).sum() / Row::WIDTH as f32;
            history.mean_square += (square - history.mean_square) / history.steps as f32;
            *weight += *gradient * (rate / (history.mean_square.sqrt() + EPSILON));
            *gradient = Row::ZERO;
        }
    }

    /// Zeroes the rows that no sample selected, which would only add noise.
    pub(super) fn finish(self, model: &mut Model) {
        for (weight, history) in model.network.weights.iter_mut().zip(self.histories) {
            if history.steps == 0 {
                *weight = Row::ZERO;
            }
        }
    }
}
