//! What a page's script is told of a formula and its board.

use serde_json::{Value, json};

use super::data::deflated;
use crate::Result;
use crate::reduction::{Goal, LEMON, Reduction};
use crate::render::palette::{LAST_BACKGROUND, Tone};
use crate::render::parts::Part;
use crate::render::role::Role;
use crate::render::{Picture, Recording, labels};
use crate::rules::Scoring;

pub(super) fn formula(
    reduction: &Reduction,
    picture: &Picture,
    recording: &Recording,
) -> Result<Value> {
    let problem = reduction.problem();
    let weights = problem.weights_to_line();
    let clauses = problem.formula().clauses().zip(weights.split(' ')).map(|(literals, weight)| {
        let literals: Vec<_> = literals.iter().map(|literal| literal.number()).collect();
        json!({ "literals": literals, "weight": weight })
    });
    let parts = picture.parts.all.iter().filter(|_| !recording.is_rearranged);
    let counts_chains = recording.rules.scoring == Scoring::Chains;
    let cells = (0..recording.board.numbers().len()).map(|index| recording.board.cell_at(index));
    let is_written = |cell| !recording.is_rearranged && picture.parts.tone(cell) == Tone::Written;
    let written: Vec<u8> = cells.map(|cell| is_written(cell).into()).collect();
    Ok(json!({
        "parts": parts.map(|own| part(own, reduction, picture)).collect::<Vec<_>>(),
        "written": deflated(&written)?,
        "clauses": clauses.collect::<Vec<_>>(),
        "variables": problem.formula().variables(),
        "hasWeights": problem.has_weights(),
        "isMaxSat": reduction.goal() == Goal::MaxSat,
        "target": counts_chains.then(|| reduction.target()),
        "lastBackground": LAST_BACKGROUND,
        "lemon": LEMON,
    }))
}

fn part(part: &Part, reduction: &Reduction, picture: &Picture) -> Value {
    let (literal, gadget) = match part.role {
        Role::Variable(variable) => (Some(variable as i32 + 1), None),
        Role::Wire(literal) => (Some(literal.number()), None),
        Role::Clause(gadget) => (None, Some(gadget)),
        Role::Tap(literal, gadget) => (Some(literal.number()), Some(gadget)),
        Role::LemonDrop | Role::LemonSquare | Role::Verdict => (None, None),
    };
    let switch = match part.role {
        Role::Variable(variable) => Some(reduction.switch(variable)),
        _ => None,
    };
    let spans = part.spans.iter().map(|span| [span.column, span.rows.start, span.rows.end]);
    json!({
        "kind": part.role.kind(),
        "name": part.name(),
        "label": part.label(),
        "hue": labels::hue(part.role, &picture.palette),
        "literal": literal,
        "gadget": gadget.map(|it| it.number),
        "clause": gadget.map(|it| it.clause),
        "switch": switch,
        "spans": spans.collect::<Vec<_>>(),
    })
}
