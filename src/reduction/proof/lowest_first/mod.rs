//! The induction for crushing one chain at a time: its premises and its cases.

mod script;
mod table;

use script::LowestFirstScript;
use table::{Places, line, wire_of};

use super::cases::Case;
use super::induction::Induction;
use super::script::{Parts, Script};
use super::table::{Table, is_within, require};
use crate::Result;
use crate::reduction::circuit::Part;
use crate::reduction::family::{Slot, or_none, product, slot};
use crate::reduction::layout::Strip;
use crate::reduction::{Goal, Reduction};
use crate::rules::{Crush, Score};
use crate::sat::{Formula, Literal};

/// The least background between two strips of a column.
const APART: usize = 3;
/// How far a wire's cells lie from its line: in a clause's column, whatever has dropped; within two
/// columns of one; and elsewhere, but for padding and the lemon drop.
const IN_CLAUSE: isize = 86;
const NEAR_CLAUSE: (isize, isize) = (-4, 3);
const ELSEWHERE: (isize, isize) = (-21, 10);
/// What a wire takes from a column under a higher wire, and the most from a variable's column.
const SINK: usize = 3;
const VARIABLE_SINK: usize = 9;
/// Longer padding shows no new window.
const MOST_PADDING: u64 = 3;

pub(super) struct LowestFirst;

impl Induction for LowestFirst {
    fn crush(&self) -> Crush {
        Crush::LowestFirst
    }

    fn table(&self, reduction: &Reduction) -> Table {
        Places::of(reduction).table()
    }

    fn script<'a>(&self, of: &'a Reduction, parts: &Parts) -> Result<Box<dyn Script + 'a>, Part> {
        Ok(Box::new(LowestFirstScript::new(of, parts)?))
    }

    fn check_premises(&self, of: &Reduction, table: &Table, script: &dyn Script) -> Result<()> {
        let (places, mut strips) = (Places::of(of), table.layers.concat());
        strips.sort_unstable();
        let are_apart =
            |two: &[Strip]| two[0].column != two[1].column || two[0].end() + APART <= two[1].height;
        require(strips.windows(2).all(are_apart), "Q1: two strips of a column are too near")?;

        let fits = |r: usize, strip: &Strip| {
            let (x, (_, e)) = (strip.column, places.ends(r));
            let is_clause = |x| places.drops_below(r, x).is_some();
            let (lowest, highest) = match places.drops_below(r, x) {
                Some(drops) => (drops.iter().sum::<usize>() as isize - IN_CLAUSE, IN_CLAUSE),
                None if (x.saturating_sub(2)..=x + 2).any(is_clause) => NEAR_CLAUSE,
                None if x >= e => (ELSEWHERE.0, isize::MAX),
                None => ELSEWHERE,
            };
            is_within(strip, line(r, x), lowest, highest)
        };
        let mut wires = table.layers.iter().enumerate();
        let all_fit = wires.all(|(r, strips)| strips.iter().all(|strip| fits(r, strip)));
        require(all_fit, "Q2: a strip is too far from its line")?;

        for literal in (0..places.n).flat_map(|i| [false, true].map(|to| Literal::of(i, to))) {
            let (r, third) = (wire_of(literal), 5 * literal.variable() + 2);
            let (losses, (_, e)) =
                (script.losses(places.n, table.columns, literal), places.ends(r));
            let is_level = |x: usize| match x == third {
                true => losses[x] <= VARIABLE_SINK,
                false => x + 3 <= e && losses[x] == SINK + places.drop(r, x),
            };
            let is_nested = table.above(r).all(|strip| is_level(strip.column));
            require(is_nested, "Q3: a wire leaves a higher one uneven")?;
        }
        Ok(())
    }

    fn cases(&self, _: Goal) -> Vec<Case> {
        // One more variable moves the clauses and the ends by an odd number of columns.
        let kinds = [0, 1].map(|more| [ends(more), crossings(more), verdicts(more)].concat());
        kinds.concat()
    }
}

fn case(formula: Formula, opening: &'static [i32], own: Vec<i32>) -> Case {
    Case { formula, gap: Score(0), opening, own, beneath: None }
}

/// Both ends of the literals' wires. Those of variable 2 are padded by 0 and 3, 1 and 0, or 5 and 0.
fn ends(more: usize) -> Vec<Case> {
    let formulas = (1..=3).flat_map(|clauses| product(3 + more, vec![slot([vec![2]]); clauses]));
    formulas.map(|formula| case(formula, &[], vec![1, -1, 2, -2, 3, -3])).collect()
}

/// A literal's wire, which meets one or two clauses in every state that their columns can have.
fn crossings(more: usize) -> Vec<Case> {
    let across = |variables: usize, own: i32, slots| {
        product(variables, slots).map(move |formula| case(formula, &[1, 2, 3], vec![own]))
    };
    let (clauses, last) = (crossed(4, &[-5, 5]), 4 + more as i32);
    let inner = across(5 + more, 4, vec![clauses.clone(), or_none(clauses)]);
    // Only the highest literal's wire starts within a window of a clause.
    inner.chain(across(4 + more, last, vec![crossed(last, &[])])).collect()
}

/// Each clause of up to three literals: the first few of variables 1 to 3 with either sign, perhaps
/// `own`, and the first few of `higher`.
fn crossed(own: i32, higher: &[i32]) -> Slot {
    let mut clauses = Vec::new();
    for (count, signs) in (0..=3).flat_map(|count| (0..1 << count).map(move |it| (count, it))) {
        let lower: Vec<_> = (0..count).map(|at| (at + 1) * (1 - 2 * (signs >> at & 1))).collect();
        for (own, count) in (0..=higher.len()).flat_map(|it| [(vec![], it), (vec![own], it)]) {
            clauses.push([&lower, &own, &higher[..count]].concat());
        }
    }
    slot(clauses.into_iter().filter(|clause| clause.len() <= 3))
}

/// The verdict wire, with one or two clauses whose literals are played in every order. The clause
/// (7) holds it back until any of them have been.
fn verdicts(more: usize) -> Vec<Case> {
    let first_few = |first: i32| slot((0..=3).map(|count| (first..first + count).collect()));
    let (before, mut cases) = (or_none(slot([vec![7]])), Vec::new());
    for gap in 0..=MOST_PADDING {
        let second = if gap == 0 { or_none(first_few(4)) } else { vec![None] };
        cases.extend(product(7 + more, vec![before.clone(), first_few(1), second]).map(
            |formula| {
                let own = formula.clauses().flatten().map(|literal| literal.number()).collect();
                Case { gap: Score(gap), ..case(formula, &[], own) }
            },
        ));
    }
    cases
}
