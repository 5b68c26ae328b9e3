//! Tree search for the next move, by playouts or by a value function.

use super::guide::Guide;
use super::lookahead::{Effort, Lookahead};
use crate::board::Move;
use crate::engine::{Chance, Gain, Playable};
use crate::rules::NetScore;
use crate::search::{self, Recommendation};
use crate::{Limits, Result, Seed};

pub(crate) struct TreeSearch {
    /// The most moves in a line of the tree.
    pub(crate) depth: usize,
    /// The moves that a value function is told the game has left.
    pub(crate) moves_left: u64,
    pub(crate) iterations: u64,
    pub(crate) seed: Seed,
}

impl TreeSearch {
    /// If the game has a value function, the best afterstate of a leaf stands in for its playout.
    pub(crate) fn at<G: Playable>(
        &self,
        game: &G,
        root: &G::Position,
        limits: &Limits,
    ) -> Result<Recommendation<Move>> {
        let &Self { depth, moves_left, iterations, seed } = self;
        if game.reward().is_none() {
            return search::recommend(game, root, depth, iterations, seed, limits);
        }
        let game = &game.view(root, Gain::Score, Chance::Sampled)?;
        let estimate = |leaf: &G::Position, played: usize, score: NetScore| {
            let mut lookahead = Lookahead::new(Guide::new(game, None, root), limits);
            let earned = lookahead.guide.earned(score, leaf);
            let to_come = match moves_left - played as u64 {
                0 => None,
                left => lookahead.best_worth(leaf, left, Effort::LEAST)?,
            };
            Ok((earned + to_come.unwrap_or(0.0), lookahead.nodes))
        };
        search::recommend_by_tree(game, root, depth, iterations, seed, Some(&estimate), limits)
    }
}
