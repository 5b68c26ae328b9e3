//! Weakening a player.

use std::str::FromStr;

use super::policy::{Decision, Policy};
use crate::board::Move;
use crate::engine::Playable;
use crate::{Error, Result};

/// The chance that a player makes its own move, rather than a random one.
///
/// ```
/// use match3_lab::game::Game;
/// use match3_lab::play::{self, Player, Skill};
/// use match3_lab::{Limits, Seed};
///
/// let (game, limits) = (Game::new("refill = 'uniform'\nswaps = 9".parse()?)?, Limits::default());
/// let weakest = play::one_game(&game, Skill::new(0.0)?.of(Player::Greedy), Seed(1), &limits, |_| {})?;
/// assert_eq!(weakest, play::one_game(&game, Player::Random, Seed(1), &limits, |_| {})?);
/// # Ok::<(), match3_lab::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Skill(f64);

/// Any [`Policy`], at a [`Skill`].
#[derive(Clone, Debug)]
pub struct Weakened<P>(P, Skill);

impl Skill {
    pub(super) const FULL: Self = Self(1.0);

    /// Fails unless `chance` is from 0 to 1.
    pub fn new(chance: f64) -> Result<Self> {
        let refusal = || Error::input(format!("skill must be from 0 to 1, not {chance}"));
        (0.0..=1.0).contains(&chance).then(|| Self(chance.abs())).ok_or_else(refusal)
    }

    /// `policy` at this skill.
    pub fn of<P>(self, policy: P) -> Weakened<P> {
        Weakened(policy, self)
    }

    /// Neither end draws a number, so each plays exactly the games of the player that it equals.
    pub(super) fn choose<G: Playable>(
        self,
        decision: &mut Decision<G>,
        own: impl FnOnce(&mut Decision<G>) -> Result<Move>,
    ) -> Result<Move> {
        if self == Self::FULL || (self.0 > 0.0 && decision.rng.fraction() < self.0) {
            own(decision)
        } else {
            Ok(decision.session.random_move(decision.moves, decision.rng))
        }
    }

    pub(super) fn setting(self) -> Option<String> {
        (self != Self::FULL).then(|| format!("skill={}", self.0))
    }
}

impl FromStr for Skill {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let refusal = |_| Error::input(format!("skill must be from 0 to 1, not {text:.40?}"));
        Self::new(text.parse().map_err(refusal)?)
    }
}

impl<G: Playable, P: Policy<G>> Policy<G> for Weakened<P> {
    fn choose(&self, decision: &mut Decision<G>) -> Result<Move> {
        self.1.choose(decision, |decision| self.0.choose(decision))
    }

    fn name(&self) -> &str {
        self.0.name()
    }

    fn settings(&self) -> Vec<String> {
        self.0.settings().into_iter().chain(self.1.setting()).collect()
    }

    fn remark(&self) -> Option<&str> {
        self.0.remark()
    }
}
