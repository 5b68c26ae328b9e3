//! The list of games. A game's name here is also that of its module in `games` and in `reference`.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::Scoring;
use super::options::choice_named;
use crate::board::MoveForm;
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
    /// Whether runs go by themselves. Special candies, obstacles and the watchdog all need that.
    pub(crate) has_runs: bool,
}

/// Defines [`Variant`] and `in_module_of!`. It is given a `$` with which to write the latter.
macro_rules! registry {
    ($d:tt $($(#[$about:meta])* $variant:ident($module:ident) = $profile:expr;)*) => {
        /// A game of the match-3 family. As text it is its name in lower case.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Variant {
            $($(#[$about])* $variant,)*
        }

        impl Variant {
            /// Every game.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
            pub(crate) const NAMES: &[&str] = &[$(stringify!($module)),*];

            pub(crate) const fn profile(self) -> Profile {
                match self {
                    $(Self::$variant => $profile,)*
                }
            }
        }

        /// Evaluates an expression in which `alias` names a game's module in `layer`.
        macro_rules! in_module_of {
            ($d game:expr, $d layer:ident, |$d alias:ident| $d body:expr) => {
                match $d game {
                    $(crate::rules::Variant::$variant => {
                        use crate::$d layer::$module as $d alias;
                        $d body
                    })*
                }
            };
        }

        pub(crate) use in_module_of;
    };
}

registry! { $
    /// Swap two neighbours to make a run, as in Candy Crush.
    Swap(swap) = Profile {
        form: MoveForm::Swap, noun: "swap", fewest: 3, scoring: Scoring::Chains, has_runs: true
    };
    /// Tap a group of one colour to remove it, as in SameGame.
    Collapse(collapse) = Profile {
        form: MoveForm::Cell, noun: "move", fewest: 2, scoring: Scoring::SAME_GAME, has_runs: false
    };
}

impl Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize])
    }
}

impl FromStr for Variant {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        choice_named(text, Self::NAMES, "a game").map(|index| Self::ALL[index])
    }
}
