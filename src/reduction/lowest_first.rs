//! The construction for crushing one chain at a time, the lowest first.
//!
//! A wire is a staircase of horizontal chains that rises to the right, so its own next chain is
//! lower than any that its passing lines up. A clause is one column, which a tap lowers for good. Every wire
//! above has a copy of its candies there for each distance that the column may have dropped, but the
//! verdict wire has none for a column that has not.
//!
//! After any change, run `match3 check-gadgets --crush lowest-first --prove`.

use std::iter;
use std::ops::Range;

use super::BoardSize;
use super::circuit::Part;
use super::gadgets::LEMON_DROP;
use super::layout::{Construction, HEADROOM, Progress, Strip};
use crate::board::Cell;
use crate::rules::Score;
use crate::sat::{Formula, Literal};

/// How far each tap of a clause lowers its column, from the lowest wire up. A shorter clause has the
/// last of them. No two of their sums are equal. Smaller drops give stray swaps.
const DROPS: [usize; 3] = [48, 24, 12];
/// The most different literals that a clause may have.
pub(super) const WIDEST_CLAUSE: usize = DROPS.len();

/// The candies in a chain, and so what a wire takes from each column that it crosses.
const CHAIN: usize = 3;
const VARIABLE_COLUMNS: usize = 5;
/// The columns from one clause to the next, so that no chain is in two.
const CLAUSE_COLUMNS: usize = 3;
/// The columns from the end of one wire to that of the next.
const END_COLUMNS: usize = 5;
/// The height between one wire and the next.
const WIRE_PITCH: usize = 96;
/// A variable's three columns, each with how far it starts below the green candy in the middle.
const VARIABLE: [(&str, usize); 3] = [("GbbaaGGYabG", 7), ("G", 0), ("GabYGGbbaaG", 3)];
/// How far that candy lies below the false wire.
const SWITCH_DEPTH: usize = 14;
/// The chains of a variable's swap, whose fall brings the start of a wire into line.
const SWITCH_CHAINS: usize = 3;
/// How far the lemon drop starts above the level of the verdict wire's last chain.
const LEMON_RISE: usize = 10;

/// The geometry of a board, which depends on the clauses themselves.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    /// Each clause's different literals, from the lowest wire up.
    clauses: Vec<Vec<Literal>>,
    /// For each literal's wire from the lowest, the chains that its taps score.
    tap_chains: Vec<usize>,
    /// The verdict wire's padding.
    gap: usize,
    pub(super) rows: usize,
}

/// A staircase whose chain in column `k` and the next two lies at the height `level + k`.
#[derive(Clone, Copy)]
struct Wire {
    first: usize,
    last: usize,
    level: usize,
    /// More chains on top of the last, by which a variable scores the same for both values, or the
    /// verdict wire makes a gap.
    padding: usize,
}

impl Wire {
    /// Its chains, with one more before the first to start it.
    fn chains(self) -> usize {
        self.last - self.first + 2 + self.padding
    }

    fn columns(self) -> Range<usize> {
        self.first..self.last + CHAIN
    }

    /// The height above its highest candy.
    fn end(self) -> usize {
        self.level + self.last + CHAIN * (1 + self.padding)
    }

    /// Its candies in a column. Each stands on those that go before it.
    fn strip(self, column: usize) -> Strip {
        let Self { first, last, level, padding } = self;
        // A large board has millions of these.
        if (first + CHAIN..last).contains(&column) {
            return Strip::new(column, level + column - 2, ["G.Y.G", "Y.G.Y"][column % 2]);
        }
        let starter = (column < first + CHAIN).then_some((first + 1, level + first - 2));
        let steps = first.max(column.saturating_sub(CHAIN - 1))..=last.min(column);
        let padding = 1..=if column >= last { padding } else { 0 };
        let chains = (starter.into_iter().chain(steps.map(|step| (step, level + step))))
            .chain(padding.map(|extra| (last + extra, level + last + 2 * extra)));
        let (mut lowest, mut candies) = (None, String::new());
        for (earlier, (parity, row)) in chains.enumerate() {
            let place = row + earlier - *lowest.get_or_insert(row);
            candies.extend(iter::repeat_n('.', place - candies.len()));
            candies.push(['G', 'Y'][parity % 2]);
        }
        Strip::new(column, lowest.unwrap_or_default(), candies)
    }

