//! The script for crushing one chain at a time.

use std::collections::{BTreeMap, VecDeque};
use std::iter;

use rustc_hash::FxHashMap;

use super::table::wire_of;
use crate::reduction::Reduction;
use crate::reduction::circuit::Part;
use crate::reduction::layout::Strip;
use crate::reduction::proof::script::{
    Candy, Chain, Crushed, DueChain, Parts, Remains, Script, switching,
};
use crate::sat::{Assignment, Literal};

/// What a wire crushes of one strip.
struct Passage {
    /// The candies of its horizontal chains, from the lowest.
    own: Vec<Candy>,
    /// A tap's chains, which follow those.
    nested: Vec<Chain>,
}

impl Passage {
    fn of(strip: &Strip) -> Self {
        let mut own = Candy::signals(strip);
        // A tap's first and last candies only keep it from the background.
        if strip.candies.contains(['a', 'b']) && own.len() >= 2 {
            own = own[1..own.len() - 1].to_vec();
        }
        let mut remains = Remains::of(strip);
        remains.take(&own);
        Self { own, nested: remains.collapse() }
    }
}

/// For each of a wire's columns, its copies from the lowest.
#[derive(Default)]
struct Wire(BTreeMap<usize, Vec<Passage>>);

impl Wire {
    fn of<'a>(strips: impl Iterator<Item = &'a Strip>) -> Self {
        let (mut wire, mut strips) = (Self::default(), strips.collect::<Vec<_>>());
        strips.sort_unstable();
        for strip in strips {
            wire.0.entry(strip.column).or_default().push(Passage::of(strip));
        }
        wire
    }

    /// Its chains from column `first`, as far as it can run on the `copy` of each column.
    fn chains(&self, first: usize, copy: impl Fn(usize) -> Option<usize>) -> Vec<Chain> {
        let last = self.0.last_key_value().map_or(0, |(column, _)| column.saturating_sub(2));
        let passage = |column| self.0.get(&column)?.get(copy(column)?);
        let mut left: Vec<_> =
            (first..last + 3).map(|column| passage(column).map(|it| it.own.iter())).collect();
        let mut chains = Vec::new();
        // One chain starts the wire, and the padding stays in its last three columns.
        for step in iter::once(first).chain(first..last).chain(iter::repeat(last)) {
            let mut next = |column: usize| left.get_mut(column - first)?.as_mut()?.next().copied();
            let [Some(a), Some(b), Some(c)] = [step, step + 1, step + 2].map(&mut next) else {
                break;
            };
            chains.push([a, b, c]);
            chains.extend(passage(step).iter().flat_map(|passage| &passage.nested));
        }
        chains
    }
}

pub(super) struct LowestFirstScript<'a> {
    reduction: &'a Reduction,
    /// For each literal, its variable's chains, its first column and its wire.
    literals: FxHashMap<Literal, (Vec<Chain>, usize, Wire)>,
    verdict: Wire,
    /// For each clause's column, its literals from the lowest wire up.
    clauses: FxHashMap<usize, Vec<Literal>>,
}

impl<'a> LowestFirstScript<'a> {
    pub(super) fn new(reduction: &'a Reduction, parts: &Parts) -> Result<Self, Part> {
        let (mut literals, mut gadget, mut verdict) = (FxHashMap::default(), &[][..], Vec::new());
        for &(part, ref strips) in parts {
            match part {
                // The circuit lists each variable just before its wires.
                Part::Variable(_) => gadget = strips,
                Part::Wire(literal) => {
                    let switching = switching(gadget, literal.value()).ok_or(part)?;
                    literals
                        .insert(literal, (switching, strips[0].column, Wire::of(strips.iter())));
                }
                Part::Clause(_) => verdict.extend(strips),
                Part::Verdict => {
                    let (_lemon_drop, wire) = strips.split_last().ok_or(part)?;
                    verdict.extend(wire);
                }
            }
        }
        let clauses = reduction.padded.clauses().enumerate().map(|(clause, literals)| {
            let mut literals = literals.to_vec();
            literals.sort_unstable_by_key(|&literal| wire_of(literal));
            (reduction.layout.clause_columns(clause).start, literals)
        });
        let (verdict, clauses) = (Wire::of(verdict.into_iter()), clauses.collect());
        Ok(Self { reduction, literals, verdict, clauses })
    }

    /// Which sum of the drops below a wire has fallen, counting from 0 for none. Each drop is more
    /// than all those above it together, so the literals are the digits of a binary number.
    fn fallen(&self, column: usize, wire: usize, played: &Assignment) -> Option<usize> {
        let lower = self.clauses.get(&column)?.iter().filter(|&&literal| wire_of(literal) < wire);
        Some(lower.fold(0, |sum, &literal| 2 * sum + usize::from(played.holds(literal))))
    }

    /// The verdict wire's chains up to where it stalls, on the copies that are in line now.
    fn verdict(&self, played: &Assignment) -> Vec<Chain> {
        let copy = |x| self.fallen(x, usize::MAX, played).map_or(Some(0), |sum| sum.checked_sub(1));
        self.verdict.chains(self.reduction.layout.clause_columns(0).start, copy)
    }
}

impl Script for LowestFirstScript<'_> {
    fn wire(&self, before: &Assignment, literal: Literal) -> Vec<Chain> {
        let (switching, first, wire) = &self.literals[&literal];
        let copy = |column| self.fallen(column, wire_of(literal), before).or(Some(0));
        [switching.clone(), wire.chains(*first, copy)].concat()
    }

    fn schedule(&self, before: &Assignment, literal: Literal, crushed: &Crushed) -> Vec<DueChain> {
        let (mut after, mut crushed) = (before.clone(), crushed.clone());
        after.set(literal);
        let verdict = self.verdict(&after).into_iter().skip(self.verdict(before).len());
        let mut lists: [VecDeque<_>; 2] = [self.wire(before, literal).into(), verdict.collect()];
        let next = |round| {
            let place = |chain: &Chain| (crushed.height_of(chain[0]), chain[0].column);
            let waiting = lists.iter_mut().filter(|list| !list.is_empty());
            let chain = waiting.min_by_key(|list| place(&list[0]))?.pop_front()?;
            crushed.add(chain);
            Some(DueChain { round, chain })
        };
        (1..).map_while(next).collect()
    }
}
