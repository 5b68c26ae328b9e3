//! Which rows of weights an afterstate selects, and which hidden unit each is added to.

use serde::{Deserialize, Serialize};

use super::windows::{CLASSES, Classes, WINDOWS};
use crate::board::Tile;
use crate::engine::Observation;
use crate::rules::Level;

/// A part is anything but a plain candy: a tile by its code, with 0 for a cell that is yet to be
/// filled, or one to three layers of jelly. Any [further](Shape::further_parts) follow these.
const PARTS: usize = 19;
const FIRST_JELLY: usize = 16;
/// A tile's contents are a part too, and those from this one on are alike.
const CONTENTS: usize = 7;
const COLOURS: usize = 16;
/// The cells that a part is shown to, beside those of its row and its column.
const NEIGHBOURHOOD: usize = 9;
/// The units that belong to the whole board. The first is added to every cell's.
pub(super) const GLOBAL_UNITS: usize = 3;
/// A goal's need and a gauge are each shown as so many ramps, every one twice as steep as the last.
const RAMPS: usize = 7;
const GAUGES: usize = 4;
/// Features of the whole board that are on or off: one always on, and one for chocolate.
const FLAGS: usize = 2;

/// What the number and the order of the weights depend on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Shape {
    pub(super) rows: usize,
    pub(super) columns: usize,
    /// Whether odd rows, and whether odd columns, have other neighbours than even ones.
    pub(super) staggered: [bool; 2],
    /// What each goal needs at the start.
    pub(super) goals: Vec<u64>,
    /// If tiles have contents or codes past a blocker's, a part for each of those.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(super) further_parts: u8,
}

fn is_zero(count: &u8) -> bool {
    *count == 0
}

impl Shape {
    pub(super) const MOST_CELLS: usize = 4096;

    pub(super) fn further_parts_of(level: &Level) -> u8 {
        match (level.highest_code() + 1 - FIRST_JELLY as u8, level.highest_contents()) {
            (0, 0) => 0,
            (codes, _) => codes + CONTENTS as u8,
        }
    }

    pub(super) fn is_within_limits(&self) -> bool {
        let cells = self.rows.saturating_mul(self.columns);
        (1..=Self::MOST_CELLS).contains(&cells) && self.goals.len() <= Self::MOST_CELLS
    }
}

/// What counts in an afterstate's value and cannot be seen in it.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    pub(super) moves_left: u64,
    /// Whether the move removed chocolate, which then does not spread.
    pub(super) hit_chocolate: bool,
    /// The game's own guess at how far off a win is.
    pub(super) distance: f32,
}

/// Where each table of weights begins, and each kind of unit.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub(super) shape: Shape,
    parts: usize,
    colours: usize,
    near: usize,
    lines: usize,
    pub(super) placed: usize,
    globals: usize,
    pub(super) biases: usize,
    /// A row for each cell, and then for each global unit.
    pub(super) outputs: usize,
    pub(super) weights: usize,
    first_line: usize,
    pub(super) first_global: usize,
}

impl Layout {
    pub(super) fn of(shape: Shape) -> Self {
        let Shape { rows, columns, staggered, .. } = shape;
        let (cells, copies) = (rows * columns, if staggered.contains(&true) { 2 } else { 1 });
        let colours = copies * WINDOWS.len() * CLASSES;
        let near = colours + COLOURS;
        let parts = PARTS + usize::from(shape.further_parts);
        let lines = near + parts * NEIGHBOURHOOD;
        let placed = lines + parts * 2;
        let globals = placed + cells * parts * GLOBAL_UNITS;
        let biases = globals + (FLAGS + (GAUGES + shape.goals.len()) * RAMPS) * GLOBAL_UNITS;
        let outputs = biases + cells;
        let (weights, first_line) = (outputs + cells + GLOBAL_UNITS, (rows + 2) * (columns + 2));
        let first_global = first_line + rows + columns;
        Self {
            shape,
            parts,
            colours,
            near,
            lines,
            placed,
            globals,
            biases,
            outputs,
            weights,
            first_line,
            first_global,
        }
    }

    /// The part of a tile with this code. One that has none of its own passes for a blocker.
    #[inline(always)]
    fn part_of(&self, code: u8) -> usize {
        let further = usize::from(code).checked_sub(FIRST_JELLY).map(|it| PARTS + CONTENTS + it);
        further.filter(|&part| part < self.parts).unwrap_or(usize::from(code).min(FIRST_JELLY - 1))
    }

    pub(super) fn units(&self) -> usize {
        self.first_global + GLOBAL_UNITS
    }

    /// The units of a cell, its row and its column. Those of the cells have a margin.
    #[inline(always)]
    pub(super) fn units_of(&self, row: usize, column: usize) -> [usize; 3] {
        let Shape { rows, columns, .. } = self.shape;
        [
            (row + 1) * (columns + 2) + column + 1,
            self.first_line + row,
            self.first_line + rows + column,
        ]
    }
}

