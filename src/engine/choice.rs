//! Which engine plays a level. Nothing else decides that.

use std::sync::Arc;

use super::Engine;
use super::bare::BareEngine;
use super::grid::{Chance, GridEngine, Referee};
use super::groups::GroupsEngine;
use crate::board::Board;
use crate::kernels::{self, packed::Layout};
use crate::rules::{
    Cascade, Crush, Gravity, Level, Scoring, Spawner, Standing, Start, Variant, in_module_of,
};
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
    /// Whole games of random moves, of which only the totals matter.
    Playouts,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EngineKind {
    Grid,
    /// The bare rule on a board of any size.
    Columns,
    /// Swaps on a board in each lane of a vector.
    Packed,
    /// Collapse on bit planes.
    Groups,
}

impl EngineKind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Grid => "grid",
            Self::Columns => "columns",
            Self::Packed => "packed",
            Self::Groups => "groups",
        }
    }
}

/// Every engine plays the same game, but each breaks a search's ties in its own way. So where a
/// seed decides a search, a change here changes results.
pub(crate) fn choose(level: &Level, task: Task) -> EngineKind {
    let (rules, is_dealt) = (&level.rules, matches!(level.start, Start::Random(_)));
    let is_plain = level.is_plain()
        && rules.gravity == Gravity::Past
        && !rules.specials
        && rules.watchdog.is_none();
    match (rules.game, &rules.spawner, task) {
        _ if !is_plain => EngineKind::Grid,
        (Variant::Swap, Spawner::None, Task::Step | Task::Search | Task::Count)
            if rules.crush == Crush::LowestFirst && !is_dealt =>
        {
            EngineKind::Columns
        }
        _ if rules.crush != Crush::Together => EngineKind::Grid,
        (Variant::Swap, Spawner::None, Task::Step) if !is_dealt => EngineKind::Columns,
        (Variant::Swap, Spawner::None, Task::Search | Task::Count)
            if !is_dealt || task == Task::Count =>
        {
            if can_pack(level) { EngineKind::Packed } else { EngineKind::Columns }
        }
        (Variant::Swap, Spawner::Uniform { .. }, Task::Playouts)
            // A playout keeps only totals, from which no combo score can be made.
            if !matches!(rules.scoring, Scoring::Combo { .. })
                // It draws on a seed's random numbers from the first, and settling uses some up.
                && !matches!(level.start, Start::Settled(_))
                && level.resumed == Standing::default()
                && can_pack(level) =>
        {
            EngineKind::Packed
        }
        (Variant::Collapse, Spawner::None, _) if can_pack(level) => EngineKind::Groups,
        _ => EngineKind::Grid,
    }
}

fn can_pack(level: &Level) -> bool {
    let board = level.start.board();
    let fits = |colours| Layout::new(board.rows(), board.columns(), colours).is_some();
    let to_come = match (&level.start, &level.rules.spawner) {
        (Start::Random(deal), Spawner::Uniform { colours }) => deal.colours.max(*colours),
        (Start::Random(deal), _) => deal.colours,
        (_, Spawner::Uniform { colours }) => *colours,
        _ => 0,
    };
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
    let (game, scoring) = (level.rules.game, level.rules.scoring);
    let board_at_rest = || -> Result<Board> {
        in_module_of!(game, games, |rules| {
            Ok(Referee::<rules::Game>::new(level, Chance::Real, limits).start(seed)?.board())
        })
    };
    let bare = |board: &Board| BareEngine::start(board, &level.rules, kind == EngineKind::Packed);
    Ok(match (kind, &level.start) {
        (EngineKind::Grid, _) => in_module_of!(game, games, |rules| {
            Box::new(GridEngine::<rules::Game>::start(level, seed, limits)?)
        }),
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
        (_, start) => in_module_of!(level.rules.game, games, |rules| {
            GridEngine::<rules::Game>::settle(&Level { start, ..level }, seed, limits)
        }),
    }
}
