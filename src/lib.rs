//! A research toolkit for match-3 games.

mod error;
mod files;
mod limits;
mod random;

pub mod board;
pub mod experiment;
pub mod game;
pub mod play;
pub mod reduction;
pub mod render;
pub mod rules;
pub mod sat;
pub mod search;
pub mod sim;

#[doc(hidden)]
pub mod cli;
mod console;

pub use error::{Error, ErrorKind, Result};
pub use limits::{Limits, Progress, Stop};
pub use random::{Rng, Seed};
