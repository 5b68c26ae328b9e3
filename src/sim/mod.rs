//! The cascade simulator for the bare rule: no special candies, and at most a uniform refill.
//!
//! | To | Use |
//! |---|---|
//! | Resolve the runs on any board | [`settle`] |
//! | Play one board of any size | [`Simulator`] |
//! | Play many small boards with your own swaps | [`Batch`] |
//! | Play many random games | [`random_games`] |
//! | Count swap sequences | [`perft()`] |
//! | Check a result on code that shares nothing with those | [`Reference`] |

mod batch;
mod columns;
mod lanes;
pub(crate) mod packed;
mod pattern;
mod perft;
mod random_play;
mod reference;
mod simulator;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;

pub use batch::Batch;
pub use lanes::InstructionSet;
pub use perft::{PerftCount, perft};
pub use random_play::{Ending, Playout, RandomPlay, random_games};
pub use reference::Reference;
pub use simulator::{Simulator, bring_to_rest, has_run, settle};
