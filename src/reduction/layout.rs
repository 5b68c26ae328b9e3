//! What a construction says about a board. Heights count cells from the bottom.

use std::borrow::Cow;
use std::ops::Range;

use super::circuit::Part;
use crate::board::{BoardSize, Cell};

/// The rows of background above the highest strip.
pub(super) const HEADROOM: usize = 2;

/// Candies written upwards from a cell, in the notation of [`gadgets`](super::gadgets).
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Strip {
    pub(super) column: usize,
    pub(super) height: usize,
    pub(super) candies: Cow<'static, str>,
}

impl Strip {
    pub(super) fn new(column: usize, height: usize, candies: impl Into<Cow<'static, str>>) -> Self {
        Self { column, height, candies: candies.into() }
    }

    /// A variable's three columns, given where its green candy is and how far each starts below it.
    pub(super) fn around(switch: (usize, usize), columns: [(&'static str, usize); 3]) -> Vec<Self> {
        let (middle, height) = switch;
        let place = |(column, (candies, below))| Self::new(column, height - below, candies);
        (middle - 1..).zip(columns).map(place).collect()
    }

    /// The height just above it.
    pub(super) fn end(&self) -> usize {
        self.height + self.candies.len()
    }
}

/// How far a play has come.
pub(super) struct Progress {
    pub(super) set_variables: Vec<usize>,
    pub(super) satisfied_clauses: usize,
    /// The clauses before the first that is not satisfied.
    pub(super) leading_clauses: usize,
}

/// One way to lay a circuit out in candies.
pub(super) trait Construction {
    fn size(&self) -> BoardSize;

    /// The strips of a part that is linked to these clauses, from left to right.
    fn strips(&self, part: Part, linked: &[usize]) -> Vec<Strip>;

    fn clause_columns(&self, clause: usize) -> Range<usize>;

    /// Where the green candy that sets `variable` is, once so many of the variables before it are
    /// set. Their wires ran underneath it.
    fn switch(&self, variable: usize, set_below: usize) -> Cell;

    /// Where the lemon drop lands once every variable is set and the verdict wire has run.
    fn lemon_square(&self) -> Option<Cell>;

    /// The chains that any play has scored by then.
    fn score(&self, progress: &Progress) -> usize;

    fn cell(&self, column: usize, height: usize) -> Cell {
        Cell::new(self.size().rows - 1 - height, column)
    }
}
