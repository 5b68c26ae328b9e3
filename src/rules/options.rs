//! Every option of a level, declared once: it is a key in TOML, a flag, and a setting by name.

use toml::Value;

use super::{Crush, Dragging, Jelly, Variant};
use crate::board::Board;

pub(crate) struct OptionSpec {
    pub(crate) key: &'static str,
    pub(crate) kind: Kind,
    pub(crate) scope: Scope,
    pub(crate) help: &'static str,
}

/// What an option's value looks like.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    /// A whole number from 1 to this.
    Count(i64),
    /// A whole number from 0 to this.
    Amount(i64),
    Switch,
    Choice(&'static [&'static str]),
    Numbers,
    /// A list of colours for each column.
    Streams,
    Text,
    /// One text or several. After a flag, commas part them.
    Texts,
    /// A small number for each cell, as lines of text or as lists.
    Rows,
    /// Lists or tables, which these words describe. As text they are JSON.
    Nested(&'static str),
}

/// Which commands have a flag for an option.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    /// All that take rules.
    Flag,
    /// None, or each in its own sense.
    Level,
}

const UNBOUNDED: Kind = Kind::Count(i64::MAX);
const SIDE: Kind = Kind::Count(Board::MAX_SIDE as i64);
const TICKS: Kind = Kind::Count(u32::MAX as i64);
const CELLS: Kind = Kind::Nested("a list of cells, as in [[0, 1], [0, 2]]");
const PAIRS: Kind = Kind::Nested("a list of pairs of cells, as in [[[0, 1], [0, 2]]]");
const BELTS: Kind = Kind::Nested("a list of lists of cells, as in [[[4, 0], [4, 1], [4, 2]]]");
const SCORINGS: Kind = Kind::Choice(&["chains", "candies", "run-length", "combo", "samegame"]);
const REFILLS: Kind = Kind::Choice(&["none", "uniform", "throttled", "weighted", "streams"]);
const WATCHDOGS: Kind = Kind::Choice(&["none", "bias", "shuffle"]);

macro_rules! options {
    ($($key:literal, $scope:ident, $kind:expr, $help:literal;)*) => {
        pub(crate) const OPTIONS: &[OptionSpec] =
            &[$(OptionSpec { key: $key, kind: $kind, scope: Scope::$scope, help: $help }),*];
    };
}

options! {
    "game", Flag, Kind::Choice(Variant::NAMES), "Which game to play [default: the board file's, or swap]";
    "name", Level, Kind::Text, "What the level is called";
    "board", Level, Kind::Text, "The first board";
    "layout", Level, Kind::Text, "A board whose empty cells are dealt at random";
    "rows", Flag, SIDE, "The rows of a random board, or in bubble of any, which gets empty ones [default: 8, or the game's own]";
    "columns", Flag, SIDE, "The columns of a random board [default: 8, or the game's own]";
    "colours", Flag, Kind::Count(u16::MAX as i64), "New candies have the colours 1 to N [default: the board's highest, or 6]";
    "swaps", Level, UNBOUNDED, "The most moves in a game";
    "jelly", Level, Kind::Rows, "The layers of jelly under each cell";
    "parts", Level, Kind::Nested("a table for each part, as in [parts.crate]"), "The level's own parts";
    "entrances", Level, CELLS, "Where new candies come in";
    "exits", Level, CELLS, "Where ingredients leave";
    "walls", Level, PAIRS, "Neighbours between which nothing is swapped or falls";
    "portals", Level, PAIRS, "What falls out of the first cell lands in the second";
    "belts", Level, BELTS, "Cells along which tiles move after each swap";
    "cannons", Level, Kind::Nested("a table for each cannon, as in [[cannons]]"), "Entrances that drop other tiles";
    "goal", Flag, Kind::Texts, "What wins, all of them if several: \"500 points\", \"20 of colour 3\", \"3 striped\", \"12 swirls\", blockers, jelly or none";
    "scoring", Flag, SCORINGS, "What a move is worth [default: chains; samegame in collapse; candies in bubble]";
    "base", Flag, UNBOUNDED, "Combo scoring gives a candy N x 2^(k-1) in round k [default: 1]";
    "penalty", Flag, Kind::Switch, "Samegame scoring takes points for the candies left at the end [default: true]";
    "refill", Flag, REFILLS, "Where new candies come from [default: none]";
    "weights", Flag, Kind::Numbers, "Refill with a weight for each colour: 2,1,1,0.5";
    "streams", Flag, Kind::Streams, "Refill each column from its own list of colours: 1,2,3/2,2/4";
    "ingredients", Flag, Kind::Amount(u16::MAX as i64), "So many more ingredients come in with the refill, one at a time";
    "gravity", Flag, Kind::Choice(&["past", "around"]), "Whether candies fall past fixed cells, or slide around them [default: past]";
    "crush", Flag, Kind::Choice(Crush::NAMES), "Whether a round removes every run, or only the lowest chain [default: the board file's, or together]";
    "specials", Flag, Kind::Switch, "Long and crossing runs make special candies";
    "watchdog", Flag, WATCHDOGS, "How to keep enough legal swaps on the board [default: none]";
    "min-swaps", Flag, Kind::Count(u32::MAX as i64), "The legal swaps that the watchdog keeps [default: 3]";
    "max-rounds", Flag, UNBOUNDED, "Under a random refill, a cascade of more rounds ends the game [default: 10000]";
    "steps", Flag, Kind::Count(Dragging::MOST_STEPS as i64), "In drag, the most steps of a move [default: 50]";
    "diagonals", Flag, Kind::Switch, "In drag, a step may be diagonal";
    "clock", Flag, TICKS, "In drag, play a frenzy of so many ticks";
    "frenzy-window", Flag, TICKS, "In a frenzy, the most ticks of a move that raises the multiplier [default: 8]";
    "ceiling", Flag, TICKS, "In bubble, the ceiling comes down a row after every N shots";
}

