//! From a level back to the options that give it.

use std::collections::BTreeMap;

use serde_json::json;

use super::{Fixtures, Gravity, Level, OPTIONS, Remedy, Rules, Scoring, Spawner, Start};
use crate::board::{Board, BoardFile, Tile};
use crate::{Error, Result};

impl Level {
    /// The text of a level file that gives this level. Fails if none does, as for a saved game.
    ///
    /// ```
    /// use match3_lab::rules::Level;
    ///
    /// let level: Level = "swaps = 9\ngoal = '5 points'".parse()?;
    /// assert_eq!(level.to_toml()?.parse::<Level>()?, level);
    /// # Ok::<(), match3_lab::Error>(())
    /// ```
    pub fn to_toml(&self) -> Result<String> {
        let (mut options, board) = (options_of(self), self.start.board());
        let mut set =
            |key: &str, value: &dyn ToString| options.insert(key.into(), value.to_string());
        self.name.as_ref().inspect(|name| _ = set("name", name));
        if let Start::Random(deal) = &self.start {
            set("colours", &deal.colours);
            if board.cells().all(|cell| board.get(cell) == Tile::Empty) {
                set("rows", &board.rows());
                set("columns", &board.columns());
            } else {
                set("layout", &text_of(board)?);
            }
        } else {
            set("board", &text_of(board)?);
        }
        let lines = OPTIONS.iter().filter_map(|option| {
            Some(format!("{} = {}\n", option.key, option.kind.read(options.get(option.key)?)))
        });
        let text: String = lines.collect();
        let read =
            text.parse::<Self>().map_err(|error| error.at("no level file gives this level"))?;
        (read == *self)
            .then_some(text)
            .ok_or_else(|| Error::input("no level file gives this level"))
    }
}

fn text_of(board: &Board) -> Result<String> {
    let mut text = Vec::new();
    BoardFile::new(board.clone()).write_to(&mut text)?;
    String::from_utf8(text).map_err(Error::check)
}

/// The options of `level` that are not at their defaults, each spelled as after its flag. Those of
/// its first board are left out.
pub(crate) fn options_of(level: &Level) -> BTreeMap<String, String> {
    // With no `..`, a new rule cannot be forgotten here.
    let Level {
        name: _,
        start: _,
        rules,
        swaps,
        goal: _,
        other_goals: _,
        jelly,
        ingredients,
        resumed: _,
    } = level;
    let Rules {
        game,
        scoring,
        spawner,
        gravity,
        crush,
        specials,
        watchdog,
        max_rounds,
        parts,
        fixtures: Fixtures { entrances, exits, walls, portals, belts, cannons },
        dragging,
        ceiling,
    } = rules;
    let (usual, mut options) = (Rules::of(*game), BTreeMap::new());
    let mut set = |key: &str, is_set: bool, value: &dyn ToString| {
        options.extend(is_set.then(|| (key.into(), value.to_string())));
    };
    set("game", *game != Rules::default().game, game);
    set("crush", *crush != usual.crush, crush);
    set("gravity", *gravity == Gravity::Around, &"around");
    set("specials", *specials, specials);
    set("max-rounds", *max_rounds != usual.max_rounds, max_rounds);
    set("steps", dragging.steps != usual.dragging.steps, &dragging.steps);
    set("diagonals", dragging.diagonals, &true);
    set("frenzy-window", dragging.window != usual.dragging.window, &dragging.window);
    set("ingredients", *ingredients > 0, ingredients);
    set("goal", level.goal.is_some(), &join(level.goals(), ","));
    set("parts", !parts.own().is_empty(), parts);
    set("entrances", entrances.is_some(), &json!(entrances));
    set("exits", exits.is_some(), &json!(exits));
    set("walls", !walls.is_empty(), &json!(walls));
    set("portals", !portals.is_empty(), &json!(portals));
    set("belts", !belts.is_empty(), &json!(belts));
    let definitions: Vec<_> = cannons.iter().map(|cannon| &cannon.definition).collect();
    set("cannons", !cannons.is_empty(), &json!(definitions));
    swaps.inspect(|swaps| set("swaps", true, swaps));
    ceiling.inspect(|shots| set("ceiling", true, shots));
    dragging.clock.inspect(|ticks| set("clock", true, ticks));
    if let Some(jelly) = jelly {
        set("jelly", true, &join(jelly.0.iter().map(|row| join(row, "")), "\n"));
    }
    if let Some(watchdog) = watchdog {
        set("watchdog", true, &if watchdog.remedy == Remedy::Bias { "bias" } else { "shuffle" });
        set("min-swaps", true, &watchdog.min_swaps);
    }
    let name = match scoring {
        Scoring::Chains => "chains",
        Scoring::Candies => "candies",
        Scoring::RunLength => "run-length",
        Scoring::Combo { base } => {
            set("base", *base != 1, base);
            "combo"
        }
        Scoring::SameGame { penalty } => {
            set("penalty", !penalty, penalty);
            "samegame"
        }
    };
    set("scoring", *scoring != usual.scoring, &name);
    let (name, key, value) = match spawner {
        Spawner::None => return options,
        Spawner::Uniform { colours } => ("uniform", "colours", colours.to_string()),
        Spawner::Throttled { colours } => ("throttled", "colours", colours.to_string()),
        Spawner::Weighted(weights) => ("weighted", "weights", join(weights, ",")),
        Spawner::Streams(streams) => {
            ("streams", "streams", join(streams.iter().map(|stream| join(stream, ",")), "/"))
        }
    };
    set("refill", true, &name);
    set(key, true, &value);
    options
}

fn join(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}
