//! Many games at once, one in each lane of the packed kernel. It draws the same random numbers as
//! the player does in a game of its own.

use super::outcome::{Outcome, Ply, Watcher};
use super::player::Player;
use crate::engine::{Game, PlanesBackend};
use crate::kernels::packed::{self, GamesRequest, LanePolicy, PlayedSwap, Totals};
use crate::{Limits, Result, Seed};

pub(super) struct Lanes {
    backend: PlanesBackend,
    policy: LanePolicy,
}

impl Lanes {
    pub(super) fn suit(game: Option<&Game>, player: Option<Player>) -> bool {
        Self::policy(game, player).is_some()
    }

    pub(super) fn of(game: Option<&Game>, player: Option<Player>) -> Option<Self> {
        let policy = Self::policy(game, player)?;
        Some(Self { backend: PlanesBackend::for_lanes(game?.shared_level())?, policy })
    }

    fn policy(game: Option<&Game>, player: Option<Player>) -> Option<LanePolicy> {
        let level = Some(game?.level()).filter(|level| packed::suits(level))?;
        match player? {
            Player::Random => Some(LanePolicy::Any),
            Player::Highest => Some(LanePolicy::Highest),
            Player::Lowest => Some(LanePolicy::Lowest),
            Player::Greedy if !level.needs_heuristic() => Some(LanePolicy::Greedy),
            _ => None,
        }
    }

    /// Plays a game for each seed, on this thread. One that the kernel declines has no outcome.
    pub(super) fn play(
        &self,
        seeds: &[Seed],
        max_swaps: u64,
        limits: &Limits,
        mut watch: Option<Watcher>,
    ) -> Result<Vec<Option<Outcome>>> {
        let (Self { backend, policy }, is_watched) = (self, watch.is_some());
        let mut show = |&PlayedSwap { game, index, choices, swap, effect }: &PlayedSwap| {
            let ply = Ply { index, choices, step: &swap.into(), effect };
            watch.as_mut().map_or(Ok(()), |watch| watch(game, &ply))
        };
        let games = backend.kernel.games(GamesRequest {
            seeds,
            policy: *policy,
            max_swaps,
            start: &|game| backend.deal(seeds[game], limits),
            watch: is_watched.then_some(&mut show),
            limits,
        })?;
        Ok(games.into_iter().map(|totals| Some(outcome(totals?, *policy))).collect())
    }
}

pub(super) fn outcome(totals: Totals, policy: LanePolicy) -> Outcome {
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
        nodes: if matches!(policy, LanePolicy::Greedy) { choices } else { 0 },
        ..Outcome::UNPLAYED
    }
}
