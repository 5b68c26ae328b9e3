//! Choosing how much effort each of a series of searches gets, so that they fill a span of time.
//!
//! Small searches measure the pace. Then each takes most of the time that is left. A search that
//! runs out of time is wasted, so none is given all of it.

use std::time::{Duration, Instant};

/// The pace of a search says little about one that is more than this many times as large.
const LONGEST_LEAP: f64 = 32.0;
/// A search that only measures the pace is at most this share of the one that it prepares.
const PROBE_SHARE: f64 = 1.0 / 12.0;
const SHARE_OF_TIME_LEFT: f64 = 0.7;
/// The share of the whole span that is not worth another search.
const CRUMB: f64 = 0.01;

pub(super) struct Ladder {
    deadline: Instant,
    crumb: Duration,
    /// The effort that must be tried before any greater one, and the greatest that may be.
    usual: u64,
    most: u64,
    tried: Vec<u64>,
    /// The greatest effort that was finished, and its time.
    pace: Option<(u64, Duration)>,
}

impl Ladder {
    pub(super) fn new(budget: Duration, usual: u64, most: u64) -> Self {
        // A century is as good as for ever, and an instant can hold it.
        let budget = budget.min(Duration::from_secs(100 * 365 * 86_400));
        let (deadline, crumb) = (Instant::now() + budget, budget.mul_f64(CRUMB));
        Self { deadline, crumb, usual, most: most.min(1 << 40), tried: Vec::new(), pace: None }
    }

    pub(super) fn deadline(&self) -> Instant {
        self.deadline
    }

    pub(super) fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    /// The greatest effort that was finished.
    pub(super) fn height(&self) -> u64 {
        self.pace.map_or(0, |(effort, _)| effort)
    }

    /// An effort that has not been tried, if there is time for one.
    pub(super) fn next(&self) -> Option<u64> {
        let left = Some(self.time_left()).filter(|&left| left > self.crumb)?;
        let wanted = self.pace.map_or(1, |(height, time)| {
            let leap = left.div_duration_f64(time) * SHARE_OF_TIME_LEFT;
            let leap =
                if leap > LONGEST_LEAP { LONGEST_LEAP.min(leap * PROBE_SHARE) } else { leap };
            (height as f64 * leap) as u64
        });
        let most = if self.height() < self.usual { self.usual.min(self.most) } else { self.most };
        (1..=wanted.min(most)).rev().find(|effort| !self.tried.contains(effort))
    }

    /// Notes a search that was finished.
    pub(super) fn climb(&mut self, effort: u64, time: Duration) {
        self.tried.push(effort);
        if effort > self.height() {
            self.pace = Some((effort, time));
        }
    }

    /// Notes a search that was cut short, so that no other is nearly as large.
    pub(super) fn slip(&mut self, effort: u64) {
        self.most = effort / 2;
    }
}
