//! The engines, and the one choice among them. A [`Session`] plays any game under any rules.
//!
//! ```
//! use match3_lab::engine::{Gain, Session};
//! use match3_lab::search::{Algorithm, Query};
//! use match3_lab::{Limits, Seed};
//!
//! let level = "game = 'collapse'\nboard = '1 2 2 1 1'".parse()?;
//! let mut session = Session::start(level, Seed(0), &Limits::default())?;
//! let best = session.solve(Gain::Score, &Query::default(), Algorithm::Exact)?;
//! assert_eq!(best.score.0, 1001);
//! session.play(&best.moves[0])?;
//! assert_eq!(session.board().to_string(), "1 1 1 0 0\n");
//! # Ok::<(), match3_lab::Error>(())
//! ```

mod audit;
mod bare;
mod batch;
mod budget;
mod choice;
mod compact;
mod compass;
mod controller;
mod drag;
pub(crate) mod grid;
mod groups;
mod home;
mod interface;
mod ladder;
mod objective;
mod packed_rule;
mod planes;
mod random_play;
mod searches;
mod session;

pub use controller::Controller;
pub use objective::Gain;
pub use session::Session;

#[doc(hidden)]
pub use self::{
    bare::{BareRule, perft, solve_board},
    batch::Batch,
    objective::Objective,
    random_play::{Playout, PlayoutEnding, RandomPlay, random_games},
};
#[doc(hidden)]
pub use crate::reference::Twin;
pub(crate) use choice::{EngineKind, Task, choose, settle, start};
pub(crate) use compass::Compass;
pub(crate) use home::Home;
pub(crate) use interface::{Engine, Explored, Sight};
pub(crate) use planes::{Court, PlanesEngine};
