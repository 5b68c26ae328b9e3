//! Every position of a gadget, breadth first, so that the first fault has a shortest line.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::definition::{Expectation, Gadget, SwapId, spell};
use super::motion::{Push, fallen, risen, swapped};
use crate::board::{Cell, Swap};
use crate::reduction::{Disagreement, Halt};
use crate::rules::Score;
use crate::sim::Simulator;
use crate::{Error, Limits, Result, Stop};

/// What [`Gadget::check`] found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exploration {
    /// The positions that it met. Two differ if their boards, scores or named swaps do.
    pub positions: u64,
    /// The swaps that it played.
    pub swaps: u64,
    /// The level's limit on swaps, past which nothing was explored.
    pub max_swaps: Option<u64>,
    /// What is wrong, if anything, with a shortest line that shows it.
    pub fault: Option<Disagreement>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Position {
    simulator: Simulator,
    score: Score,
    /// In rising order.
    played: Vec<SwapId>,
    /// Where each named swap's candy is, until it is crushed.
    candies: Vec<Option<Cell>>,
}

type Line = Vec<Swap>;

impl Gadget {
    /// Plays every legal swap in every position that can be reached, and stops at the first fault.
    ///
    /// A fault is a result, not an error. It fails if a limit is reached.
    pub fn check(&self, limits: &Limits) -> Result<Exploration> {
        let mut explorer = Explorer {
            gadget: self,
            limits,
            found: Exploration { max_swaps: self.max_swaps, ..Exploration::default() },
            was_played: vec![false; self.swaps.len()],
            was_met: vec![false; self.expectations.len()],
        };
        match explorer.run() {
            Ok(()) => Ok(explorer.found),
            Err(Halt::Found(fault)) => Ok(Exploration { fault: Some(fault), ..explorer.found }),
            Err(Halt::Failed(error)) => Err(error),
        }
    }

    fn is_at_limit(&self, position: &Position) -> bool {
        self.max_swaps == Some(position.played.len() as u64)
    }

    /// The cells that a named swap would exchange here.
    fn swap(&self, position: &Position, id: SwapId) -> Option<Swap> {
        self.swaps[id].push.at(position.candies[id]?).swap()
    }

    fn after(
        &self,
        position: &Position,
        swap: Swap,
        id: SwapId,
        limits: &Limits,
    ) -> Result<Position> {
        let Position { mut simulator, score, mut played, mut candies } = position.clone();
        candies.iter_mut().flatten().for_each(|cell| *cell = swapped(*cell, swap));
        let mut follow = |_: &Simulator, _, crushed: &[Cell]| {
            candies.iter_mut().for_each(|candy| *candy = candy.and_then(|it| fallen(it, crushed)));
        };
        let cascade = simulator.play_within(swap, limits, Some(&mut follow))??;
        played.insert(played.partition_point(|&other| other < id), id);
        let score = score.plus(self.scoring.score(&cascade)?)?;
        Ok(Position { simulator, score, played, candies })
    }

    /// How a position falls short of an expectation. A swap that is legal too soon takes one more
    /// to show, and so is found later, unless the level allows no more.
    fn shortfall(
        &self,
        position: &Position,
        wanted: &Expectation,
        number: usize,
    ) -> Option<String> {
        let (score, least, most) = (position.score, *wanted.score.start(), *wanted.score.end());
        if !wanted.score.contains(&score) {
            let bound = match score < least {
                _ if least == most => least.to_string(),
                true => format!("at least {least}"),
                false => format!("at most {most}"),
            };
            return Some(format!("the score is {score}, but expectation {number} is {bound}"));
        }
        let colour = |cell| position.simulator.colour(cell);
        if let Some(&(cell, other)) = wanted.cells.iter().find(|&&(at, own)| colour(at) != own) {
            let [found, other] = [colour(cell), other].map(|it| spell(&self.file, it));
            return Some(format!("cell {cell} holds {found}, but expectation {number} is {other}"));
        }
        let (playable, legal) = (wanted.playable.as_ref()?, position.simulator.legal_swaps());
        let is_legal = |id| self.swap(position, id).is_some_and(|swap| legal.contains(&swap));
        let is_listed =
            |swap: Swap| playable.iter().any(|&id| self.swap(position, id) == Some(swap));
        if let Some(swap) = legal.iter().find(|&&it| self.is_at_limit(position) && !is_listed(it)) {
            return Some(format!(
                "the swap {swap} makes a run, but expectation {number} does not list it"
            ));
        }
        let name = &self.swaps[*playable.iter().find(|&&id| !is_legal(id))?].name;
        Some(format!("the swap {name:?} is not legal, but expectation {number} lists it"))
    }

    /// How the file would name a swap that follows `line`.
    fn names_for(&self, swap: Swap, line: &[Swap]) -> Result<String> {
        let (mut simulator, mut history) = (self.start.clone(), Vec::new());
        for &earlier in line {
            let mut rounds = Vec::new();
            simulator.play_watched(earlier, |_, _, crushed| rounds.push(crushed.to_vec()))?;
            history.push((earlier, rounds));
        }
        let origin = |push: Push| {
            let first = history.iter().rfold(push.cell, |cell, (earlier, rounds)| {
                swapped(rounds.iter().rfold(cell, |cell, crushed| risen(cell, crushed)), *earlier)
            });
            format!("\"{}\"", push.at(first))
        };
        Ok(Push::both(swap).map(origin).collect::<Vec<_>>().join(" or "))
    }
}

