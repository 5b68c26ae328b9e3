//! Estimates and their 95% intervals, from one pass over the values and in bounded memory.

use std::collections::BTreeMap;

use super::bounds::Bounds;
use super::statistic::Kind;
use crate::play::{student, wilson_interval};
use crate::{Error, Result};

/// The 97.5th percentile of the normal distribution.
const Z: f64 = 1.959_963_984_540_054;
/// The chance that an interval may miss on each side.
const TAIL: f64 = 0.025;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Estimate {
    pub(super) value: f64,
    /// Missing where the values are too few, or too alike, to give one.
    pub(super) interval: Option<[f64; 2]>,
}

/// What one statistic keeps of the pairs (amount, per) that it has seen.
#[derive(Clone, Debug)]
pub(super) struct Tally {
    kind: Kind,
    bounds: Bounds,
    count: u64,
    sums: [f64; 2],
    /// Sums of products of deviations from the means, kept by Welford's method: amount by amount,
    /// amount by per, per by per.
    moments: [f64; 3],
    /// The least and the most amount for each unit of per.
    range: [f64; 2],
    /// For a median, how often each rounded amount came, by its bits.
    counts: BTreeMap<u64, u64>,
}

impl Tally {
    pub(super) fn new(kind: Kind, bounds: Bounds) -> Self {
        let (range, counts) = ([f64::INFINITY, f64::NEG_INFINITY], BTreeMap::new());
        Self { kind, bounds, count: 0, sums: [0.0; 2], moments: [0.0; 3], range, counts }
    }

    /// Fails if the pair is out of bounds.
    pub(super) fn add(&mut self, amount: f64, per: f64) -> Result<()> {
        // Nothing out of nothing is no evidence, and must not count as a degree of freedom.
        if amount == 0.0 && per == 0.0 {
            return Ok(());
        }
        let rate = amount / per;
        if !self.bounds.contains(rate) {
            let Bounds { low, high } = self.bounds;
            return Err(Error::input(format!("{rate} is not within {low}..{high}")));
        }
        if self.count > 0 {
            let seen = self.count as f64;
            let (a, p) = (amount - self.sums[0] / seen, per - self.sums[1] / seen);
            for (moment, product) in self.moments.iter_mut().zip([a * a, a * p, p * p]) {
                *moment += product * seen / (seen + 1.0);
            }
        }
        self.count += 1;
        self.sums = [self.sums[0] + amount, self.sums[1] + per];
        self.range = [self.range[0].min(rate), self.range[1].max(rate)];
        if self.kind == Kind::Median {
            *self.counts.entry(round_to_digits(amount, 4).to_bits()).or_default() += 1;
        }
        Ok(())
    }

    /// `None` if there was nothing to estimate from.
    pub(super) fn estimate(&self) -> Option<Estimate> {
        let [amount, per] = self.sums;
        let (value, interval) = match self.kind {
            _ if per == 0.0 => return None,
            Kind::Mean | Kind::Ratio | Kind::Difference => {
                (amount / per, self.ratio_interval(amount / per))
            }
            Kind::Share => (amount / per, Some(wilson_interval(amount as u64, per as u64))),
            Kind::Median => return Some(self.median()),
            Kind::Maximum => (self.range[1], None),
            Kind::Total | Kind::Blanks => (amount, None),
        };
        Some(Estimate { value, interval })
    }

    /// The delta method. With every `per` at 1 and no bounds, it is Student's interval for a mean.
    fn ratio_interval(&self, ratio: f64) -> Option<[f64; 2]> {
        let ([least, most], [aa, ap, pp]) = (self.range, self.moments);
        if self.count < 2 {
            return None;
        }
        if least == most {
            return self.interval_of_equal_values(ratio);
        }
        let count = self.count as f64;
        let residuals = aa - 2.0 * ratio * ap + ratio * ratio * pp;
        let error = (residuals * count / (count - 1.0)).sqrt() / self.sums[1].abs();
        let is_rate = self.kind == Kind::Ratio && self.bounds == Bounds::NONE && least >= 0.0;
        let bounds = if is_rate { Bounds::NOT_NEGATIVE } else { self.bounds };
        let [low, high] = bounds.around(ratio, student(self.count - 1) * error);
        // This may be a count or a share whose bounds were not stated, and no interval is better
        // than an impossible one.
        let is_suspect = self.kind != Kind::Difference
            && self.bounds == Bounds::NONE
            && least >= 0.0
            && (low < 0.0 || (most <= 1.0 && high > 1.0));
        // Values that differ only by rounding can leave no spread, or no room beside a bound.
        (low < ratio && ratio < high && !is_suspect).then_some([low, high])
    }

