//! The bare rule on a packed board, as the searches see it.

use std::slice::ChunksExact;

use super::Objective;
use crate::Result;
use crate::kernels::packed::{Layout, Packed, PackedSwap};
use crate::rules::{Score, Scoring, most_runs};
use crate::search::stream::{Child, Keyed, Litter, Streamed};
use crate::search::{Game, Total};

/// More than the candies of any packed board.
const SLAB: u64 = 257;

#[derive(Clone, Copy)]
pub(super) struct PackedRule<const W: usize, const P: usize> {
    pub(super) layout: Layout,
    pub(super) objective: Objective,
}

impl<const W: usize, const P: usize> Game for PackedRule<W, P> {
    type Position = Packed<W, P>;
    type Move = PackedSwap;

    fn moves(&self, position: &Packed<W, P>, moves: &mut Vec<PackedSwap>) {
        position.legal_swaps(&self.layout).append_to(moves);
    }

    fn apply(&self, position: &Packed<W, P>, swap: PackedSwap) -> Result<(Packed<W, P>, Score)> {
        let mut after = *position;
        let gain = self.objective.gain(&after.play(&self.layout, swap))?;
        Ok((after, gain))
    }

    fn apply_all(
        &self,
        plays: &[(&Packed<W, P>, PackedSwap)],
        results: &mut Vec<(Packed<W, P>, Score)>,
    ) -> Result<()> {
        let mut boards: Vec<_> =
            plays.iter().map(|&(board, swap)| board.exchanged(&self.layout, swap)).collect();
        let cascades = Packed::settle_all(&self.layout, &mut boards, None);
        for (board, cascade) in boards.into_iter().zip(&cascades) {
            results.push((board, self.objective.gain(cascade)?));
        }
        Ok(())
    }

    fn total(&self) -> Total {
        self.objective.parts().1.total()
    }

    fn promise(&self, position: &Packed<W, P>) -> f64 {
        self.objective.parts().0.mobility(position.legal_swaps(&self.layout).count() as usize)
    }

    fn remaining(&self, position: &Packed<W, P>) -> Option<u64> {
        Some(position.candies())
    }

    fn ceiling(&self, position: &Packed<W, P>) -> Option<Score> {
        match self.objective {
            Objective::Score(Scoring::Chains) => {
                Some(Score(position.census(&self.layout).map(most_runs).sum()))
            }
            objective => objective.ceiling(position.candies()),
        }
    }
}

impl<const W: usize, const P: usize> Keyed for PackedRule<W, P> {
    fn describe(&self) -> String {
        format!("swap; {}; {:?}", self.layout.describe(), self.objective)
    }

    fn key_bits(&self, stage: u64) -> usize {
        self.layout.key_bits(stage % SLAB)
    }

    fn expand(&self, stage: u64, keys: ChunksExact<u64>, litter: &mut Litter) -> Result<()> {
        let (Self { layout, objective }, mut played) = (*self, Ok(()));
        Packed::<W, P>::swap_from_keys(
            &layout,
            stage % SLAB,
            keys,
            #[inline(always)]
            |board| match objective.gain(&board.cascade) {
                Err(error) => played = Err(error),
                Ok(gain) => {
                    let (parent, penalty) = (board.parent, Some(Score(0)));
                    let stage = stage_of(board.candies, board.of_first_colour);
                    // Counting every colour would cost more than the little that it prunes.
                    let ceiling = objective.ceiling(board.candies).expect("the root has one");
                    board.write_key(litter.add(Child { parent, gain, stage, penalty, ceiling }));
                }
            },
        );
        played
    }
}

impl<const W: usize, const P: usize> Streamed for PackedRule<W, P> {
    fn stage(&self, position: &Packed<W, P>) -> u64 {
        stage_of(position.candies(), position.census(&self.layout).next().unwrap_or(0))
    }

    /// A long game runs out of candies, so those that are left count, and so do their whole threes.
    fn outlook(&self, position: &Packed<W, P>) -> f64 {
        if self.objective != Objective::Score(Scoring::Chains) {
            return self.promise(position);
        }
        let threes: u64 = position.census(&self.layout).map(|candies| candies / 3).sum();
        (self.promise(position) + threes as f64 + position.candies() as f64 / 3.0) / 2.0
    }

    fn write_key(&self, position: &Packed<W, P>, key: &mut [u64]) {
        position.write_key(&self.layout, key);
    }
}

/// Stages go in slabs, by the threes left of the first colour, and within a slab by the candies.
/// Most swaps leave that colour alone, so most children are expanded before they need be spilled.
#[inline(always)]
fn stage_of(candies: u64, of_first_colour: u64) -> u64 {
    of_first_colour / 3 * SLAB + candies
}
