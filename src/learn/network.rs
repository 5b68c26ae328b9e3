//! The network that values an afterstate, and its gradient.
//!
//! Each cell has a hidden unit of sixteen numbers, the sum of the rows that its features select.
//! The output is the sum over the cells of that unit, rectified, times the cell's output weights.

use super::features::{Context, Features, GLOBAL_UNITS, Layout, Link, Shape};
use super::windows::Classes;
use crate::Seed;
use crate::engine::Observation;
use crate::kernels::lanes::{Kernel, Lanes, dispatch};
use crate::kernels::row::Row;

#[derive(Clone, Debug)]
pub(super) struct Network {
    pub(super) layout: Layout,
    pub(super) weights: Vec<Row>,
}

/// Room for one evaluation at a time.
pub(super) struct Workspace {
    classes: Classes,
    units: Vec<Row>,
}

impl Workspace {
    pub(super) fn new(layout: &Layout) -> Self {
        let classes = Classes::new(layout.shape.rows, layout.shape.columns);
        Self { classes, units: vec![Row::ZERO; layout.units()] }
    }
}

impl Network {
    /// Small random weights. All cells start with the same output weights, so that they agree on
    /// what the tables that they share should learn.
    pub(super) fn random(layout: Layout, seed: Seed) -> Self {
        let mut rng = seed.rng();
        let weights = (0..layout.weights).map(|row| {
            Row(std::array::from_fn(|lane| match row {
                _ if row >= layout.outputs => [0.3, -0.3][lane % 2],
                _ if row >= layout.placed => 0.02 * (2.0 * rng.fraction() as f32 - 1.0),
                _ => 0.1 * (2.0 * rng.fraction() as f32 - 1.0),
            }))
        });
        Self { weights: weights.collect(), layout }
    }

    pub(super) fn output(&self, seen: &Observation, context: Context, room: &mut Workspace) -> f32 {
        dispatch(Pass { network: self, seen, context, room, backward: None })
    }

    /// Adds to `gradient` the direction that brings the output nearer to `target`. Gives the output.
    pub(super) fn add_gradient(
        &self,
        (seen, context): (&Observation, Context),
        target: f32,
        room: &mut Workspace,
        gradient: &mut [Row],
    ) -> f32 {
        dispatch(Pass { network: self, seen, context, room, backward: Some((target, gradient)) })
    }

    /// Keeps the sum over the cells as large on any board.
    fn pooling(&self) -> f32 {
        0.8 / ((self.layout.shape.rows * self.layout.shape.columns) as f32).sqrt()
    }
}

/// Scales the output of the units that belong to the whole board.
const GLOBAL_SHARE: f32 = 0.25;
/// An error counts for no more than this, so that its square cannot overflow.
const LARGEST_ERROR: f32 = 1e3;

struct Pass<'a> {
    network: &'a Network,
    seen: &'a Observation,
    context: Context,
    room: &'a mut Workspace,
    backward: Option<(f32, &'a mut [Row])>,
}

impl Kernel for Pass<'_> {
    type Output = f32;

    #[inline(always)]
    fn run<V: Lanes>(self) -> f32 {
        let Self { network, seen, context, room: Workspace { classes, units }, backward } = self;
        classes.read(&seen.colours);
        let features = Features { layout: &network.layout, seen, context, classes };
        let output = forward(network, &features, units);
        if let Some((target, gradient)) = backward {
            let error = (target - output).clamp(-LARGEST_ERROR, LARGEST_ERROR);
            propagate(network, &features, error, units, gradient);
        }
        output
    }
}

/// Leaves each unit's sum in `units`.
#[inline(always)]
fn forward(network: &Network, features: &Features, units: &mut [Row]) -> f32 {
    let (layout, weights) = (&network.layout, &network.weights[..]);
    let (Shape { rows, columns, .. }, outputs) = (&layout.shape, &weights[layout.outputs..]);
    units.fill(Row::ZERO);
    features.for_each_link(&mut Gather { units, weights });
    let (global, mut total) = (units[layout.first_global], Row::ZERO);
    for row in 0..*rows {
        for column in 0..*columns {
            let [own, of_row, of_column] = layout.units_of(row, column);
            let mut sum = (units[own] + global) + (units[of_row] + units[of_column]);
            for selected in features.of_cell(row, column) {
                sum += weights[selected];
            }
            units[own] = sum;
            total += sum.relu() * outputs[row * columns + column];
        }
    }
    total = total * network.pooling();
    for unit in 1..GLOBAL_UNITS {
        let output = outputs[rows * columns + unit] * GLOBAL_SHARE;
        total += units[layout.first_global + unit].relu() * output;
    }
    total.sum()
}

