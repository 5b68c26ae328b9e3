//! The players that can choose in every lane at once.

use super::super::planes::Swaps;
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
    /// Those that make most progress without losing, and then most points, if nothing refills.
    Greedy,
}

impl<V: Lanes, const W: usize, const P: usize> State<V, W, P> {
    /// The swaps of `legal` that `policy` likes best. A lane that is left with none is declined.
    /// Swaps are tried on `spare`.
    #[inline(always)]
    pub(super) fn shortlist(
        &self,
        level: &Compiled<W, P>,
        policy: LanePolicy,
        legal: Swaps<V, W>,
        spare: &mut Self,
    ) -> Swaps<V, W> {
        apart!(V, {
            let (layout, Swaps { across, upward }) = (&level.layout, legal);
            match policy {
                LanePolicy::Any => legal,
                LanePolicy::Highest => {
                    let row = level.order.highest(across | upward.at(-UP, layout));
                    Swaps { across: across & row, upward: upward & row.at(UP, layout) }
                }
                LanePolicy::Lowest => {
                    let row = level.order.lowest(across | upward);
                    Swaps { across: across & row, upward: upward & row }
                }
                LanePolicy::Greedy => self.greediest(level, legal, spare),
            }
        })
    }

    #[inline(always)]
    fn greediest(
        &self,
        level: &Compiled<W, P>,
        mut untried: Swaps<V, W>,
        after: &mut Self,
    ) -> Swaps<V, W> {
        let (mut best, mut most_progress, mut most_points) = (Swaps::none(), V::zero(), V::zero());
        while untried.any().nonzero() != 0 {
            let swap = untried.take_one();
            after.restore(level, self);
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

    /// Plays `swap` with no refill, and gives one more than its progress, and its points. A lane
    /// with no swap must be at rest, and gets none of either.
    #[inline(always)]
    fn preview(&mut self, level: &Compiled<W, P>, mut swap: Swaps<V, W>) -> Option<[V; 2]> {
        let is_tried = !swap.any().is_zero();
        let (mut tally, mut points, mut doublings) = (Tally::new(), V::zero(), 0);
        loop {
            let gained = self.round(level, &swap, &mut tally).points(level.scoring);
            points = points.plus(gained.left(doublings));
            self.fill(level, V::zero(), &mut tally, None);
            if self.goes_on(level, V::zero(), &mut tally).nonzero() == 0 {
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
        // Any swap is better than one that loses.
        let is_lost = self.has_run_out(level) & !self.has_won(level);
        Some([tally.progress.plus(V::splat(1)) & !is_lost & is_tried, points])
    }
}
