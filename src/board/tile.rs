//! What a cell can hold.

use std::fmt::{self, Display};
use std::num::NonZeroU16;

use serde::{Deserialize, Serialize};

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

/// The layers of a blocker that has more than one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is its number")]
pub enum Layers {
    Two = 2,
    Three,
    Four,
    Five,
}

/// What a cell holds. The bare rule knows only [`Tile::Empty`] and [`Tile::Candy`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Tile {
    /// Nothing, for now.
    Empty,
    /// A plain candy.
    Candy(Colour),
    /// A special candy, which matches like a plain one of its colour.
    Special(Colour, Special),
    /// A candy of no colour that clears the colour it is swapped with.
    ColourBomb,
    /// A fixed cell that a match beside it removes.
    Blocker,
    /// A cell that is not part of the board.
    Hole,
    /// A blocker that loses a layer where one of a single layer would go.
    Layered(Layers),
    /// A fixed cell that goes as a blocker does, and spreads.
    Chocolate,
    /// Falls and can be swapped, but never matches. It leaves from the bottom of the board.
    Ingredient,
    /// A candy that matches, but is fixed until that frees it.
    Locked(Colour),
}

impl Tile {
    /// The colour that this tile matches as.
    pub const fn colour(self) -> Option<Colour> {
        match self {
            Self::Candy(colour) | Self::Special(colour, _) | Self::Locked(colour) => Some(colour),
            _ => None,
        }
    }

    /// A blocker of one to five layers.
    pub(crate) const fn blocker(layers: u8) -> Option<Self> {
        Some(match layers {
            1 => Self::Blocker,
            2 => Self::Layered(Layers::Two),
            3 => Self::Layered(Layers::Three),
            4 => Self::Layered(Layers::Four),
            5 => Self::Layered(Layers::Five),
            _ => return None,
        })
    }

    /// The inverse of [`Self::blocker`], with 0 for any other tile.
    pub(crate) const fn blocker_layers(self) -> u8 {
        match self {
            Self::Blocker => 1,
            Self::Layered(layers) => layers as u8,
            _ => 0,
        }
    }

    /// What the tile is apart from its colour, as a number below 16: that of Python's `Tile`. A
    /// plain candy and an empty cell have 0.
    pub const fn code(self) -> u8 {
        match self {
            Self::Empty | Self::Candy(_) => 0,
            Self::Special(_, Special::StripedRow) => 1,
            Self::Special(_, Special::StripedColumn) => 2,
            Self::Special(_, Special::StripedRising) => 3,
            Self::Special(_, Special::StripedFalling) => 4,
            Self::Special(_, Special::Bomb) => 5,
            Self::ColourBomb => 6,
            Self::Ingredient => 7,
            Self::Locked(_) => 8,
            Self::Chocolate => 9,
            Self::Hole => 10,
            Self::Blocker | Self::Layered(_) => 10 + self.blocker_layers(),
        }
    }

    /// Whether a run beside this tile wears it down.
    pub(crate) const fn is_obstacle(self) -> bool {
        matches!(self, Self::Blocker | Self::Layered(_) | Self::Chocolate)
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
