//! The rules that only drag has.

/// How far a candy may be carried, and against what clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Dragging {
    /// The most steps of a move.
    pub(crate) steps: usize,
    pub(crate) diagonals: bool,
    /// The ticks that a frenzy lasts.
    pub(crate) clock: Option<u32>,
    /// The most ticks of a move that raises the multiplier.
    pub(crate) window: u32,
}

impl Dragging {
    pub(crate) const MOST_STEPS: usize = 250;
    pub(crate) const HIGHEST_MULTIPLIER: u8 = 5;
    pub(super) const USUAL: Self = Self { steps: 50, diagonals: false, clock: None, window: 8 };

    /// The most steps of a move with so many ticks left. The release takes one.
    #[inline]
    pub(crate) fn most_steps(&self, clock: Option<u32>) -> usize {
        clock.map_or(self.steps, |ticks| self.steps.min(ticks.saturating_sub(1) as usize))
    }
}
