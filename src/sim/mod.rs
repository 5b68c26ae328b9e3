//! The cascade simulator for the bare rule.

mod columns;
mod lanes;
pub(crate) mod packed;
mod pattern;
mod reference;
mod simulator;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;

pub use lanes::InstructionSet;
pub use reference::Reference;
pub use simulator::{Simulator, has_run, settle};
