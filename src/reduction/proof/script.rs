//! The script: which chains a swap should crush in each round, worked out from the strips alone.

use rustc_hash::FxHashMap;

use crate::reduction::Reduction;
use crate::reduction::circuit::Part;
use crate::reduction::layout::Strip;
use crate::sat::{Assignment, Literal};

const PAIR: &str = "GY";

/// A written candy, by its place on the board before any swap.
#[derive(Clone, Copy)]
pub(super) struct Candy {
    pub(super) column: usize,
    pub(super) height: usize,
    pub(super) symbol: u8,
}

/// A chain, and the round that crushes it.
#[derive(Clone, Copy)]
pub(super) struct DueChain {
    pub(super) round: usize,
    pub(super) chain: [Candy; 3],
}

/// A strip by itself, as the places and symbols of the cells that it still has.
struct Remains(Vec<(usize, u8)>);

impl Remains {
    fn of(candies: &str) -> Self {
        Self(candies.bytes().enumerate().collect())
    }

    fn take_pair(&mut self, first: usize) {
        self.0.retain(|&(place, _)| place != first && place != first + 1);
    }

    /// Takes three equal candies that touch, if there are any.
    fn collapse(&mut self) -> Option<[usize; 3]> {
        let is_chain = |three: &[(usize, u8)]| {
            three[0].1 != b'.' && three.iter().all(|&(_, symbol)| symbol == three[0].1)
        };
        let first = self.0.windows(3).position(is_chain)?;
        Some([(); 3].map(|()| self.0.remove(first).0))
    }
}

/// What a segment does once its middle pair has been taken, with rounds counted from then.
pub(super) struct SegmentScript {
    /// Its vertical chains, each with its round.
    chains: Vec<(usize, [usize; 3])>,
    /// The round in which its top pair goes, with the next column's middle pair.
    pub(super) delay: usize,
}

impl SegmentScript {
    pub(super) fn of(segment: &str) -> Option<Self> {
        let [_, middle, top] = pairs(segment)[..] else { return None };
        let mut remains = Remains::of(segment);
        remains.take_pair(middle);
        let mut chains: Vec<_> =
            (1..).map_while(|round| Some((round, remains.collapse()?))).collect();
        let delay = chains.len() + 1;
        remains.take_pair(top);
        chains.extend((delay + 1..).map_while(|round| Some((round, remains.collapse()?))));
        Some(Self { chains, delay })
    }

    /// The candies that a wire takes from the segment's column: three pairs, and its own chains.
    pub(super) fn candies(&self) -> usize {
        3 * (PAIR.len() + self.chains.len())
    }
}

fn pairs(candies: &str) -> Vec<usize> {
    candies.match_indices(PAIR).map(|(place, _)| place).collect()
}

fn candy(strip: Strip, place: usize) -> Candy {
    let symbol = strip.candies.as_bytes()[place];
    Candy { column: strip.column, height: strip.height + place, symbol }
}

/// What happens as a wire enters one of its columns, with rounds counted from then.
struct Stage {
    column: usize,
    schedule: Vec<DueChain>,
    /// The rounds until it enters the next.
    delay: usize,
}

/// The stage of each segment of a wire, whose first two strips are its trigger and its head.
fn stages(wire: &[Strip]) -> Option<Vec<Stage>> {
    let stage = |three: &[Strip]| {
        let [bottom, top, middle] = [0, 1, 2].map(|place| pairs(three[place].candies));
        let (starts, own) = ([*bottom.first()?, *top.last()?, *middle.get(1)?], three[2]);
        let row = |up: usize| [0, 1, 2].map(|place| candy(three[place], starts[place] + up));
        let SegmentScript { chains, delay } = SegmentScript::of(own.candies)?;
        let nested = chains.into_iter().map(|(round, at)| (round, at.map(|at| candy(own, at))));
        let schedule = [(0, row(0)), (0, row(1))].into_iter().chain(nested);
        let schedule = schedule.map(|(round, chain)| DueChain { round, chain }).collect();
        Some(Stage { column: own.column, schedule, delay })
    };
    wire.windows(3).map(stage).collect()
}

/// The chains in the column to which a variable's green candy is swapped.
fn switching(gadget: &[Strip], value: bool) -> Option<Vec<DueChain>> {
    let [left, green, right] = *gadget else { return None };
    let side = if value { right } else { left };
    let (mut remains, place) = (Remains::of(side.candies), green.height.checked_sub(side.height)?);
    let symbol = candy(green, 0).symbol;
    remains.0.get_mut(place)?.1 = symbol;
    let swapped =
        |at| if at == place { Candy { symbol, ..candy(side, at) } } else { candy(side, at) };
    let due = |round| Some(DueChain { round, chain: remains.collapse()?.map(swapped) });
    Some((1..).map_while(due).collect())
}

/// The three rows of a clause.
fn lining_up(gadget: &[Strip]) -> Option<Vec<[Candy; 3]>> {
    let written = |strip: Strip| -> Vec<_> {
        let candies = (0..strip.candies.len()).map(|place| candy(strip, place));
        candies.filter(|candy| candy.symbol != b'.').collect()
    };
    let [left, middle, right] = <[Strip; 3]>::try_from(gadget).ok()?.map(written);
    (0..3).map(|row| Some([*left.get(row)?, *middle.get(row)?, *right.get(row)?])).collect()
}

/// The script of every swap on one board.
pub(super) struct Script<'a> {
    reduction: &'a Reduction,
    literals: FxHashMap<Literal, (Vec<DueChain>, Vec<Stage>)>,
    clauses: Vec<Vec<[Candy; 3]>>,
    verdict: Vec<Stage>,
}

impl<'a> Script<'a> {
    /// Fails with a part whose strips lack the pairs or the cells that the script needs.
    pub(super) fn new(
        reduction: &'a Reduction,
        parts: &[(Part, Vec<Strip>)],
    ) -> Result<Self, Part> {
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

    /// The chains that setting `literal` after `before` should crush, in the order of their rounds.
    pub(super) fn schedule(&self, before: &Assignment, literal: Literal) -> Vec<DueChain> {
        let (formula, layout) = (&self.reduction.padded, &self.reduction.layout);
        let (switching, wire) = &self.literals[&literal];
        let mut schedule = switching.clone();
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
