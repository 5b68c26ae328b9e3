//! A board as the manual gives it.
//!
//! A table takes no number and no strip from the layout. The written argument is about the manual's,
//! so a layout that differs is not proved even if it works.

use crate::reduction::Reduction;
use crate::reduction::layout::Strip;
use crate::rules::Score;
use crate::{Error, Result};

pub(super) struct Table {
    pub(super) columns: usize,
    /// From the bottom, the strips of each layer or wire.
    pub(super) layers: Vec<Vec<Strip>>,
    /// The lemon drop's column, and its height once it has landed.
    pub(super) lemon_square: Option<(usize, usize)>,
    pub(super) target: Score,
}

impl Table {
    /// Fails unless the reduction, with these strips, is this board.
    pub(super) fn compare(
        &self,
        reduction: &Reduction,
        strips: impl Iterator<Item = Strip>,
    ) -> Result<()> {
        let (mut own, mut found) = (self.layers.concat(), strips.collect::<Vec<_>>());
        own.sort_unstable();
        found.sort_unstable();
        require(own == found, "the strips are not the table's")?;
        let (size, rows) = (reduction.size(), own.iter().map(Strip::end).max().unwrap_or(0) + 2);
        require((size.rows, size.columns) == (rows, self.columns), "the size is not the table's")?;
        let square = reduction.lemon_square().map(|cell| (cell.column, rows - 1 - cell.row));
        require(square == self.lemon_square, "the lemon square is not the table's")?;
        require(reduction.target() == self.target, "the target is not the table's")
    }

    /// The strips above a layer.
    pub(super) fn above(&self, layer: usize) -> impl Iterator<Item = &Strip> {
        self.layers[layer + 1..].iter().flatten()
    }
}

/// A strip whose lowest cell is `offset` above `line`.
pub(super) fn placed(column: usize, line: usize, offset: isize, candies: &str) -> Strip {
    Strip::new(column, line.saturating_add_signed(offset), candies.to_owned())
}

/// Whether a strip's cells are all from `lowest` to `highest` above `line`.
pub(super) fn is_within(strip: &Strip, line: usize, lowest: isize, highest: isize) -> bool {
    let offset = |height: usize| height as isize - line as isize;
    lowest <= offset(strip.height) && offset(strip.end() - 1) <= highest
}

pub(super) fn require(holds: bool, fault: &str) -> Result<()> {
    holds.then_some(()).ok_or_else(|| Error::check(fault))
}
