//! The `# resume:` line of a board file, by which a game goes on where it stopped.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Ending, GameState, Level, Spawner, Variant};
use crate::{Error, Result, Seed};

/// A [`GameState`], with enough of its level to tell which parts another level can take over.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Resume {
    pub(crate) seed: Seed,
    /// The colours that were spawned, which the board may no longer show.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) colours: Option<u16>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    goals: Vec<String>,
    /// A checksum of the spawner.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    refill: Option<u32>,
    /// A checksum of the level's own jelly.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    jelly: Option<u32>,
    #[serde(rename = "standing")]
    state: GameState,
}

impl Resume {
    /// What to save of a game of `level`, or `None` if its board says it all.
    pub(crate) fn of(level: &Level, seed: Seed, state: GameState) -> Option<Self> {
        let (goals, refill) = (goal_names(level), checksum(&level.rules.spawner));
        let colours = match level.rules.spawner {
            Spawner::Uniform { colours } | Spawner::Throttled { colours } => Some(colours),
            _ => None,
        };
        let counts_moves = level.swaps.is_some() && state.played > 0;
        let jelly = jelly_checksum(level);
        let has_state = !goals.is_empty()
            || refill.or(jelly).is_some()
            || level.is_random()
            || !state.gauges.is_empty();
        (has_state || counts_moves).then_some(Self { seed, colours, goals, refill, jelly, state })
    }

    /// The parts that `level` can take over, and the names of those that it cannot.
    pub(crate) fn state_in(self, level: &Level) -> (GameState, Vec<&'static str>) {
        let (mut state, mut lost) = (self.state, Vec::new());
        if self.goals != goal_names(level) {
            lost.extend((!self.goals.is_empty()).then_some("goal"));
            state.needed.clear();
        }
        if self.jelly.is_none() || self.jelly != jelly_checksum(level) {
            lost.extend(self.jelly.map(|_| "jelly"));
            state.jelly = None;
        }
        let has_same_refill = self.refill == checksum(&level.rules.spawner);
        if !has_same_refill {
            lost.extend(self.refill.map(|_| "refill"));
            state.spawned.clear();
            state.gauges.shots = None;
        }
        let gauges = &state.gauges;
        lost.extend(gauges.clock.filter(|_| level.rules.dragging.clock.is_none()).map(|_| "clock"));
        lost.extend(gauges.fired.filter(|_| level.rules.ceiling.is_none()).map(|_| "ceiling"));
        state.halt = state.halt.filter(|halt| match halt {
            Ending::EndlessCascade => has_same_refill,
            Ending::WatchdogFailed => level.rules.watchdog.is_some(),
            Ending::Lost => matches!(level.rules.game, Variant::Slide | Variant::Bubble),
            _ => false,
        });
        (state, lost)
    }
}

fn goal_names(level: &Level) -> Vec<String> {
    level.goals().map(|goal| goal.to_string()).collect()
}

fn jelly_checksum(level: &Level) -> Option<u32> {
    let layers = level.jelly.as_ref()?.0.iter().flatten();
    Some(layers.fold(Seed(0), |sum, &layers| sum.child(layers.into())).0 as u32)
}

fn checksum(spawner: &Spawner) -> Option<u32> {
    let sum = match spawner {
        Spawner::None => return None,
        Spawner::Uniform { colours } => Seed(1).child((*colours).into()),
        Spawner::Throttled { colours } => Seed(2).child((*colours).into()),
        Spawner::Weighted(weights) => {
            weights.iter().fold(Seed(3), |sum, weight| sum.child(weight.to_bits()))
        }
        Spawner::Streams(streams) => streams.iter().fold(Seed(4), |sum, stream| {
            stream.iter().fold(sum.child(0), |sum, colour| sum.child(colour.number().into()))
        }),
    };
    Some(sum.0 as u32)
}

impl Display for Resume {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

impl FromStr for Resume {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(serde_json::from_str(text)?)
    }
}
