//! Labelled regions of a board, for pictures.

use std::ops::Range;

use super::Reduction;
use super::circuit::Part;
use super::layout::Strip;
use crate::board::Cell;

/// What a [`Landmark`] marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LandmarkKind {
    /// The three columns in which a swap sets a variable.
    Variable,
    /// A literal's wire or the verdict wire. It is a staircase between opposite corners of its
    /// rectangle, so the rectangles of different wires overlap.
    Wire,
    /// The stretch of a literal's wire that satisfies the clause above it.
    Tap,
    /// The candies that a tap lines up. Under lowest-first an empty clause has none, and no landmark.
    Clause,
    /// The one cell on which the lemon drop lands if the formula is satisfied.
    LemonSquare,
}

/// A labelled rectangle on the board as it stands before the first swap.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Landmark {
    /// What it marks.
    pub kind: LandmarkKind,
    /// Its name, such as `x3`, `x3 = false` or `clause 2`. Numbers count from 1, as in DIMACS.
    pub label: String,
    /// The top left cell.
    pub top_left: Cell,
    /// The bottom right cell, which is part of the rectangle.
    pub bottom_right: Cell,
    /// The rows of its first strip in its first column, and in its last.
    pub(crate) ends: [Range<usize>; 2],
}

impl Reduction {
    /// Every variable, wire, tap and clause, and the lemon square if there is one.
    pub fn landmarks(&self) -> Vec<Landmark> {
        let mut landmarks = Vec::new();
        for (part, linked) in self.circuit.parts() {
            let strips = self.layout.strips(part, &linked);
            let kind = match part {
                Part::Variable(_) => LandmarkKind::Variable,
                Part::Wire(_) | Part::Verdict => LandmarkKind::Wire,
                Part::Clause(_) => LandmarkKind::Clause,
            };
            landmarks.extend(self.around(&strips, kind, part.to_string()));
            if let Part::Wire(_) = part {
                for clause in linked {
                    let columns = self.layout.clause_columns(clause);
                    let first_in = |column| strips.partition_point(|strip| strip.column < column);
                    let tap = &strips[first_in(columns.start)..first_in(columns.end)];
                    let label = format!("{part} taps {}", Part::Clause(clause));
                    landmarks.extend(self.around(tap, LandmarkKind::Tap, label));
                }
            }
        }
        landmarks.extend(self.lemon_square().map(|cell| Landmark {
            kind: LandmarkKind::LemonSquare,
            label: "lemon square".into(),
            top_left: cell,
            bottom_right: cell,
            ends: [(); 2].map(|()| cell.row..cell.row + 1),
        }));
        landmarks
    }

    /// The gadgets' candies that have a background colour, as runs: each a column and its heights.
    pub(crate) fn written_background(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        self.strips().flat_map(|Strip { column, mut height, candies }| {
            let runs = candies.split(['G', 'Y', '.']).filter_map(|run| {
                let heights = height..height + run.len();
                height = heights.end + 1;
                (!run.is_empty()).then_some((column, heights))
            });
            runs.collect::<Vec<_>>()
        })
    }

    /// The smallest rectangle that holds `strips`, which run from left to right.
    fn around(&self, strips: &[Strip], kind: LandmarkKind, label: String) -> Option<Landmark> {
        let (bottom, top) = strips.iter().fold((usize::MAX, 0), |(bottom, top), strip| {
            (bottom.min(strip.height), top.max(strip.end() - 1))
        });
        let top_left = self.layout.cell(strips.first()?.column, top);
        let bottom_right = self.layout.cell(strips.last()?.column, bottom);
        let ends = [top_left.column, bottom_right.column].map(|column| {
            let strip = &strips[strips.partition_point(|strip| strip.column < column)];
            self.size().rows - strip.end()..self.size().rows - strip.height
        });
        Some(Landmark { kind, label, top_left, bottom_right, ends })
    }
}