/// An afterstate, as the network reads it.
pub(super) struct Features<'a> {
    pub(super) layout: &'a Layout,
    pub(super) seen: &'a Observation,
    pub(super) context: Context,
    pub(super) classes: &'a Classes,
}

impl Features<'_> {
    /// The rows that every cell has: those of its windows, its colour and its place.
    #[inline(always)]
    pub(super) fn of_cell(&self, row: usize, column: usize) -> [usize; WINDOWS.len() + 2] {
        let Shape { columns, staggered: [by_row, by_column], .. } = self.layout.shape;
        let is_odd = (row & usize::from(by_row)) | (column & usize::from(by_column));
        let (cell, mut rows) = (row * columns + column, [0; WINDOWS.len() + 2]);
        for (window, selected) in rows[..WINDOWS.len()].iter_mut().enumerate() {
            let table = (is_odd * WINDOWS.len() + window) * CLASSES;
            *selected = table + self.classes.of(window, row, column);
        }
        let colour = self.seen.colours[cell];
        // Where there are shots, a colour matters only by which of them has it.
        let colour = match self.seen.gauges.shots.as_deref() {
            Some([shot, ..]) => usize::from(Observation::narrow(shot.number()) == colour),
            Some([]) => 2,
            None => usize::from(colour).min(COLOURS - 1),
        };
        rows[WINDOWS.len()] = self.layout.colours + colour;
        rows[WINDOWS.len() + 1] = self.layout.biases + cell;
        rows
    }

    /// Calls `link` with each other unit, row and factor.
    #[inline(always)]
    pub(super) fn for_each_link(&self, link: &mut impl Link) {
        let (Observation { colours, tiles, contents, jelly, needed, gauges, .. }, layout) =
            (self.seen, self.layout);
        for row in 0..layout.shape.rows {
            for column in 0..layout.shape.columns {
                let cell = row * layout.shape.columns + column;
                if (tiles[cell] != 0 || colours[cell] == 0) && tiles[cell] != Tile::Hole.code() {
                    self.part(layout.part_of(tiles[cell]), row, column, link);
                }
                if let Some(&held @ 1..) = contents.get(cell).filter(|_| layout.parts > PARTS) {
                    let part = PARTS + usize::from(held).min(CONTENTS) - 1;
                    self.part(part.min(layout.parts - 1), row, column, link);
                }
                if jelly[cell] != 0 {
                    self.part(FIRST_JELLY + usize::from(jelly[cell].min(3) - 1), row, column, link);
                }
            }
        }
        self.global(layout.globals, 1.0, link);
        if self.context.hit_chocolate {
            self.global(layout.globals + GLOBAL_UNITS, 1.0, link);
        }
        let shown = [
            self.context.moves_left as f32 / 32.0,
            gauges.clock.unwrap_or(0) as f32 / 256.0,
            f32::from(gauges.multiplier.unwrap_or(0)) / 8.0,
            gauges.fired.unwrap_or(0) as f32 / 16.0,
        ];
        for (index, share) in shown.into_iter().enumerate() {
            self.ramps(index, share, link);
        }
        for (goal, (&needed, &whole)) in needed.iter().zip(&layout.shape.goals).enumerate() {
            self.ramps(GAUGES + goal, needed as f32 / (2.0 * whole.max(1) as f32), link);
        }
    }

    #[inline(always)]
    fn part(&self, part: usize, row: usize, column: usize, link: &mut impl Link) {
        let (layout, stride) = (self.layout, self.layout.shape.columns + 2);
        let [own, of_row, of_column] = layout.units_of(row, column);
        for place in 0..NEIGHBOURHOOD {
            let unit = own - stride - 1 + place / 3 * stride + place % 3;
            link.link(unit, layout.near + part * NEIGHBOURHOOD + place, 1.0);
        }
        link.link(of_row, layout.lines + 2 * part, 1.0);
        link.link(of_column, layout.lines + 2 * part + 1, 1.0);
        if part != 0 {
            let cell = row * layout.shape.columns + column;
            self.global(layout.placed + (cell * layout.parts + part) * GLOBAL_UNITS, 1.0, link);
        }
    }

    #[inline(always)]
    fn ramps(&self, index: usize, share: f32, link: &mut impl Link) {
        for ramp in 0..if share > 0.0 { RAMPS } else { 0 } {
            let first = self.layout.globals + (FLAGS + index * RAMPS + ramp) * GLOBAL_UNITS;
            self.global(first, (share * (1 << ramp) as f32).min(1.0), link);
        }
    }

    #[inline(always)]
    fn global(&self, first: usize, factor: f32, link: &mut impl Link) {
        for unit in 0..GLOBAL_UNITS {
            link.link(self.layout.first_global + unit, first + unit, factor);
        }
    }
}

/// What is done where a row of weights, times a factor, feeds a unit.
pub(super) trait Link {
    fn link(&mut self, unit: usize, row: usize, factor: f32);
}
