//! What a game's rules can say. These are descriptions: [`crate::engine`] plays by them.

mod cascade;
mod crush;
mod deal;
mod directions;
mod dragging;
mod effect;
mod fall_graph;
mod feasibility;
mod fixtures;
mod game_state;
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
mod spelling;
mod stated;
mod validation;
mod watchdog;

pub use cascade::{Cascade, PerftCount, Round};
pub use crush::Crush;
pub use deal::Deal;
pub use effect::{Effect, Ending};
pub use game_state::Gauges;
pub use goal::{Goal, Item};
pub use level::{Level, Start};
pub use registry::Variant;
pub use ruleset::{Gravity, Rules};
pub(crate) use scoring::most_runs;
pub use scoring::{NetScore, Score, Scoring};
pub use settings::Settings;
pub(crate) use settings::from_toml;
pub use spawner::Spawner;
pub use watchdog::{Remedy, Watchdog};

pub(crate) use directions::DIRECTIONS;
pub(crate) use dragging::Dragging;
pub(crate) use fall_graph::{FallGraph, Slide};
pub(crate) use fixtures::{Cannon, Fixtures, Portal};
pub(crate) use game_state::{GameState, History};
pub(crate) use jelly::Jelly;
pub(crate) use options::{Kind, OPTIONS, OptionSpec, Scope};
pub(crate) use resume::Resume;
pub(crate) use spelling::options_of;
pub(crate) use stated::{Choice, StatedRules};
pub(crate) use validation::not_at_rest;

/// A setting that cannot be used, by the name that it has as a key and as a flag.
#[derive(Debug)]
struct Invalid {
    key: &'static str,
    /// Which of the key's tables is to blame, if it has several.
    table: Option<usize>,
    reason: String,
}

/// Fails, blaming `key`, unless the condition holds.
fn require(holds: bool, key: &'static str, reason: impl ToString) -> Result<(), Invalid> {
    if holds { Ok(()) } else { Err(Invalid::new(key, reason)) }
}

/// Where `text` is among `names`, in any letter case. An error says that it is not `what`.
fn choice_named(text: &str, names: &[&str], what: &str) -> crate::Result<usize> {
    names.iter().position(|name| name.eq_ignore_ascii_case(text)).ok_or_else(|| {
        crate::Error::input(format!("{text:.40?} is not {what}: expected {}", names.join(", ")))
    })
}

impl Invalid {
    fn new(key: &'static str, reason: impl ToString) -> Self {
        Self { key, table: None, reason: reason.to_string() }
    }

    fn of(self, table: usize) -> Self {
        Self { table: Some(table), ..self }
    }
}

impl From<Invalid> for crate::Error {
    fn from(invalid: Invalid) -> Self {
        Self::input(invalid.reason).at(invalid.key)
    }
}