    /// Its three candies in a column, within pairs that then collapse and take `drop` cells more.
    fn tap(self, column: usize, drop: usize) -> Strip {
        let (own, pairs) = (self.strip(column), drop / 6 - 1);
        let below = format!("Ybb{}", "aabb".repeat(pairs));
        let candies =
            format!("{below}{}{}G", own.candies.replace('.', "a"), "ab".repeat(pairs + 1));
        Strip::new(column, own.height - below.len(), candies)
    }
}

/// A literal's place among the wires, from the lowest: -1, 1, -2, 2 and so on.
fn rank(literal: Literal) -> usize {
    2 * literal.variable() + usize::from(literal.value())
}

/// The sum of each subset of `drops`, the empty one first.
fn sums(drops: &[usize]) -> impl Iterator<Item = usize> {
    (0..1 << drops.len()).map(|subset: usize| {
        drops.iter().enumerate().map(|(place, drop)| drop * (subset >> place & 1)).sum()
    })
}

fn copies(strip: &Strip, lifts: impl Iterator<Item = usize>) -> Vec<Strip> {
    lifts.map(|lift| Strip { height: strip.height + lift, ..strip.clone() }).collect()
}

impl Layout {
    /// The layout for a formula with a variable, a clause, and none past [`WIDEST_CLAUSE`].
    pub(super) fn new(formula: &Formula, gap: Score) -> Self {
        let in_order = |clause: &[Literal]| {
            let mut literals = clause.to_vec();
            literals.sort_unstable_by_key(|&literal| rank(literal));
            literals.dedup();
            literals
        };
        let clauses = formula.clauses().map(in_order).collect();
        let tap_chains = vec![0; 2 * formula.variables()];
        let mut layout = Self { clauses, tap_chains, gap: gap.0 as usize, rows: 0 };
        for clause in 0..layout.clauses.len() {
            for (&literal, drop) in iter::zip(&layout.clauses[clause], layout.drops(clause)) {
                layout.tap_chains[rank(literal)] += drop / CHAIN;
            }
        }
        layout.rows = layout.highest_end() + HEADROOM;
        layout
    }

    /// The height above every strip. Much padding can rise past the verdict wire.
    fn highest_end(&self) -> usize {
        let literals =
            (0..self.variables()).flat_map(|at| [false, true].map(|to| Literal::of(at, to)));
        let ends = literals.map(|literal| self.wire(literal).end());
        let gates = (0..self.clauses.len()).flat_map(|clause| self.gate(clause));
        ends.chain(gates.map(|gate| gate.end())).fold(self.lemon_drop().end(), usize::max)
    }

    fn variables(&self) -> usize {
        self.tap_chains.len() / 2
    }

