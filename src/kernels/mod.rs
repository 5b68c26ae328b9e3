//! Bit planes: the fast ways to play. They know boards and rules, but no engine or player.

mod columns;
pub(crate) mod lanes;
pub(crate) mod lines;
pub(crate) mod packed;
mod pattern;
pub(crate) mod perceptron;
pub(crate) mod row;
mod simulator;

pub use lanes::InstructionSet;
pub use simulator::{Simulator, bring_to_rest, has_run, settle};
pub(crate) use simulator::{bring_to_rest_under, settle_under};
