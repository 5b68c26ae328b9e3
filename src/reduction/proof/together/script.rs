//! The script for crushing all runs together.

use rustc_hash::FxHashMap;

use crate::reduction::Reduction;
use crate::reduction::circuit::Part;
use crate::reduction::layout::Strip;
use crate::reduction::proof::script::{
    Candy, Chain, Crushed, DueChain, Parts, Remains, Script, switching,
};
use crate::sat::{Assignment, Literal};

/// The `GY` pairs of a strip, from the lowest.
fn pairs(strip: &Strip) -> Vec<[Candy; 2]> {
    let pair = |(place, _)| [place, place + 1].map(|place| Candy::of(strip, place));
    strip.candies.match_indices("GY").map(pair).collect()
}

fn in_rounds(first: usize, chains: Vec<Chain>) -> impl Iterator<Item = DueChain> {
    (first..).zip(chains).map(|(round, chain)| DueChain { round, chain })
}

/// What happens as a wire enters one of its columns, with rounds counted from then.
struct Stage {
    column: usize,
    schedule: Vec<DueChain>,
    /// The rounds until it enters the next.
    delay: usize,
}

impl Stage {
    /// The nested chains of a segment that has lost its middle pair, and then its top pair.
    fn within(segment: &Strip) -> Option<Self> {
        let [_, middle, top] = pairs(segment)[..] else { return None };
        let mut remains = Remains::of(segment);
        remains.take(&middle);
        let mut schedule: Vec<_> = in_rounds(1, remains.collapse()).collect();
        let delay = schedule.len() + 1;
        remains.take(&top);
        schedule.extend(in_rounds(delay + 1, remains.collapse()));
        Some(Self { column: segment.column, schedule, delay })
    }
}

/// The rounds that a wire spends in a segment.
pub(super) fn delay(segment: &'static str) -> Option<usize> {
    Stage::within(&Strip::new(0, 0, segment)).map(|stage| stage.delay)
}

/// The stage of each segment of a wire, whose first two strips are its trigger and its head.
fn stages(wire: &[Strip]) -> Option<Vec<Stage>> {
    let stage = |three: &[Strip]| {
        let [bottom, top, middle] = [0, 1, 2].map(|place| pairs(&three[place]));
        let lined_up = [bottom.first()?, top.last()?, middle.get(1)?];
        let row = |up: usize| DueChain { round: 0, chain: lined_up.map(|pair| pair[up]) };
        let mut stage = Stage::within(&three[2])?;
        stage.schedule.extend([row(0), row(1)]);
        Some(stage)
    };
    wire.windows(3).map(stage).collect()
}

/// The three rows of a clause.
fn lining_up(gadget: &[Strip]) -> Option<Vec<Chain>> {
    let [left, middle, right] =
        <&[Strip; 3]>::try_from(gadget).ok()?.each_ref().map(Candy::signals);
    (0..3).map(|row| Some([*left.get(row)?, *middle.get(row)?, *right.get(row)?])).collect()
}

pub(super) struct TogetherScript<'a> {
    reduction: &'a Reduction,
    literals: FxHashMap<Literal, (Vec<Chain>, Vec<Stage>)>,
    clauses: Vec<Vec<Chain>>,
    verdict: Vec<Stage>,
}

impl<'a> TogetherScript<'a> {
    pub(super) fn new(reduction: &'a Reduction, parts: &Parts) -> Result<Self, Part> {
        let (literals, clauses, verdict) = Default::default();
        let (mut script, mut gadget) = (Self { reduction, literals, clauses, verdict }, &[][..]);
        for &(part, ref strips) in parts {
            match part {
                // The circuit lists each variable just before its wires.
                Part::Variable(_) => gadget = strips,
                Part::Wire(literal) => {
                    let both = switching(gadget, literal.value()).zip(stages(strips));
                    script.literals.insert(literal, both.ok_or(part)?);
                }
                Part::Clause(_) => script.clauses.push(lining_up(strips).ok_or(part)?),
                Part::Verdict => {
                    let (_lemon_drop, wire) = strips.split_last().ok_or(part)?;
                    script.verdict = stages(wire).ok_or(part)?;
                }
            }
        }
        Ok(script)
    }
}

impl Script for TogetherScript<'_> {
    fn wire(&self, _: &Assignment, literal: Literal) -> Vec<Chain> {
        let (switching, wire) = &self.literals[&literal];
        let staged = wire.iter().flat_map(|stage| &stage.schedule).map(|due| due.chain);
        switching.iter().copied().chain(staged).collect()
    }

    fn schedule(&self, before: &Assignment, literal: Literal, _: &Crushed) -> Vec<DueChain> {
        let (formula, layout) = (&self.reduction.padded, &self.reduction.layout);
        let (switching, wire) = &self.literals[&literal];
        let mut schedule: Vec<_> = in_rounds(1, switching.clone()).collect();
        let mut enter = |stage: &Stage, round: &mut usize| {
            schedule.extend(
                stage.schedule.iter().map(|&due| DueChain { round: *round + due.round, ..due }),
            );
            *round += stage.delay;
        };
        // For each column, the round in which the wire enters the next.
        let mut leaves = vec![0; layout.size().columns];
        let mut round = switching.len() + 1;
        for stage in wire {
            enter(stage, &mut round);
            leaves[stage.column] = round;
        }
        let passes = |clause| leaves[layout.clause_columns(clause).end - 1];

        let mut after = before.clone();
        after.set(literal);
        let [held, holds] =
            [before, &after].map(|at| formula.clause_values(at).collect::<Vec<_>>());
        // The verdict wire has three stages a clause, and one after the last.
        let reach = |holds: &[bool]| {
            holds.iter().position(|holds| !holds).map_or(usize::MAX, |stalled| 3 * stalled)
        };
        for (place, stage) in self.verdict.iter().enumerate().take(reach(&holds)).skip(reach(&held))
        {
            if place % 3 == 0 && place / 3 < holds.len() {
                round = passes(place / 3) + 1;
            }
            enter(stage, &mut round);
        }
        for clause in (0..holds.len()).filter(|&clause| holds[clause] && !held[clause]) {
            let round = passes(clause);
            schedule.extend(self.clauses[clause].iter().map(|&chain| DueChain { round, chain }));
        }
        schedule.sort_by_key(|next| next.round);
        schedule
    }
}
