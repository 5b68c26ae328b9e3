//! Showing the positions of one level, in a shape that may be larger than its own.

use super::arrays::Frames;
use super::shape::{Shape, saturated};
use crate::board::{BoardSize, Cell, Swap, Tile};
use crate::engine::{Controller, Observation};
use crate::rules::{FallGraph, Goal, Item, Level};

/// The numbers that `fixtures` has for a cell, as in Python's enum of this name.
#[derive(Clone, Copy)]
pub(super) enum Fixture {
    Entrance,
    Exit,
    WallRight,
    WallBelow,
    PortalRow,
    PortalColumn,
    BeltRow,
    BeltColumn,
    Cannon,
    CannonWait,
}

impl Fixture {
    pub(super) const COUNT: usize = Self::CannonWait as usize + 1;

    fn at(self, cell: Cell, shape: &Shape) -> usize {
        (cell.row * shape.columns + cell.column) * Self::COUNT + self as usize
    }
}

pub(super) struct Observer {
    pub(super) shape: Shape,
    /// That of the level's own board.
    pub(super) size: BoardSize,
    /// These two are as they are shown, but for the cannons' waits.
    goals: Vec<u8>,
    fixtures: Vec<u8>,
    /// Where each cannon's wait is shown.
    waits: Vec<usize>,
}

impl Observer {
    pub(super) fn new(level: &Level, shape: Shape) -> Self {
        let cannons = level.rules.fixtures.cannons.iter();
        Self {
            size: level.start.board().size(),
            goals: level.goals().flat_map(goal_codes).collect(),
            fixtures: if shape.has_fixtures { fixtures(level, &shape) } else { Vec::new() },
            waits: cannons.map(|cannon| Fixture::CannonWait.at(cannon.cell, &shape)).collect(),
            shape,
        }
    }

    /// Shows a game on any engine by way of its board, which no quicker way shares.
    pub(super) fn show_game(&self, out: &mut Frames, game: usize, controller: &Controller) {
        let (mut seen, state) = (Observation::default(), controller.session().state());
        seen.show(&controller.board());
        seen.jelly = state.jelly.map(|jelly| jelly.0.concat()).unwrap_or_default();
        (seen.needed, seen.cannons, seen.gauges) = (state.needed, state.cannons, state.gauges);
        self.show(out, game, &seen, controller.path());
    }

    /// Shows all but the moves left. `path` is that of a candy that is held.
    pub(super) fn show(&self, out: &mut Frames, game: usize, seen: &Observation, path: &[Cell]) {
        for (rows, cells) in [
            (&mut out.colours, &seen.colours),
            (&mut out.tiles, &seen.tiles),
            (&mut out.contents, &seen.contents),
            (&mut out.jelly, &seen.jelly),
        ] {
            rows.of(game).iter_mut().zip(cells).for_each(|(shown, &cell)| *shown = cell);
        }
        let gauges = &seen.gauges;
        match out.gauges.of(game) {
            [row, column, steps, clock, multiplier] => {
                (*row, *column) =
                    path.last().map_or((-1, -1), |at| (at.row as i64, at.column as i64));
                *steps = path.len().saturating_sub(1) as i64;
                *clock = gauges.clock.unwrap_or(0).into();
                *multiplier = gauges.multiplier.unwrap_or(1).into();
            }
            [shots @ .., fired] => {
                for (shown, colour) in shots.iter_mut().zip(gauges.shots.iter().flatten()) {
                    *shown = colour.number().into();
                }
                *fired = gauges.fired.unwrap_or(0).into();
            }
            [] => {}
        }
        self.finish(out, game, &seen.needed, seen.cannons.iter().map(|&wait| wait.into()));
    }

    /// Adds what lies beside the cells, which were shown as if there were no padding.
    pub(super) fn finish(
        &self,
        out: &mut Frames,
        game: usize,
        needed: &[u64],
        waits: impl Iterator<Item = u64>,
    ) {
        if self.size != self.shape.size() {
            for rows in [&mut out.colours, &mut out.contents, &mut out.jelly] {
                self.pad(rows.of(game), 0);
            }
            self.pad(out.tiles.of(game), Tile::Hole.code());
        }
        out.needed.of(game).iter_mut().zip(needed).for_each(|(to, &need)| *to = saturated(need));
        out.goals.of(game)[..self.goals.len()].copy_from_slice(&self.goals);
        let fixtures = out.fixtures.of(game);
        fixtures.copy_from_slice(&self.fixtures);
        for (&place, wait) in self.waits.iter().zip(waits) {
            fixtures[place] = wait.try_into().unwrap_or(u8::MAX);
        }
    }

    /// Whether [`Self::finish`] has anything to do.
    pub(super) fn shows_more_than_cells(&self) -> bool {
        self.size != self.shape.size() || !self.goals.is_empty() || self.shape.has_fixtures
    }

    /// Spreads the board's rows, from the start of `cells`, to their places.
    pub(super) fn pad(&self, cells: &mut [u8], filler: u8) {
        let (BoardSize { rows, columns }, wide) = (self.size, cells.len() / self.shape.rows);
        let narrow = wide / self.shape.columns * columns;
        cells[rows * wide..].fill(filler);
        for row in (0..rows).rev() {
            cells.copy_within(row * narrow..(row + 1) * narrow, row * wide);
            cells[row * wide..][narrow..wide].fill(filler);
        }
    }
}

/// Its kind, as in Python's `Goal`, and the colour or the part that it counts.
fn goal_codes(goal: Goal) -> [u8; 2] {
    match goal {
        Goal::Score(_) => [1, 0],
        Goal::Collect(Item::Colour(colour), _) => [2, colour.number() as u8],
        Goal::Collect(Item::Striped, _) => [3, 0],
        Goal::Collect(Item::Bomb, _) => [4, 0],
        Goal::Collect(Item::ColourBomb, _) => [5, 0],
        Goal::Collect(Item::Part(part), _) => [6, part.code],
        Goal::Clear(part) => [7, part.code],
        Goal::ClearJelly => [8, 0],
    }
}

/// A board with fixtures has under 255 cells a side.
fn fixtures(level: &Level, shape: &Shape) -> Vec<u8> {
    let (own, graph) = (&level.rules.fixtures, FallGraph::of(level));
    let mut shown = vec![0; shape.rows * shape.columns * Fixture::COUNT];
    let mut set =
        |fixture: Fixture, cell, value: usize| shown[fixture.at(cell, shape)] = value as u8;
    graph.entrances().into_iter().for_each(|cell| set(Fixture::Entrance, cell, 1));
    for cell in level.start.board().cells() {
        set(Fixture::Exit, cell, graph.is_exit(cell).into());
        set(Fixture::WallRight, cell, own.walls.contains(&Swap::right_of(cell)).into());
        set(Fixture::WallBelow, cell, own.walls.contains(&Swap::below(cell)).into());
    }
    for portal in &own.portals {
        set(Fixture::PortalRow, portal.from, portal.to.row + 1);
        set(Fixture::PortalColumn, portal.from, portal.to.column + 1);
    }
    for belt in &own.belts {
        for (&cell, next) in belt.iter().zip(belt.iter().cycle().skip(1)) {
            set(Fixture::BeltRow, cell, next.row + 1);
            set(Fixture::BeltColumn, cell, next.column + 1);
        }
    }
    for cannon in &own.cannons {
        set(Fixture::Cannon, cannon.cell, usize::from(cannon.tile.code()) + 1);
    }
    shown
}
