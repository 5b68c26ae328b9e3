//! The players that can choose in every lane at once.

use super::super::planes::Swaps;
use super::super::words::Words;
use super::compiled::{Compiled, MOST_DOUBLINGS};
use super::state::{State, Tally};
use crate::kernels::lanes::Lanes;
use crate::kernels::pattern::UP;
use crate::rules::Scoring;

/// The legal swaps among which a player draws.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LanePolicy {
    Any,
    /// Those whose upper cell is nearest the top.
    Highest,
    /// Those whose lower cell is nearest the bottom.
    Lowest,
    /// Those that make most progress, and then most points, if nothing refills.
    Greedy,
}

impl<V: Lanes, const W: usize, const P: usize> State<V, W, P> {
    /// The swaps of `legal` that `policy` likes best. A lane that is left with none is declined.
    #[inline(always)]
    pub(super) fn shortlist(
        &self,
        level: &Compiled<W, P>,
        policy: LanePolicy,
        legal: Swaps<V, W>,
    ) -> Swaps<V, W> {
        apart!(V, {
            let (layout, Swaps { across, upward }) = (&level.layout, legal);
            match policy {
                LanePolicy::Any => legal,
                LanePolicy::Highest => {
                    let row = outermost(level, across | upward.at(-UP, layout), 0);
                    Swaps { across: across & row, upward: upward & row.at(UP, layout) }
                }
                LanePolicy::Lowest => {
                    let row = outermost(level, across | upward, u64::MAX);
                    Swaps { across: across & row, upward: upward & row }
                }
                LanePolicy::Greedy => self.greediest(level, legal),
            }
        })
    }

    #[inline(always)]
    fn greediest(&self, level: &Compiled<W, P>, mut untried: Swaps<V, W>) -> Swaps<V, W> {
        let (mut best, mut most_progress, mut most_points) = (Swaps::none(), V::zero(), V::zero());
        let mut after = *self;
        while untried.any().nonzero() != 0 {
            let swap = untried.take_one();
            (after.colours, after.kinds, after.needed) = (self.colours, self.kinds, self.needed);
            if level.has.covers | level.has.jelly {
                after.masks = self.masks;
            }
            let Some([progress, points]) = after.preview(level, swap) else { return Swaps::none() };
            let is_level = progress.is_equal(most_progress);
            let is_better =
                most_progress.is_less(progress) | (is_level & most_points.is_less(points));
            let is_as_good = is_better | (is_level & points.is_equal(most_points));
            best = best.within(!is_better).with(swap.within(is_as_good));
            most_progress = is_better.choose(progress, most_progress);
            most_points = is_better.choose(points, most_points);
        }
        best
    }

    /// Plays `swap` with no refill, and gives its progress and its points. A lane with no swap
    /// must be at rest, and gets none of either.
    #[inline(always)]
    fn preview(&mut self, level: &Compiled<W, P>, mut swap: Swaps<V, W>) -> Option<[V; 2]> {
        let (mut tally, mut points, mut doublings) = (Tally::new(), V::zero(), 0);
        loop {
            let gained = self.round(level, &swap, &mut tally).points(level.scoring);
            points = points.plus(gained.left(doublings));
            if level.has.ingredients {
                self.take_out_ingredients(level, &mut tally);
            }
            if self.colours.runs(&level.layout).nonzero() == 0 {
                break;
            }
            swap = Swaps::none();
            doublings += u32::from(matches!(level.scoring, Scoring::Combo { .. }));
            if doublings > MOST_DOUBLINGS {
                return None;
            }
        }
        if let Scoring::Combo { base } = level.scoring {
            points = points.times_low(V::splat(base));
        }
        self.credit_points(level, points, &mut tally);
        Some([tally.progress, points])
    }
}

/// Those of `cells` in the top row that has any, or in the bottom one if `flip` is all ones.
#[inline(always)]
fn outermost<V: Lanes, const W: usize, const P: usize>(
    level: &Compiled<W, P>,
    mut cells: Words<V, W>,
    flip: u64,
) -> Words<V, W> {
    for &half in &level.order.row_halves {
        let outer = cells & (Words::splat(half) ^ Words::each(V::splat(flip)));
        cells = outer | cells.within(outer.any().is_zero());
    }
    cells
}
