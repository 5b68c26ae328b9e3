//! What a summary reports.

use serde::{Deserialize, Serialize};

use super::bounds::Bounds;
use crate::{Error, Result};

/// A figure that the summary gives for each combination of parameters. Missing values are skipped,
/// and `true` and `false` count as 1 and 0.
///
/// Most come with a 95% interval, in the columns `NAME_low` and `NAME_high`. Those of a timing,
/// `NAME_seconds`, are `NAME_low_seconds` and `NAME_high_seconds`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Statistic {
    pub(super) name: String,
    pub(super) kind: Kind,
    pub(super) of: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) per: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    within: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) given: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Kind {
    Mean,
    Median,
    Share,
    Ratio,
    Maximum,
    Total,
    Blanks,
    /// The mean of paired differences.
    Difference,
}

impl Statistic {
    fn new(name: &str, kind: Kind, of: &str, per: Option<&str>) -> Self {
        Self {
            name: name.into(),
            kind,
            of: of.into(),
            per: per.map(Into::into),
            within: None,
            given: None,
        }
    }

    /// The mean of `column`, with Student's interval. If it has bounds, state them with
    /// [`Self::within`].
    pub fn mean(name: &str, column: &str) -> Self {
        Self::new(name, Kind::Mean, column, None)
    }

    /// The median of `column`, with the interval between two order statistics. Values are first
    /// rounded to four significant digits, which bounds the memory.
    pub fn median(name: &str, column: &str) -> Self {
        Self::new(name, Kind::Median, column, None)
    }

    /// The share of rows in which `column` is true, with Wilson's interval.
    pub fn share(name: &str, column: &str) -> Self {
        Self::new(name, Kind::Share, column, None)
    }

    /// The sum of `successes` over the sum of `attempts`, with Wilson's interval. The attempts must
    /// be independent: for the swaps of one game, use [`Self::ratio`].
    pub fn share_of(name: &str, successes: &str, attempts: &str) -> Self {
        Self::new(name, Kind::Share, successes, Some(attempts))
    }

    /// The sum of `amount` over the sum of `per`. The interval, by the delta method, needs only the
    /// rows to be independent. It stays above 0 unless a row is negative.
    pub fn ratio(name: &str, amount: &str, per: &str) -> Self {
        Self::new(name, Kind::Ratio, amount, Some(per))
    }

    /// The largest value of `column`, which has no interval.
    pub fn maximum(name: &str, column: &str) -> Self {
        Self::new(name, Kind::Maximum, column, None)
    }

    /// The sum of `column`, which has no interval.
    pub fn total(name: &str, column: &str) -> Self {
        Self::new(name, Kind::Total, column, None)
    }

    /// The number of rows in which `column` is missing, which has no interval.
    pub fn blanks(name: &str, column: &str) -> Self {
        Self::new(name, Kind::Blanks, column, None)
    }

    /// Leaves out the rows in which `column` is missing.
    #[must_use]
    pub fn given(self, column: &str) -> Self {
        Self { given: Some(column.into()), ..self }
    }

    /// States the bounds of a mean or a ratio, which its interval then respects: `"0..1"` for a
    /// share, `"0.."` for a count. An end may name a parameter or key, as in `"0..swaps"`. A row
    /// that is out of bounds is an error.
    ///
    /// Without bounds, there is no interval where it would pass 0 or 1 and no row does.
    #[must_use]
    pub fn within(self, range: &str) -> Self {
        Self { within: Some(range.into()), ..self }
    }

    /// Its bounds where the parameters and keys have the values that `value_of` gives.
    pub(super) fn bounds(&self, value_of: &dyn Fn(&str) -> Option<f64>) -> Result<Bounds> {
        let bounds = match (&self.within, self.kind) {
            (None, Kind::Share) => Ok(Bounds::SHARE),
            (None, _) => Ok(Bounds::NONE),
            (Some(range), Kind::Mean | Kind::Ratio) => Bounds::parse(range, value_of),
            (Some(_), _) => Err(Error::input("only a mean or a ratio takes bounds")),
        };
        bounds.map_err(|error| error.at(&self.name))
    }

    /// The columns of the rows that it reads.
    pub(super) fn columns(&self) -> impl Iterator<Item = &String> {
        [&self.of].into_iter().chain(&self.per).chain(&self.given)
    }

    pub(super) fn has_interval(&self) -> bool {
        !matches!(self.kind, Kind::Maximum | Kind::Total | Kind::Blanks)
    }

    /// Its columns in the summary.
    pub(super) fn header(&self) -> Vec<String> {
        let stem = self.name.strip_suffix("_seconds").unwrap_or(&self.name);
        let unit = &self.name[stem.len()..];
        let parts: &[_] = if self.has_interval() { &["", "_low", "_high"] } else { &[""] };
        parts.iter().map(|part| format!("{stem}{part}{unit}")).collect()
    }
}
