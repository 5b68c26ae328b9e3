//! Drag, plainly.

use std::collections::BTreeSet;

use super::geometry::{moved, neighbours};
use super::{Next, PlainRules, Removal, Settled, swap};
use crate::Result;
use crate::board::{Board, Cell, Fault, Lattice, Move, MoveForm, Tile};
use crate::rules::{Ending, Gauges, Rules};

pub(crate) struct PlainDrag;

impl PlainRules for PlainDrag {
    fn moves(&self, board: &Board, rules: &Rules, gauges: &Gauges) -> Vec<Move> {
        let candies = board.cells().filter(|&cell| board.get(cell) != Tile::Empty);
        let (mut longest, mut all): (Vec<_>, _) =
            (candies.map(|cell| vec![cell]).collect(), Vec::new());
        for steps in 1..=rules.dragging.steps {
            if is_too_slow(steps, gauges) {
                break;
            }
            let onward = |path: &Vec<Cell>| -> Vec<Vec<Cell>> {
                let next = around(board, path[steps - 1], rules).into_iter();
                let next = next.filter(|&cell| board.get(cell) != Tile::Empty);
                next.map(|cell| [&path[..], &[cell]].concat()).collect()
            };
            longest = longest.iter().flat_map(onward).collect();
            all.extend(longest.iter().cloned().map(Move::through));
        }
        all.sort();
        all
    }

    fn begin(
        &self,
        board: &mut Board,
        step: &Move,
        rules: &Rules,
        gauges: &Gauges,
    ) -> Result<Removal> {
        let path = step.cells();
        if path.len() == 1 {
            return Err(step.misshapen(MoveForm::Path));
        }
        let pairs = || path.iter().copied().zip(path[1..].iter().copied());
        let fault = if path.len() > rules.dragging.steps + 1 {
            Some(Fault::TooLong)
        } else if is_too_slow(path.len() - 1, gauges) {
            Some(Fault::TooSlow)
        } else if path.iter().any(|&cell| !board.contains(cell)) {
            Some(Fault::OutOfRange)
        } else if pairs().any(|(from, to)| !around(board, from, rules).contains(&to)) {
            Some(Fault::NotAdjacent)
        } else {
            path.iter().any(|&cell| board.get(cell) == Tile::Empty).then_some(Fault::NoCandy)
        };
        if let Some(fault) = fault {
            return Err(fault.in_move(step));
        }
        let held = board.get(path[0]);
        for (from, to) in pairs() {
            board.set(from, board.get(to));
            board.set(to, held);
        }
        Ok(self.next_round(board, rules).unwrap_or_default())
    }

    fn next_round(&self, board: &Board, _: &Rules) -> Option<Removal> {
        let cells: BTreeSet<Cell> =
            board.cells().filter(|&cell| swap::is_in_square_run(board, cell)).collect();
        let (mut unjoined, mut chains) = (cells.clone(), Vec::new());
        while let Some(first) = unjoined.pop_first() {
            let (mut combo, mut visited) = (vec![first], 0);
            while let Some(&cell) = combo.get(visited) {
                let alike =
                    neighbours(board, cell).filter(|&other| board.get(other) == board.get(first));
                combo.extend(alike.filter(|other| unjoined.remove(other)));
                visited += 1;
            }
            chains.push(combo.len());
        }
        (!chains.is_empty()).then_some(Removal { cells, chains, ..Removal::default() })
    }

    fn after_rounds(&self, Settled { step, rules, gauges, cascade, .. }: Settled) -> Next {
        let (Some(clock), Some(multiplier)) = (&mut gauges.clock, &mut gauges.multiplier) else {
            return Next::Rest;
        };
        // A path has as many cells as its steps and its release have ticks.
        let ticks = step.cells().len() as u32;
        *clock -= ticks;
        *multiplier = match *multiplier {
            _ if cascade.rounds == 0 || ticks > rules.dragging.window => 1,
            5 => 5,
            lower => lower + 1,
        };
        if *clock < 2 { Next::End(Ending::OutOfTime) } else { Next::Rest }
    }
}

fn is_too_slow(steps: usize, gauges: &Gauges) -> bool {
    gauges.clock.is_some_and(|ticks| steps + 1 > ticks as usize)
}

fn around(board: &Board, cell: Cell, rules: &Rules) -> Vec<Cell> {
    let corners =
        [(-1, -1), (-1, 1), (1, -1), (1, 1)].into_iter().filter(|_| rules.dragging.diagonals);
    neighbours(board, cell)
        .chain(corners.filter_map(|step| moved(board, Lattice::Square, cell, step)))
        .collect()
}
