//! The guard against boards with too few legal swaps.

/// Keeps a least number of legal swaps on the board, and ends the game where it cannot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Watchdog {
    /// What it does when there are too few.
    pub remedy: Remedy,
    /// The legal swaps that it keeps.
    pub min_swaps: usize,
}

/// What a [`Watchdog`] does about too few legal swaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// Draws the last refill again. It needs a random spawner.
    Bias,
    /// Rearranges the same candies into a board with no run.
    Shuffle,
}

impl Watchdog {
    /// The blind tries of each remedy.
    pub(crate) const SHUFFLES: usize = 50;
    pub(crate) const REDRAWS: usize = 500;
    /// The most refills in one cascade that may be drawn again.
    pub(crate) const MOST_BIASED_REFILLS: u64 = 64;

    /// A watchdog that keeps 3 legal swaps.
    pub const fn new(remedy: Remedy) -> Self {
        Self { remedy, min_swaps: 3 }
    }

    /// The same watchdog, keeping `min_swaps` legal swaps.
    #[must_use]
    pub const fn keeping(self, min_swaps: usize) -> Self {
        Self { min_swaps, ..self }
    }
}
