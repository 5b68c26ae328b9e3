//! The `# resume:` line of a board file, by which a game goes on where it stopped.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::spelling::options_of;
use super::{Ending, GameState, Level, OPTIONS, Settings, Spawner, Variant};
use crate::board::BoardFile;
use crate::{Error, Result, Seed};

const KEY: &str = "resume";
const START_ANEW: &str = "delete the `# resume:` line to start a new game on its board";

/// A [`GameState`], with its rules.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Resume {
    pub(crate) seed: Seed,
    /// The options that are not at their defaults, each spelled as after its flag.
    rules: Option<BTreeMap<String, String>>,
    #[serde(rename = "standing")]
    state: GameState,
    /// A line with no `rules` has these four, by which another level can be told from its own.
    #[serde(skip_serializing)]
    colours: Option<u16>,
    #[serde(default, skip_serializing)]
    goals: Vec<String>,
    #[serde(skip_serializing)]
    refill: Option<u32>,
    #[serde(skip_serializing)]
    jelly: Option<u32>,
}

impl Resume {
    /// The game that `file` has saved, if any.
    pub(crate) fn read(file: &BoardFile) -> Result<Option<Self>> {
        // Anything but an object is a remark.
        let mut lines =
            file.values(KEY).filter(|value| value.starts_with('{') && value.contains('"'));
        let Some(line) = lines.next() else { return Ok(None) };
        if lines.any(|other| other != line) {
            return Err(Error::input("two `# resume:` lines disagree"));
        }
        serde_json::from_str(line).map_err(|error| Error::input(error).at("the line `# resume:`"))
    }

    /// Fails if `file`, which is to be a level's first board, is a saved game.
    pub(crate) fn require_none(file: &BoardFile) -> Result<()> {
        let cause = "its `# resume:` line holds a saved game, not a first board";
        Self::read(file)?.map_or(Ok(()), |_| Err(Error::input(cause)))
    }

    /// Saves a game of `level` in `file`, unless its board, game and crush order say it all.
    pub(crate) fn write(
        file: &mut BoardFile,
        level: &Level,
        seed: Seed,
        state: GameState,
    ) -> Result<()> {
        let rules = options_of(level);
        let has_options = rules.keys().any(|key| key != "game" && key != "crush");
        if has_options || level.is_random() || !state.gauges.is_empty() {
            let saved = Self { seed, rules: Some(rules), state, ..Self::default() };
            file.set_vital_metadata(KEY, serde_json::to_string(&saved)?);
        } else if Self::read(file)?.is_some() {
            file.remove_metadata(KEY);
        }
        Ok(())
    }

    pub(crate) fn has_rules(&self) -> bool {
        self.rules.is_some()
    }

    /// Lays the saved options under `settings`.
    pub(crate) fn under(&self, mut settings: Settings) -> Result<Settings> {
        for (key, value) in self.rules.iter().flatten() {
            settings = settings.or_saved(key, value)?;
        }
        match self.colours.filter(|_| !settings.has("weights")) {
            Some(colours) => settings.or_saved("colours", colours),
            None => Ok(settings),
        }
    }

    /// Makes `level`, which comes from `settings`, go on from the saved state. Fails if it has other
    /// rules. Only the flags `--swaps` and `--goal none` may differ.
    pub(crate) fn put_in(mut self, level: &mut Level, settings: &Settings) -> Result<()> {
        let drops_goal = settings.is_flag("goal") && level.goal.is_none();
        let is_free =
            |key: &str| (key == "goal" && drops_goal) || (key == "swaps" && settings.is_flag(key));
        if let Some(saved) = &self.rules {
            let asked = options_of(level);
            let differs = |&key: &&str| !is_free(key) && saved.get(key) != asked.get(key);
            if let Some(key) = OPTIONS.iter().map(|option| option.key).find(differs) {
                let [saved, asked] = [saved, &asked].map(|options| match options.get(key) {
                    Some(value) => format!("{key} {value:.40}"),
                    None => format!("the default {key}"),
                });
                return Err(Error::input(format!(
                    "the game was saved with {saved}, not {asked}: give no rules, as it has its \
                     own, or {START_ANEW}"
                )));
            }
        } else if let Some(key) = self.lacked_by(level).find(|key| !is_free(key)) {
            return Err(Error::input(format!(
                "the game was saved with another {key}: give the --level and the flags that it was \
                 played with, or {START_ANEW}"
            )));
        }
        if level.goal.is_none() {
            self.state.needed.clear();
        }
        // The other endings follow from the board and the goals.
        self.state.halt.take_if(|halt| match halt {
            Ending::EndlessCascade | Ending::WatchdogFailed => false,
            Ending::Lost => !matches!(level.rules.game, Variant::Slide | Variant::Bubble),
            _ => true,
        });
        // Unlike a level's limit, a flag's counts from here.
        if settings.is_flag("swaps") {
            level.swaps = level.swaps.map(|swaps| swaps.saturating_add(self.state.played));
        }
        level.resumed = self.state;
        Ok(())
    }

    /// The options in which `level` is not the level of a line with no `rules`.
    fn lacked_by(&self, level: &Level) -> impl Iterator<Item = &'static str> {
        let GameState { random, gauges, entered, .. } = &self.state;
        // Otherwise the line was written for a watchdog or for a limit on moves.
        let is_explained =
            !self.goals.is_empty() || self.refill.or(self.jelly).is_some() || !gauges.is_empty();
        [
            ("goal", !level.goals().map(|goal| goal.to_string()).eq(self.goals.iter().cloned())),
            ("refill", self.refill != checksum(&level.rules.spawner)),
            ("jelly", self.jelly != jelly_checksum(level)),
            ("ingredients", entered.is_some() != (level.ingredients > 0)),
            ("clock", gauges.clock.is_some() != level.rules.dragging.clock.is_some()),
            ("ceiling", gauges.fired.is_some() != level.rules.ceiling.is_some()),
            ("watchdog", !is_explained && random.is_some() && !level.is_random()),
            ("swaps", !is_explained && random.is_none() && level.swaps.is_none()),
        ]
        .into_iter()
        .filter_map(|(key, differs)| differs.then_some(key))
    }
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
