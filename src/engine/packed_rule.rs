//! The bare rule on a packed board, as the searches see it.

use std::slice::ChunksExact;

use super::Objective;
use crate::Result;
use crate::kernels::packed::{Layout, Packed, PackedSwap};
use crate::rules::Score;
use crate::search::stream::{Child, Keyed, Litter, Streamed};
use crate::search::{Game, Total};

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
        self.objective.ceiling(position.candies())
    }
}

impl<const W: usize, const P: usize> Keyed for PackedRule<W, P> {
    fn describe(&self) -> String {
        format!("swap; {}; {:?}", self.layout.describe(), self.objective)
    }

    fn key_bits(&self, candies: u64) -> usize {
        self.layout.key_bits(candies)
    }

    fn expand(&self, candies: u64, keys: ChunksExact<u64>, litter: &mut Litter) -> Result<()> {
        let (Self { layout, objective }, mut played) = (*self, Ok(()));
        Packed::<W, P>::swap_from_keys(
            &layout,
            candies,
            keys,
            #[inline(always)]
            |board| match objective.gain(&board.cascade) {
                Err(error) => played = Err(error),
                Ok(gain) => {
                    let (parent, remaining, penalty) =
                        (board.parent, board.candies, Some(Score(0)));
                    let ceiling = objective.ceiling(remaining).expect("the root has a ceiling");
                    board.write_key(litter.add(Child {
                        parent,
                        gain,
                        remaining,
                        penalty,
                        ceiling,
                    }));
                }
            },
        );
        played
    }
}

impl<const W: usize, const P: usize> Streamed for PackedRule<W, P> {
    fn write_key(&self, position: &Packed<W, P>, key: &mut [u64]) {
        position.write_key(&self.layout, key);
    }
}
