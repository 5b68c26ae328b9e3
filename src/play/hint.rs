//! The swap that a game would offer, beside the one that a search would make.

use crate::board::Swap;
use crate::game::{Game, Position, Pursuit, Turn};
use crate::search::{self, Algorithm, Game as _, Query};
use crate::{Limits, Result, Seed};

/// Two swaps for one position, each with what it does if nothing refills.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hint {
    /// The first of the swaps that crush least in their first round, of plain candies if possible.
    pub plainest: Turn,
    /// The first swap of the plan.
    pub best: Turn,
    /// The best swaps that a beam search found, or the plainest if nothing gains.
    pub plan: Vec<Swap>,
    /// What the plan gains towards the goal, or its score if there is no goal.
    pub gain: u64,
}

/// A hint that looks `depth` swaps ahead with a beam of `width`, or `None` if no swap is legal.
/// Like a player, it does not see the candies to come.
pub fn hint(
    game: &Game,
    position: &Position,
    depth: usize,
    width: usize,
    limits: &Limits,
) -> Result<Option<Hint>> {
    let Some(plainest) = plainest(position, limits)? else { return Ok(None) };
    let pursuit = Pursuit::without_foresight(game);
    let most_swaps = game.level().swaps.and_then(|swaps| usize::try_from(swaps).ok());
    let query = Query::default().max_moves(depth.min(most_swaps.unwrap_or(depth)));
    let seen = pursuit.imagine(position, Seed::default());
    let answer = search::solve(&pursuit, &seen, &query, Algorithm::Beam { width }, limits)?;
    if let Some(stop) = answer.stop {
        return Err(stop.into());
    }
    let plan = if answer.moves.is_empty() { vec![plainest] } else { answer.moves };
    Ok(Some(Hint {
        plainest: pursuit.try_swap(position, plainest)?,
        best: pursuit.try_swap(position, plan[0])?,
        plan,
        gain: answer.score.0,
    }))
}

fn plainest(position: &Position, limits: &Limits) -> Result<Option<Swap>> {
    let board = position.board();
    let mut ranked = Vec::new();
    for swap in position.legal_swaps() {
        limits.check()?;
        let moves_special = swap.cells().iter().any(|&cell| !board.get(cell).is_plain());
        let rank = (moves_special, Game::first_crush(position, swap)?);
        if rank == (false, 3) {
            return Ok(Some(swap));
        }
        ranked.push((rank, swap));
    }
    Ok(ranked.into_iter().min().map(|(_, swap)| swap))
}
