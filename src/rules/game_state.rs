//! What a game in progress holds besides its board.

use serde::{Deserialize, Serialize};

use super::{Ending, Jelly};
use crate::board::Colour;

/// What a game in progress holds besides its board. A part that is left out starts afresh.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct GameState {
    /// The moves played.
    pub(crate) played: u64,
    /// What each goal still needs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) needed: Vec<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) jelly: Option<Jelly>,
    /// How many of the level's ingredients have come in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) entered: Option<u16>,
    /// The swaps until each cannon can fire again.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) cannons: Vec<u16>,
    /// An ending that the board does not show.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) halt: Option<Ending>,
    /// What each column has spawned, if the spawner needs to know.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) spawned: Vec<History>,
    /// The state of the game's random numbers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) random: Option<u64>,
    #[serde(skip_serializing_if = "Gauges::is_empty")]
    pub(crate) gauges: Gauges,
}

/// What a player sees beside the board. A game has only the parts that its rules need.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Gauges {
    /// In a frenzy, the ticks left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock: Option<u32>,
    /// In a frenzy, what the next move's score is multiplied by.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub multiplier: Option<u8>,
    /// In bubble, the shot that is loaded and the next, as far as there are any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shots: Option<Vec<Colour>>,
    /// Under a ceiling that comes down, the shots since it last did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fired: Option<u32>,
}

impl Gauges {
    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// What one column has spawned. In JSON it is `[last_colour, count]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "(u16, usize)", into = "(u16, usize)")]
pub(crate) struct History {
    pub(crate) last_colour: u16,
    /// The length of the present streak, or how much of a stream has been used.
    pub(crate) count: usize,
}

impl From<(u16, usize)> for History {
    fn from((last_colour, count): (u16, usize)) -> Self {
        Self { last_colour, count }
    }
}

impl From<History> for (u16, usize) {
    fn from(history: History) -> Self {
        (history.last_colour, history.count)
    }
}
