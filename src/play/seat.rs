//! A player at one game.

use std::cmp::Reverse;

use super::Player;
use crate::board::Swap;
use crate::game::{Game, Position, Pursuit};
use crate::search::{self, Algorithm, Game as _, Query};
use crate::{Limits, Result, Rng, Seed};

pub(super) struct Seat<'a> {
    player: Player,
    game: &'a Game,
    rng: Rng,
    /// The swaps that the player has tried in its head.
    pub(super) nodes: u64,
}

impl<'a> Seat<'a> {
    pub(super) fn new(player: Player, game: &'a Game, seed: Seed) -> Self {
        Self { player, game, rng: seed.for_player().rng(), nodes: 0 }
    }

    /// Chooses among `legal`, which is not empty.
    pub(super) fn choose(
        &mut self,
        position: &Position,
        legal: &[Swap],
        swaps_left: u64,
        limits: &Limits,
    ) -> Result<Swap> {
        let horizon = |depth: usize| depth.min(swaps_left.try_into().unwrap_or(depth));
        let (planned, nodes, stop) = match self.player {
            Player::Random => return Ok(legal[self.rng.below(legal.len())]),
            Player::Highest => return self.best(legal, |swap| Ok(Reverse(swap.cells()[0].row))),
            Player::Lowest => return self.best(legal, |swap| Ok(swap.cells()[1].row)),
            Player::Greedy => return self.greedy(position, legal, limits),
            Player::Beam { width, depth } => {
                let pursuit = Pursuit::without_foresight(self.game);
                let (query, beam) =
                    (Query::default().max_moves(horizon(depth)), Algorithm::Beam { width });
                // A position's hash may break ties, so it must not hold the true random numbers.
                let seen = pursuit.imagine(position, self.rng.seed());
                let answer = search::solve(&pursuit, &seen, &query, beam, &limits.silent())?;
                (answer.moves.first().copied(), answer.nodes, answer.stop)
            }
            Player::Tree { iterations, depth } => {
                let (pursuit, seed) = (Pursuit::to_win(self.game.clone()), self.rng.seed());
                let (depth, limits) = (horizon(depth), limits.silent());
                let found =
                    search::recommend(&pursuit, position, depth, iterations, seed, &limits)?;
                (found.step.filter(|_| found.value > 0.0), found.nodes, found.stop)
            }
        };
        self.nodes += nodes;
        match (stop, planned) {
            (Some(stop), _) => Err(stop.into()),
            (None, Some(swap)) => Ok(swap),
            // Nothing within the horizon gains.
            (None, None) => self.greedy(position, legal, limits),
        }
    }

    fn greedy(&mut self, position: &Position, legal: &[Swap], limits: &Limits) -> Result<Swap> {
        let pursuit = Pursuit::without_foresight(self.game);
        self.nodes += legal.len() as u64;
        self.best(legal, |swap| {
            limits.check()?;
            pursuit.try_swap(position, swap).map(|turn| (turn.progress, turn.score))
        })
    }

    /// A random one of the swaps that are worth most.
    fn best<T: Ord>(&mut self, legal: &[Swap], worth: impl Fn(Swap) -> Result<T>) -> Result<Swap> {
        let worths: Vec<T> = legal.iter().map(|&swap| worth(swap)).collect::<Result<_>>()?;
        let most = worths.iter().max();
        let best = || legal.iter().zip(&worths).filter(|&(_, worth)| Some(worth) == most);
        let chosen = best().nth(self.rng.below(best().count()));
        Ok(*chosen.expect("there is a legal swap").0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Level, Start};

    #[test]
    fn no_choice_depends_on_the_candies_to_come() {
        for rules in ["refill = 'uniform'", "refill = 'throttled'\nwatchdog = 'shuffle'"] {
            let level: Level =
                format!("rows = 6\ncolumns = 6\ncolours = 4\n{rules}").parse().unwrap();
            for seed in (0..5).map(Seed) {
                let board = Game::new(level.clone()).unwrap().start(seed).unwrap().board();
                let game =
                    Game::new(Level { start: Start::Board(board), ..level.clone() }).unwrap();
                let futures = [100, 200].map(|future| game.start(Seed(future)).unwrap());
                assert!(futures[0] != futures[1] && futures[0].board() == futures[1].board());
                for &player in Player::ALL {
                    let [one, other] = futures.each_ref().map(|position| {
                        let (legal, limits) = (position.legal_swaps(), Limits::default());
                        Seat::new(player, &game, seed).choose(position, &legal, 5, &limits).unwrap()
                    });
                    assert_eq!(one, other, "{player}, seed {seed}");
                }
            }
        }
    }
}
