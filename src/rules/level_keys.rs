//! What each key of a level means.

use std::str::FromStr;

use toml::Value;

use super::{
    Deal, Invalid, Level, Remedy, Rules, Scoring, Settings, Spawner, Start, Watchdog, require,
};
use crate::Error;
use crate::board::{Board, Colour};

pub(super) const KEYS: [&str; 16] = [
    "board",
    "layout",
    "rows",
    "columns",
    "colours",
    "swaps",
    "goal",
    "scoring",
    "base",
    "refill",
    "weights",
    "streams",
    "specials",
    "watchdog",
    "min-swaps",
    "max-rounds",
];

const DEFAULT_SIDE: u64 = 8;
const DEFAULT_COLOURS: u16 = 6;
const UNBOUNDED: u64 = i64::MAX as u64;

type Result<T> = std::result::Result<T, Invalid>;

pub(super) fn level(settings: &Settings, given: Option<Board>) -> Result<Level> {
    let board = match given {
        Some(board) => Some(board),
        None => own_board(settings)?,
    };
    let weights = settings.get("weights", "a list of numbers", |value| {
        list(value, |weight| weight.as_float().or(weight.as_integer().map(|whole| whole as f64)))
    })?;
    let stated = count(settings, "colours", u16::MAX.into())?.map(|colours| colours as u16);
    let weighted = weights.as_ref().map(|weights| weights.len().clamp(1, u16::MAX.into()) as u16);
    // Finding the colours of a board of millions of cells takes time, so it waits until needed.
    let colours = || {
        let highest = || Some(board.as_ref()?.colours().last()?.number());
        stated.or(weighted).or_else(highest).unwrap_or(DEFAULT_COLOURS)
    };
    let rules = Rules {
        scoring: scoring(settings)?,
        spawner: spawner(settings, weights, colours)?,
        specials: settings.get("specials", "true or false", Value::as_bool)?.unwrap_or(false),
        watchdog: watchdog(settings)?,
        max_rounds: count(settings, "max-rounds", UNBOUNDED)?
            .unwrap_or(Rules::default().max_rounds),
    };
    let start = match board {
        Some(board) => Start::Board(board),
        None => Start::Random(deal(settings, colours())?),
    };
    let swaps = count(settings, "swaps", UNBOUNDED)?;
    let goal = match settings.get("goal", "text in quotes", Value::as_str)? {
        Some("none") => None,
        _ => parsed(settings, "goal")?,
    };
    let level = Level { start, rules, swaps, goal };
    level.check()?;
    Ok(level)
}

fn own_board(settings: &Settings) -> Result<Option<Board>> {
    for (key, others) in
        [("board", &["layout", "rows", "columns"][..]), ("layout", &["rows", "columns"])]
    {
        for &other in others {
            let clash = settings.has(key) && settings.has(other);
            require(!clash, other, format_args!("cannot go with the level's `{key}`"))?;
        }
    }
    parsed(settings, "board")
}

fn deal(settings: &Settings, colours: u16) -> Result<Deal> {
    if let Some(layout) = parsed(settings, "layout")? {
        return Deal::on_layout(layout, colours).map_err(|error| Invalid::new("layout", error));
    }
    let side = |key| count(settings, key, Board::MAX_SIDE as u64);
    let [rows, columns] =
        [side("rows")?, side("columns")?].map(|side| side.unwrap_or(DEFAULT_SIDE));
    Deal::new(rows as usize, columns as usize, colours)
        .map_err(|error| Invalid::new(if rows < columns { "columns" } else { "rows" }, error))
}

fn scoring(settings: &Settings) -> Result<Scoring> {
    let base = count(settings, "base", UNBOUNDED)?;
    let name = choice(settings, "scoring", &["chains", "candies", "run-length", "combo"])?;
    let scoring = match name.or(base.map(|_| "combo")) {
        Some("combo") => return Ok(Scoring::Combo { base: base.unwrap_or(1) }),
        Some("candies") => Scoring::Candies,
        Some("run-length") => Scoring::RunLength,
        _ => Scoring::Chains,
    };
    settings.refuse_unused("base", "scoring", "only combo scoring has a base")?;
    Ok(scoring)
}

fn spawner(
    settings: &Settings,
    weights: Option<Vec<f64>>,
    colours: impl Fn() -> u16,
) -> Result<Spawner> {
    let streams = settings.get("streams", "a list of colours for each column", |value| {
        let colour = |number: &Value| Colour::new(number.as_integer()?.try_into().ok()?);
        list(value, |stream| list(stream, colour))
    })?;
    let names = ["none", "uniform", "throttled", "weighted", "streams"];
    let implied = weights.as_ref().map(|_| "weighted").or(streams.as_ref().map(|_| "streams"));
    let name = choice(settings, "refill", &names)?.or(implied).unwrap_or("none");
    for (key, user) in [("weights", "weighted"), ("streams", "streams")] {
        if name == user {
            require(settings.has(key), "refill", format_args!("\"{name}\" needs `{key}`"))?;
        } else {
            settings.refuse_unused(key, "refill", &format!("cannot go with refill \"{name}\""))?;
        }
    }
    Ok(match (name, weights, streams) {
        ("uniform", ..) => Spawner::Uniform { colours: colours() },
        ("throttled", ..) => Spawner::Throttled { colours: colours() },
        ("weighted", Some(weights), _) => {
            let (given, colours) = (weights.len(), colours());
            let reason = format_args!("{given} given, but the colours are 1 to {colours}");
            require(given == usize::from(colours), "weights", reason)?;
            Spawner::Weighted(weights)
        }
        ("streams", _, Some(streams)) => Spawner::Streams(streams),
        _ => Spawner::None,
    })
}

fn watchdog(settings: &Settings) -> Result<Option<Watchdog>> {
    let watchdog = match choice(settings, "watchdog", &["none", "bias", "shuffle"])? {
        Some("bias") => Watchdog::new(Remedy::Bias),
        Some("shuffle") => Watchdog::new(Remedy::Shuffle),
        _ => {
            settings.refuse_unused("min-swaps", "watchdog", "needs a watchdog")?;
            return Ok(None);
        }
    };
    let min_swaps = count(settings, "min-swaps", u32::MAX.into())?;
    Ok(Some(min_swaps.map_or(watchdog, |min_swaps| watchdog.keeping(min_swaps as usize))))
}

fn count(settings: &Settings, key: &'static str, most: u64) -> Result<Option<u64>> {
    let range = if most == UNBOUNDED { "above 0".into() } else { format!("from 1 to {most}") };
    settings.get(key, &format!("a whole number {range}"), |value| {
        u64::try_from(value.as_integer()?).ok().filter(|count| (1..=most).contains(count))
    })
}

fn choice<'a>(
    settings: &Settings,
    key: &'static str,
    names: &[&'a str],
) -> Result<Option<&'a str>> {
    settings.get(key, &format!("one of {}", names.join(", ")), |value| {
        names.iter().copied().find(|&name| value.as_str() == Some(name))
    })
}

fn parsed<T: FromStr<Err = Error>>(settings: &Settings, key: &'static str) -> Result<Option<T>> {
    let text = settings.get(key, "text in quotes", Value::as_str)?;
    text.map(str::parse).transpose().map_err(|error: Error| {
        // A board counts its lines from its own first, not the file's.
        let own = if error.to_string().starts_with("line ") { "its " } else { "" };
        Invalid::new(key, format_args!("{own}{error}"))
    })
}

fn list<T>(value: &Value, item: impl Fn(&Value) -> Option<T>) -> Option<Vec<T>> {
    value.as_array()?.iter().map(item).collect()
}
