//! The bare rule as a [`Game`] on the simulator.

use super::objective::Objective;
use crate::board::Swap;
use crate::kernels::Simulator;
use crate::rules::Score;
use crate::search::{Game, Total};
use crate::{Limits, Result};

/// Match-3 with no refill and no special candies, on a board of any size.
///
/// [`solve_board`](crate::search::solve_board) is quicker on small boards. This is for building on: to give a search your own
/// evaluation, or to explore a [`PositionGraph`](crate::search::PositionGraph).
#[derive(Clone, Copy, Debug, Default)]
pub struct BareRule(pub Objective);

impl Game for BareRule {
    type Position = Simulator;
    type Move = Swap;

    fn moves(&self, position: &Simulator, moves: &mut Vec<Swap>) {
        moves.extend(position.legal_swaps());
    }

    fn apply(&self, position: &Simulator, swap: Swap) -> Result<(Simulator, Score)> {
        self.apply_within(position, &swap, Limits::none())
    }

    fn apply_within(
        &self,
        position: &Simulator,
        &swap: &Swap,
        limits: &Limits,
    ) -> Result<(Simulator, Score)> {
        let mut after = position.clone();
        let gain = self.0.gain(&after.play_within(swap, limits, None)??)?;
        Ok((after, gain))
    }

    fn total(&self) -> Total {
        self.0.parts().1.total()
    }

    fn promise(&self, position: &Simulator) -> f64 {
        self.0.parts().0.mobility(position.count_swaps())
    }

    fn remaining(&self, position: &Simulator) -> Option<u64> {
        Some(position.candies())
    }

    fn upper_bound(&self, position: &Simulator) -> Option<Score> {
        self.0.upper_bound(position.candies())
    }

    fn heap_bytes(&self, position: &Simulator) -> usize {
        position.heap_bytes()
    }
}
