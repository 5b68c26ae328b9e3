//! A research toolkit for match-3 games: a fast cascade simulator, search over swaps, and a
//! reduction from SAT.
//!
//! # Play a swap
//!
//! ```
//! use match3_lab::board::{Board, Cell, Swap};
//! use match3_lab::sim::Simulator;
//!
//! let board: Board = "1 2 1 1\n2 1 2 2".parse()?;
//! let mut game = Simulator::new(&board)?;
//! let cascade = game.play(Swap::below(Cell::new(0, 1)))?;
//! assert_eq!((cascade.chains, cascade.candies), (2, 8));
//! # Ok::<(), match3_lab::Error>(())
//! ```
//!
//! # Find the best swaps
//!
//! ```
//! use match3_lab::rules::Deal;
//! use match3_lab::search::{Algorithm, Objective, Query, solve_board};
//! use match3_lab::{Limits, Seed, game};
//!
//! let board = game::random_board(&Deal::new(8, 8, 6)?, Seed(1))?.board;
//! let (chains, query) = (Objective::default(), Query::default().max_moves(4));
//! let answer = solve_board(&board, chains, &query, Algorithm::Exact, &Limits::default())?;
//! assert!(answer.optimal);
//! println!("{} chains by {:?}", answer.score, answer.moves);
//! # Ok::<(), match3_lab::Error>(())
//! ```
//!
//! [`engine`] plays and searches any game under any rules, [`reduction`] turns a formula into a
//! board and [`encode`] a board into a formula, [`gadget`] checks a construction of your own,
//! [`play`] runs players on whole games, [`learn`] learns an evaluation for the strongest, and
//! [`experiment`] is the harness for your experiments.

mod driver;
mod error;
mod files;
mod games;
mod inputs;
mod kernels;
mod limits;
mod memory;
mod parallel;
mod random;
mod reference;
mod serve;
mod truth;
mod units;

pub mod board;
pub mod encode;
pub mod engine;
pub mod experiment;
pub mod gadget;
pub mod game;
pub mod learn;
pub mod play;
pub mod reduction;
pub mod render;
pub mod rules;
pub mod sat;
pub mod search;
pub mod sim;

#[doc(hidden)]
pub mod cli;
mod console;
#[cfg(feature = "python")]
mod python;

pub use error::{Error, ErrorKind, Result};
pub use limits::{Limits, Progress, Stop};
pub use random::{Rng, Seed};
