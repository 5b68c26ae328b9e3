//! The premises of the induction: its table of places, and what it needs of the segments.
//!
//! The numbers here are the manual's, and are not taken from the layout. The written argument is
//! about them, so a layout that differs is not proved even if it works.

use super::script::SegmentScript;
use crate::reduction::Goal;
use crate::reduction::circuit::Part;
use crate::reduction::gadgets::{A, B, BYPASS, CLAUSE, Segment, TAP, VARIABLE};
use crate::reduction::layout::{Construction, Strip};
use crate::reduction::together::Layout;
use crate::sat::Literal;
use crate::{Error, Result};

/// Counts of variables, and of clauses, at which the layout is compared with the table. Both are
/// linear in them, so the small ones decide, and the large one guards against a change to that.
const VARIABLES: [usize; 5] = [1, 2, 3, 4, 41];
const CLAUSES: [usize; 5] = [1, 2, 3, 4, 300];
/// The height from one layer's line to the next.
const PITCH: usize = 90;
/// A layer's cells lie within these distances of its line.
const DEEPEST: usize = 28;
const HIGHEST: usize = 49;
const SINK: usize = 18;
/// The table spells these out, since a spare candy in one may break no local case.
pub(super) const TRIGGER: &str = "GY";
pub(super) const WIRE_HEAD: &str = "GY..GY";
pub(super) const LEMON_DROP: &str = "Y";

/// Gives the strips of a part that is linked to these clauses. Tests pass one that damages them.
pub(super) type Builder<'a> = &'a (dyn Fn(Layout, Part, &[usize]) -> Vec<Strip> + Sync);

pub(super) fn check(goal: Goal, build: Builder) -> Result<()> {
    check_segments()?;
    let mut sizes = VARIABLES.into_iter().flat_map(|n| CLAUSES.map(|m| Table { n, m }));
    sizes.try_for_each(|table| {
        let Table { n, m } = table;
        table.check(goal, build).map_err(|error| error.at(format!("{n} variables, {m} clauses")))
    })
}

fn check_segments() -> Result<()> {
    let delay = |segment: Segment| match SegmentScript::of(segment.strip) {
        Some(script) if script.candies() == SINK => Ok(script.delay),
        _ => Err(Error::check(format!("{} does not collapse by {SINK}", segment.strip))),
    };
    let delays = |[first, second, third]: [Segment; 3]| -> Result<_> {
        Ok((delay(first)?, delay(second)? + delay(third)?))
    };
    let (tap, bypass) = (delays(TAP)?, delays(BYPASS)?);
    if tap != bypass || tap.0 != delay(A)? {
        return Err(Error::check("a wire's pace tells what kind of crossing comes next"));
    }
    Ok(())
}

/// The places on the board of n variables and m clauses.
#[derive(Clone, Copy)]
struct Table {
    n: usize,
    m: usize,
}

impl Table {
    fn check(self, goal: Goal, build: Builder) -> Result<()> {
        let layout = Layout::new(self.n, self.m, goal);
        let size = layout.size();
        if size.columns != self.width() {
            return Err(Error::check(format!("the board is not {} wide", self.width())));
        }
        // Each clause is tapped by some wires and bypassed by others, beside either kind.
        let wires = (0..self.n).flat_map(|at| [false, true].map(|value| Literal::of(at, value)));
        let tapped = |literal: Literal| -> Vec<_> {
            (0..self.m)
                .filter(|j| (j >> (literal.variable() % 2) & 1 == 1) == literal.value())
                .collect()
        };
        let parts = ((0..self.n).map(|variable| (Part::Variable(variable), Vec::new())))
            .chain(wires.map(|literal| (Part::Wire(literal), tapped(literal))))
            .chain((0..self.m).map(|clause| (Part::Clause(clause), Vec::new())))
            .chain((goal == Goal::Satisfy).then(|| (Part::Verdict, (0..self.m).collect())));
        for (part, linked) in parts {
            let (layer, places) = self.places(part, &linked);
            let line = |column| self.line(column) + PITCH * layer;
            let expected = places.into_iter().map(|(column, offset, candies)| Strip {
                column,
                height: line(column).saturating_add_signed(offset),
                candies,
            });
            let strips = build(layout, part, &linked);
            if !strips.iter().copied().eq(expected) {
                return Err(Error::check(format!("{part} is not as the table of places has it")));
            }
            let fits = |strip: &Strip| {
                strip.height + DEEPEST >= line(strip.column)
                    && strip.end() <= size.rows.min(line(strip.column) + HIGHEST + 1)
            };
            if !strips.iter().all(fits) {
                return Err(Error::check(format!("{part} reaches out of its layer")));
            }
        }
        Ok(())
    }

    fn width(self) -> usize {
        8 * self.n + 3 * self.m + 4
    }

    /// The first column of a clause.
    fn k(self, clause: usize) -> usize {
        4 * self.n + 2 + 3 * clause
    }

    /// The lowest layer's line.
    fn line(self, column: usize) -> usize {
        let clauses_passed = self.m.min(column.saturating_sub(self.k(0)) / 3);
        40 + 4 * (self.width() - 1 - column) + self.m - clauses_passed
    }

    /// A part's layer, and for each strip its column, its height above that layer's line and its
    /// candies.
    fn places(self, part: Part, linked: &[usize]) -> (usize, Vec<(usize, isize, &'static str)>) {
        let three = |first: usize, offsets: [isize; 3], strips: [(&'static str, usize); 3]| {
            (0..3).map(|place| (first + place, offsets[place], strips[place].0)).collect()
        };
        match part {
            Part::Variable(i) => (i, three(4 * i, [-28, -12, -18], VARIABLE)),
            Part::Clause(j) => (self.n, three(self.k(j), [-28, -26, -24], CLAUSE)),
            Part::Wire(literal) => {
                let i = literal.variable();
                let (shift, level) = if literal.value() { (2, 0) } else { (0, 30) };
                let (first, last) = (4 * i + shift, self.width() - 3 - 4 * i + shift);
                let start = [(first, level + 18, TRIGGER), (first + 1, level, WIRE_HEAD)];
                let body = (first + 2..=last).map(|column| self.segment(column, level, linked));
                (i, start.into_iter().chain(body).collect())
            }
            Part::Verdict => {
                let (first, last) = (self.k(0), self.k(self.m));
                let start = [(first - 2, 0, TRIGGER), (first - 1, 0, WIRE_HEAD)];
                let body = (first..last).map(|column| self.segment(column, 3, linked));
                let end = [(last, 0, A.strip), (last, 30, LEMON_DROP)];
                (self.n, start.into_iter().chain(body).chain(end).collect())
            }
        }
    }

    fn segment(
        self,
        column: usize,
        level: isize,
        tapped: &[usize],
    ) -> (usize, isize, &'static str) {
        if !(self.k(0)..self.k(self.m)).contains(&column) {
            return (column, level, A.strip);
        }
        let (clause, place) = ((column - self.k(0)) / 3, (column - self.k(0)) % 3);
        let crossing = if tapped.binary_search(&clause).is_ok() { TAP } else { BYPASS };
        let has_met_b = crossing[..=place].iter().any(|segment| segment.strip == B.strip);
        (column, level - isize::from(has_met_b), crossing[place].strip)
    }
}
