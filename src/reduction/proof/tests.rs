//! The proof's checks can fail.

use super::cases::{self, Case};
use super::places::{LEMON_DROP, TRIGGER, WIRE_HEAD};
use super::*;
use crate::ErrorKind;
use crate::reduction::circuit::Part;
use crate::reduction::gadgets::{A, CLAUSE, TAP, VARIABLE};
use crate::reduction::layout::Strip;

/// Changes a strip of a part.
type Damage<'a> = &'a (dyn Fn(Part, &mut Strip) + Sync);

fn some_cases() -> Vec<Case> {
    cases::all().into_iter().step_by(97).collect()
}

/// Whether the premises fail, and whether the local cases do.
fn failures(cases: &[Case], damage: Damage) -> (bool, bool) {
    let build: Builder = &|layout, part, linked| {
        let mut strips = layout.strips(part, linked);
        strips.iter_mut().for_each(|strip| damage(part, strip));
        strips
    };
    let fails = |result: Result<()>| result.is_err_and(|error| error.kind() == ErrorKind::Check);
    let case_fails =
        |case| fails(cases::check(case, Goal::Satisfy, build, Limits::none()).map(drop));
    (fails(places::check(Goal::Satisfy, build)), cases.chunks(1).any(case_fails))
}

#[test]
fn the_real_gadgets_pass() {
    assert_eq!(failures(&some_cases(), &|_, _| {}), (false, false));
    // 5 × 16 × 17 × 5 with the top layer, and twice 32 × 33 with two variables.
    assert_eq!(cases::all().len(), 8912);
}

#[test]
fn any_change_to_one_cell_of_a_strip_fails() {
    let (cases, mut harmless) = (some_cases(), Vec::new());
    let of_wires = [A.strip, TAP[0].strip, TAP[1].strip, TRIGGER, WIRE_HEAD, LEMON_DROP];
    for strip in of_wires.into_iter().chain(VARIABLE.map(|(strip, _)| strip)).chain([CLAUSE[0].0]) {
        // The table takes the other strips from the gadgets, so an edit there would change it too.
        let is_spelt_out = [TRIGGER, WIRE_HEAD, LEMON_DROP].contains(&strip);
        for place in 0..strip.len() {
            let (below, own, above) = (&strip[..place], &strip[place..=place], &strip[place + 1..]);
            let doubled = own.repeat(2);
            for other in ["G", "Y", "a", "b", ".", "", &doubled] {
                let damaged: &str = format!("{below}{other}{above}").leak();
                let damage = |_, found: &mut Strip| {
                    found.candies = if found.candies == strip { damaged } else { found.candies };
                };
                let fails = |(premise, case)| case || (premise && is_spelt_out);
                if other != own && !damaged.is_empty() && !fails(failures(&cases, &damage)) {
                    harmless.push((strip, damaged));
                }
            }
        }
    }
    assert_eq!(harmless, []);
}

#[test]
fn any_change_to_a_spacing_fails_a_premise() {
    let is_variable = |part| matches!(part, Part::Variable(_));
    let is_clause = |part| matches!(part, Part::Clause(_));
    let layer = |part| match part {
        Part::Variable(variable) => variable,
        Part::Wire(literal) => literal.variable(),
        Part::Clause(_) | Part::Verdict => 4,
    };
    // How many times a strip moves with each spacing, and a change that also breaks the board.
    type Moves<'a> = &'a (dyn Fn(Part, Strip) -> usize + Sync);
    let spacings: [(&str, Moves, isize); 9] = [
        ("layers", &|part, _| layer(part), -20),
        ("false wires", &|part, _| matches!(part, Part::Wire(it) if !it.value()).into(), -6),
        ("variables", &|part, _| is_variable(part).into(), 1),
        ("switches", &|_, strip| (strip.candies == "G").into(), 1),
        ("triggers", &|_, strip| (strip.candies == TRIGGER).into(), 1),
        ("descent", &|_, strip| strip.column, -1),
        ("clauses", &|part, _| is_clause(part).into(), -6),
        ("verdict", &|part, _| (part == Part::Verdict).into(), -18),
        ("lemon drop", &|_, strip| (strip.candies == LEMON_DROP).into(), 1),
    ];
    let cases = some_cases();
    for (name, moves, harmful) in spacings {
        let after = |cases: &[Case], change: isize| {
            failures(cases, &|part, strip| {
                let shift = change * moves(part, *strip) as isize;
                strip.height = strip.height.saturating_add_signed(shift);
            })
        };
        assert!(after(&[], -1).0 && after(&[], 1).0, "{name}");
        assert!(after(&cases, harmful).1, "{name}");
    }
}
