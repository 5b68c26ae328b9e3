//! A spawner in whole numbers, which lanes can compare.

use crate::rules::Spawner;

/// [`Streams::fraction`](super::super::streams::Streams::fraction) is below this.
const FRACTIONS: u64 = 1 << 53;

pub(super) enum Odds {
    None,
    /// The spawner's streams.
    Given,
    Uniform(u16),
    Throttled(u16),
    /// For each colour after the first, the least fraction that gives it or a higher one.
    Weighted(Vec<u64>),
}

impl Odds {
    pub(super) fn of(spawner: &Spawner) -> Self {
        match *spawner {
            Spawner::Uniform { colours } => Self::Uniform(colours),
            Spawner::Throttled { colours } => Self::Throttled(colours),
            Spawner::Weighted(ref weights) => {
                let colour_at =
                    |fraction| Spawner::weigh(weights, fraction as f64 / FRACTIONS as f64);
                // Rounding never makes a greater fraction give a lower colour.
                let threshold = |colour| {
                    let (mut low, mut high) = (0, FRACTIONS);
                    while low < high {
                        let middle = low.midpoint(high);
                        (low, high) = if colour_at(middle) < colour {
                            (middle + 1, high)
                        } else {
                            (low, middle)
                        };
                    }
                    low
                };
                Self::Weighted((2..=colour_at(FRACTIONS - 1)).map(threshold).collect())
            }
            Spawner::Streams(_) => Self::Given,
            Spawner::None => Self::None,
        }
    }

    /// The draws that a candy takes.
    pub(super) fn draws(&self) -> usize {
        match self {
            Self::None | Self::Given => 0,
            Self::Uniform(_) | Self::Throttled(_) => 1,
            Self::Weighted(_) => 2,
        }
    }
}
