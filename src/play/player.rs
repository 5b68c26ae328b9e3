//! Ways to choose a swap.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::board::Swap;
use crate::game::{Game, Position};
use crate::{Error, Limits, Result, Rng, Seed};

/// A way to choose a swap. None sees the candies to come, and all break ties at random.
///
/// As text a player is its name in lower case, which parses to its default settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Player {
    /// Any legal swap.
    Random,
    /// A swap whose upper cell is nearest the top.
    Highest,
    /// A swap whose lower cell is nearest the bottom.
    Lowest,
    /// The swap that does most for the goal, and then for the score, if nothing refills.
    Greedy,
}

impl Player {
    /// Every kind of player, with its default settings.
    pub const ALL: &[Self] = &[Self::Random, Self::Highest, Self::Lowest, Self::Greedy];

    /// The name of this kind of player.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Highest => "highest",
            Self::Lowest => "lowest",
            Self::Greedy => "greedy",
        }
    }
}

impl Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Player {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::ALL.iter().copied().find(|player| player.name() == text).ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|player| player.name()).collect();
            Error::input(format!("{text:?} is not a player: expected {}", names.join(", ")))
        })
    }
}

/// A player at one game.
pub(super) struct Seat {
    player: Player,
    rng: Rng,
    /// The game as the player imagines it.
    imagined: Game,
    /// The swaps that it has tried in its head.
    pub(super) nodes: u64,
}

impl Seat {
    pub(super) fn new(player: Player, game: &Game, seed: Seed) -> Self {
        Self { player, rng: seed.for_player().rng(), imagined: game.without_refill(), nodes: 0 }
    }

    /// Chooses among `legal`, which is not empty.
    pub(super) fn choose(
        &mut self,
        position: &Position,
        legal: &[Swap],
        _swaps_left: u64,
        _limits: &Limits,
    ) -> Result<Swap> {
        match self.player {
            Player::Random => Ok(legal[self.rng.below(legal.len())]),
            Player::Highest => self.best(legal, |swap| Ok(std::cmp::Reverse(swap.cells()[0].row))),
            Player::Lowest => self.best(legal, |swap| Ok(swap.cells()[1].row)),
            Player::Greedy => {
                self.nodes += legal.len() as u64;
                let imagined = self.imagined.clone();
                self.best(legal, |swap| {
                    let turn = imagined.play(&mut position.clone(), swap)?;
                    Ok((turn.progress, turn.score))
                })
            }
        }
    }

    fn best<T: Ord>(&mut self, legal: &[Swap], worth: impl Fn(Swap) -> Result<T>) -> Result<Swap> {
        let valued: Vec<T> = legal.iter().map(|&swap| worth(swap)).collect::<Result<_>>()?;
        let most = valued.iter().max();
        let best: Vec<_> = legal.iter().zip(&valued).filter(|pair| Some(pair.1) == most).collect();
        Ok(*best[self.rng.below(best.len())].0)
    }
}
