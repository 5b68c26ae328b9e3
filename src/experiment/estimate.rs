//! Estimates and their 95% intervals, from one pass over the values and in bounded memory.

use std::collections::BTreeMap;

use super::statistic::Kind;
use crate::play::wilson_interval;

/// The 97.5th percentile of the normal distribution.
const Z: f64 = 1.959_963_984_540_054;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Estimate {
    pub(super) value: f64,
    /// Missing where the values are too few to give one.
    pub(super) interval: Option<[f64; 2]>,
}

/// What one statistic keeps of the pairs (amount, per) that it has seen.
#[derive(Clone, Debug)]
pub(super) struct Tally {
    kind: Kind,
    count: u64,
    sums: [f64; 2],
    /// Sums of products of deviations from the means, kept by Welford's method: amount by amount,
    /// amount by per, per by per.
    moments: [f64; 3],
    range: [f64; 2],
    /// For a median, how often each rounded amount came, by its bits.
    counts: BTreeMap<u64, u64>,
}

impl Tally {
    pub(super) fn new(kind: Kind) -> Self {
        let range = [f64::INFINITY, f64::NEG_INFINITY];
        Self { kind, count: 0, sums: [0.0; 2], moments: [0.0; 3], range, counts: BTreeMap::new() }
    }

    pub(super) fn add(&mut self, amount: f64, per: f64) {
        if self.count > 0 {
            let seen = self.count as f64;
            let (a, p) = (amount - self.sums[0] / seen, per - self.sums[1] / seen);
            for (moment, product) in self.moments.iter_mut().zip([a * a, a * p, p * p]) {
                *moment += product * seen / (seen + 1.0);
            }
        }
        self.count += 1;
        self.sums = [self.sums[0] + amount, self.sums[1] + per];
        self.range = [self.range[0].min(amount), self.range[1].max(amount)];
        if self.kind == Kind::Median {
            *self.counts.entry(round_to_digits(amount, 4).to_bits()).or_default() += 1;
        }
    }

    /// `None` if there was nothing to estimate from.
    pub(super) fn estimate(&self) -> Option<Estimate> {
        let [amount, per] = self.sums;
        let (value, interval) = match self.kind {
            _ if per == 0.0 => return None,
            Kind::Mean | Kind::Ratio => (amount / per, self.ratio_interval()),
            Kind::Share => (amount / per, Some(wilson_interval(amount as u64, per as u64))),
            Kind::Median => return Some(self.median()),
            Kind::Maximum => (self.range[1], None),
            Kind::Total => (amount, None),
        };
        Some(Estimate { value, interval })
    }

    /// The delta method. With every `per` at 1 it is Student's interval for a mean.
    fn ratio_interval(&self) -> Option<[f64; 2]> {
        let ([amount, per], [aa, ap, pp]) = (self.sums, self.moments);
        // A rate of something never seen is not known to be exactly 0.
        if self.count < 2 || (self.kind == Kind::Ratio && self.range == [0.0; 2]) {
            return None;
        }
        let (ratio, count) = (amount / per, self.count as f64);
        let residuals = (aa - 2.0 * ratio * ap + ratio * ratio * pp).max(0.0);
        let reach =
            student(self.count - 1) * (residuals * count / (count - 1.0)).sqrt() / per.abs();
        let is_rate = self.kind == Kind::Ratio && self.range[0] >= 0.0 && per > 0.0;
        Some([if is_rate { (ratio - reach).max(0.0) } else { ratio - reach }, ratio + reach])
    }

    fn median(&self) -> Estimate {
        let mut sorted: Vec<_> =
            self.counts.iter().map(|(&bits, &count)| (f64::from_bits(bits), count)).collect();
        sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
        let ranked = |rank: u64| {
            let mut passed = 0;
            let found = sorted.iter().find(|(_, count)| {
                passed += count;
                passed >= rank
            });
            found.map_or(f64::NAN, |&(value, _)| value)
        };
        let count = self.count;
        // The normal approximation to the binomial, with a correction for continuity.
        let lowest = ((count as f64 + 1.0 - Z * (count as f64).sqrt()) / 2.0) as u64;
        Estimate {
            value: f64::midpoint(ranked(count.div_ceil(2)), ranked(count / 2 + 1)),
            interval: (lowest > 0).then(|| [ranked(lowest), ranked(count + 1 - lowest)]),
        }
    }
}

pub(super) fn round_to_digits(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}

/// The 97.5th percentile of Student's t, to four digits: a table, then Fisher's expansion.
fn student(freedom: u64) -> f64 {
    const SMALL: [f64; 9] = [12.706, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469, 2.3646, 2.306, 2.2622];
    let terms = [
        Z,
        (Z.powi(3) + Z) / 4.0,
        (5.0 * Z.powi(5) + 16.0 * Z.powi(3) + 3.0 * Z) / 96.0,
        (3.0 * Z.powi(7) + 19.0 * Z.powi(5) + 17.0 * Z.powi(3) - 15.0 * Z) / 384.0,
    ];
    let expansion = terms.iter().rev().fold(0.0, |sum, term| sum / freedom as f64 + term);
    SMALL.get(freedom as usize - 1).copied().unwrap_or(expansion)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tally(kind: Kind, pairs: impl IntoIterator<Item = (f64, f64)>) -> Tally {
        let mut tally = Tally::new(kind);
        pairs.into_iter().for_each(|(amount, per)| tally.add(amount, per));
        tally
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
        // The residuals from a half are 0, 1 and -1, so the standard error is √3 / 12.
        let rates = tally(Kind::Ratio, [(1.0, 2.0), (3.0, 4.0), (2.0, 6.0)]);
        assert_estimate(&rates, [0.5, 0.0, 1.12104]);
    }

    #[test]
    fn too_little_data_gives_no_interval() {
        assert_eq!(counting(Kind::Maximum, 0).estimate(), None);
        assert_eq!(tally(Kind::Share, [(0.0, 0.0)]).estimate(), None);
        let never = tally(Kind::Ratio, [(0.0, 9.0); 3]);
        for tally in [counting(Kind::Mean, 1), counting(Kind::Median, 5), never] {
            assert_eq!(tally.estimate().unwrap().interval, None);
        }
    }

    #[test]
    fn a_median_keeps_a_bounded_number_of_values() {
        let tally = tally(Kind::Median, (100_000..200_001).map(|number| (number.into(), 1.0)));
        assert_eq!((tally.estimate().unwrap().value, tally.counts.len()), (150_000.0, 1001));
    }
}
