//! The proof's checks can fail.

use std::collections::BTreeSet;

use super::cases::Case;
use super::induction::{Damage, parts};
use super::script::Crushed;
use super::*;
use crate::reduction::Reduction;
use crate::reduction::circuit::Part;
use crate::reduction::gadgets::WIRE_HEAD;
use crate::reduction::layout::Strip;
use crate::rules::Score;
use crate::sat::{Assignment, Formula, Literal};
use crate::{ErrorKind, Seed};

/// A sample of the cases that are quick to play.
fn some_cases(crush: Crush) -> Vec<Case> {
    let mut cases = induction_for(crush).cases(Goal::Satisfy);
    cases.retain(|case| case.own.len() <= 4 || case.formula.variables() <= 4);
    let stride = if crush == Crush::Together { 97 } else { 23 };
    cases.into_iter().step_by(stride).collect()
}

fn fails<T>(result: Result<T>) -> bool {
    result.is_err_and(|error| error.kind() == ErrorKind::Check)
}

fn a_premise_fails(crush: Crush, damage: Damage) -> bool {
    fails(induction_for(crush).check_sizes(Goal::Satisfy, damage))
}

fn a_case_fails(crush: Crush, cases: &[Case], damage: Damage) -> bool {
    let reduction = |case: &Case| case.reduction(Goal::Satisfy, crush).unwrap();
    cases.iter().any(|case| fails(induction_for(crush).play(case, reduction(case), damage)))
}

#[test]
fn the_real_gadgets_pass() {
    for (crush, count) in [
        (Crush::Together, 5 * 16 * 17 * 5 + 5 * 16 + 2 * 32 * 33),
        (Crush::LowestFirst, 2 * (3 + 36 * 37 + 22 + 2 * 4 * 5 + 3 * 2 * 4)),
    ] {
        assert!(!a_premise_fails(crush, &|_, _| {}));
        assert!(!a_case_fails(crush, &some_cases(crush), &|_, _| {}));
        assert_eq!(induction_for(crush).cases(Goal::Satisfy).len(), count);
    }
}

/// Changes, drops or doubles each cell of each strip on the formula's board. A case must notice,
/// except where a spare candy may do no harm: at either end, in a wire's head, and in the outer
/// pairs of the segment that makes a gap. There the table does.
fn assert_every_cell_matters(crush: Crush, formula: Formula) {
    let own = (1..=formula.variables() as i32).flat_map(|number| [number, -number]).collect();
    let own = Case { formula, gap: Score(2), opening: &[], own, beneath: None };
    let reduction = own.reduction(Goal::Satisfy, crush).unwrap();
    let strips: BTreeSet<_> = reduction.strips().map(|strip| strip.candies).collect();
    let (table, cases) = (induction_for(crush).table(&reduction), [vec![own], some_cases(crush)]);
    let (cases, mut unnoticed) = (cases.concat(), Vec::new());
    assert!(!a_case_fails(crush, &cases, &|_, _| {}));
    for (strip, place) in strips.iter().flat_map(|it| (0..it.len()).map(move |place| (it, place))) {
        let (below, own, above) = (&strip[..place], &strip[place..=place], &strip[place + 1..]);
        let ends = if strip.len() > 100 { [4, 2] } else { [1, 1] };
        let is_spare = below.len() < ends[0] || above.len() < ends[1] || strip == WIRE_HEAD;
        let doubled = own.repeat(2);
        for other in ["G", "Y", "a", "b", ".", "", &doubled].into_iter().filter(|&it| it != own) {
            let damaged = format!("{below}{other}{above}");
            let damage = |_, found: &mut Strip| {
                if found.candies == *strip {
                    found.candies = damaged.clone().into();
                }
            };
            let is_noticed = if is_spare {
                let strips = parts(&reduction, &damage).into_iter().flat_map(|(_, strips)| strips);
                fails(table.compare(&reduction, strips))
            } else {
                a_case_fails(crush, &cases, &damage)
            };
            unnoticed.extend((!is_noticed).then_some(damaged));
        }
    }
    assert_eq!(unnoticed, [""; 0]);
}

#[test]
fn any_change_to_one_cell_fails_when_all_runs_crush_together() {
    assert_every_cell_matters(Crush::Together, Formula::new(1, [[1]]).unwrap());
}

#[test]
fn any_change_to_one_cell_fails_under_lowest_first() {
    assert_every_cell_matters(Crush::LowestFirst, Formula::new(2, [[-1, 1, 2]]).unwrap());
}

/// How many times a strip moves with a spacing.
type Moves<'a> = &'a (dyn Fn(Part, &Strip) -> usize + Sync);

/// Moving each spacing by 1 must fail a premise, and by its own amount must break the board.
fn assert_spacings_matter(crush: Crush, spacings: &[(&str, Moves, isize)]) {
    let cases = some_cases(crush);
    for &(name, moves, harmful) in spacings {
        let by = |change: isize| {
            move |part, strip: &mut Strip| {
                let shift = change * moves(part, strip) as isize;
                strip.height = strip.height.saturating_add_signed(shift);
            }
        };
        assert!(a_premise_fails(crush, &by(-1)) && a_premise_fails(crush, &by(1)), "{name}");
        assert!(a_case_fails(crush, &cases, &by(harmful)), "{name}");
    }
}

