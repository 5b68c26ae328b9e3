//! Learning an evaluation from a game's own play, for the [expert](crate::play::Agent::expert).
//!
//! ```
//! use match3_lab::game::Game;
//! use match3_lab::play::{self, Agent};
//! use match3_lab::{Limits, Seed, learn};
//!
//! let (game, limits) = (Game::new("refill = 'uniform'\nswaps = 10".parse()?)?, Limits::default());
//! let values = learn::train(&game, 5_000, Seed(1), &limits)?.values;
//! let outcome = play::one_game(&game, Agent::expert(values, 200), Seed(2), &limits, |_| {})?;
//! assert_eq!(outcome.swaps, 10);
//! # Ok::<(), match3_lab::Error>(())
//! ```

mod actor;
mod features;
mod file;
mod learner;
mod model;
mod network;
mod train;
mod values;
mod windows;

pub use train::{CurvePoint, Trained, train};
pub use values::Values;

pub(crate) use model::{Aim, Evaluator};