impl OptionSpec {
    pub(super) fn find(key: &str) -> Result<&'static Self, String> {
        OPTIONS.iter().find(|option| option.key == key).ok_or_else(|| {
            let keys: Vec<_> = OPTIONS.iter().map(|option| option.key).collect();
            format!("unknown key `{key:.40}`: expected {}", keys.join(", "))
        })
    }
}

impl Kind {
    /// The value that `text` spells, as after a flag. What spells none stays text, and is refused
    /// where a level file's would be.
    pub(super) fn read(self, text: &str) -> Value {
        fn list(text: &str, item: impl Fn(&str) -> Option<Value>) -> Option<Value> {
            let items = text.split(',').map(str::trim).filter(|item| !item.is_empty());
            items.map(item).collect::<Option<_>>().map(Value::Array)
        }
        let whole = |text: &str| text.parse().ok().map(Value::Integer);
        let spelled = match self {
            Self::Count(_) | Self::Amount(_) => whole(text),
            Self::Nested(_) => serde_json::from_str(text).ok(),
            Self::Switch => match text.to_ascii_lowercase().as_str() {
                "true" | "on" => Some(true.into()),
                "false" | "off" => Some(false.into()),
                _ => None,
            },
            // Unlike a stream, a list of weights has a meaning for each place in it.
            Self::Numbers if text.split(',').any(|item| item.trim().is_empty()) => None,
            Self::Numbers => list(text, |item| item.parse().ok().map(Value::Float)),
            Self::Streams => {
                let streams = text.split('/').map(|stream| list(stream, whole));
                streams.collect::<Option<_>>().map(Value::Array)
            }
            Self::Texts => list(text, |item| Some(item.into())),
            Self::Choice(_) | Self::Text | Self::Rows => None,
        };
        spelled.unwrap_or_else(|| text.into())
    }

    /// `value` in its usual spelling, if it is within this kind's range.
    pub(super) fn admit(self, value: &Value) -> Option<Value> {
        match self {
            Self::Count(most) => {
                value.as_integer().filter(|count| (1..=most).contains(count)).map(Into::into)
            }
            Self::Amount(most) => {
                value.as_integer().filter(|count| (0..=most).contains(count)).map(Into::into)
            }
            Self::Choice(names) => {
                let given = value.as_str()?;
                names.iter().find(|name| name.eq_ignore_ascii_case(given)).map(|&name| name.into())
            }
            Self::Texts if value.is_str() => Some(vec![value.clone()].into()),
            Self::Rows if value.is_str() => Value::try_from(Jelly::rows_of(value.as_str()?)?).ok(),
            _ => Some(value.clone()),
        }
    }

    pub(super) fn expected(self) -> String {
        match self {
            Self::Count(i64::MAX) => "a whole number above 0".into(),
            Self::Count(most) => format!("a whole number from 1 to {most}"),
            Self::Amount(most) => format!("a whole number from 0 to {most}"),
            Self::Nested(shape) => shape.into(),
            Self::Switch => "true or false".into(),
            Self::Choice(names) => format!("one of {}", names.join(", ")),
            Self::Numbers => "a list of numbers".into(),
            Self::Streams => "a list of colours for each column".into(),
            Self::Text => "text in quotes".into(),
            Self::Texts => "text in quotes, or a list of such".into(),
            Self::Rows => "rows of 0, 1 or 2".into(),
        }
    }
}
