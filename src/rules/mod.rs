//! What a game's rules can say. These are descriptions: [`crate::engine`] plays by them.

mod cascade;
mod crush;
mod deal;
mod directions;
mod dragging;
mod effect;
mod feasibility;
mod goal;
mod jelly;
mod level;
mod level_keys;
mod options;
mod registry;
mod resume;
mod ruleset;
mod scoring;
mod settings;
mod spawner;
mod standing;
mod watchdog;

pub use cascade::{Cascade, PerftCount, Round};
pub use crush::Crush;
pub use deal::Deal;
pub use effect::{Effect, Ending};
pub use goal::Goal;
pub use level::{Level, Start};
pub use registry::Variant;
pub use ruleset::{Gravity, Rules};
pub(crate) use scoring::most_runs;
pub use scoring::{NetScore, Score, Scoring};
pub use settings::Settings;
pub use spawner::Spawner;
pub use standing::Gauges;
pub use watchdog::{Remedy, Watchdog};

pub(crate) use directions::DIRECTIONS;
pub(crate) use dragging::Dragging;
pub(crate) use jelly::Jelly;
pub(crate) use options::{Declared, Kind, OPTIONS, Scope};
pub(crate) use registry::in_module_of;
pub(crate) use resume::Resume;
pub(crate) use standing::{History, Standing};

/// A setting that cannot be used, by the name that it has as a key and as a flag.
#[derive(Debug)]
struct Invalid {
    key: &'static str,
    reason: String,
}

/// Fails, blaming `key`, unless the condition holds.
fn require(holds: bool, key: &'static str, reason: impl ToString) -> Result<(), Invalid> {
    if holds { Ok(()) } else { Err(Invalid::new(key, reason)) }
}

impl Invalid {
    fn new(key: &'static str, reason: impl ToString) -> Self {
        Self { key, reason: reason.to_string() }
    }
}

impl From<Invalid> for crate::Error {
    fn from(invalid: Invalid) -> Self {
        Self::input(invalid.reason).at(invalid.key)
    }
}