    /// Equal values show no spread, but they do limit the share of others that can have been
    /// missed. At worst, those all lie at one bound.
    fn interval_of_equal_values(&self, value: f64) -> Option<[f64; 2]> {
        let Bounds { low, high } = self.bounds;
        let missed = 1.0 - TAIL.powf(1.0 / self.count as f64);
        high.is_finite().then(|| [low, high].map(|bound| value + missed * (bound - value)))
    }

    fn median(&self) -> Estimate {
        let mut sorted: Vec<_> =
            self.counts.iter().map(|(&bits, &count)| (f64::from_bits(bits), count)).collect();
        sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
        let ranked = |rank| order_statistic(sorted.iter().copied(), rank);
        let middle = [self.count.div_ceil(2), self.count / 2 + 1];
        let [lower, upper] = middle.map(|rank| ranked(rank).unwrap_or(f64::NAN));
        let [low, high] = ranks_around(50, self.count).map(ranked);
        Estimate { value: f64::midpoint(lower, upper), interval: low.zip(high).map(Into::into) }
    }
}

/// The value that has this rank, from 1, among rising values that each come so many times.
pub(super) fn order_statistic<T>(counts: impl Iterator<Item = (T, u64)>, rank: u64) -> Option<T> {
    let mut passed = 0;
    let mut reached = counts.filter(|(_, count)| {
        passed += count;
        (1..=passed).contains(&rank)
    });
    reached.next().map(|(value, _)| value)
}

/// The ranks that bound a percentile of so many values. With few, they lie outside 1 to `count`.
pub(super) fn ranks_around(percent: u64, count: u64) -> [u64; 2] {
    // The normal approximation to the binomial, with a correction for continuity.
    let mean = (count * percent) as f64 / 100.0;
    let spread = Z * (mean * (1.0 - percent as f64 / 100.0)).sqrt();
    [(mean + 0.5 - spread).floor() as u64, (mean + 0.5 + spread).ceil() as u64]
}

