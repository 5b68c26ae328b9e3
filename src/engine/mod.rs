//! Playing any game. A [`Session`] is a game in progress, of a built-in level or of a [`Playable`]
//! of your own.
//!
//! ```
//! use match3_lab::engine::Session;
//! use match3_lab::search::Request;
//! use match3_lab::{Limits, Seed};
//!
//! let level = "game = 'collapse'\nboard = '1 2 2 1 1'".parse()?;
//! let mut session = Session::start(level, Seed(0), &Limits::default())?;
//! let best = session.search(&Request::default(), &Limits::default())?.line()?;
//! assert_eq!(best.score.0, 1001);
//! session.play(&best.moves[0])?;
//! assert_eq!(session.board().to_string(), "1 1 1 0 0\n");
//! # Ok::<(), match3_lab::Error>(())
//! ```

mod backend;
mod bare;
mod bare_rule;
mod choice;
mod compact;
mod controller;
mod distance;
mod drag;
mod evaluation;
mod game;
mod grid;
mod groups;
mod objective;
mod observation;
mod packed_rule;
mod planes;
mod playable;
mod position;
mod reward;
mod session;
mod solve_board;
mod verify;

pub use controller::Controller;
pub use objective::Gain;
pub use observation::Observation;
pub use playable::Playable;
pub use reward::Reward;
pub use session::Session;

// These are documented where `game`, `search` and `sim` offer them.
#[doc(hidden)]
pub use self::{
    bare_rule::BareRule,
    evaluation::{Evaluated, Evaluation},
    game::Game,
    grid::{RandomBoard, random_board, random_board_with_runs},
    objective::Objective,
    position::Position,
    solve_board::{perft, solve_board},
};
#[doc(hidden)]
pub use crate::reference::ReferenceGame;
pub(crate) use choice::{Engine, deal, settle};
pub(crate) use objective::Chance;
pub(crate) use planes::PlanesBackend;
