//! Many games at once, one in each lane of the packed kernel. It draws the same random numbers as
//! an [`Agent`](super::agent::Agent) on any engine.

use super::games::{Ply, on_engine};
use super::{DEFAULT_SWAPS, Outcome, Player};
use crate::engine::{Court, PlanesEngine};
use crate::game::Game;
use crate::kernels::packed::{Match, Played, Policy, Totals};
use crate::rules::Level;
use crate::{Limits, Result, Seed};

/// Sees a move of the game with this number.
pub(crate) type Watcher<'a> = &'a mut dyn FnMut(usize, &Ply) -> Result<()>;

/// How the kernel plays this player, if it can.
pub(super) fn policy(player: Player, level: &Level) -> Option<Policy> {
    match player {
        Player::Random => Some(Policy::Any),
        Player::Highest => Some(Policy::Highest),
        Player::Lowest => Some(Policy::Lowest),
        Player::Greedy if !level.is_steered() => Some(Policy::Greedy),
        _ => None,
    }
}

/// Plays a game for each seed, on this thread, in a level for which the kernel was chosen.
pub(super) fn games(
    game: &Game,
    player: Player,
    seeds: &[Seed],
    limits: &Limits,
    mut watch: Option<Watcher>,
) -> Result<Vec<Outcome>> {
    let (level, court) = (game.level(), Court::new(&game.level, limits));
    let mut seen = vec![0; seeds.len()];
    let totals = match policy(player, level) {
        Some(policy) => {
            let is_watched = watch.is_some();
            let mut show = |&Played { game, index, choices, swap, effect }: &Played| {
                seen[game] += 1;
                let ply = Ply { index, choices, step: &swap.into(), effect };
                watch.as_mut().map_or(Ok(()), |watch| watch(game, &ply))
            };
            court.book.games(Match {
                seeds,
                policy,
                max_swaps: level.moves_left().unwrap_or(DEFAULT_SWAPS),
                start: &|game| court.start_on_grid(seeds[game]),
                watch: is_watched.then_some(&mut show),
                limits,
            })?
        }
        None => vec![None; seeds.len()],
    };
    let finish = |(number, totals): (usize, Option<Totals>)| {
        if let Some(totals) = totals {
            return Ok(outcome(totals, player));
        }
        // A game that the kernel declined is played again, and shown from where that left off.
        let mut engine = PlanesEngine::start(&court, seeds[number])?;
        on_engine(&mut engine, level, player, seeds[number], limits, &mut |ply, _| match &mut watch
        {
            Some(watch) if ply.index >= seen[number] => watch(number, ply),
            _ => Ok(()),
        })
    };
    totals.into_iter().enumerate().map(finish).collect()
}

fn outcome(totals: Totals, player: Player) -> Outcome {
    let Totals { ending, swaps, score, crushed, deepest, progress, rescues, choices } = totals;
    Outcome {
        ending,
        swaps,
        score,
        chains: crushed.chains,
        candies: crushed.candies,
        rounds: crushed.rounds,
        deepest,
        progress,
        rescues,
        nodes: if player == Player::Greedy { choices } else { 0 },
        ..Outcome::UNPLAYED
    }
}
