//! Choosing how much effort each of a series of searches gets, so that they fill a span of time.
//!
//! Small searches measure the pace. Then each takes most of the time that is left. A search that
//! runs out of time is wasted, so none is given all of it.

use std::time::{Duration, Instant};

/// The pace of a search says little about one that is more than this many times as large.
const MOST_FACTOR: f64 = 32.0;
/// A search that only measures the pace is at most this share of the one that it prepares.
const PROBE_SHARE: f64 = 1.0 / 12.0;
const SHARE_OF_TIME_LEFT: f64 = 0.7;
/// The share of the whole span that is not worth another search.
const LEAST_SHARE: f64 = 0.01;

pub(super) struct Schedule {
    deadline: Instant,
    least: Duration,
    /// The effort that must be tried before any greater one, and the greatest that may be.
    usual: u64,
    most: u64,
    tried: Vec<u64>,
    /// The greatest effort that was finished, and its time.
    pace: Option<(u64, Duration)>,
}

impl Schedule {
    pub(super) fn new(budget: Duration, usual: u64, most: u64) -> Self {
        // A century is as good as for ever, and an instant can hold it.
        let budget = budget.min(Duration::from_secs(100 * 365 * 86_400));
        let (deadline, least) = (Instant::now() + budget, budget.mul_f64(LEAST_SHARE));
        Self { deadline, least, usual, most: most.min(1 << 40), tried: Vec::new(), pace: None }
    }

    pub(super) fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    /// The greatest effort that was finished.
    pub(super) fn greatest(&self) -> u64 {
        self.pace.map_or(0, |(effort, _)| effort)
    }

    /// An effort that has not been tried, if there is time for one.
    pub(super) fn next(&self) -> Option<u64> {
        let left = Some(self.time_left()).filter(|&left| left > self.least)?;
        let wanted = self.pace.map_or(1, |(effort, time)| {
            let factor = left.div_duration_f64(time) * SHARE_OF_TIME_LEFT;
            let factor =
                if factor > MOST_FACTOR { MOST_FACTOR.min(factor * PROBE_SHARE) } else { factor };
            (effort as f64 * factor) as u64
        });
        let most = if self.greatest() < self.usual { self.usual.min(self.most) } else { self.most };
        (1..=wanted.min(most)).rev().find(|effort| !self.tried.contains(effort))
    }

    pub(super) fn note_finished(&mut self, effort: u64, time: Duration) {
        self.tried.push(effort);
        if effort > self.greatest() {
            self.pace = Some((effort, time));
        }
    }

    /// No later search is nearly as large.
    pub(super) fn note_stopped(&mut self, effort: u64) {
        self.most = effort / 2;
    }
}
