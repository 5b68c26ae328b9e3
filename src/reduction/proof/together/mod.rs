//! The induction for crushing all runs together: its premises and its cases.

mod script;
mod table;

use script::{TogetherScript, delay};
use table::{A, BYPASS, PITCH, Places, TAP};

use super::cases::Case;
use super::induction::Induction;
use super::script::{Parts, Script};
use super::table::{Table, is_within, require};
use crate::Result;
use crate::reduction::circuit::Part;
use crate::reduction::family::{or_none, product, slot, subsets};
use crate::reduction::{Goal, Reduction};
use crate::rules::{Crush, Score};
use crate::sat::Literal;

/// A layer's cells lie within these distances of its line.
const BAND: (isize, isize) = (-28, 49);
/// The most that a line falls in three columns.
const FALL: usize = 13;
/// What a variable and its wire take from a column under a higher layer, and the most from any.
const SINK: usize = 18;
const MOST_SINK: usize = 20;
/// The rounds in which a wire crosses a clause.
const CROSSING_ROUNDS: usize = 14;
/// The top layer's cells over the last clause, from its line in the next column.
const BESIDE_LAST_SEGMENT: (isize, isize) = (-19, 35);
/// How far apart two rows of a figure can be.
const REACH: isize = 3;

pub(super) struct Together;

impl Induction for Together {
    fn crush(&self) -> Crush {
        Crush::Together
    }

    fn table(&self, reduction: &Reduction) -> Table {
        Places::of(reduction).table(&reduction.padded, reduction.goal())
    }

    fn script<'a>(&self, of: &'a Reduction, parts: &Parts) -> Result<Box<dyn Script + 'a>, Part> {
        Ok(Box::new(TogetherScript::new(of, parts)?))
    }

    fn check_premises(&self, of: &Reduction, table: &Table, script: &dyn Script) -> Result<()> {
        let places @ Places { n, m, t } = Places::of(of);
        let fits = |layer: usize| {
            table.layers[layer].iter().all(|strip| {
                let line = places.line(layer, strip.column);
                match layer == n {
                    true => is_within(strip, line + PITCH * t.min(1), BAND.0, isize::MAX),
                    false => is_within(strip, line, BAND.0, BAND.1),
                }
            })
        };
        require((0..=n).all(fits), "P1: a strip reaches out of its band")?;
        let is_gentle = |x| places.line(0, x - 3) - places.line(0, x) <= FALL;
        require((3..table.columns).all(is_gentle), "P1: a line falls too fast")?;

        for literal in (0..n).flat_map(|i| [false, true].map(|value| Literal::of(i, value))) {
            let (losses, wire) = (script.losses(n, table.columns, literal), places.wire(literal));
            require(losses.iter().all(|&loss| loss <= MOST_SINK), "P2: a column sinks too far")?;
            let is_level =
                |x: usize| (wire.start() + 2..=wire.end() - 2).contains(&x) && losses[x] == SINK;
            let is_nested = table.above(literal.variable()).all(|strip| is_level(strip.column));
            require(is_nested, "P2: a wire leaves a higher layer uneven")?;
        }

        let paces =
            [TAP, BYPASS].map(|kinds| (delay(kinds[0]), kinds.map(delay).into_iter().sum()));
        let keeps_pace = paces == [(delay(A), Some(CROSSING_ROUNDS)); 2];
        require(keeps_pace, "P3: a wire's pace tells what kind of crossing comes next")?;

        let (line, (lowest, highest)) = (places.top_line(places.k(m)), BESIDE_LAST_SEGMENT);
        let last_clause = places.k(m - 1)..places.k(m);
        let mut beside = table.layers[n].iter().filter(|it| last_clause.contains(&it.column));
        let is_near = beside.all(|strip| is_within(strip, line, lowest, highest));
        // The nearest candies of the last segment's bottom pair and of its top pair.
        let (bottom, top, shear) = (1 - 2 * t as isize, 18 + 4 * t as isize, SINK as isize);
        let is_clear = bottom + REACH < lowest - shear && highest + shear + REACH < top;
        require(is_near && (t == 0 || is_clear), "P4: the last segment's ends are within reach")
    }

    fn cases(&self, goal: Goal) -> Vec<Case> {
        // The pair is variable 3 and the top layer. Variable 1 has satisfied the clauses that hold it.
        let side = or_none(slot([vec![], vec![1], vec![2], vec![3, -3]]));
        let middle = slot(subsets(&[1, 2, 3, -3]));
        let top = |slots, gap| {
            let (opening, beneath) = (&[1][..], Some(2));
            let case = move |formula| Case { formula, gap, opening, own: vec![3, -3], beneath };
            product(3, slots).map(case)
        };
        let slots = vec![side.clone(), middle.clone(), or_none(middle.clone()), side.clone()];
        let mut cases: Vec<_> = top(slots, Score(0)).collect();
        if goal == Goal::Satisfy {
            cases.extend(top(vec![side, middle], Score(1)));
        }
        // The pair is variables 2 and 3. A fourth only makes room for stretches of plain wire.
        let middle = slot(subsets(&[1, 2, -2, 3, -3]));
        for variables in [4, 3] {
            let slots = vec![middle.clone(), or_none(middle.clone())];
            cases.extend(product(variables, slots).map(|formula| {
                let own = vec![2, -2, 3, -3];
                Case { formula, gap: Score(0), opening: &[], own, beneath: Some(1) }
            }));
        }
        cases
    }
}
