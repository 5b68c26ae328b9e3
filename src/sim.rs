//! The cascade simulator for the bare rule: no special candies, and at most a uniform refill.
//!
//! | To | Use |
//! |---|---|
//! | Resolve the runs on any board | [`settle`] |
//! | Play one board of any size | [`Simulator`] |
//! | Play many random games | [`random_games`] |
//! | Count swap sequences | [`perft()`] |
//! | Check a result on code that shares nothing with those | [`Reference`] |

#[doc(inline)]
pub use crate::engine::perft;
pub use crate::kernels::{InstructionSet, Simulator, bring_to_rest, has_run, settle};
#[doc(inline)]
pub use crate::play::{RandomPlay, random_games};
pub use crate::reference::Reference;
#[doc(inline)]
pub use crate::rules::PerftCount;