pub(super) fn round_to_digits(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Rng, Seed};

    fn bounded(kind: Kind, bounds: Bounds, pairs: impl IntoIterator<Item = (f64, f64)>) -> Tally {
        let mut tally = Tally::new(kind, bounds);
        pairs.into_iter().for_each(|(amount, per)| tally.add(amount, per).unwrap());
        tally
    }

    fn tally(kind: Kind, pairs: impl IntoIterator<Item = (f64, f64)>) -> Tally {
        bounded(kind, Bounds::NONE, pairs)
    }

    fn counting(kind: Kind, last: u32) -> Tally {
        tally(kind, (1..=last).map(|number| (number.into(), 1.0)))
    }

    #[track_caller]
    fn assert_estimate(tally: &Tally, expected: [f64; 3]) {
        let Estimate { value, interval } = tally.estimate().unwrap();
        let [low, high] = interval.unwrap();
        for (found, expected) in [value, low, high].into_iter().zip(expected) {
            assert!((found - expected).abs() < 2e-4, "{value} in {low} to {high}");
        }
    }

    #[test]
    fn intervals_match_the_textbook_ones() {
        assert_estimate(&counting(Kind::Mean, 10), [5.5, 3.33415, 7.66585]);
        assert_estimate(&counting(Kind::Mean, 20), [10.5, 7.73119, 13.26881]);
        assert_estimate(&counting(Kind::Median, 100), [50.5, 40.0, 61.0]);
        assert_estimate(&counting(Kind::Median, 9), [5.0, 2.0, 8.0]);
        assert_estimate(&tally(Kind::Share, [(5.0, 40.0), (5.0, 60.0)]), [0.1, 0.05523, 0.17437]);
        assert_estimate(&tally(Kind::Share, [(0.0, 10.0)]), [0.0, 0.0, 0.27753]);
        assert!((student(1_000_000_000_000) - Z).abs() < 1e-4);
    }

    #[test]
    fn bounded_intervals_have_their_known_values() {
        // The residuals from a half are 0, 1 and -1, so the standard error is √3 / 12.
        let pairs = [(1.0, 2.0), (0.0, 0.0), (3.0, 4.0), (2.0, 6.0)];
        assert_estimate(&bounded(Kind::Ratio, Bounds::SHARE, pairs), [0.5, 0.07698, 0.92302]);
        let doubled = pairs.map(|(amount, per)| (2.0 * amount, per));
        assert_estimate(&tally(Kind::Ratio, doubled), [1.0, 0.28879, 3.46277]);
        // Clopper and Pearson's interval for 0 out of 10 ends at 0.3085.
        assert_estimate(&bounded(Kind::Mean, Bounds::SHARE, [(0.0, 1.0); 10]), [0.0, 0.0, 0.3085]);
        let swaps = Bounds { low: 0.0, high: 30.0 };
        assert_estimate(&bounded(Kind::Mean, swaps, [(30.0, 1.0); 10]), [30.0, 20.7451, 30.0]);
    }

    #[test]
    fn too_little_data_gives_no_interval() {
        assert_eq!(counting(Kind::Maximum, 0).estimate(), None);
        assert_eq!(tally(Kind::Share, [(0.0, 0.0)]).estimate(), None);
        for tally in [
            counting(Kind::Mean, 1),
            counting(Kind::Median, 5),
            tally(Kind::Ratio, [(0.0, 9.0); 3]),
            tally(Kind::Mean, [(0.1, 1.0); 30]),
            tally(Kind::Ratio, [(7.0, 3.0), (21.0, 9.0)]),
            tally(Kind::Ratio, [(765.0, 1.0), (0.0, 0.0), (0.0, 0.0)]),
            // These would pass 0 and 1.
            counting(Kind::Mean, 2),
            tally(Kind::Ratio, [(9.0, 9.0), (9.0, 9.0), (8.0, 9.0)]),
        ] {
            assert_eq!(tally.estimate().unwrap().interval, None, "{tally:?}");
        }
    }

    /// The share of 2,000 samples of `size` whose interval holds `truth`. None counts as a miss.
    fn coverage(empty: &Tally, size: usize, truth: f64, draw: Draw) -> f64 {
        let mut rng = Seed(1).rng();
        let covers = |_: &u32| {
            let tally = bounded(empty.kind, empty.bounds, (0..size).map(|_| draw(&mut rng)));
            tally.estimate().unwrap().interval.is_some_and(|[low, high]| {
                assert!(low < high && empty.bounds.contains(low) && empty.bounds.contains(high));
                (low..=high).contains(&truth)
            })
        };
        (0..2000).filter(covers).count() as f64 / 2000.0
    }

    type Draw = fn(&mut Rng) -> (f64, f64);

    fn uniform(rng: &mut Rng) -> f64 {
        (rng.below(1 << 20) as f64 + 0.5) / f64::from(1 << 20)
    }

    #[test]
    fn intervals_stay_in_bounds_and_cover_the_truth() {
        let even: Draw = |rng| (uniform(rng), 1.0);
        let rare: Draw = |rng| (if rng.below(50) == 0 { uniform(rng) } else { 0.0 }, 1.0);
        let skewed: Draw = |rng| (-uniform(rng).ln(), 1.0);
        let nearly_all: Draw = |rng| {
            let optimum = 5 + rng.below(11);
            let lost = if rng.below(10) == 0 { 1 + rng.below(3) } else { 0 };
            ((optimum - lost) as f64, optimum as f64)
        };
        let clustered: Draw = |rng| {
            let burst = if rng.below(10) == 0 { 1 + rng.below(5) } else { 0 };
            (burst as f64, 10.0 + rng.below(41) as f64)
        };
        for (name, kind, bounds, size, truth, draw) in [
            ("three", Kind::Mean, Bounds::SHARE, 3, 0.5, even),
            ("even", Kind::Mean, Bounds::SHARE, 30, 0.5, even),
            ("very rare", Kind::Mean, Bounds::SHARE, 30, 0.01, rare),
            ("rare", Kind::Mean, Bounds::SHARE, 100, 0.01, rare),
            ("skewed", Kind::Mean, Bounds::NOT_NEGATIVE, 40, 1.0, skewed),
            ("nearly all", Kind::Ratio, Bounds::SHARE, 30, 0.98, nearly_all),
            ("clustered", Kind::Ratio, Bounds::NONE, 100, 0.01, clustered),
        ] {
            let covered = coverage(&Tally::new(kind, bounds), size, truth, draw);
            assert!((0.92..0.98).contains(&covered), "{name}: {covered}");
        }
    }

    #[test]
    fn a_median_keeps_a_bounded_number_of_values() {
        let tally = tally(Kind::Median, (100_000..200_001).map(|number| (number.into(), 1.0)));
        assert_eq!((tally.estimate().unwrap().value, tally.counts.len()), (150_000.0, 1001));
    }
}
