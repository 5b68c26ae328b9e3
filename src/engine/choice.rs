//! Which engine plays a level. Nothing else decides that.

use std::sync::Arc;

use super::backend::Backend;
use super::bare::BareBackend;
use super::compact::{self, CompactBackend};
use super::drag::DragBackend;
use super::grid::{self, GridBackend, RandomBoard};
use super::groups::GroupsBackend;
use super::planes::PlanesBackend;
use crate::board::Board;
use crate::games::{bubble, collapse, drag, hex, shift, slide, swap};
use crate::kernels::lines::Lines;
use crate::kernels::{self, packed, packed::Layout};
use crate::rules::{Cascade, Crush, Deal, Gravity, Level, Rules, Spawner, Start, Variant};
use crate::{Limits, Result, Seed};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Engine {
    /// The bare rule on a board in each lane of a vector.
    Packed,
    /// The bare rule on a board of any size.
    Columns,
    /// Swaps under any rules, on bit planes.
    Planes,
    /// Collapse on bit planes.
    Groups,
    /// A game's own small state: all of slide, drag and bubble, and plain hex and shift.
    Compact,
    Grid,
}

/// Evaluates one expression with a game's type on the grid, or another with its compact type.
macro_rules! by_game {
    ($game:expr, |$type:ident| $on_grid:expr, $compact:expr) => {
        by_game!(@each $game, $type, $on_grid, $compact,
            [Swap: swap::SwapGame, Collapse: collapse::CollapseGame, Hex: hex::HexGame, Shift: shift::ShiftGame],
            [Slide: slide::SlideGame, Drag: drag::DragGame, Bubble: bubble::BubbleGame])
    };
    (@each $game:expr, $type:ident, $on_grid:expr, $compact:expr,
        [$($grid_name:ident: $grid_type:ty),*], [$($name:ident: $own_type:ty),*]) => {
        match $game {
            $(Variant::$grid_name => { type $type = $grid_type; $on_grid })*
            $(Variant::$name => { type $type = $own_type; $compact })*
        }
    };
}

impl Engine {
    /// The engines that can play a level, the quickest first. All play the same game for a seed.
    pub(super) fn all_for(level: &Level) -> impl Iterator<Item = Self> {
        let all =
            [Self::Packed, Self::Columns, Self::Planes, Self::Groups, Self::Compact, Self::Grid];
        all.into_iter().filter(|engine| engine.suits(level))
    }

    pub(super) fn for_level(level: &Level) -> Self {
        Self::all_for(level).next().expect("a valid level suits some engine")
    }

    fn suits(self, level: &Level) -> bool {
        let rules = &level.rules;
        let is_on_grid = !matches!(rules.game, Variant::Slide | Variant::Drag | Variant::Bubble);
        let has_plain_rules = (rules.gravity, rules.crush) == (Gravity::Past, Crush::Together)
            && !rules.specials
            && rules.watchdog.is_none();
        match self {
            Self::Packed => level.is_bare() && layout_of(level).is_some(),
            Self::Columns => level.is_bare_but_for_crush(),
            Self::Planes => packed::suits(level),
            Self::Groups => {
                (rules.game, &rules.spawner) == (Variant::Collapse, &Spawner::None)
                    && has_plain_rules
                    && level.is_plain()
                    && layout_of(level).is_some()
            }
            Self::Compact if matches!(rules.game, Variant::Hex | Variant::Shift) => {
                has_plain_rules && Lines::suits(level)
            }
            Self::Compact => !is_on_grid,
            Self::Grid => is_on_grid && level.needs_planes().is_none(),
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Packed => "packed",
            Self::Columns => "columns",
            Self::Planes => "planes",
            Self::Groups => "groups",
            Self::Compact => "compact",
            Self::Grid => "grid",
        }
    }

    /// The backend of a level that suits this engine.
    pub(super) fn backend(self, level: &Arc<Level>) -> Result<Box<dyn Backend>> {
        // The quicker engines start from what the grid deals.
        let on_grid = || Self::Grid.backend(level);
        let layout = || layout_of(level).expect("the level suits the engine");
        Ok(match (self, level.rules.game) {
            (Self::Packed, _) => Box::new(BareBackend::new(level, on_grid()?, Some(layout()))),
            (Self::Columns, _) => Box::new(BareBackend::new(level, on_grid()?, None)),
            (Self::Planes, _) => Box::new(PlanesBackend::new(level)),
            (Self::Groups, _) => Box::new(GroupsBackend::new(level, on_grid()?, layout())),
            (Self::Compact, Variant::Hex | Variant::Shift) => {
                Box::new(CompactBackend::<Lines>::after(on_grid()?, level)?)
            }
            (_, Variant::Drag) => Box::new(DragBackend(CompactBackend::standalone(level)?)),
            (_, game) => by_game!(
                game,
                |G| Box::new(GridBackend::<G>::new(level)),
                Box::new(CompactBackend::<G>::standalone(level)?)
            ),
        })
    }
}

/// The layout that holds every first board of a plain level, if one does.
fn layout_of(level: &Level) -> Option<Layout> {
    let board = level.start.board();
    let with = |colours| Layout::new(board.rows(), board.columns(), colours);
    // The size comes first, since listing the colours of a huge board takes time.
    with(0)?;
    match &level.start {
        // Colours can be numbered anew only if all are known.
        Start::Random(deal) => {
            with(board.colours().last().map_or(0, |colour| colour.number()).max(deal.colours))
        }
        _ => Layout::for_board(board),
    }
}

/// A random first board of any game.
pub(crate) fn deal(rules: &Rules, deal: &Deal, seed: Seed, limits: &Limits) -> Result<RandomBoard> {
    by_game!(
        rules.game,
        |G| grid::deal_board::<G>(rules, deal, seed, limits),
        compact::deal_board::<G>(rules, deal, seed, limits)
    )
}

/// Plays rounds on a level's first board until one finds no run.
pub(crate) fn settle(level: Level, seed: Seed, limits: &Limits) -> Result<(Board, Cascade)> {
    let (is_bare, crush) = (level.is_bare_but_for_crush(), level.rules.crush);
    match level.start {
        Start::Board(mut board) if is_bare => {
            kernels::settle_under(&mut board, crush).map(|cascade| (board, cascade))
        }
        Start::Settled(mut board) if is_bare => {
            kernels::bring_to_rest_under(&mut board, crush).map(|()| (board, Cascade::default()))
        }
        _ if packed::suits(&level) => PlanesBackend::new(&level.into()).settle(seed, limits),
        _ => by_game!(
            level.rules.game,
            |G| grid::settle::<G>(&level, seed, limits),
            compact::settle::<G>(level, seed, limits)
        ),
    }
}
