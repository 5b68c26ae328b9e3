//! A game as [`crate::search`] sees it.

use super::{Game, Position, Turn};
use crate::board::Swap;
use crate::rules::{Goal, Score, Spawner};
use crate::search::{self, Objective, Total};
use crate::{Result, Seed};

/// What a search of a [`Game`] maximises.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Gain {
    /// The score, by the game's own scoring.
    Score,
    /// The most rounds that follow any one swap.
    DeepestCascade,
    /// Progress towards the goal. A line that gains [`Position::needed`] wins.
    Progress,
}

/// A game played for one kind of gain.
///
/// [`search::solve`] follows a position's own random numbers, and so knows the candies to come.
/// [`search::recommend`] does not. Neither knows of the level's limit on swaps.
///
/// ```
/// use match3_lab::game::{Gain, Game, Pursuit};
/// use match3_lab::search::{Algorithm, Query, solve};
/// use match3_lab::{Limits, Seed};
///
/// let game = Game::new("refill = 'uniform'\ngoal = '3 of colour 1'".parse()?)?;
/// let start = game.start(Seed(1))?;
/// let (pursuit, query) = (Pursuit::new(game, Gain::Progress), Query::default().max_moves(3));
/// let answer = solve(&pursuit, &start, &query, Algorithm::Exact, &Limits::default())?;
/// assert_eq!(Some(answer.score.0), start.needed());
/// # Ok::<(), match3_lab::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pursuit {
    game: Game,
    gain: Gain,
}

impl Pursuit {
    /// `game`, played for `gain`.
    pub fn new(game: Game, gain: Gain) -> Self {
        Self { game, gain }
    }

    /// `game`, played for its goal, or for its score if it has none.
    pub(crate) fn to_win(game: Game) -> Self {
        let gain = if game.level().goal.is_some() { Gain::Progress } else { Gain::Score };
        Self { game, gain }
    }

    /// As [`Self::to_win`], with no refill and no watchdog, so that nothing hidden plays a part.
    pub(crate) fn without_foresight(game: &Game) -> Self {
        let mut level = game.level().clone();
        level.rules = level.rules.with_spawner(Spawner::None).with_watchdog(None);
        Self::to_win(Game { level })
    }

    /// What `swap` would do.
    pub(crate) fn try_swap(&self, position: &Position, swap: Swap) -> Result<Turn> {
        self.game.play(&mut position.clone(), swap)
    }

    pub(super) fn game(&self) -> &Game {
        &self.game
    }

    fn spawner(&self) -> &Spawner {
        &self.game.level().rules.spawner
    }
}

impl search::Game for Pursuit {
    type Position = Position;
    type Move = Swap;

    fn moves(&self, position: &Position, swaps: &mut Vec<Swap>) {
        position.append_swaps(swaps);
    }

    fn apply(&self, position: &Position, swap: Swap) -> Result<(Position, Score)> {
        let mut next = position.clone();
        let turn = self.game.play(&mut next, swap)?;
        let gain = match self.gain {
            Gain::Score => turn.score,
            Gain::DeepestCascade => Score(turn.cascade.rounds),
            Gain::Progress => Score(turn.progress),
        };
        Ok((next, gain))
    }

    fn total(&self) -> Total {
        if self.gain == Gain::DeepestCascade { Total::Max } else { Total::Sum }
    }

    fn promise(&self, position: &Position) -> f64 {
        let level = self.game.level();
        let objective = match (self.gain, level.goal) {
            (Gain::Score, _) | (Gain::Progress, Some(Goal::Score(_))) => {
                Objective::Score(level.rules.scoring)
            }
            _ => Objective::default(),
        };
        objective.promise(position.grid.count_swaps())
    }

    fn remaining(&self, position: &Position) -> Option<u64> {
        let candies =
            || position.grid.pieces.iter().filter(|piece| piece.is_candy()).count() as u64;
        (*self.spawner() == Spawner::None).then(candies)
    }

    fn heap_bytes(&self, position: &Position) -> usize {
        size_of_val(&*position.grid.pieces) + size_of_val(&*position.supply.histories)
    }

    fn imagine(&self, position: &Position, seed: Seed) -> Position {
        let mut imagined = position.clone();
        imagined.supply.imagine(self.spawner(), seed);
        imagined
    }
}
