//! The least and the most that a statistic can be.

use crate::{Error, Result};

/// An end that is not known is infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Bounds {
    pub(super) low: f64,
    pub(super) high: f64,
}

impl Bounds {
    pub(super) const NONE: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY };
    pub(super) const NOT_NEGATIVE: Self = Self { low: 0.0, ..Self::NONE };
    pub(super) const SHARE: Self = Self { low: 0.0, high: 1.0 };

    /// Reads `LOW..HIGH` or `LOW..`. An end is a number, or a name that `value_of` knows.
    pub(super) fn parse(range: &str, value_of: &dyn Fn(&str) -> Option<f64>) -> Result<Self> {
        let end = |text: &str| value_of(text).or(text.parse().ok()).filter(|end| end.is_finite());
        let bounds = range.split_once("..").and_then(|(low, high)| {
            let high = if high.is_empty() { f64::INFINITY } else { end(high)? };
            Some(Self { low: end(low)?, high })
        });
        bounds.ok_or_else(|| {
            Error::input(format!(
                "cannot use the bounds {range:?}: expected LOW..HIGH or LOW.., \
                 each a number or a numeric parameter or key"
            ))
        })
    }

    pub(super) fn contains(self, number: f64) -> bool {
        (self.low..=self.high).contains(&number)
    }

    /// Takes `value` ± `reach` on a scale that puts the bounds infinitely far away: the logit
    /// between two, and the logarithm above one.
    pub(super) fn around(self, value: f64, reach: f64) -> [f64; 2] {
        let Self { low, high } = self;
        let (above, below) = (value - low, high - value);
        [-reach, reach].map(|step| {
            if high.is_finite() {
                let odds = above / below * (step / above + step / below).exp();
                low + (high - low) / (1.0 + odds.recip())
            } else if low.is_finite() {
                low + above * (step / above).exp()
            } else {
                value + step
            }
        })
    }
}
