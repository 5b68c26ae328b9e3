//! What wins a level.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::Score;
use crate::board::{Colour, Part, PartTable, Special, Tile};
use crate::{Error, Result};

/// What wins a level. As text: `500 points`, `20 of colour 3`, `12 swirls`, `3 striped`, `blockers`
/// or `jelly`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// Reach this score.
    Score(Score),
    /// Crush so many candies, take so many layers of a part, or bring so many to an exit.
    Collect(Item, u64),
    /// Leave none of this part.
    Clear(Part),
    /// Clear all the jelly.
    ClearJelly,
}

/// A sort of tile that goals and cannons count. A candy under a cover counts only as the cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Item {
    /// Candies of this colour, special ones included.
    Colour(Colour),
    /// Striped candies, of any direction.
    Striped,
    /// Bombs.
    Bomb,
    /// Colour bombs.
    ColourBomb,
    /// Tiles of this part.
    Part(Part),
}

impl Item {
    /// The narrowest item that `tile` is.
    pub(crate) fn of(tile: Tile) -> Option<Self> {
        match tile {
            Tile::Special(_, Special::Bomb) => Some(Self::Bomb),
            Tile::Special(..) => Some(Self::Striped),
            Tile::ColourBomb => Some(Self::ColourBomb),
            Tile::Part { part, .. } => Some(Self::Part(part)),
            _ => tile.colour().map(Self::Colour),
        }
    }

    pub(crate) fn includes(self, tile: Tile) -> bool {
        match self {
            Self::Colour(colour) => tile.is_loose() && tile.colour() == Some(colour),
            _ => Self::of(tile) == Some(self),
        }
    }

    /// What follows a number of them.
    pub(crate) fn words(self, count: u64) -> String {
        let plural = if count == 1 { "" } else { "s" };
        match self {
            Self::Colour(colour) => format!("of colour {colour}"),
            Self::Striped => "striped".into(),
            Self::Bomb => format!("bomb{plural}"),
            Self::ColourBomb => format!("colour bomb{plural}"),
            Self::Part(part) if count == 1 => part.to_string(),
            Self::Part(part) => part.plural(),
        }
    }

    fn named(words: &[&str], parts: &PartTable) -> Option<Self> {
        Some(match *words {
            ["of", "colour" | "color", colour] => Self::Colour(Colour::new(colour.parse().ok()?)?),
            ["striped"] | ["striped", "candy" | "candies"] => Self::Striped,
            ["bomb" | "bombs"] => Self::Bomb,
            ["colour" | "color", "bomb" | "bombs"] => Self::ColourBomb,
            _ => Self::Part(parts.called(&words.join(" "))?),
        })
    }
}

impl Goal {
    /// What it counts, if that is tiles.
    pub(crate) fn item(self) -> Option<Item> {
        match self {
            Self::Collect(item, _) => Some(item),
            Self::Clear(part) => Some(Item::Part(part)),
            Self::Score(_) | Self::ClearJelly => None,
        }
    }

    /// The colour that it collects.
    pub(crate) fn colour(self) -> Option<Colour> {
        if let Self::Collect(Item::Colour(colour), _) = self { Some(colour) } else { None }
    }

    /// Whether it counts tiles as they leave at an exit, and not as they are hit.
    pub(crate) fn counts_exits(self) -> bool {
        matches!(self, Self::Collect(Item::Part(part), _) if part.leaves)
    }

    pub(super) fn parse(text: &str, parts: &PartTable) -> Result<Self> {
        let lower = text.to_lowercase();
        let parse = || match lower.split_whitespace().collect::<Vec<_>>()[..] {
            [score, "points" | "point"] => Some(Self::Score(score.parse().ok()?)),
            ["jelly"] => Some(Self::ClearJelly),
            [count, ref item @ ..] if count.starts_with(|first: char| !first.is_alphabetic()) => {
                Some(Self::Collect(Item::named(item, parts)?, count.parse().ok()?))
            }
            ref name => parts.called(&name.join(" ")).map(Self::Clear),
        };
        parse().ok_or_else(|| {
            let names: Vec<_> = parts.all().map(Part::plural).collect();
            Error::input(format!(
                "{text:.40?} is not a goal such as \"500 points\", \"20 of colour 3\", \
                 \"3 striped\", \"2 bombs\", \"1 colour bomb\" or \"jelly\", or a part with or \
                 without a number: {}",
                names.join(", ")
            ))
        })
    }
}

impl Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Score(score) => write!(f, "{score} points"),
            Self::Collect(item, count) => write!(f, "{count} {}", item.words(count)),
            Self::Clear(part) => f.write_str(&part.plural()),
            Self::ClearJelly => f.write_str("jelly"),
        }
    }
}

/// Only the built-in parts have names here.
impl FromStr for Goal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, PartTable::BUILT_IN)
    }
}
