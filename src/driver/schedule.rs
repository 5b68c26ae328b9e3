//! Choosing how much effort each of a series of searches gets, so that they fill a budget.
//!
//! Small searches measure the pace. Then each takes most of what is left. A search that runs out
//! is wasted, so none is given all of it. Amounts are those of a [`Budget`](super::budget::Budget).

/// The pace of a search says little about one that is more than this many times as large.
const MOST_FACTOR: f64 = 32.0;
/// A search that only measures the pace is at most this share of the one that it prepares.
const PROBE_SHARE: f64 = 1.0 / 12.0;
const SHARE_OF_REST: f64 = 0.7;
/// The share of the whole span that is not worth another search.
const LEAST_SHARE: f64 = 0.01;

pub(super) struct Schedule {
    /// What will have been spent when it ends.
    end: f64,
    least: f64,
    /// The effort that must be tried before any greater one, and the greatest that may be.
    usual: u64,
    most: u64,
    tried: Vec<u64>,
    /// The greatest effort that was finished, and its cost.
    pace: Option<(u64, f64)>,
}

impl Schedule {
    /// For what lies between the amount that is `spent` and the `end`.
    pub(super) fn new(spent: f64, end: f64, usual: u64, most: u64) -> Self {
        let least = (end - spent).max(0.0) * LEAST_SHARE;
        Self { end, least, usual, most: most.min(1 << 40), tried: Vec::new(), pace: None }
    }

    pub(super) fn left(&self, spent: f64) -> f64 {
        (self.end - spent).max(0.0)
    }

    /// The greatest effort that was finished.
    pub(super) fn greatest(&self) -> u64 {
        self.pace.map_or(0, |(effort, _)| effort)
    }

    /// An effort that has not been tried, if enough is left for one.
    pub(super) fn next(&self, spent: f64) -> Option<u64> {
        let left = Some(self.left(spent)).filter(|&left| left > self.least)?;
        let wanted = self.pace.map_or(1, |(effort, cost)| {
            let factor = left / cost * SHARE_OF_REST;
            let factor =
                if factor > MOST_FACTOR { MOST_FACTOR.min(factor * PROBE_SHARE) } else { factor };
            (effort as f64 * factor) as u64
        });
        let most = if self.greatest() < self.usual { self.usual.min(self.most) } else { self.most };
        (1..=wanted.min(most)).rev().find(|effort| !self.tried.contains(effort))
    }

    pub(super) fn note_finished(&mut self, effort: u64, cost: f64) {
        self.tried.push(effort);
        if effort > self.greatest() {
            self.pace = Some((effort, cost));
        }
    }

    /// No later search is nearly as large.
    pub(super) fn note_stopped(&mut self, effort: u64) {
        self.most = effort / 2;
    }
}
