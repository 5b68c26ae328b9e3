//! A level's [`FallGraph`], walls and belts, as masks.

use super::super::Layout;
use super::super::words::Words;
use super::masks::PartMasks;
use super::permutation::Permutation;
use crate::board::{Cell, Swap, Tile};
use crate::kernels::lanes::Lanes;
use crate::rules::{FallGraph, Goal, Gravity, Level, Portal};

pub(super) struct Graph<const W: usize> {
    /// Whether a column may do anything but close up.
    pub(super) is_obstructed: bool,
    /// Whether tiles fall past fixed cells.
    pub(super) passes_fixed: bool,
    /// Whether a cell may be cut off from every entrance.
    pub(super) has_slides: bool,
    /// Whether a tile might fall through an exit at which it must leave.
    pub(super) has_inner_exits: bool,
    /// The cells from which a tile can go on to the next below.
    pub(super) linked: [u64; W],
    pub(super) entrances: [u64; W],
    pub(super) exits: [u64; W],
    /// The cell of each cannon.
    pub(super) cannons: Vec<[u64; W]>,
    /// The cells into which a tile can slide from the left, and from the right.
    pub(super) slides: [[u64; W]; 2],
    /// The cells that have no wall on their right, and those that have none above.
    pub(super) unwalled: Option<[[u64; W]; 2]>,
    pub(super) portals: Permutation<W>,
    /// The inverse of `portals`.
    pub(super) portal_sources: Permutation<W>,
    pub(super) belts: Permutation<W>,
    /// In the order of their entrances.
    pub(super) chutes: Vec<Chute<W>>,
    /// For each place, the column of its chute's entrance.
    feeders: [[u8; 64]; W],
    /// The cells that lie beyond the most portals, then those beyond one fewer, and so on.
    pub(super) stages: Vec<[u64; W]>,
    /// Each cell's way out, in reading order, if a goal counts what leaves.
    pub(super) descents: Vec<Descent<W>>,
}

/// The cells that one entrance feeds.
pub(super) struct Chute<const W: usize> {
    pub(super) cells: [u64; W],
    /// The entrance is the highest of these that is not fixed.
    pub(super) head: [u64; W],
}

pub(super) struct Descent<const W: usize> {
    pub(super) cells: [u64; W],
    /// How far from the nearest exit it ends.
    pub(super) detour: u64,
}

impl<const W: usize> Graph<W> {
    pub(super) fn of(level: &Level, layout: &Layout, parts: &PartMasks) -> Self {
        let (board, fixtures, graph) =
            (level.start.board(), &level.rules.fixtures, FallGraph::of(level));
        let is_around = level.rules.gravity == Gravity::Around;
        let has_fixed = !parts.fixed.is_empty() || board.unusual_tiles().any(|it| it == Tile::Hole);
        let is_obstructed = has_fixed || !fixtures.is_empty();
        let has_slides = is_around && is_obstructed;
        let below = |cell: Cell| Cell::new(cell.row + 1, cell.column);
        let is_linked = |cell| match is_around {
            true => {
                graph.downstream(cell) == Some(below(cell)) && graph.portal_from(cell).is_none()
            }
            false => board.contains(below(cell)) && !graph.is_walled(cell, below(cell)),
        };
        let can_leave = !parts.leaving.is_empty();
        let exits: Vec<Cell> = board.cells().filter(|&it| can_leave && graph.is_exit(it)).collect();
        let slides = if has_slides { graph.slides() } else { Vec::new() };
        let slides_from = |is_left: bool| {
            let sided = slides.iter().filter(|it| (it.from.column < it.to.column) == is_left);
            layout.mask_of(sided.map(|slide| slide.to))
        };
        let unwalled = || {
            let has_none = |wall| !fixtures.walls.contains(&wall);
            let is_clear_above = |Cell { row, column }| {
                row == 0 || has_none(Swap::below(Cell::new(row - 1, column)))
            };
            [layout.mask(|cell| has_none(Swap::right_of(cell))), layout.mask(is_clear_above)]
        };
        let portals = || fixtures.portals.iter();
        let belts =
            fixtures.belts.iter().flat_map(|belt| belt.iter().zip(belt.iter().cycle().skip(1)));
        let entrances = graph.entrances();
        let mut feeders = [[0; 64]; W];
        let chute = |&entrance: &Cell| {
            let column = layout.mask_of(graph.column(entrance.column));
            let cells = if is_around { layout.mask_of(graph.chute(entrance)) } else { column };
            let head = if is_around { layout.mask_of([entrance]) } else { column };
            for place in Words(cells).places() {
                feeders.as_flattened_mut()[place] = entrance.column as u8;
            }
            Chute { cells, head }
        };
        let chutes = entrances.iter().map(chute).collect();
        let descent = |cell: Cell| {
            let cells = graph.descent(cell);
            let end = cells.last().unwrap_or(&cell);
            let away = |exit: &Cell| exit.row.abs_diff(end.row) + exit.column.abs_diff(end.column);
            let detour = exits.iter().map(away).min().unwrap_or(0) as u64;
            Descent { cells: layout.mask_of(cells.iter().copied()), detour }
        };
        let counts_exits = level.goals().any(Goal::counts_exits);
        Self {
            is_obstructed,
            passes_fixed: has_fixed && !is_around,
            has_slides,
            has_inner_exits: exits.iter().any(|&exit| graph.downstream(exit).is_some()),
            linked: layout.mask(is_linked),
            entrances: layout.mask_of(entrances.iter().copied()),
            exits: layout.mask_of(exits.iter().copied()),
            cannons: fixtures.cannons.iter().map(|cannon| layout.mask_of([cannon.cell])).collect(),
            slides: [true, false].map(slides_from),
            unwalled: (!fixtures.walls.is_empty()).then(unwalled),
            portals: Permutation::of(layout, portals().map(|&Portal { from, to }| [from, to])),
            portal_sources: Permutation::of(
                layout,
                portals().map(|&Portal { from, to }| [to, from]),
            ),
            belts: Permutation::of(layout, belts.map(|(&from, &to)| [from, to])),
            chutes,
            feeders,
            stages: if fixtures.portals.is_empty() { vec![[!0; W]] } else { stages(graph, layout) },
            descents: board.cells().filter(|_| counts_exits).map(descent).collect(),
        }
    }

    /// The column of the entrance that feeds a cell.
    #[inline(always)]
    pub(super) fn column_feeding(&self, cell: Words<u64, W>) -> usize {
        cell.places().next().map_or(0, |place| self.feeders.as_flattened()[place].into())
    }

    /// Some cells of the column of the entrance that feeds each lane's cell.
    #[inline(always)]
    pub(super) fn entrance_of<V: Lanes>(&self, cell: Words<V, W>) -> Words<V, W> {
        if self.portals.is_empty() {
            return cell;
        }
        let mut entrance = Words::none();
        for chute in &self.chutes {
            let is_fed = (cell & Words::splat(chute.cells)).has_any();
            entrance = entrance | Words::splat(chute.head).within(is_fed);
        }
        entrance
    }
}

fn stages<const W: usize>(graph: FallGraph, layout: &Layout) -> Vec<[u64; W]> {
    let mut stages: Vec<Vec<Cell>> = Vec::new();
    for entrance in graph.entrances() {
        let mut portals = 0;
        for cell in graph.chute(entrance) {
            stages.resize(stages.len().max(portals + 1), Vec::new());
            stages[portals].push(cell);
            portals += usize::from(graph.portal_from(cell).is_some());
        }
    }
    stages.into_iter().rev().map(|cells| layout.mask_of(cells)).collect()
}
