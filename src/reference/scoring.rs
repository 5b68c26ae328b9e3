//! Counts and scores, in numbers too wide to overflow.

use crate::board::Board;
use crate::rules::{Cascade, Round, Score, Scoring};
use crate::{Error, Result};

pub(super) fn add_round(cascade: &mut Cascade, round: Round) {
    let weighted = u128::from(round.candies) << cascade.rounds.min(64);
    *cascade = Cascade {
        chains: cascade.chains + round.chains,
        candies: cascade.candies + round.candies,
        triples: cascade.triples + round.triples,
        rounds: cascade.rounds + 1,
        doubled: u64::try_from(u128::from(cascade.doubled) + weighted).unwrap_or(u64::MAX),
    };
}

/// The points that a move wins and loses. `last` is the board that it leaves, if no move is left.
pub(super) fn points(
    scoring: Scoring,
    cascade: &Cascade,
    multiplier: u8,
    last: Option<&Board>,
) -> Result<(Score, Score)> {
    let square = |candies: u64| if candies > 2 { u128::from(candies - 2).pow(2) } else { 0 };
    let (mut won, mut lost) = (0, 0);
    match scoring {
        Scoring::Chains => won = cascade.chains.into(),
        Scoring::Candies => won = cascade.candies.into(),
        Scoring::RunLength => won = cascade.triples.into(),
        Scoring::Combo { base } => won = u128::from(cascade.doubled) * u128::from(base),
        Scoring::SameGame { penalty } => {
            won += square(cascade.candies);
            if let Some(board) = last {
                let mut left: Vec<_> =
                    board.cells().filter_map(|at| board.get(at).colour()).collect();
                left.sort_unstable();
                if left.is_empty() {
                    won += 1000;
                } else if penalty {
                    lost = left.chunk_by(|a, b| a == b).map(|same| square(same.len() as u64)).sum();
                }
            }
        }
    }
    let held =
        |points: u128| u64::try_from(points).ok().filter(|&points| points < u64::MAX).map(Score);
    held(won.saturating_mul(multiplier.into()))
        .zip(held(lost))
        .ok_or_else(|| Error::input("the score is too large to hold"))
}
