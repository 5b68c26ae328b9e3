//! The game with every rule that can be switched on.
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

mod audit;
mod climb;
mod engine;
mod generate;
mod grid;
mod position;
mod pursuit;
mod round;
mod runner;
mod specials;
mod supply;
mod watchdog;

pub use engine::{Game, Turn};
pub use generate::{RandomBoard, random_board, random_board_with_runs};
pub use position::{Ending, Position};
pub use pursuit::{Gain, Pursuit};
pub(crate) use runner::Runner;
