//! Random play with uniform refill and no other rule, on the simulator's vector engine.
//!
//! That engine draws the same random numbers as [`one_game`], so the outcomes are the same.

use super::{DEFAULT_SWAPS, Outcome, Player, one_game};
use crate::board::Board;
use crate::game::{Ending, Game};
use crate::rules::{Cascade, Rules, Scoring, Spawner, Start};
use crate::sim::{self, Playout, RandomPlay};
use crate::{Limits, Result, Seed};

/// Past these, the simulator has no vector engine, and the game's own is the quicker.
const MAX_SIDE: usize = 16;
const MAX_COLOURS: u16 = 15;
/// The vector engine cannot be interrupted, so a game that lasts longer is played again without it.
const MAX_SWAPS: u64 = 1 << 20;

/// The simulator's terms for this game, if it can play it.
pub(super) fn terms(game: &Game, player: Player) -> Option<RandomPlay> {
    let level = game.level();
    let Rules { spawner: Spawner::Uniform { colours }, specials: false, watchdog: None, .. } =
        level.rules
    else {
        return None;
    };
    let board = level.start.board();
    let applies = player == Player::Random
        && level.goal.is_none()
        // A playout keeps only totals, from which no combo score can be made.
        && !matches!(level.rules.scoring, Scoring::Combo { .. })
        // Settling uses up some of the game's random numbers.
        && !matches!(level.start, Start::Settled(_))
        && board.is_plain()
        && board.rows().max(board.columns()) <= MAX_SIDE
        && colours <= MAX_COLOURS;
    let max_swaps = level.swaps.unwrap_or(DEFAULT_SWAPS).min(MAX_SWAPS);
    applies.then_some(RandomPlay { colours, max_swaps, max_rounds: level.rules.max_rounds })
}

/// Plays a game for each seed, on this thread.
pub(super) fn games(
    game: &Game,
    terms: RandomPlay,
    seeds: &[Seed],
    limits: &Limits,
) -> Result<Vec<Outcome>> {
    let first_board = |&seed: &Seed| {
        limits.check()?;
        Ok(game.start(seed)?.board())
    };
    let boards: Vec<Board> = seeds.iter().map(first_board).collect::<Result<_>>()?;
    let outcome = |(playout, &seed): (Playout, &Seed)| {
        let Playout { swaps, chains, candies, triples, rounds, deepest, ending } = playout;
        let ending = match ending {
            sim::Ending::SwapLimit if swaps == MAX_SWAPS && game.level().swaps != Some(swaps) => {
                return one_game(game, Player::Random, seed, limits, |_| {});
            }
            sim::Ending::SwapLimit => Ending::OutOfSwaps,
            sim::Ending::NoLegalSwap => Ending::NoLegalSwap,
            sim::Ending::EndlessCascade => Ending::EndlessCascade,
        };
        let totals = Cascade { chains, candies, triples, rounds, ..Cascade::default() };
        let score = game.level().rules.scoring.score(&totals)?;
        Ok(Outcome { ending, swaps, score, chains, candies, rounds, deepest, ..Outcome::UNPLAYED })
    };
    sim::random_games(&boards, seeds, terms)?.into_iter().zip(seeds).map(outcome).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_random_play_takes_the_vector_engine() {
        let game = Game::new("refill = 'uniform'\nswaps = 9".parse().unwrap()).unwrap();
        let expected = RandomPlay { colours: 6, max_swaps: 9, max_rounds: 10_000 };
        assert_eq!(terms(&game, Player::Random), Some(expected));
        assert_eq!(terms(&game, Player::Highest), None);
    }
}
