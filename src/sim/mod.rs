//! The cascade simulator for the bare rule.

mod reference;
mod simulator;

pub use reference::Reference;
pub use simulator::{Simulator, settle};
