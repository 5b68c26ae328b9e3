//! Players and whole games.
//!
//! ```
//! use match3_lab::game::Game;
//! use match3_lab::play::{self, Player};
//! use match3_lab::{Limits, Seed};
//!
//! let game = Game::new("refill = 'uniform'\nswaps = 20".parse()?)?;
//! let outcome = play::one_game(&game, Player::Greedy, Seed(1), &Limits::default(), |_| {})?;
//! assert!(outcome.score.0 >= outcome.swaps);
//! # Ok::<(), match3_lab::Error>(())
//! ```

mod abreast;
mod agent;
mod games;
mod hint;
mod interval;
mod player;

pub use games::{DEFAULT_SWAPS, Outcome, Ply, Step, many_games, one_game, watch_games};
pub use hint::{Hint, hint};
pub use player::Player;

pub(crate) use games::{engine_for, share_out, some_games};
pub(crate) use hint::{Advice, advise};
pub(crate) use interval::wilson_interval;
