//! A plot's axis: linear, logarithmic, or a row of names.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;

use super::estimate::round_to_digits;

const MAX_TICKS: usize = 9;
/// The room left beyond the data at each end, as a share of its extent.
const PADDING: f64 = 0.04;

#[derive(Clone, Debug)]
pub(super) struct Axis {
    /// The ends, as logarithms if `log`.
    ends: [f64; 2],
    log: bool,
    ticks: Vec<f64>,
    /// If there are any, the name at each of 0, 1, 2 and so on.
    names: Vec<String>,
}

impl Axis {
    pub(super) fn of_names(names: Vec<String>) -> Self {
        let ticks = (0..names.len()).map(|place| place as f64).collect();
        Self { ends: [-0.5, names.len() as f64 - 0.5], log: false, ticks, names }
    }

    /// An axis that covers `values`, or on a logarithmic scale those above 0.
    pub(super) fn covering(values: &[f64], log: bool) -> Self {
        let scaled = values.iter().map(|&value| if log { value.log10() } else { value });
        let scaled = scaled.filter(|value| value.is_finite());
        let low = scaled.clone().reduce(f64::min).unwrap_or(0.0);
        let high = scaled.reduce(f64::max).unwrap_or(0.0);
        let is_flat = high - low <= 1e-9 * high.abs();
        let room = if is_flat { 0.5f64.max(high.abs() * 1e-3) } else { PADDING * (high - low) };
        let ends = [low - room, high + room];
        let mut ticks = if log { log_ticks(ends) } else { linear_ticks(ends) };
        if values.iter().all(|value| value.fract() == 0.0) && high - low != 1.0 {
            ticks.retain(|tick| tick.fract() == 0.0);
        }
        Self { ends, log, ticks, names: Vec::new() }
    }
}

fn linear_ticks([low, high]: [f64; 2]) -> Vec<f64> {
    let ticks = RangedCoordf64::from(low..high).key_points(MAX_TICKS);
    let tidy = |tick: f64| {
        if tick.abs() < 1e-9 * (high - low) { 0.0 } else { round_to_digits(tick, 10) }
    };
    ticks.into_iter().map(tidy).collect()
}

/// 1, 2 and 5 in each decade if they fit, or else every so many powers of ten.
fn log_ticks([low, high]: [f64; 2]) -> Vec<f64> {
    let within = |leads: &[f64], stride: usize| -> Vec<f64> {
        let powers = (low.floor() as i32..=high.ceil() as i32).step_by(stride);
        let ticks = powers.flat_map(|power| leads.iter().map(move |it| it * 10f64.powi(power)));
        let ticks = ticks.filter(|tick| (low..=high).contains(&tick.log10()));
        ticks.map(|tick| round_to_digits(tick, 1)).collect()
    };
    match within(&[1.0, 2.0, 5.0], 1) {
        few if few.len() < 3 => linear_ticks([low, high].map(|end| 10f64.powf(end))),
        fine if fine.len() <= MAX_TICKS => fine,
        _ => within(&[1.0], ((high - low) as usize).div_ceil(MAX_TICKS).max(1)),
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, &value: &f64, (start, end): (i32, i32)) -> i32 {
        let scaled = if self.log { value.max(f64::MIN_POSITIVE).log10() } else { value };
        let along = (scaled - self.ends[0]) / (self.ends[1] - self.ends[0]);
        start + (along.clamp(0.0, 1.0) * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() { Vec::new() } else { self.ticks.clone() }
    }

    fn range(&self) -> Range<f64> {
        let [low, high] = self.ends.map(|end| if self.log { 10f64.powf(end) } else { end });
        low..high
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, &tick: &f64) -> String {
        let is_long = |tick: &f64| *tick != 0.0 && !(1e-4..1e6).contains(&tick.abs());
        match self.names.get(tick as usize) {
            Some(name) => name.clone(),
            None if tick != 0.0 && self.ticks.iter().any(is_long) => format!("{tick:e}"),
            None => tick.to_string(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(values: &[f64], log: bool) -> String {
        let axis = Axis::covering(values, log);
        axis.ticks.iter().map(|tick| axis.format_ext(tick)).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_whatever_the_data() {
        assert_eq!(labels(&[4.0, 6.0], false), "4 5 6");
        assert_eq!(labels(&[0.0, 0.31], false), "0 0.05 0.1 0.15 0.2 0.25 0.3");
        assert_eq!(labels(&[8.0], false), "8");
        assert_eq!(labels(&[0.0, 1.0, 20.0], true), "1 2 5 10 20");
        assert_eq!(labels(&[900.0, 2e7], true), "1e3 1e4 1e5 1e6 1e7");
        assert_eq!(labels(&[], true), "1 2");
    }
}
