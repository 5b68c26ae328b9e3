//! The list of games.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::{Scoring, choice_named};
use crate::board::{Lattice, MoveForm};
use crate::{Error, Result};

/// What levels and commands must know of a game without playing it.
#[derive(Clone, Copy)]
pub(crate) struct Profile {
    pub(crate) form: MoveForm,
    /// What messages call a move.
    pub(crate) noun: &'static str,
    /// The fewest plain candies that a move can take.
    pub(crate) fewest: u64,
    pub(crate) scoring: Scoring,
    pub(crate) lattice: Lattice,
    /// The rows, columns and colours of a random board, unless others are given.
    pub(crate) deal: (usize, usize, u16),
    /// Whether runs go as soon as they are made. Special candies and obstacles need that.
    pub(crate) has_runs: bool,
    /// The options that it takes, of those that not every game does.
    pub(super) options: &'static [&'static str],
}

const SWAP: Profile = Profile {
    form: MoveForm::Swap,
    noun: "swap",
    fewest: 3,
    scoring: Scoring::Chains,
    lattice: Lattice::Square,
    deal: (8, 8, 6),
    has_runs: true,
    options: &[
        "layout",
        "jelly",
        "refill",
        "streams",
        "max-rounds",
        "ingredients",
        "gravity",
        "crush",
        "specials",
        "watchdog",
    ],
};

/// A game in which a move need not clear anything.
const OTHER: Profile = Profile { noun: "move", fewest: 0, has_runs: false, ..SWAP };

/// Defines [`Variant`].
macro_rules! registry {
    ($($(#[$about:meta])* $variant:ident($name:ident) = $profile:expr;)*) => {
        /// A game of the match-3 family. As text it is its name in lower case.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Variant {
            $($(#[$about])* $variant,)*
        }

        impl Variant {
            /// Every game.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
            pub(crate) const NAMES: &[&str] = &[$(stringify!($name)),*];

            pub(crate) const fn profile(self) -> Profile {
                match self {
                    $(Self::$variant => $profile,)*
                }
            }
        }
    };
}

registry! {
    /// Swap two neighbours to make a run, as in Candy Crush.
    Swap(swap) = SWAP;
    /// Tap a group of one colour to remove it, as in SameGame.
    Collapse(collapse) = Profile {
        form: MoveForm::Cell,
        fewest: 2,
        scoring: Scoring::SAME_GAME,
        options: &["layout", "jelly", "refill", "streams", "max-rounds"],
        ..OTHER
    };
    /// Swap two hexagons to make a run along any of three axes.
    Hex(hex) = Profile { lattice: Lattice::Hexagonal, ..SWAP };
    /// Rotate a row to make a run, as in 10000000.
    Shift(shift) = Profile { form: MoveForm::Shift, noun: "move", ..SWAP };
    /// Slide wide pieces so that they fall and fill rows, as in Slidey.
    Slide(slide) = Profile { form: MoveForm::Slide, deal: (10, 8, 4), options: &["refill"], ..OTHER };
    /// Carry a candy along a path to make combos, as in Puzzle & Dragons.
    Drag(drag) = Profile {
        form: MoveForm::Path,
        deal: (5, 6, 6),
        options: &[
            "layout", "refill", "streams", "max-rounds", "steps", "diagonals", "clock", "frenzy-window",
        ],
        ..OTHER
    };
    /// Shoot bubbles to pop groups of one colour, as in Frozen Bubble.
    Bubble(bubble) = Profile {
        form: MoveForm::Cell,
        noun: "shot",
        scoring: Scoring::Candies,
        lattice: Lattice::Staggered,
        deal: (12, 8, 6),
        options: &["streams", "ceiling"],
        ..OTHER
    };
}

impl Variant {
    pub(crate) fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// Whether the option `key` means anything in this game.
    pub fn takes(self, key: &str) -> bool {
        let lists = |game: &Self| game.profile().options.contains(&key);
        lists(&self) || !Self::ALL.iter().any(lists)
    }

    /// Why this game does not take the option `key`.
    pub(super) fn refusal(self, key: &str) -> String {
        let takers = Self::ALL.iter().filter(|game| game.takes(key));
        let takers: Vec<_> = takers.map(Self::to_string).collect();
        format!("is not for {self}, only for {}", takers.join(", "))
    }
}

impl Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Variant {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        choice_named(text, Self::NAMES, "a game").map(|index| Self::ALL[index])
    }
}
