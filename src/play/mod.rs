//! Players and whole games. A [`Policy`] of your own plays wherever a built-in [`Player`] does.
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

mod advice;
mod agent;
mod built_in;
mod expert;
mod games;
mod guide;
mod hint;
mod interval;
mod lanes;
mod lookahead;
mod outcome;
mod player;
mod policy;
mod random_games;
mod room;
mod rows;
mod skill;
mod summary;
mod tree_search;
mod write;

pub use agent::Agent;
pub use games::{DEFAULT_SWAPS, at_each_limit, many_games, one_game, one_move, watch_games};
pub use hint::{Hint, hint, hint_by};
pub use outcome::{Outcome, Ply};
pub use player::Player;
pub use policy::{Decision, Policy};
pub(crate) use room::require_room;
pub use skill::{Skill, Weakened};
pub use summary::{Summary, Wins};
pub use write::{Rows, write_games};

pub(crate) use advice::Advice;
pub(crate) use interval::{student, wilson_interval};
pub(crate) use tree_search::TreeSearch;
// These are documented where `sim` offers them.
#[doc(hidden)]
pub use random_games::{RandomPlay, random_games};
