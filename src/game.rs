//! Levels ready to play, and the game of swaps move by move. [`crate::engine`] plays any game.
//!
//! ```
//! use match3_lab::game::Game;
//! use match3_lab::Seed;
//!
//! let game = Game::new("refill = 'uniform'\nspecials = true".parse()?)?;
//! let mut position = game.start(Seed(1))?;
//! let swap = position.legal_swaps()[0];
//! let turn = game.play(&mut position, swap)?;
//! assert!(turn.cascade.candies >= 3);
//! # Ok::<(), match3_lab::Error>(())
//! ```

use std::sync::Arc;

use crate::board::{Cell, Move, Swap};
use crate::engine::Compass;
pub use crate::engine::Gain;
use crate::engine::grid::{Chance, Referee, Searched};
pub use crate::engine::grid::{Position, RandomBoard, random_board, random_board_with_runs};
use crate::games::swap;
pub use crate::rules::Ending;
use crate::rules::{Cascade, Effect, Level, Round, Score, Variant};
use crate::search::{self, Total};
use crate::{Error, Limits, Result, Seed};

/// What one swap did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Turn {
    /// The swap.
    pub swap: Swap,
    /// What it crushed. Candies that a blast cleared count as candies, but not as chains.
    pub cascade: Cascade,
    /// What it scored.
    pub score: Score,
    /// By how much it lowered [`Position::needed`].
    pub progress: u64,
    /// Whether the watchdog stepped in.
    pub rescued: bool,
}

impl Turn {
    fn new(swap: Swap, Effect { cascade, score, progress, rescued, .. }: Effect) -> Self {
        Self { swap, cascade, score, progress, rescued }
    }

    /// A move of the game of swaps, with what it did.
    pub(crate) fn of(step: &Move, effect: Effect) -> Result<Self> {
        Ok(Self::new(step.try_into()?, effect))
    }
}

/// A level that has been checked, and can be played.
#[derive(Clone, Debug)]
pub struct Game {
    pub(crate) level: Arc<Level>,
}

impl Game {
    /// Fails, naming the setting, if the level cannot be played or its goal cannot be met.
    pub fn new(level: Level) -> Result<Self> {
        level.validate()?;
        Ok(Self { level: level.into() })
    }

    /// The level.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// The first position of the game with this seed. A watchdog of either kind shuffles a first
    /// board that has too few legal swaps.
    ///
    /// Fails if the level's game is not [`Variant::Swap`], a given board has a run or a floating
    /// candy, or no random one is found.
    pub fn start(&self, seed: Seed) -> Result<Position> {
        self.require_swaps()?;
        self.referee().start(seed)
    }

    /// Plays a swap and all that follows it.
    ///
    /// Fails with [`ErrorKind::Check`](crate::ErrorKind::Check), changing nothing, if the swap is
    /// illegal or the game has ended. Also fails if the score is too large to hold.
    pub fn play(&self, position: &mut Position, swap: Swap) -> Result<Turn> {
        Ok(Turn::new(swap, self.referee().play(position, swap, None)?))
    }

    /// As [`Self::play`], and calls `watch` after each round's fall and refill, with the cells that
    /// the round cleared.
    pub fn play_watched(
        &self,
        position: &mut Position,
        swap: Swap,
        mut watch: impl FnMut(&Position, Round, &[Cell]),
    ) -> Result<Turn> {
        let mut show = |after: &Position, round, cleared: &[Cell]| {
            watch(after, round, cleared);
            Ok(())
        };
        Ok(Turn::new(swap, self.referee().play(position, swap, Some(&mut show))?))
    }

    pub(crate) fn require_swaps(&self) -> Result<()> {
        match self.level.rules.game {
            Variant::Swap => Ok(()),
            other => {
                Err(Error::input(format!("{other} has no swaps: play it in an `engine::Session`")))
            }
        }
    }

    fn referee(&self) -> Referee<'_, swap::Game> {
        Referee::new(&self.level, Chance::Real, Limits::none())
    }
}

/// A game of swaps, played for one kind of gain.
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
    compass: Compass,
}

impl Pursuit {
    /// `game`, played for `gain`.
    pub fn new(game: Game, gain: Gain) -> Self {
        Self { compass: Compass::of(game.level()), game, gain }
    }

    fn searched(&self) -> Searched<'_, swap::Game> {
        Searched { referee: self.game.referee(), gain: self.gain, compass: &self.compass }
    }
}

impl search::Game for Pursuit {
    type Position = Position;
    type Move = Swap;

    fn moves(&self, position: &Position, swaps: &mut Vec<Swap>) {
        self.searched().moves(position, swaps);
    }

    fn apply(&self, position: &Position, swap: Swap) -> Result<(Position, Score)> {
        self.searched().apply(position, swap)
    }

    fn total(&self) -> Total {
        self.searched().total()
    }

    fn promise(&self, position: &Position) -> f64 {
        self.searched().promise(position)
    }

    fn remaining(&self, position: &Position) -> Option<u64> {
        self.searched().remaining(position)
    }

    fn heap_bytes(&self, position: &Position) -> usize {
        self.searched().heap_bytes(position)
    }

    fn imagine(&self, position: &Position, seed: Seed) -> Position {
        self.searched().imagine(position, seed)
    }
}
