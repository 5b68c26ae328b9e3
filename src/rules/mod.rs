//! What a game's rules can say.

mod cascade;
mod scoring;

pub use cascade::{Cascade, Round};
pub use scoring::{Score, Scoring};
