//! The manual's table of strips for crushing all runs together, in its own letters.

use std::ops::RangeInclusive;

use crate::reduction::layout::Strip;
use crate::reduction::proof::table::{Table, placed};
use crate::reduction::{Goal, Reduction};
use crate::rules::Score;
use crate::sat::{Formula, Literal};

/// The height from one layer's line to the next.
pub(super) const PITCH: usize = 90;
pub(super) const A: &str = "GY..babaGYaabbaabbGY";
const B: &str = "GY...babaGYaabbaabbGY";
const C: &str = "GYabbaabbGYbabaGYa";
pub(super) const TAP: [&str; 3] = [B, C, A];
pub(super) const BYPASS: [&str; 3] = [A, B, C];
const VARIABLE: [(isize, &str); 3] =
    [(-28, "YYbbaabbaaGGYababY"), (-12, "G"), (-18, "YYbbaabbaaYGGababY")];
const CLAUSE: [(isize, &str); 3] = [(-28, "GY......G"), (-26, "GY......G"), (-24, "GY......G")];

/// The places on the board of n variables, m clauses and t repeats in the last segment.
#[derive(Clone, Copy)]
pub(super) struct Places {
    pub(super) n: usize,
    pub(super) m: usize,
    pub(super) t: usize,
}

impl Places {
    pub(super) fn of(reduction: &Reduction) -> Self {
        let (formula, gap) = (&reduction.padded, reduction.gap().0 as usize);
        let t = if gap == 0 { 0 } else { gap.div_ceil(2).max(21) };
        Self { n: formula.variables(), m: formula.clauses().len(), t }
    }

    fn w(self) -> usize {
        8 * self.n + 3 * self.m + 4
    }

    /// The first column of a clause.
    pub(super) fn k(self, j: usize) -> usize {
        4 * self.n + 2 + 3 * j
    }

    pub(super) fn line(self, layer: usize, x: usize) -> usize {
        let c = self.m.min(x.saturating_sub(self.k(0)) / 3);
        40 + 4 * (self.w() - 1 - x) + self.m - c + PITCH * layer
    }

    pub(super) fn top_line(self, x: usize) -> usize {
        self.line(self.n, x) + if self.t > 0 { PITCH + 2 * self.t } else { 0 }
    }

    /// The columns of a literal's wire.
    pub(super) fn wire(self, literal: Literal) -> RangeInclusive<usize> {
        let (i, shift) = (literal.variable(), 2 * usize::from(literal.value()));
        4 * i + shift..=self.w() - 3 - 4 * i + shift
    }

    pub(super) fn table(self, formula: &Formula, goal: Goal) -> Table {
        let Self { n, m, t } = self;
        let layers = (0..n).map(|i| self.variable_layer(formula, i)).chain([self.top_layer(goal)]);
        let landed = self.top_line(self.k(m)) + 16 + 4 * t - 18 * n;
        let wires = 6 * n * (self.w() - 3) - 24 * n * (n - 1);
        let verdict = if goal == Goal::Satisfy { 18 * m + 6 + 2 * t } else { 0 };
        Table {
            columns: self.w(),
            layers: layers.collect(),
            lemon_square: (goal == Goal::Satisfy).then_some((self.k(m), landed)),
            target: Score((wires + 3 * m + verdict) as u64),
        }
    }

    fn variable_layer(self, formula: &Formula, i: usize) -> Vec<Strip> {
        let place = |x, (offset, candies)| placed(x, self.line(i, x), offset, candies);
        let mut strips: Vec<_> = (4 * i..).zip(VARIABLE).map(|(x, own)| place(x, own)).collect();
        for (value, level) in [(false, 30), (true, 0)] {
            let literal = Literal::of(i, value);
            let taps: Vec<_> = formula.clauses().map(|clause| clause.contains(&literal)).collect();
            let (s, e) = self.wire(literal).into_inner();
            strips.extend([place(s, (level + 18, "GY")), place(s + 1, (level, "GY..GY"))]);
            strips.extend((s + 2..=e).map(|x| place(x, self.segment(x, level, &taps))));
        }
        strips
    }

    fn top_layer(self, goal: Goal) -> Vec<Strip> {
        let place = |x, (offset, candies): (_, &str)| placed(x, self.top_line(x), offset, candies);
        let (first, last, t) = (self.k(0), self.k(self.m), self.t);
        let clauses = (first..last).zip(CLAUSE.into_iter().cycle());
        let mut strips: Vec<_> = clauses.map(|(x, own)| place(x, own)).collect();
        if goal == Goal::Satisfy {
            let taps = vec![true; self.m];
            strips.extend([place(first - 2, (0, "GY")), place(first - 1, (0, "GY..GY"))]);
            strips.extend((first..last).map(|x| place(x, self.segment(x, 3, &taps))));
            let end = ["GY..", &"ba".repeat(t + 2), "GY", &"aabb".repeat(t + 2), "GY"].concat();
            let t = t as isize;
            strips.extend([place(last, (-2 * t, &end)), place(last, (30 + 10 * t, "Y"))]);
        }
        strips
    }

    /// The segment in column x, with its height above the line.
    fn segment(self, x: usize, level: isize, taps: &[bool]) -> (isize, &'static str) {
        if !(self.k(0)..self.k(self.m)).contains(&x) {
            return (level, A);
        }
        let (j, place) = ((x - self.k(0)) / 3, (x - self.k(0)) % 3);
        let crossing = if taps[j] { TAP } else { BYPASS };
        (level - isize::from(crossing[..=place].contains(&B)), crossing[place])
    }
}
