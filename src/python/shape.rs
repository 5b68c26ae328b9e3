//! The sizes and bounds of observations, which several levels can share.

use serde::{Deserialize, Serialize};

use crate::board::BoardSize;
use crate::engine::Controller;
use crate::play::DEFAULT_SWAPS;
use crate::rules::{Goal, Level, Variant};
use crate::{Error, Result};

/// Python reads it as JSON, and pickles that with a padded level.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Shape {
    pub(super) rows: usize,
    pub(super) columns: usize,
    pub(super) actions: usize,
    /// The highest of each.
    pub(super) colours: u8,
    pub(super) tiles: u8,
    pub(super) contents: u8,
    pub(super) moves: i64,
    pub(super) gauges: usize,
    /// The most that each goal can need.
    pub(super) needs: Vec<i64>,
    pub(super) has_fixtures: bool,
}

impl Shape {
    /// The least that holds all of the `levels`. Fails unless a number can mean the same in each.
    pub(super) fn of(levels: &[&Level]) -> Result<Self> {
        let first = levels.first().ok_or_else(|| Error::input("there must be a level"))?;
        require_alike(levels, "games", |level| Some(level.rules.game))?;
        require_alike(levels, "diagonals", |level| Some(level.rules.dragging.diagonals))?;
        require_alike(levels, "parts of their own", |level| {
            Some(level.rules.parts.own()).filter(|own| !own.is_empty())
        })?;
        let size = BoardSize {
            rows: highest(levels, |level| level.start.board().rows()),
            columns: highest(levels, |level| level.start.board().columns()),
        };
        let colours = highest(levels, Level::highest_colour);
        let colours = colours.try_into().map_err(|_| {
            Error::input(format!("an observation holds colours up to 255, not {colours}"))
        })?;
        let need = |place| {
            highest(levels, |level| level.goals().nth(place).map_or(0, |it| most_needed(level, it)))
        };
        Ok(Self {
            rows: size.rows,
            columns: size.columns,
            actions: Controller::actions_of(first, size),
            colours,
            tiles: highest(levels, Level::highest_code),
            contents: highest(levels, Level::highest_contents),
            moves: saturated(highest(levels, most_moves)),
            gauges: match first.rules.game {
                Variant::Drag => 5,
                Variant::Bubble => 3,
                _ => 0,
            },
            needs: (0..highest(levels, |level| level.goals().count())).map(need).collect(),
            has_fixtures: highest(levels, |level| !level.rules.fixtures.is_empty()),
        })
    }

    pub(super) fn size(&self) -> BoardSize {
        BoardSize { rows: self.rows, columns: self.columns }
    }
}

/// The level's limit, or that which stands in for one.
pub(super) fn most_moves(level: &Level) -> u64 {
    level.swaps.unwrap_or(DEFAULT_SWAPS)
}

pub(super) fn saturated(count: u64) -> i64 {
    count.try_into().unwrap_or(i64::MAX)
}

fn highest<T: Ord + Default>(levels: &[&Level], value: impl Fn(&Level) -> T) -> T {
    levels.iter().map(|level| value(level)).max().unwrap_or_default()
}

fn most_needed(level: &Level, goal: Goal) -> i64 {
    saturated(match goal {
        Goal::Clear(part) if level.spreads(part) => {
            level.start.board().size().cells() * u64::from(part.layers)
        }
        goal => level.size_of(goal),
    })
}

/// Fails if two of the levels that have a `value` differ in it.
fn require_alike<'a, T: PartialEq>(
    levels: &[&'a Level],
    what: &str,
    value: impl Fn(&'a Level) -> Option<T>,
) -> Result<()> {
    let mut values = (0..).zip(levels).filter_map(|(place, level)| Some((place, value(level)?)));
    let Some((one, wanted)) = values.next() else { return Ok(()) };
    values.find(|(_, value)| *value != wanted).map_or(Ok(()), |(other, _)| {
        Err(Error::input(format!(
            "levels {one} and {other} have different {what}, so a number would mean two things"
        )))
    })
}
