//! Levels ready to play, and random boards.
//!
//! ```
//! use match3_lab::engine::Session;
//! use match3_lab::game::Game;
//! use match3_lab::{Limits, Seed};
//!
//! let game = Game::new("refill = 'uniform'\nspecials = true".parse()?)?;
//! let mut session = Session::new(game, Seed(1), &Limits::default())?;
//! let effect = session.play(&session.moves()[0])?;
//! assert!(effect.cascade.candies >= 3);
//! # Ok::<(), match3_lab::Error>(())
//! ```

#[doc(inline)]
pub use crate::engine::{Gain, Game, Position, RandomBoard, random_board, random_board_with_runs};
pub use crate::rules::Ending;
