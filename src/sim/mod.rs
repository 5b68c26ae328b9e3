//! The cascade simulator for the bare rule.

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