    fn drops(&self, clause: usize) -> &'static [usize] {
        &DROPS[DROPS.len() - self.clauses[clause].len()..]
    }

    fn clause_column(&self, clause: usize) -> usize {
        VARIABLE_COLUMNS * self.variables() + 2 + CLAUSE_COLUMNS * clause
    }

    fn clause_in(&self, column: usize) -> Option<usize> {
        let offset = column.checked_sub(self.clause_column(0))?;
        let clause = offset / CLAUSE_COLUMNS;
        (offset.is_multiple_of(CLAUSE_COLUMNS) && clause < self.clauses.len()).then_some(clause)
    }

    /// A literal's wire. It starts later and ends sooner than those below it, since only between
    /// its ends does a wire leave what is above it level.
    fn unpadded_wire(&self, literal: Literal) -> Wire {
        let wires_left = self.tap_chains.len() - rank(literal);
        Wire {
            first: VARIABLE_COLUMNS * literal.variable() + 2 * usize::from(literal.value()),
            last: self.verdict().last + CHAIN + END_COLUMNS * wires_left,
            level: WIRE_PITCH * (rank(literal) + 1),
            padding: 0,
        }
    }

    fn unpadded_score(&self, literal: Literal) -> usize {
        self.unpadded_wire(literal).chains() + self.tap_chains[rank(literal)]
    }

    fn wire(&self, literal: Literal) -> Wire {
        let padding = self.unpadded_score(!literal).saturating_sub(self.unpadded_score(literal));
        Wire { padding, ..self.unpadded_wire(literal) }
    }

    fn verdict(&self) -> Wire {
        Wire {
            first: self.clause_column(0),
            last: self.clause_column(self.clauses.len()),
            level: WIRE_PITCH * (self.tap_chains.len() + 1),
            padding: self.gap,
        }
    }

    /// The verdict wire's candies in a clause's column. An empty clause has none.
    fn gate(&self, clause: usize) -> Vec<Strip> {
        let candies = self.verdict().strip(self.clause_column(clause));
        copies(&candies, sums(self.drops(clause)).skip(1))
    }

    /// A literal's strips in one column of its wire.
    fn crossing(&self, literal: Literal, wire: Wire, column: usize) -> Vec<Strip> {
        let Some(clause) = self.clause_in(column) else {
            let lift = if column == wire.first { CHAIN * SWITCH_CHAINS } else { 0 };
            return copies(&wire.strip(column), iter::once(lift));
        };
        let (literals, drops) = (&self.clauses[clause], self.drops(clause));
        let lower = literals.partition_point(|&other| rank(other) < rank(literal));
        let is_tap = literals.get(lower) == Some(&literal);
        let strip = if is_tap { wire.tap(column, drops[lower]) } else { wire.strip(column) };
        copies(&strip, sums(&drops[..lower]))
    }

    fn switch_at_start(&self, variable: usize) -> (usize, usize) {
        let Wire { first, level, .. } = self.unpadded_wire(Literal::of(variable, false));
        (first + 1, level + first - SWITCH_DEPTH)
    }

    fn lemon_drop(&self) -> Strip {
        let Wire { last, level, .. } = self.verdict();
        // Its square stays above the padding, where no yellow candy starts.
        let height = level + last + LEMON_RISE + (CHAIN + 1) * self.gap;
        Strip::new(last + CHAIN - 1, height, LEMON_DROP)
    }
}

impl Construction for Layout {
    fn size(&self) -> BoardSize {
        let columns = self.unpadded_wire(Literal::of(0, false)).columns().end;
        BoardSize { rows: self.rows, columns }
    }

    fn strips(&self, part: Part, _: &[usize]) -> Vec<Strip> {
        match part {
            Part::Variable(variable) => Strip::around(self.switch_at_start(variable), VARIABLE),
            Part::Wire(literal) => {
                let wire = self.wire(literal);
                wire.columns().flat_map(|column| self.crossing(literal, wire, column)).collect()
            }
            Part::Clause(clause) => self.gate(clause),
            Part::Verdict => {
                let wire = self.verdict();
                let between = wire.columns().filter(|&column| self.clause_in(column).is_none());
                between.map(|column| wire.strip(column)).chain([self.lemon_drop()]).collect()
            }
        }
    }

    fn clause_columns(&self, clause: usize) -> Range<usize> {
        self.clause_column(clause)..self.clause_column(clause) + 1
    }

    fn switch(&self, variable: usize, set_below: usize) -> Cell {
        let (column, height) = self.switch_at_start(variable);
        self.cell(column, height - CHAIN * set_below)
    }

    fn lemon_square(&self) -> Option<Cell> {
        // Only the verdict wire's last chain and its padding are under it.
        let Strip { column, height, .. } = self.lemon_drop();
        Some(self.cell(column, height - CHAIN * self.variables() - 1 - self.gap))
    }

    fn score(&self, progress: &Progress) -> usize {
        let of_variable = |&variable: &usize| {
            let literal = Literal::of(variable, true);
            SWITCH_CHAINS + self.unpadded_score(literal).max(self.unpadded_score(!literal))
        };
        let verdict = match progress.leading_clauses {
            all if all == self.clauses.len() => self.verdict().chains(),
            // It stalls two chains before the column, and has one more at its start.
            some => (CLAUSE_COLUMNS * some).saturating_sub(1),
        };
        progress.set_variables.iter().map(of_variable).sum::<usize>() + verdict
    }
}