struct Explorer<'a> {
    gadget: &'a Gadget,
    limits: &'a Limits,
    found: Exploration,
    /// For each named swap.
    was_played: Vec<bool>,
    /// For each expectation, whether it has applied to any position.
    was_met: Vec<bool>,
}

impl Explorer<'_> {
    fn run(&mut self) -> Result<(), Halt> {
        let Gadget { start, swaps, .. } = self.gadget;
        let candies = swaps.iter().map(|swap| Some(swap.push.cell)).collect();
        let start = Position { simulator: start.clone(), score: Score(0), played: vec![], candies };
        self.judge(&start, &[])?;
        let mut layer = vec![(start, Line::new())];
        while layer.first().is_some_and(|(position, _)| !self.gadget.is_at_limit(position)) {
            layer = self.next_layer(&layer)?;
        }
        // Otherwise a part of the check could never have failed.
        let cause = if let Some(id) = self.was_played.iter().position(|&was| !was) {
            format!("the swap {:?} is never legal", swaps[id].name)
        } else if let Some(place) = self.was_met.iter().position(|&was| !was) {
            format!("no play has just the swaps that expectation {} comes after", place + 1)
        } else {
            return Ok(());
        };
        Err(fault(cause, &[]))
    }

    /// The positions after one more swap, each with its first line, in the order of those lines.
    fn next_layer(&mut self, layer: &[(Position, Line)]) -> Result<Vec<(Position, Line)>, Halt> {
        let (gadget, (sample, depth)) = (self.gadget, (&layer[0].0, layer[0].1.len()));
        // A growing table holds up to three times its entries.
        let bytes = 3 * size_of::<(Position, Line)>()
            + sample.simulator.heap_bytes()
            + size_of_val(&sample.candies[..])
            + (depth + 1) * size_of::<(Swap, SwapId)>();
        let mut next = FxHashMap::default();
        for (position, line) in layer {
            let named = self.named_swaps(position, line)?;
            for (swap, id) in named {
                let is_full = (layer.len() + next.len()) * bytes > self.limits.memory();
                if let Some(stop) =
                    self.limits.check().err().or(is_full.then_some(Stop::MemoryLimit))
                {
                    let so_far = format!("{stop}, with no fault in any line of {depth} swaps");
                    return Err(Error::limit(so_far).into());
                }
                (self.was_played[id], self.found.swaps) = (true, self.found.swaps + 1);
                if let Entry::Vacant(place) =
                    next.entry(gadget.after(position, swap, id, self.limits)?)
                {
                    let line = [line, &[swap][..]].concat();
                    self.judge(place.key(), &line)?;
                    place.insert(line);
                }
            }
        }
        let mut next: Vec<_> = next.into_iter().collect();
        next.sort_unstable_by(|(_, one), (_, other)| one.cmp(other));
        Ok(next)
    }

    /// The legal swaps, each of which must have one name, and be expected here.
    fn named_swaps(&self, position: &Position, line: &[Swap]) -> Result<Vec<(Swap, SwapId)>, Halt> {
        let Gadget { swaps, expectations, .. } = self.gadget;
        let here: Vec<_> = (0..swaps.len()).map(|id| self.gadget.swap(position, id)).collect();
        let applying = (1..).zip(expectations).filter(|(_, it)| it.applies(&position.played));
        let lists: Vec<(usize, &BTreeSet<_>)> =
            applying.filter_map(|(number, it)| Some((number, it.playable.as_ref()?))).collect();
        let name = |swap| {
            let mut ids = (0..swaps.len()).filter(|&id| here[id] == Some(swap));
            let cause = match (ids.next(), ids.next()) {
                (None, _) => {
                    format!("a stray swap is legal: {}", self.gadget.names_for(swap, line)?)
                }
                (Some(one), Some(other)) => {
                    let [one, other] = [one, other].map(|id| &swaps[id].name);
                    format!("{one:?} and {other:?} name the same swap")
                }
                (Some(id), None) => match lists.iter().find(|(_, list)| !list.contains(&id)) {
                    None => return Ok((swap, id)),
                    Some((number, _)) => format!(
                        "the swap {:?} is legal, but expectation {number} does not list it",
                        swaps[id].name
                    ),
                },
            };
            Err(fault(cause, &[line, &[swap]].concat()))
        };
        position.simulator.legal_swaps().into_iter().map(name).collect()
    }

    fn judge(&mut self, position: &Position, line: &[Swap]) -> Result<(), Halt> {
        self.found.positions += 1;
        self.limits.report("positions", self.found.positions, None);
        for (place, expectation) in self.gadget.expectations.iter().enumerate() {
            if expectation.applies(&position.played) {
                self.was_met[place] = true;
                let shortfall = self.gadget.shortfall(position, expectation, place + 1);
                shortfall.map_or(Ok(()), |cause| Err(fault(cause, line)))?;
            }
        }
        Ok(())
    }
}

fn fault(cause: String, line: &[Swap]) -> Halt {
    Disagreement { cause, moves: line.to_vec() }.into()
}