#[test]
fn any_change_to_a_spacing_fails() {
    let variables: Moves = &|part, _| matches!(part, Part::Variable(_)).into();
    let clauses: Moves = &|part, _| matches!(part, Part::Clause(_)).into();
    let verdict: Moves = &|part, _| (part == Part::Verdict).into();
    let false_wires: Moves = &|part, _| matches!(part, Part::Wire(it) if !it.value()).into();
    let switches: Moves = &|part, strip| variables(part, strip) * usize::from(strip.candies == "G");
    let layers: Moves = &|part, _| match part {
        Part::Variable(variable) => variable,
        Part::Wire(literal) => literal.variable(),
        Part::Clause(_) | Part::Verdict => 4,
    };
    let together: [(&str, Moves, isize); 9] = [
        ("layers", layers, -20),
        ("false wires", false_wires, -6),
        ("variables", variables, 1),
        ("switches", switches, 1),
        ("triggers", &|_, strip| (strip.candies == "GY").into(), 1),
        ("descent", &|_, strip| strip.column, -1),
        ("clauses", clauses, -6),
        ("verdict", verdict, -18),
        ("lemon drop", &|_, strip| (strip.candies == "Y").into(), 1),
    ];
    assert_spacings_matter(Crush::Together, &together);
    let lowest_first: [(&str, Moves, isize); 8] = [
        ("layers", layers, -12),
        ("false wires", false_wires, -6),
        ("variables", variables, 1),
        ("switches", switches, 1),
        ("taps", &|_, strip| strip.candies.starts_with("Ybb").into(), 1),
        ("rise", &|_, strip| strip.column, -1),
        ("clauses", clauses, -12),
        ("verdict", verdict, 1),
    ];
    assert_spacings_matter(Crush::LowestFirst, &lowest_first);
}

#[test]
fn a_table_that_breaks_a_bound_fails_its_premise() {
    let formula = Formula::new(3, [[1, -2, 3], [-1, 2, -3]]).unwrap();
    // The layer and the column whose strips move, and how far up and to the right.
    for (crush, layer, column, up, right, premise) in [
        (Crush::Together, 0, 0, -1, 0, "P1"),
        (Crush::Together, 1, 6, 2, 0, "P1"),
        (Crush::Together, 1, 5, 0, -2, "P2"),
        (Crush::Together, 3, 17, 1, 0, "P4"),
        (Crush::LowestFirst, 6, 17, -24, 0, "Q1"),
        (Crush::LowestFirst, 6, 17, 2, 0, "Q2"),
        (Crush::LowestFirst, 6, 19, -1, 0, "Q2"),
        (Crush::LowestFirst, 2, 6, 0, -2, "Q3"),
    ] {
        let reduction = Reduction::under(&formula, Goal::Satisfy, crush).unwrap();
        let induction = induction_for(crush);
        let script = induction.script(&reduction, &parts(&reduction, &|_, _| {})).unwrap();
        let mut table = induction.table(&reduction);
        for strip in table.layers[layer].iter_mut().filter(|strip| strip.column == column) {
            strip.height = strip.height.saturating_add_signed(up);
            strip.column = strip.column.saturating_add_signed(right);
        }
        let found = induction.check_premises(&reduction, &table, &*script);
        let found = found.map_err(|error| error.to_string()[..2].to_owned());
        assert_eq!(found, Err(premise.into()), "layer {layer}, column {column}");
    }
}

#[test]
fn the_script_holds_on_boards_larger_than_the_cases() {
    for (&crush, index) in Crush::ALL.iter().flat_map(|it| (0..12).map(move |index| (it, index))) {
        let (formula, model) = Formula::planted(6, 5 + 5 * index, 3, Seed(index as u64)).unwrap();
        let mut own: Vec<_> = model.literals().map(Literal::number).collect();
        let (opening, beneath) = (own.split_off(3).leak(), own.pop());
        own.push(-own[0]);
        let case = Case { formula, gap: Score(15 * index as u64), opening, own, beneath };
        let reduction = case.reduction(Goal::Satisfy, crush).unwrap();
        induction_for(crush).play(&case, reduction, &|_, _| {}).unwrap();
    }
}

#[test]
fn on_a_wide_board_the_verdict_wire_and_a_literal_take_turns() {
    let formula = Formula::new(1, [[1]; 60]).unwrap();
    let case = Case { formula, gap: Score(9), opening: &[], own: vec![1, -1], beneath: None };
    let reduction = case.reduction(Goal::Satisfy, Crush::LowestFirst).unwrap();
    let induction = induction_for(Crush::LowestFirst);
    let script = induction.script(&reduction, &parts(&reduction, &|_, _| {})).unwrap();
    let crushed = Crushed::none(reduction.size().columns);
    let schedule = script.schedule(&Assignment::unset(1), Literal::of(0, true), &crushed);
    let columns: Vec<_> = schedule.iter().map(|due| due.chain[0].column).collect();
    assert!(columns.windows(2).filter(|two| two[1] + 50 < two[0]).count() > 50);
    induction.play(&case, reduction.clone(), &|_, _| {}).unwrap();
}
