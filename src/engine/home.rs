//! The engine on which each game can be played under all its rules.

use std::sync::Arc;

use super::compact::{self, CompactEngine};
use super::grid::{self, GridEngine, RandomBoard};
use super::{Engine, EngineKind, drag};
use crate::board::Board;
use crate::games::rulebook::Standalone;
use crate::games::{self, Mechanics};
use crate::rules::{Cascade, Deal, Level, Rules, Variant};
use crate::{Limits, Result, Seed};

type Start = fn(&Arc<Level>, Seed, &Limits) -> Result<Box<dyn Engine>>;
type Settle = fn(Level, Seed, &Limits) -> Result<(Board, Cascade)>;

/// A game's own engine. Those that are quicker for some rules start from what it deals.
pub(crate) struct Home {
    pub(super) kind: EngineKind,
    /// The first position of the game with this seed.
    pub(super) start: Start,
    /// What the level's first board settles to.
    pub(super) settle: Settle,
    pub(crate) deal: fn(&Rules, &Deal, Seed, &Limits) -> Result<RandomBoard>,
}

impl Home {
    pub(crate) fn of(game: Variant) -> Self {
        match game {
            Variant::Swap => Self::grid::<games::swap::Game>(),
            Variant::Collapse => Self::grid::<games::collapse::Game>(),
            Variant::Hex => Self::grid::<games::hex::Game>(),
            Variant::Shift => Self::grid::<games::shift::Game>(),
            Variant::Slide => Self::compact::<games::slide::Game>(boxed::<games::slide::Game>),
            Variant::Drag => Self::compact::<games::drag::Game>(drag::start),
            Variant::Bubble => Self::compact::<games::bubble::Game>(boxed::<games::bubble::Game>),
        }
    }

    fn grid<G: Mechanics>() -> Self {
        Self {
            kind: EngineKind::Grid,
            start: |level, seed, limits| Ok(Box::new(GridEngine::<G>::start(level, seed, limits)?)),
            settle: |level, seed, limits| GridEngine::<G>::settle(&level, seed, limits),
            deal: |rules, deal, seed, limits| grid::deal_board::<G>(rules.game, deal, seed, limits),
        }
    }

    fn compact<R: Standalone>(start: Start) -> Self {
        Self {
            kind: EngineKind::Compact,
            start,
            settle: compact::settle::<R>,
            deal: compact::deal_board::<R>,
        }
    }
}

fn boxed<R: Standalone>(
    level: &Arc<Level>,
    seed: Seed,
    limits: &Limits,
) -> Result<Box<dyn Engine>> {
    Ok(Box::new(CompactEngine::<R>::start(level, seed, limits)?))
}
