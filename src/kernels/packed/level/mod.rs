//! The game of swaps under a level's rules.
//!
//! Each step of play is written once, for a game in each lane of a vector, and a single game is a
//! vector of one lane. A rare event (a special candy, a rescue) is handed to code for one lane. The
//! rarest, in which a watchdog has to try hard, is not played here: the caller is told that it was
//! *declined*.

#[cfg(feature = "python")]
mod batched_step;
mod choice;
mod compiled;
mod convert;
mod deal;
mod fall;
mod game_vector;
mod games;
mod kernel;
mod masks;
mod observe;
mod odds;
mod packed_state;
mod policy;
mod refill;
mod request;
mod rescue;
mod round;
mod specials;
mod state;
mod turn;

#[cfg(feature = "python")]
pub(crate) use batched_step::SwapStatus;
pub(crate) use compiled::suits;
pub(crate) use kernel::{LevelKernel, level_kernel};
pub(crate) use observe::ObservationBuffers;
pub(crate) use packed_state::PackedState;
pub(crate) use policy::LanePolicy;
pub(crate) use request::{GamesRequest, PlayedSwap, Totals};
