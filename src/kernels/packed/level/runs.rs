//! The runs that a round marks.

use super::super::Layout;
use super::super::view::View;
use super::super::words::Words;
use super::order::ReadingOrder;
use crate::kernels::lanes::Lanes;
use crate::kernels::pattern::{HERE, Neighbourhood, RIGHT, Step, UP};

/// Each cell of a run but its last, from the left or the bottom.
#[derive(Clone, Copy)]
pub(super) struct Runs<V, const W: usize> {
    pub(super) across: Words<V, W>,
    pub(super) upward: Words<V, W>,
}

impl<V: Lanes, const W: usize> Runs<V, W> {
    #[inline(always)]
    pub(super) fn of(view: &View<V, W>) -> Self {
        let (across, upward) = (view.pair(HERE, Step::RIGHT), view.pair(HERE, Step::UP));
        Self {
            across: across & (view.pair(RIGHT, Step::RIGHT) | view.pair(-RIGHT, Step::RIGHT)),
            upward: upward & (view.pair(UP, Step::UP) | view.pair(-UP, Step::UP)),
        }
    }

    /// The cells of the horizontal runs, and those of the vertical ones.
    #[inline(always)]
    pub(super) fn cells(self, layout: &Layout) -> [Words<V, W>; 2] {
        [self.across | self.across.at(-RIGHT, layout), self.upward | self.upward.at(-UP, layout)]
    }

    /// The first cell of each run.
    #[inline(always)]
    pub(super) fn starts(self, layout: &Layout) -> Self {
        Self {
            across: self.across & !self.across.at(-RIGHT, layout),
            upward: self.upward & !self.upward.at(-UP, layout),
        }
    }

    /// The same runs, each shorter by a cell.
    #[inline(always)]
    pub(super) fn shortened(self, layout: &Layout) -> Self {
        Self {
            across: self.across & self.across.at(RIGHT, layout),
            upward: self.upward & self.upward.at(UP, layout),
        }
    }

    #[inline(always)]
    pub(super) fn count(self) -> V {
        self.across.ones().plus(self.upward.ones())
    }

    /// The runs that are joined to `cells`, directly or by crossings.
    #[inline(always)]
    pub(super) fn joined_to(self, layout: &Layout, mut cells: Words<V, W>) -> Self {
        loop {
            let [across, upward] = [cells & self.across, cells & self.upward];
            let grown = cells
                | across.at(-RIGHT, layout)
                | upward.at(-UP, layout)
                | (cells.at(RIGHT, layout) & self.across)
                | (cells.at(UP, layout) & self.upward);
            if (grown ^ cells).is_empty() {
                return Self { across, upward };
            }
            cells = grown;
        }
    }

    /// The one run that goes first, if they go one at a time.
    #[inline(always)]
    pub(super) fn lowest(self, layout: &Layout, order: &ReadingOrder<W>) -> Self {
        apart!(V, {
            let starts = self.starts(layout);
            let first = order.lowest(starts.across | starts.upward).first_by_column(layout);
            let is_across = (first & starts.across).has_any();
            Self { across: self.across.within(is_across), upward: self.upward.within(!is_across) }
                .joined_to(layout, first)
        })
    }
}
