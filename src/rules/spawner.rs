//! Where new candies come from.

use super::{Invalid, require};
use crate::board::Colour;

/// What fills the cells that a fall leaves empty.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Spawner {
    /// Nothing: the cells stay empty.
    #[default]
    None,
    /// Every colour is equally likely.
    Uniform {
        /// The colours are 1 to this.
        colours: u16,
    },
    /// As [`Spawner::Uniform`], but no column spawns one colour four times running.
    Throttled {
        /// The colours are 1 to this.
        colours: u16,
    },
    /// Each colour's chance is in proportion to its weight. The first weight is colour 1's.
    Weighted(Vec<f64>),
    /// Each column, from the left, takes candies from its own list until that runs out.
    Streams(Vec<Vec<Colour>>),
}

impl Spawner {
    /// Whether the candies depend on the seed.
    pub fn is_random(&self) -> bool {
        !matches!(self, Self::None | Self::Streams(_))
    }

    /// The numbers of the colours that a random spawner can draw.
    pub(crate) fn colours(&self) -> Vec<u16> {
        match self {
            Self::None | Self::Streams(_) => Vec::new(),
            Self::Uniform { colours } | Self::Throttled { colours } => (1..=*colours).collect(),
            Self::Weighted(weights) => {
                let weighed = (1..=u16::MAX).zip(weights);
                weighed.filter(|&(_, &weight)| weight > 0.0).map(|(colour, _)| colour).collect()
            }
        }
    }

    /// The highest colour that can be drawn, or 0 if none can.
    pub(crate) fn highest_colour(&self) -> u16 {
        match self {
            Self::Streams(streams) => streams.iter().flatten().max().map_or(0, |it| it.number()),
            _ => self.colours().last().copied().unwrap_or(0),
        }
    }

    /// The colour that a random number in `0.0..1.0` stands for.
    pub(crate) fn weigh(weights: &[f64], fraction: f64) -> u16 {
        let mut left = fraction * weights.iter().sum::<f64>();
        let mut chosen = 0;
        // Rounding may leave a little over, which goes to the last colour that has any weight.
        for (index, weight) in weights.iter().enumerate().filter(|&(_, &weight)| weight > 0.0) {
            chosen = index;
            left -= weight;
            if left < 0.0 {
                break;
            }
        }
        1 + chosen as u16
    }

    /// How many candies of `colour` can ever be spawned, with `u64::MAX` for no end.
    pub(super) fn supply_of(&self, colour: Colour) -> u64 {
        let endless_if = |spawned: bool| if spawned { u64::MAX } else { 0 };
        match self {
            Self::None => 0,
            Self::Uniform { colours } | Self::Throttled { colours } => {
                endless_if(colour.number() <= *colours)
            }
            Self::Weighted(weights) => {
                let weight = weights.get(usize::from(colour.number()) - 1);
                endless_if(weight.is_some_and(|&weight| weight > 0.0))
            }
            Self::Streams(streams) => {
                streams.iter().flatten().filter(|&&listed| listed == colour).count() as u64
            }
        }
    }

    pub(super) fn check(&self, columns: usize) -> Result<(), Invalid> {
        match self {
            Self::None => Ok(()),
            Self::Uniform { colours } => require(*colours >= 1, "colours", "must be at least 1"),
            Self::Throttled { colours } => {
                require(*colours >= 2, "colours", "a throttled refill needs at least 2")
            }
            Self::Weighted(weights) => {
                let total: f64 = weights.iter().sum();
                require(weights.len() <= u16::MAX.into(), "weights", "more than 65535 colours")?;
                let usable = total.is_finite() && weights.iter().all(|&weight| weight >= 0.0);
                require(usable, "weights", "each must be a finite number, 0 or more")?;
                require(total > 0.0, "weights", "at least one must be above 0")
            }
            Self::Streams(streams) => require(
                streams.len() == columns,
                "streams",
                format_args!("{} given, but the board has {columns} columns", streams.len()),
            ),
        }
    }
}