/// Back-propagation. Each unit's sum is replaced by the error that reaches it.
#[inline(always)]
fn propagate(
    network: &Network,
    features: &Features,
    error: f32,
    units: &mut [Row],
    gradient: &mut [Row],
) {
    let (layout, weights) = (&network.layout, &network.weights[..]);
    let (Shape { rows, columns, .. }, pooled) = (&layout.shape, error * network.pooling());
    let first_line = layout.units_of(0, 0)[1];
    units[first_line..=layout.first_global].fill(Row::ZERO);
    for (place, unit) in units[..first_line].iter_mut().enumerate() {
        let (row, column) = (place / (columns + 2), place % (columns + 2));
        if !(1..=*rows).contains(&row) || !(1..=*columns).contains(&column) {
            *unit = Row::ZERO;
        }
    }
    for row in 0..*rows {
        for column in 0..*columns {
            let [own, of_row, of_column] = layout.units_of(row, column);
            let output = layout.outputs + row * columns + column;
            gradient[output] += units[own].relu() * pooled;
            let reached = (weights[output] * pooled).gated(units[own]);
            units[own] = reached;
            for unit in [of_row, of_column, layout.first_global] {
                units[unit] += reached;
            }
            for selected in features.of_cell(row, column) {
                gradient[selected] += reached;
            }
        }
    }
    let error = error * GLOBAL_SHARE;
    for global in 1..GLOBAL_UNITS {
        let (unit, output) =
            (layout.first_global + global, layout.outputs + rows * columns + global);
        gradient[output] += units[unit].relu() * error;
        units[unit] = (weights[output] * error).gated(units[unit]);
    }
    features.for_each_link(&mut Scatter { units, gradient });
}

struct Gather<'a> {
    units: &'a mut [Row],
    weights: &'a [Row],
}

impl Link for Gather<'_> {
    #[inline(always)]
    fn link(&mut self, unit: usize, row: usize, factor: f32) {
        self.units[unit] += self.weights[row] * factor;
    }
}

struct Scatter<'a> {
    units: &'a [Row],
    gradient: &'a mut [Row],
}

impl Link for Scatter<'_> {
    #[inline(always)]
    fn link(&mut self, unit: usize, row: usize, factor: f32) {
        self.gradient[row] += self.units[unit] * factor;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gradient_is_the_slope_of_the_output() {
        let shape = Shape {
            rows: 3,
            columns: 4,
            staggered: [false, true],
            goals: vec![9],
            further_parts: 0,
        };
        let (mut network, mut rng) = (Network::random(Layout::of(shape), Seed(1)), Seed(2).rng());
        let mut seen = Observation::default();
        let mut plane = |bound| (0..12).map(|_| rng.below(bound) as u8).collect();
        (seen.colours, seen.tiles, seen.jelly, seen.needed) =
            (plane(4), plane(3), plane(3), vec![5]);
        let context = Context { moves_left: 3, hit_chocolate: true, distance: 0.0 };
        let (room, mut gradient) = (&mut Workspace::new(&network.layout), network.weights.clone());
        gradient.fill(Row::ZERO);
        let output = network.output(&seen, context, room);
        network.add_gradient((&seen, context), output + 1.0, room, &mut gradient);

        let (mut selected, mut misses) = (0, 0);
        for (row, gradient) in gradient.iter().enumerate() {
            const STEP: f32 = 1e-4;
            let (lane, before) = (rng.below(Row::WIDTH), network.weights[row]);
            network.weights[row].0[lane] += STEP;
            let slope = (network.output(&seen, context, room) - output) / STEP;
            network.weights[row] = before;
            selected += usize::from(slope != 0.0);
            misses += usize::from((slope - gradient.0[lane]).abs() > 2e-3);
        }
        // A step may cross the corner of a rectifier.
        assert!(selected > 100 && misses <= 2, "{misses} of {selected}");
    }
}
