//! The construction for crushing all runs together: where each part of the circuit goes.
//!
//! From the left: four columns a variable, three a clause, then four a variable in which the wires
//! end. Wires descend to the right, each variable's above those of the one before. The clauses lie
//! above them all, and the verdict wire above the clauses.

use std::ops::Range;

use super::circuit::Part;
use super::gadgets::{self, A, BYPASS, CLAUSE, CLAUSE_CHAINS, SEGMENT_CHAINS, SINK, TAP, VARIABLE};
use super::layout::{Construction, HEADROOM, Progress, Strip};
use super::{BoardSize, Goal};
use crate::board::Cell;
use crate::rules::Score;
use crate::sat::Literal;

const VARIABLE_COLUMNS: usize = 4;
/// The height between one variable's wires and the next one's.
const VARIABLE_PITCH: usize = 90;
/// How far a variable's false wire runs above its true wire.
const FALSE_WIRE_RISE: usize = 30;
/// How far the verdict wire runs above the highest of the other wires.
const VERDICT_RISE: usize = 60;
/// A wire's descent across one clause, which is one more than elsewhere.
const CLAUSE_DESCENT: usize = TAP[0].descent + TAP[1].descent + TAP[2].descent;
/// How far the lemon drop starts above the verdict wire's last segment.
const LEMON_RISE: usize = 30;
/// What a wire takes from its last column, which has no next one to fire.
const LAST_COLUMN_SINK: usize = 14;
/// The cells that each repeat adds to the verdict wire's last segment: below its middle pair, and
/// above it.
const REPEAT_BELOW: usize = 2;
const REPEAT_ABOVE: usize = 4;
const REPEAT_CHAINS: usize = 2;
/// With fewer, the segment's outer pairs can meet the last clause's candies, and give stray swaps.
const FEWEST_REPEATS: usize = 21;

/// The geometry of a board, which does not depend on what the clauses hold.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    variables: usize,
    clauses: usize,
    goal: Goal,
    /// How far the verdict wire's last segment is lengthened, to make a gap.
    repeats: usize,
    pub(super) headroom: usize,
}

impl Layout {
    /// The layout for a formula of this size, once it is padded to one variable and one clause.
    pub(super) fn new(variables: usize, clauses: usize, goal: Goal) -> Self {
        let (variables, clauses) = (variables.max(1), clauses.max(1));
        Self { variables, clauses, goal, repeats: 0, headroom: HEADROOM }
    }

    pub(super) fn with_gap(self, gap: Score) -> Self {
        let needed = (gap.0 as usize).div_ceil(REPEAT_CHAINS);
        Self { repeats: if needed == 0 { 0 } else { needed.max(FEWEST_REPEATS) }, ..self }
    }

    fn columns(self) -> usize {
        self.clause_column(self.clauses) + VARIABLE_COLUMNS * self.variables + 2
    }

    fn rows(self) -> usize {
        let above_highest_strip = match self.goal {
            Goal::Satisfy => {
                let first_segment = self.verdict_height() - A.descent - TAP[0].descent;
                (first_segment + CLAUSE_CHAINS + TAP[0].strip.len()).max(self.lemon_drop().end())
            }
            Goal::MaxSat => {
                let (_, height) = self.wire_start(Literal::of(self.variables - 1, false));
                height + SINK + gadgets::TRIGGER.len()
            }
        };
        above_highest_strip + self.headroom
    }

    fn clause_column(self, clause: usize) -> usize {
        VARIABLE_COLUMNS * self.variables + 2 + CLAUSE.len() * clause
    }

    /// The height that a literal's wire would have at the left edge of the board.
    fn level(self, literal: Literal) -> usize {
        let lowest = A.descent * self.columns() + self.clauses + 40;
        let rise = if literal.value() { 0 } else { FALSE_WIRE_RISE };
        lowest + VARIABLE_PITCH * literal.variable() + rise
    }

    /// The level from which the clauses and the verdict wire are placed. With a gap it leaves room
    /// for the longer segment, and a whole pitch more, so that the proof's cases need no new pair.
    fn top_level(self) -> usize {
        let lift = if self.repeats > 0 { VARIABLE_PITCH + REPEAT_BELOW * self.repeats } else { 0 };
        self.level(Literal::of(self.variables - 1, false)) + lift
    }

    /// The first column of a literal's wire, and the height of its first crush.
    fn wire_start(self, literal: Literal) -> (usize, usize) {
        let column = VARIABLE_COLUMNS * literal.variable() + 2 * usize::from(literal.value());
        (column, self.level(literal) - A.descent * (column + 1))
    }

    /// The columns of a literal's wire. It starts later and ends sooner than the wires below it,
    /// since only between its ends does a wire leave what is above it level.
    fn wire_columns(self, literal: Literal) -> Range<usize> {
        let (start, _) = self.wire_start(literal);
        start..start + self.wire_length(literal.variable())
    }

    fn wire_length(self, variable: usize) -> usize {
        self.columns() - 2 - 2 * VARIABLE_COLUMNS * variable
    }

