//! Search over sequences of moves: exact, depth-first, beam, Monte Carlo tree search and nested
//! rollout policy adaptation.
//!
//! To search as `match3 search` does, give a [`Request`] to
//! [`Session::search`](crate::engine::Session::search). Under it lies [`solve`], which runs one
//! algorithm on any [`Game`], and [`solve_board`] is that for a board under the bare rule. All use
//! rayon's current thread pool, and give the same answer on any number of threads.
//!
//! # Your own game
//!
//! Here a move takes a coin from either end of a row, and gains its value.
//!
//! ```
//! use match3_lab::rules::Score;
//! use match3_lab::search::{Algorithm, Game, Query, solve};
//! use match3_lab::{Limits, Result};
//! use std::ops::Range;
//!
//! struct Coins(Vec<u64>);
//!
//! impl Game for Coins {
//!     type Position = Range<usize>; // the coins that are left
//!     type Move = usize; // the coin to take
//!
//!     fn moves(&self, left: &Range<usize>, moves: &mut Vec<usize>) {
//!         moves.extend(left.clone().filter(|&coin| coin == left.start || coin + 1 == left.end));
//!     }
//!
//!     fn apply(&self, left: &Range<usize>, coin: usize) -> Result<(Range<usize>, Score)> {
//!         let rest = if coin == left.start { coin + 1..left.end } else { left.start..coin };
//!         Ok((rest, Score(self.0[coin])))
//!     }
//! }
//!
//! let game = Coins(vec![1, 9, 2, 3, 4]);
//! let query = Query::default().max_moves(2);
//! let answer = solve(&game, &(0..5), &query, Algorithm::Exact, &Limits::default())?;
//! assert_eq!((answer.score, answer.moves, answer.optimal), (Score(10), vec![0, 1], true));
//! # Ok::<(), match3_lab::Error>(())
//! ```
//!
//! # Your own evaluation
//!
//! [`Evaluated`] gives any game another [`Evaluation`]. A game of your own states one as its
//! [`Game::promise`]. This one wraps [`BareRule`], and counts the candies left.
//!
//! ```
//! use match3_lab::board::{Board, Swap};
//! use match3_lab::rules::Score;
//! use match3_lab::search::{Algorithm, BareRule, Game, Query, solve};
//! use match3_lab::sim::Simulator;
//! use match3_lab::{Limits, Result};
//!
//! struct Thrifty(BareRule);
//!
//! impl Game for Thrifty {
//!     type Position = Simulator;
//!     type Move = Swap;
//!
//!     fn moves(&self, board: &Simulator, swaps: &mut Vec<Swap>) {
//!         self.0.moves(board, swaps);
//!     }
//!
//!     fn apply(&self, board: &Simulator, swap: Swap) -> Result<(Simulator, Score)> {
//!         self.0.apply(board, swap)
//!     }
//!
//!     fn promise(&self, board: &Simulator) -> f64 {
//!         board.candies() as f64 / 4.0
//!     }
//! }
//!
//! let start = Simulator::new(&Board::from_rows(&[[1, 2, 1, 1], [2, 1, 2, 2]])?)?;
//! let (game, beam) = (Thrifty(BareRule::default()), Algorithm::Beam { width: 10 });
//! let answer = solve(&game, &start, &Query::default(), beam, &Limits::default())?;
//! assert_eq!(answer.score, Score(2));
//! # Ok::<(), match3_lab::Error>(())
//! ```

mod answer;
pub(crate) mod checkpoint;
mod depth_first;
mod exact;
mod game;
mod graph;
mod halt;
mod hash;
mod last_moves;
mod layered;
mod mcts;
mod nrpa;
mod perft;
mod query;
pub(crate) mod ranked;
mod solve;
pub(crate) mod stream;
mod table;
mod trail;
mod tree;
mod value;
mod wave;

pub use answer::{Answer, Recommendation};
pub(crate) use game::position_bytes;
pub use game::{Game, Total};
pub use graph::{Edge, PositionGraph, Vertex};
pub(crate) use hash::stable_hash;
pub(crate) use mcts::recommend as recommend_by_tree;
pub use perft::perft;
pub(crate) use perft::{Counter, Counters, check_depth, perft_by};
pub use query::{Algorithm, Query};
pub(crate) use solve::{conclude, run, solve_unverified};
pub use solve::{recommend, solve};

// These are offered here, though nothing in this module depends on them.
#[doc(inline)]
pub use crate::driver::{Finding, Method, MoveValue, Report, Request, SearchSettings};
#[doc(inline)]
pub use crate::engine::{BareRule, Evaluated, Evaluation, Objective, solve_board};
