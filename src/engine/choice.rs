//! Which engine plays a level. Nothing else decides that.

use std::sync::Arc;

use super::bare::BareEngine;
use super::compact::CompactEngine;
use super::groups::GroupsEngine;
use super::{Court, Engine, Home, PlanesEngine};
use crate::board::Board;
use crate::kernels::lines::Lines;
use crate::kernels::{self, packed, packed::Layout};
use crate::rules::{Cascade, Crush, Gravity, Level, Spawner, Start, Variant};
use crate::{Limits, Result, Seed};

/// What is asked of an engine.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Task {
    /// Moves one by one, each of which may be watched.
    Step,
    Count,
    Search,
    /// Whole games of any player.
    Play,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EngineKind {
    Grid,
    /// The bare rule on a board of any size.
    Columns,
    /// The bare rule on a board in each lane of a vector.
    Packed,
    /// Swaps under any rules, on bit planes.
    Planes,
    /// Collapse on bit planes.
    Groups,
    /// A game's own small state: all of slide, drag and bubble, and plain hex and shift.
    Compact,
}

impl EngineKind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Grid => "grid",
            Self::Columns => "columns",
            Self::Packed => "packed",
            Self::Planes => "planes",
            Self::Groups => "groups",
            Self::Compact => "compact",
        }
    }
}

/// Every engine plays the same game, but each breaks a search's ties in its own way. So where a
/// seed decides a search, a change here changes results.
pub(crate) fn choose(level: &Level, task: Task) -> EngineKind {
    let (rules, is_dealt) = (&level.rules, matches!(level.start, Start::Random(_)));
    let has_plain_rules =
        rules.gravity == Gravity::Past && !rules.specials && rules.watchdog.is_none();
    let general = || {
        if task != Task::Step && packed::suits(level) {
            EngineKind::Planes
        } else {
            Home::of(rules.game).kind
        }
    };
    match (rules.game, &rules.spawner, task) {
        _ if !has_plain_rules => general(),
        (Variant::Swap, Spawner::None, Task::Step | Task::Search | Task::Count)
            if rules.crush == Crush::LowestFirst && level.is_plain() && !is_dealt =>
        {
            EngineKind::Columns
        }
        _ if rules.crush != Crush::Together => general(),
        (Variant::Hex | Variant::Shift, ..) if Lines::suits(level) => EngineKind::Compact,
        _ if !level.is_plain() => general(),
        (Variant::Swap, Spawner::None, Task::Step) if !is_dealt => EngineKind::Columns,
        (Variant::Swap, Spawner::None, Task::Search | Task::Count)
            if !is_dealt || task == Task::Count =>
        {
            if can_pack(level) {
                EngineKind::Packed
            } else {
                EngineKind::Columns
            }
        }
        (Variant::Collapse, Spawner::None, _) if can_pack(level) => EngineKind::Groups,
        _ => general(),
    }
}

fn can_pack(level: &Level) -> bool {
    let board = level.start.board();
    let fits = |colours| Layout::new(board.rows(), board.columns(), colours).is_some();
    let to_come = if let Start::Random(deal) = &level.start { deal.colours } else { 0 };
    // The size comes first, since listing the colours of a huge board takes time.
    fits(to_come)
        && match board.colours()[..] {
            // Colours can be numbered anew only if all are known.
            [.., highest] if to_come > 0 => fits(highest.number()),
            ref all => fits(all.len() as u16),
        }
}

/// The first position of the game with this seed, on an engine that was chosen for the level.
pub(crate) fn start(
    kind: EngineKind,
    level: &Arc<Level>,
    seed: Seed,
    limits: &Limits,
) -> Result<Box<dyn Engine>> {
    let (home, scoring) = (Home::of(level.rules.game), level.rules.scoring);
    let at_home = || (home.start)(level, seed, limits);
    let board_at_rest = || at_home().map(|engine| engine.board());
    let bare = |board: &Board| BareEngine::start(board, &level.rules, kind == EngineKind::Packed);
    Ok(match (kind, &level.start) {
        _ if kind == home.kind => at_home()?,
        (EngineKind::Compact, _) => {
            let first = at_home()?;
            Box::new(CompactEngine::<Lines>::at(
                level,
                &first.board(),
                &first.standing(),
                seed,
                limits,
            )?)
        }
        (EngineKind::Planes, _) => Box::new(PlanesEngine::start(&Court::new(level, limits), seed)?),
        (EngineKind::Groups, _) => Box::new(GroupsEngine::new(&board_at_rest()?, scoring)),
        (_, Start::Random(_)) => Box::new(bare(&board_at_rest()?)?),
        (_, Start::Board(board)) => Box::new(bare(board)?),
        (_, Start::Settled(board)) => {
            let mut board = board.clone();
            kernels::bring_to_rest_under(&mut board, level.rules.crush)?;
            Box::new(bare(&board)?)
        }
    })
}

/// Plays rounds on a level's first board until one finds no run.
pub(crate) fn settle(level: Level, seed: Seed, limits: &Limits) -> Result<(Board, Cascade)> {
    match (choose(&level, Task::Step), level.start) {
        (EngineKind::Columns, Start::Board(mut board)) => {
            kernels::settle_under(&mut board, level.rules.crush).map(|cascade| (board, cascade))
        }
        (EngineKind::Columns, Start::Settled(mut board)) => {
            kernels::bring_to_rest_under(&mut board, level.rules.crush)
                .map(|()| (board, Cascade::default()))
        }
        (_, start) => (Home::of(level.rules.game).settle)(Level { start, ..level }, seed, limits),
    }
}
