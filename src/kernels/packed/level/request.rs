//! A request to play whole games, and its results.

use super::PackedState;
use super::compiled::Compiled;
use super::deal::Dealer;
use super::policy::LanePolicy;
use crate::board::Swap;
use crate::rules::{Cascade, Effect, Ending, Score};
use crate::{Limits, Result, Seed};

type Watcher<'a> = &'a mut dyn FnMut(&PlayedSwap) -> Result<()>;

/// Games to be played.
pub(crate) struct GamesRequest<'a> {
    pub(crate) seeds: &'a [Seed],
    pub(crate) policy: LanePolicy,
    pub(crate) max_swaps: u64,
    /// The first position of a game, by its number, where the kernel cannot deal it.
    pub(crate) start: &'a dyn Fn(usize) -> Result<PackedState>,
    /// Sees each game's swaps in order, but the games in any.
    pub(crate) watch: Option<Watcher<'a>>,
    pub(crate) limits: &'a Limits,
}

/// One swap of a game.
pub(crate) struct PlayedSwap {
    pub(crate) game: usize,
    /// How many swaps came before it.
    pub(crate) index: u64,
    pub(crate) choices: usize,
    pub(crate) swap: Swap,
    pub(crate) effect: Effect,
}

/// How a game went.
#[derive(Clone, Copy)]
pub(crate) struct Totals {
    pub(crate) ending: Ending,
    pub(crate) swaps: u64,
    pub(crate) score: Score,
    /// All cascades added up, from which no combo score can be made.
    pub(crate) crushed: Cascade,
    pub(crate) deepest: u64,
    pub(crate) progress: u64,
    pub(crate) rescues: u64,
    /// The legal swaps that there were before each that was played.
    pub(crate) choices: u64,
}

pub(super) struct Games<'a, const W: usize, const P: usize> {
    pub(super) level: &'a Compiled<W, P>,
    pub(super) dealer: Option<&'a Dealer<W, P>>,
    pub(super) request: GamesRequest<'a>,
    /// A game that is declined has none.
    pub(super) totals: Vec<Option<Totals>>,
}
