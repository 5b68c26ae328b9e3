//! What a cell can hold.

use std::fmt::{self, Display};
use std::num::NonZeroU16;

use serde::{Deserialize, Serialize};

use super::Part;

/// The colour of a candy: a number from 1 to 65,535.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Colour(NonZeroU16);

impl Colour {
    /// The colour with this number, or `None` for 0, which stands for an empty cell.
    pub const fn new(number: u16) -> Option<Self> {
        match NonZeroU16::new(number) {
            Some(number) => Some(Self(number)),
            None => None,
        }
    }

    /// The colour's number.
    pub const fn number(self) -> u16 {
        self.0.get()
    }
}

impl Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// What a special candy of some colour clears when it is crushed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Special {
    /// Its row.
    StripedRow,
    /// Its column.
    StripedColumn,
    /// The 3x3 square around it, or on hexagons its six neighbours.
    Bomb,
    /// On hexagons, its line that rises to the right.
    StripedRising,
    /// On hexagons, its line that falls to the right.
    StripedFalling,
}

/// A candy that a [`Part`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "each is as the tile of its name")]
pub enum Candy {
    Plain(Colour),
    Special(Colour, Special),
    ColourBomb,
}

impl Candy {
    /// The same candy, loose.
    pub const fn tile(self) -> Tile {
        match self {
            Self::Plain(colour) => Tile::Candy(colour),
            Self::Special(colour, special) => Tile::Special(colour, special),
            Self::ColourBomb => Tile::ColourBomb,
        }
    }
}

/// What a cell holds. The bare rule knows only [`Tile::Empty`] and [`Tile::Candy`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Tile {
    /// Nothing, for now. In a layout, a candy that is yet to be dealt.
    Empty,
    /// A plain candy.
    Candy(Colour),
    /// A special candy, which matches like a plain one of its colour.
    Special(Colour, Special),
    /// A candy of no colour that clears the colour it is swapped with.
    ColourBomb,
    /// A cell that is not part of the board.
    Hole,
    /// An obstacle, a cover or anything else that a row of properties describes.
    Part {
        /// That row.
        part: Part,
        /// Its layers, or the swaps left if it counts down.
        count: u8,
        /// The candy of a part that matches. In a layout it may be yet to be dealt.
        candy: Option<Candy>,
    },
    /// In a layout, a cell that is dealt nothing.
    Vacant,
}

impl Tile {
    /// The colour that this tile matches as.
    pub const fn colour(self) -> Option<Colour> {
        match self.candy() {
            Some(Candy::Plain(colour) | Candy::Special(colour, _)) => Some(colour),
            _ => None,
        }
    }

    /// The candy that it is, or that its part holds.
    pub const fn candy(self) -> Option<Candy> {
        match self {
            Self::Candy(colour) => Some(Candy::Plain(colour)),
            Self::Special(colour, special) => Some(Candy::Special(colour, special)),
            Self::ColourBomb => Some(Candy::ColourBomb),
            Self::Part { candy, .. } => candy,
            _ => None,
        }
    }

    /// Its part, if it has one.
    pub const fn part(self) -> Option<Part> {
        if let Self::Part { part, .. } = self { Some(part) } else { None }
    }

    /// The hits that remove its part, or 0 if it has none.
    pub(crate) const fn layers(self) -> u8 {
        match self {
            Self::Part { part, .. } if part.counts_down => 1,
            Self::Part { count, .. } => count,
            _ => 0,
        }
    }

    /// What the tile is apart from its colour, as a number: that of Python's `Tile`. A plain candy
    /// and an empty cell have 0. A part has a code for each number of layers.
    pub const fn code(self) -> u8 {
        match self {
            Self::Empty | Self::Vacant | Self::Candy(_) => 0,
            Self::Special(_, Special::StripedRow) => 1,
            Self::Special(_, Special::StripedColumn) => 2,
            Self::Special(_, Special::StripedRising) => 3,
            Self::Special(_, Special::StripedFalling) => 4,
            Self::Special(_, Special::Bomb) => 5,
            Self::ColourBomb => 6,
            Self::Hole => 10,
            Self::Part { part, .. } => part.code.saturating_add(self.layers()) - 1,
        }
    }

    /// What [`Self::code`] leaves out: the swaps left on a countdown, or the code of the special
    /// candy under a cover. Any other tile has 0.
    pub const fn contents(self) -> u8 {
        match self {
            Self::Part { part, count, .. } if part.counts_down => count,
            Self::Part { candy: Some(candy), .. } => candy.tile().code(),
            _ => 0,
        }
    }

    /// Whether it falls, and can be swapped.
    pub(crate) const fn is_loose(self) -> bool {
        match self {
            Self::Part { part, .. } => part.falls,
            _ => self.candy().is_some(),
        }
    }

    /// Whether it is a hole, or a part that does not fall.
    pub(crate) const fn is_fixed(self) -> bool {
        !self.is_loose() && !matches!(self, Self::Empty | Self::Vacant)
    }

    /// Whether a layout deals a candy here.
    pub(crate) const fn is_undealt(self) -> bool {
        match self {
            Self::Part { part, candy: None, .. } => part.matches,
            _ => matches!(self, Self::Empty),
        }
    }

    /// The same tile in this colour, if it has one or is yet to be dealt one.
    pub(crate) fn with_colour(self, colour: Colour) -> Self {
        let dyed = |candy| match candy {
            None | Some(Candy::Plain(_)) => Candy::Plain(colour),
            Some(Candy::Special(_, special)) => Candy::Special(colour, special),
            Some(Candy::ColourBomb) => Candy::ColourBomb,
        };
        match self {
            Self::Part { part, count, candy } if part.matches => {
                Self::Part { part, count, candy: Some(dyed(candy)) }
            }
            Self::Empty | Self::Candy(_) | Self::Special(..) => dyed(self.candy()).tile(),
            _ => self,
        }
    }

    /// What a message calls a tile that is not empty.
    pub(crate) fn noun(self) -> String {
        self.part().filter(|part| !part.is_cover()).map_or("candy".into(), |part| part.to_string())
    }

    /// Whether the bare rule knows this tile.
    pub const fn is_plain(self) -> bool {
        matches!(self, Self::Empty | Self::Candy(_))
    }

    /// A plain candy of colour `number`, or an empty cell for 0.
    pub const fn from_number(number: u16) -> Self {
        match Colour::new(number) {
            Some(colour) => Self::Candy(colour),
            None => Self::Empty,
        }
    }
}

/// A tile of one layer.
impl From<Part> for Tile {
    fn from(part: Part) -> Self {
        Self::Part { part, count: 1, candy: None }
    }
}
