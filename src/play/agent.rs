//! A player at one game.

use std::cmp::Reverse;

use super::Player;
use crate::board::Move;
use crate::engine::{Engine, Gain, Sight};
use crate::search::{Algorithm, Query};
use crate::{Limits, Result, Rng, Seed};

pub(super) struct Agent<'a> {
    player: Player,
    gain: Gain,
    limits: &'a Limits,
    rng: Rng,
    /// The moves that the player has tried in its head.
    pub(super) nodes: u64,
}

impl<'a> Agent<'a> {
    pub(super) fn new(player: Player, gain: Gain, seed: Seed, limits: &'a Limits) -> Self {
        Self { player, gain, limits, rng: seed.for_player().rng(), nodes: 0 }
    }

    /// Chooses among `legal`, which is not empty.
    pub(super) fn choose(
        &mut self,
        engine: &(impl Engine + ?Sized),
        legal: &[Move],
        moves_left: u64,
    ) -> Result<Move> {
        let horizon = |depth: usize| depth.min(moves_left.try_into().unwrap_or(depth));
        let rows = |step: &Move| {
            step.cells()
                .iter()
                .map(|cell| cell.row)
                .fold((usize::MAX, 0), |(top, bottom), row| (row.min(top), row.max(bottom)))
        };
        let mut beam = |width, depth| -> Result<_> {
            let tree = engine.tree(self.gain, Sight::Board(self.rng.seed()));
            let query = Query::default().max_moves(horizon(depth));
            let answer = tree.solve(&query, Algorithm::Beam { width }, &self.limits.silent())?;
            Ok((answer.moves.into_iter().next(), answer.nodes, answer.stop))
        };
        let (planned, nodes, stop) = match self.player {
            Player::Random => return Ok(engine.random_move(legal, &mut self.rng)),
            Player::Highest => return self.best(legal, |step| Ok(Reverse(rows(step).0))),
            Player::Lowest => return self.best(legal, |step| Ok(rows(step).1)),
            // A path is then built a step at a time.
            Player::Greedy if engine.has_unlisted_moves() => beam(1, 1)?,
            Player::Greedy => return self.greedy(engine, legal),
            Player::Beam { width, depth } => beam(width, depth)?,
            Player::Tree { iterations, depth } => {
                let (tree, limits) = (engine.tree(self.gain, Sight::Odds), self.limits.silent());
                let found = tree.recommend(horizon(depth), iterations, self.rng.seed(), &limits)?;
                (found.step.filter(|_| found.value != 0.0), found.nodes, found.stop)
            }
        };
        self.nodes += nodes;
        match (stop, planned) {
            (Some(stop), _) => Err(stop.into()),
            (None, Some(step)) => Ok(step),
            // Nothing within the horizon gains.
            (None, None) => self.greedy(engine, legal),
        }
    }

    fn greedy(&mut self, engine: &(impl Engine + ?Sized), legal: &[Move]) -> Result<Move> {
        self.nodes += legal.len() as u64;
        let limits = self.limits;
        self.best(legal, |step| {
            limits.check()?;
            engine.appraise(step)
        })
    }

    /// A random one of the moves that are worth most.
    fn best<T: Ord>(&mut self, legal: &[Move], worth: impl Fn(&Move) -> Result<T>) -> Result<Move> {
        let worths: Vec<T> = legal.iter().map(worth).collect::<Result<_>>()?;
        let most = worths.iter().max();
        let best = || legal.iter().zip(&worths).filter(|&(_, worth)| Some(worth) == most);
        let chosen = best().nth(self.rng.below(best().count()));
        Ok(chosen.expect("there is a legal move").0.clone())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::engine::grid::GridEngine;
    use crate::games::swap;
    use crate::rules::{Level, Start};

    #[test]
    fn no_choice_depends_on_the_candies_to_come() {
        let start = |level: &Level, seed| {
            GridEngine::<swap::Game>::start(&Arc::new(level.clone()), seed, Limits::none()).unwrap()
        };
        for rules in ["refill = 'uniform'", "refill = 'throttled'\nwatchdog = 'shuffle'"] {
            let level: Level =
                format!("rows = 6\ncolumns = 6\ncolours = 4\n{rules}").parse().unwrap();
            for seed in (0..5).map(Seed) {
                let level =
                    Level { start: Start::Board(start(&level, seed).board()), ..level.clone() };
                let futures = [100, 200].map(|future| start(&level, Seed(future)));
                assert!(futures[0].position != futures[1].position);
                assert_eq!(futures[0].board(), futures[1].board());
                for &player in Player::ALL {
                    let [one, other] = futures.each_ref().map(|engine| {
                        let mut legal = Vec::new();
                        engine.moves(&mut legal);
                        Agent::new(player, Gain::Score, seed, Limits::none())
                            .choose(engine, &legal, 5)
                    });
                    assert_eq!(one.unwrap(), other.unwrap(), "{player}, seed {seed}");
                }
            }
        }
    }
}
