//! Random play on the packed kernel, which draws the same random numbers as any other engine.

use super::{DEFAULT_SWAPS, Outcome};
use crate::engine::grid::{Chance, Referee};
use crate::engine::play_out;
use crate::game::Game;
use crate::games::swap;
use crate::kernels::packed::{self, Playout, RandomPlay};
use crate::rules::{Cascade, Ending};
use crate::{Limits, Result, Seed};

/// Plays a game for each seed, on this thread, in a level for which the kernel was chosen.
pub(super) fn games(game: &Game, seeds: &[Seed], limits: &Limits) -> Result<Vec<Outcome>> {
    let level = game.level();
    let terms = RandomPlay {
        colours: level.rules.spawner.colours().len() as u16,
        max_swaps: level.swaps.unwrap_or(DEFAULT_SWAPS),
        max_rounds: level.rules.max_rounds,
    };
    let referee = Referee::<swap::Game>::new(level, Chance::Real, limits);
    let first_board = |&seed: &Seed| {
        limits.check()?;
        Ok(referee.start(seed)?.board())
    };
    let boards: Vec<_> = seeds.iter().map(first_board).collect::<Result<_>>()?;
    let outcome = |Playout { swaps, chains, candies, triples, rounds, deepest, ending }| {
        let ending = match ending {
            packed::Ending::SwapLimit => Ending::OutOfSwaps,
            packed::Ending::NoLegalSwap => Ending::NoLegalSwap,
            packed::Ending::EndlessCascade => Ending::EndlessCascade,
        };
        let totals = Cascade { chains, candies, triples, rounds, ..Cascade::default() };
        let score = level.rules.scoring.score(&totals)?;
        Ok(Outcome { ending, swaps, score, chains, candies, rounds, deepest, ..Outcome::UNPLAYED })
    };
    play_out(&boards, seeds, terms, limits)?.into_iter().map(outcome).collect()
}
