//! A game of random swaps with uniform refill.

use super::Reference;
use crate::board::{Board, Colour};
use crate::rules::{Cascade, Ending};
use crate::{Result, Seed};

/// Shows `count` the cascade of each swap, and says why there were no more.
pub(crate) fn random_game(
    board: &Board,
    seed: Seed,
    colours: u16,
    [max_swaps, max_rounds]: [u64; 2],
    mut count: impl FnMut(Cascade) -> Result<()>,
) -> Result<Ending> {
    let (mut reference, mut legal) = (Reference::new(board.clone())?, Vec::new());
    let (mut candies, mut player) = (seed.for_candies().rng(), seed.for_player().rng());
    for _ in 0..max_swaps {
        reference.legal_swaps(&mut legal);
        let Some(&swap) = legal.get(player.below(legal.len())) else {
            return Ok(Ending::NoLegalSwap);
        };
        let spawn = |_| Colour::new(1 + candies.below(colours.into()) as u16);
        let cascade = reference.play_with_refill(swap, max_rounds, spawn)?;
        count(cascade)?;
        if cascade.rounds == max_rounds && reference.has_run() {
            return Ok(Ending::EndlessCascade);
        }
    }
    Ok(Ending::OutOfSwaps)
}
