//! What a move did, and how a game went.

use crate::Result;
use crate::board::Move;
use crate::rules::{Effect, Ending, NetScore, Score};

/// Sees a move of the game with this number. Its error ends all the games.
pub(super) type Watcher<'a> = &'a mut dyn FnMut(usize, &Ply) -> Result<()>;

/// One move of a game.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Ply<'a> {
    /// How many moves came before it.
    pub index: u64,
    /// How many legal moves the player had to choose from.
    pub choices: usize,
    /// The move.
    pub step: &'a Move,
    /// What it did.
    pub effect: Effect,
}

/// How a game went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// Why it ended. A last move that also leaves no legal move is [`Ending::OutOfSwaps`].
    pub ending: Ending,
    /// The moves played.
    pub swaps: u64,
    /// The points that they won.
    pub score: Score,
    /// The points lost by how the game ended.
    pub penalty: Score,
    /// The chains crushed.
    pub chains: u64,
    /// The candies crushed.
    pub candies: u64,
    /// The rounds of all cascades.
    pub rounds: u64,
    /// The rounds of the longest cascade.
    pub deepest: u64,
    /// The points, candies or blockers gained towards the goal.
    pub progress: u64,
    /// The moves after which the watchdog stepped in.
    pub rescues: u64,
    /// The moves that the player tried while choosing: its cost, on any machine.
    pub nodes: u64,
}

impl Outcome {
    pub(crate) const UNPLAYED: Self = Self {
        ending: Ending::OutOfSwaps,
        swaps: 0,
        score: Score(0),
        penalty: Score(0),
        chains: 0,
        candies: 0,
        rounds: 0,
        deepest: 0,
        progress: 0,
        rescues: 0,
        nodes: 0,
    };

    /// The score less the penalty.
    pub fn net(&self) -> NetScore {
        self.score.less(self.penalty)
    }

    /// The last columns of a game's row, in their order.
    pub(crate) fn counts(&self) -> [u64; 7] {
        [
            self.chains,
            self.candies,
            self.rounds,
            self.deepest,
            self.progress,
            self.rescues,
            self.nodes,
        ]
    }

    pub(crate) fn add(&mut self, effect: &Effect) -> Result<()> {
        self.swaps += 1;
        self.score = self.score.plus(effect.score)?;
        self.penalty = effect.penalty;
        self.chains += effect.cascade.chains;
        self.candies += effect.cascade.candies;
        self.rounds += effect.cascade.rounds;
        self.deepest = self.deepest.max(effect.cascade.rounds);
        self.progress += effect.progress;
        self.rescues += u64::from(effect.rescued);
        Ok(())
    }
}