    /// The column and height of the green candy that sets `variable`, at the start of play.
    fn switch_at_start(self, variable: usize) -> (usize, usize) {
        let left = VARIABLE_COLUMNS * variable;
        (left + 1, self.level(Literal::of(variable, true)) - A.descent * left - 20)
    }

    /// The height of the verdict wire's first crush.
    fn verdict_height(self) -> usize {
        self.top_level() + VERDICT_RISE - A.descent * (self.clause_column(0) - 1)
    }

    /// Where the lemon drop starts.
    fn lemon_drop(self) -> Strip {
        let last_segment = self.verdict_height() - 2 * A.descent - CLAUSE_DESCENT * self.clauses;
        // Its square stays under the segment's top pair, where no yellow candy starts.
        let height = last_segment + LEMON_RISE + (REPEAT_BELOW + 2 * REPEAT_ABOVE) * self.repeats;
        Strip::new(self.clause_column(self.clauses), height, gadgets::LEMON_DROP)
    }

    /// A wire whose first crush is at `height`, with a tap under each clause in `tapped`.
    fn wire(self, columns: Range<usize>, height: usize, tapped: &[usize]) -> Vec<Strip> {
        let trigger = Strip::new(columns.start, height, gadgets::TRIGGER);
        let mut height = height - A.descent;
        let head = Strip::new(columns.start + 1, height, gadgets::WIRE_HEAD);
        let body = columns.skip(2).map(|column| {
            let offset = column.checked_sub(self.clause_column(0));
            let segment = match offset.map(|offset| (offset / TAP.len(), offset % TAP.len())) {
                Some((clause, place)) if tapped.binary_search(&clause).is_ok() => TAP[place],
                Some((clause, place)) if clause < self.clauses => BYPASS[place],
                _ => A,
            };
            height -= segment.descent;
            Strip::new(column, height, segment.strip)
        });
        [trigger, head].into_iter().chain(body).collect()
    }
}

impl Construction for Layout {
    fn size(&self) -> BoardSize {
        BoardSize { rows: self.rows(), columns: self.columns() }
    }

    fn strips(&self, part: Part, linked: &[usize]) -> Vec<Strip> {
        match part {
            Part::Variable(variable) => Strip::around(self.switch_at_start(variable), VARIABLE),
            Part::Wire(literal) => {
                let (_, height) = self.wire_start(literal);
                let mut strips = self.wire(self.wire_columns(literal), height, linked);
                // The variable's swap brings the trigger down.
                strips[0].height += SINK;
                strips
            }
            Part::Clause(clause) => {
                let descent = A.descent * self.clause_column(0) + CLAUSE_DESCENT * clause;
                let height = self.top_level() + 24 - descent;
                let place =
                    |(column, (candies, above))| Strip::new(column, height + above, candies);
                self.clause_columns(clause).zip(CLAUSE).map(place).collect()
            }
            Part::Verdict => {
                let over_clauses = self.clause_column(0)..self.clause_column(self.clauses);
                let columns = over_clauses.start - 2..over_clauses.end + 1;
                let mut strips = self.wire(columns, self.verdict_height(), linked);
                // Each stretch is out of line until the clause under it has been crushed.
                for strip in strips.iter_mut().filter(|strip| over_clauses.contains(&strip.column))
                {
                    strip.height += CLAUSE_CHAINS;
                }
                if let Some(last) = strips.last_mut() {
                    last.height -= REPEAT_BELOW * self.repeats;
                    last.candies = gadgets::lengthened(self.repeats).into();
                }
                strips.push(self.lemon_drop());
                strips
            }
        }
    }

    fn clause_columns(&self, clause: usize) -> Range<usize> {
        self.clause_column(clause)..self.clause_column(clause + 1)
    }

    fn switch(&self, variable: usize, set_below: usize) -> Cell {
        let (column, height) = self.switch_at_start(variable);
        self.cell(column, height - SINK * set_below)
    }

    fn lemon_square(&self) -> Option<Cell> {
        (self.goal == Goal::Satisfy).then(|| {
            let Strip { column, height, .. } = self.lemon_drop();
            let own_sink = LAST_COLUMN_SINK + (REPEAT_BELOW + REPEAT_ABOVE) * self.repeats;
            self.cell(column, height - SINK * self.variables - own_sink)
        })
    }

    fn score(&self, progress: &Progress) -> usize {
        let Progress { set_variables, satisfied_clauses, leading_clauses: leading } = progress;
        let wire_columns: usize = set_variables.iter().map(|&at| self.wire_length(at) - 1).sum();
        let last_segment = SEGMENT_CHAINS + REPEAT_CHAINS * self.repeats;
        let verdict = match self.goal {
            Goal::Satisfy => {
                SEGMENT_CHAINS * CLAUSE.len() * leading
                    + usize::from(*leading == self.clauses) * last_segment
            }
            Goal::MaxSat => 0,
        };
        SEGMENT_CHAINS * wire_columns + verdict + CLAUSE_CHAINS * satisfied_clauses
    }
}
