//! The manual's table of strips for crushing one chain at a time, in its own letters.

use crate::reduction::Reduction;
use crate::reduction::layout::Strip;
use crate::reduction::proof::table::{Table, placed};
use crate::rules::Score;
use crate::sat::Literal;

const VARIABLE: [(isize, &str); 3] = [(-21, "GbbaaGGYabG"), (-15, "G"), (-19, "GabYGGbbaaG")];

/// The places on a formula's board. Wires count from the bottom, and the verdict wire is 2n.
pub(super) struct Places {
    pub(super) n: usize,
    /// For each clause, the wires that tap it from the lowest, each with its drop.
    clauses: Vec<Vec<(usize, usize)>>,
    gap: usize,
}

pub(super) fn wire_of(literal: Literal) -> usize {
    2 * literal.variable() + usize::from(literal.value())
}

pub(super) fn line(r: usize, x: usize) -> usize {
    96 * (r + 1) + x
}

impl Places {
    pub(super) fn of(reduction: &Reduction) -> Self {
        let taps = |clause: &[Literal]| {
            let mut wires: Vec<_> = clause.iter().copied().map(wire_of).collect();
            wires.sort_unstable();
            let drops = [48, 24, 12][3 - wires.len()..].iter().copied();
            wires.into_iter().zip(drops).collect()
        };
        let (formula, gap) = (&reduction.padded, reduction.gap().0 as usize);
        Self { n: formula.variables(), clauses: formula.clauses().map(taps).collect(), gap }
    }

    fn k(&self, j: usize) -> usize {
        5 * self.n + 2 + 3 * j
    }

    /// The taps of the clause in column x, if there is one.
    fn clause_in(&self, x: usize) -> Option<&[(usize, usize)]> {
        let offset = x.checked_sub(self.k(0)).filter(|offset| offset % 3 == 0)?;
        self.clauses.get(offset / 3).map(Vec::as_slice)
    }

    /// The drops of the wires below wire r in column x, if that is a clause's.
    pub(super) fn drops_below(&self, r: usize, x: usize) -> Option<Vec<usize>> {
        let lower = self.clause_in(x)?.iter().filter(|&&(wire, _)| wire < r);
        Some(lower.map(|&(_, drop)| drop).collect())
    }

    /// The drop of wire r in column x, or 0.
    pub(super) fn drop(&self, r: usize, x: usize) -> usize {
        let own = self.clause_in(x).and_then(|taps| taps.iter().find(|&&(wire, _)| wire == r));
        own.map_or(0, |&(_, drop)| drop)
    }

    /// The first columns of a wire's first step and of its last.
    pub(super) fn ends(&self, r: usize) -> (usize, usize) {
        let last = self.k(self.clauses.len());
        match 2 * self.n - r {
            0 => (self.k(0), last),
            above => (5 * (r / 2) + 2 * (r % 2), last + 3 + 5 * above),
        }
    }

    /// A wire's chains without its padding.
    fn chains(&self, r: usize) -> usize {
        let (s, e) = self.ends(r);
        e - s + 2 + (s..e).map(|x| self.drop(r, x) / 3).sum::<usize>()
    }

    fn padding(&self, r: usize) -> usize {
        if r == 2 * self.n { self.gap } else { self.chains(r ^ 1).saturating_sub(self.chains(r)) }
    }

    pub(super) fn table(&self) -> Table {
        let (n, m, gap, verdict) = (self.n, self.clauses.len(), self.gap, 2 * self.n);
        let mut layers: Vec<_> = (0..=verdict).map(|r| self.wire(r)).collect();
        for i in 0..n {
            let place = |(x, (offset, candies))| placed(x, line(2 * i, x), offset, candies);
            layers[2 * i].extend((5 * i..).zip(VARIABLE).map(place));
        }
        let x = self.k(m) + 2;
        layers[verdict].push(placed(x, line(verdict, x) + 4 * gap, 8, "Y"));
        let variables: usize =
            (0..n).map(|i| 3 + self.chains(2 * i).max(self.chains(2 * i + 1))).sum();
        Table {
            columns: 15 * n + 3 * m + 8,
            layers,
            lemon_square: Some((x, line(verdict, x) + 7 + 3 * gap - 3 * n)),
            target: Score((variables + 3 * m + 2 + gap) as u64),
        }
    }

    fn wire(&self, r: usize) -> Vec<Strip> {
        let ((s, e), padding, is_verdict) = (self.ends(r), self.padding(r), r == 2 * self.n);
        let padded = |own: &str, next: [&str; 2]| {
            next.into_iter().cycle().take(padding).fold(own.to_owned(), |strip, more| strip + more)
        };
        let mut strips = Vec::new();
        for x in s..=e + 2 {
            let (offset, candies) = match self.drop(r, x) {
                _ if x == s => (if is_verdict { -2 } else { 7 }, "q..p".into()),
                _ if x == s + 1 => (-3, "p..q.p".into()),
                _ if x == s + 2 => (-4, "q..p.q.p".into()),
                _ if x == e => (-2, padded("p.q.p", ["..q", "..p"])),
                _ if x == e + 1 => (-2, padded("p.q", ["..p", "..q"])),
                _ if x == e + 2 => (-2, padded("p", ["..q", "..p"])),
                0 => (-2, "p.q.p".into()),
                drop => {
                    let u = drop / 6 - 1;
                    let tap = ["Ybb", &"aabb".repeat(u), "paqap", &"ab".repeat(u + 1), "G"];
                    (-5 - 4 * u as isize, tap.concat())
                }
            };
            let [p, q] = if x % 2 == 0 { ["G", "Y"] } else { ["Y", "G"] };
            let candies = candies.replace('p', p).replace('q', q);
            let (mut lifts, drops) = (vec![0], self.drops_below(r, x));
            for drop in drops.iter().flatten() {
                lifts.extend(lifts.clone().into_iter().map(|lift| lift + drop));
            }
            lifts.retain(|&lift| lift > 0 || !is_verdict || drops.is_none());
            strips.extend(lifts.iter().map(|lift| placed(x, line(r, x) + lift, offset, &candies)));
        }
        strips
    }
}
