//! Walsh's problem as a circuit: a row of rounds, each of which may begin with a swap.

use std::fmt::{self, Display};

use super::gates::{Bit, Count, Gates, Number, Sink, TRUE};
use super::position::{Position, Round, colours_that_can_match};
use crate::board::{Board, Swap};
use crate::rules::{Crush, Score};
use crate::sat::FIRST_COMMENT;
use crate::{Limits, Result};

/// Can so many swaps score so many chains? It displays as the comments that say so in DIMACS.
pub(crate) struct Problem<'a> {
    pub(crate) board: &'a Board,
    pub(crate) crush: Crush,
    pub(crate) max_swaps: Option<usize>,
    pub(crate) target: Score,
}

/// A variable that holds if a round begins with a swap. It displays as a comment in DIMACS.
#[derive(Clone, Copy, Debug)]
pub(super) struct Choice {
    pub(super) variable: Number,
    /// From 1.
    round: usize,
    pub(super) swap: Swap,
}

/// Takes each choice as it is made, in the order of their rounds.
type Choices<'a> = &'a mut dyn FnMut(Choice) -> Result<()>;

impl Problem<'_> {
    /// Makes the formula a piece at a time, and gives the count of its variables.
    pub(super) fn encode(&self, clauses: Sink, choices: Choices, limits: &Limits) -> Result<u64> {
        let (mut play, rounds) = (Play::new(self.chains(), clauses), self.rounds());
        if rounds > 0 {
            let start = Position::known(self.board, &colours_that_can_match(self.board));
            play.add_rounds(start, rounds, self.crush, choices, limits)?;
        }
        play.finish(self.max_swaps.map_or(0, |swaps| rounds.saturating_sub(swaps)))
    }

    fn chains(&self) -> usize {
        usize::try_from(self.target.0).unwrap_or(usize::MAX)
    }

    /// The rounds within which any play that reaches the target does so: none if no play can.
    ///
    /// A round scores a chain and takes three candies, at least. A candy is in two chains at most.
    fn rounds(&self) -> usize {
        let candies = self.board.numbers().iter().filter(|&&number| number != 0).count();
        let is_hopeless = self.max_swaps == Some(0) || self.chains() > 2 * candies / 3;
        if is_hopeless { 0 } else { self.chains().min(candies / 3) }
    }

    /// A bound on the clauses, found with no work.
    pub(super) fn most_clauses(&self) -> u128 {
        let colours = colours_that_can_match(self.board).len();
        most_clauses(self.board, colours, self.rounds(), self.chains())
    }

    /// The start of a refusal.
    pub(super) fn need(&self) -> String {
        let (rounds, size, most) = (self.rounds(), self.board.size(), self.most_clauses());
        format!("{rounds} rounds on a {size} board need up to {most} clauses")
    }
}

/// The comments that open an exported formula, up to where its board is to be described.
pub(crate) fn heading(meaning: &str, crush: Crush, swaps: Option<usize>, target: Score) -> String {
    let swaps = swaps.map_or("any".into(), |swaps| swaps.to_string());
    format!(
        "{FIRST_COMMENT} {meaning}.\nc crush: {crush}\nc most swaps: {swaps}\nc target: {target}\n\
         c board: "
    )
}

impl Display for Problem<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let &Self { board, crush, max_swaps, target } = self;
        let meaning = "the board can reach the target, which counts chains";
        writeln!(f, "{}{}", heading(meaning, crush, max_swaps, target), board.size())?;
        board.to_string().lines().try_for_each(|row| writeln!(f, "c row {row}"))
    }
}

impl Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "c swap {} {} {}", self.variable, self.round, self.swap)
    }
}

/// A bound on the clauses, which would be near the truth if no gate's inputs were known.
fn most_clauses(board: &Board, colours: usize, rounds: usize, target: usize) -> u128 {
    let [rows, columns, colours, rounds, target] =
        [board.rows(), board.columns(), colours, rounds, target].map(|number| number as u128);
    // For each cell: ten pairs of cells to compare, five sources in a swap, and the cells above it.
    let (comparing, swapping) = (10 * (2 * colours + 1), 11 * colours);
    let falling = (rows + 5) * (2 * colours + 11) / 2;
    let (patterns, counting) = (110, 4 * target);
    let cell = comparing + swapping + falling + patterns + counting;
    rounds * (rows * columns * cell + target * target) + 1
}

/// The rounds so far.
struct Play<'a> {
    gates: Gates<'a>,
    target: usize,
    /// For each round, whether it begins with no swap.
    rests: Vec<Bit>,
    score: Count,
    /// Whether the last round crushed anything, or there was none.
    has_crushed: Bit,
}

impl<'a> Play<'a> {
    fn new(target: usize, clauses: Sink<'a>) -> Self {
        let (gates, rests, score) = (Gates::new(clauses), Vec::new(), Count::default());
        Self { gates, target, rests, score, has_crushed: TRUE }
    }

    fn add_rounds(
        &mut self,
        start: Position,
        rounds: usize,
        crush: Crush,
        record: Choices,
        limits: &Limits,
    ) -> Result<()> {
        let mut position = start;
        for number in 1..=rounds {
            limits.check()?;
            limits.report("rounds", number as u64 - 1, Some(rounds as u64));
            self.gates.variables()?;
            let choices = position.choices(&mut self.gates);
            for &(swap, chosen) in &choices {
                if let Bit::Open(variable) = chosen {
                    record(Choice { variable, round: number, swap })?;
                }
            }
            let (swapped, round) = self.add_round(position, &choices, crush);
            let is_last = number == rounds;
            position = if is_last { swapped } else { swapped.fallen(&mut self.gates, &round) };
        }
        Ok(())
    }

    /// Gives the position after any swap, and what the round takes from it.
    fn add_round(
        &mut self,
        mut before: Position,
        choices: &[(Swap, Bit)],
        crush: Crush,
    ) -> (Position, Round) {
        let gates = &mut self.gates;
        let is_swapped = gates.at_most_one(choices.iter().map(|&(_, chosen)| chosen));
        let has_run = before.has_run(gates);
        gates.require([!is_swapped, !has_run]);
        // No play needs a pause, and ruling pauses out spares the solver their every arrangement.
        gates.require([!is_swapped, self.has_crushed]);
        self.has_crushed = gates.any([is_swapped, has_run]);
        gates.require([self.has_crushed, self.score.at_least(self.target)]);

        let mut swapped = before.swapped(gates, choices);
        let round = swapped.round(gates, crush);
        let chains = gates.count(&round.chains, self.target);
        self.score = gates.add(std::mem::take(&mut self.score), chains, self.target);
        self.rests.push(!is_swapped);
        (swapped, round)
    }

    fn finish(mut self, least_rests: usize) -> Result<u64> {
        let rests = self.gates.count(&self.rests, least_rests);
        self.gates.require([rests.at_least(least_rests)]);
        self.gates.require([self.score.at_least(self.target)]);
        self.gates.variables()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Seed;
    use crate::board::Tile;

    #[test]
    fn the_bound_on_clauses_holds_and_is_near() {
        for (rows, columns, colours, target) in
            [(3, 3, 2, 3), (6, 6, 4, 9), (9, 9, 6, 8), (40, 3, 3, 5), (1, 60, 3, 20), (9, 9, 20, 6)]
        {
            let (mut board, mut rng) = (Board::empty(rows, columns).unwrap(), Seed(0).rng());
            for cell in board.cells() {
                board.set(cell, Tile::from_number(1 + rng.below(colours) as u16));
            }
            let colours = colours_that_can_match(&board);
            for &crush in Crush::ALL {
                let mut found = 0;
                let mut count = |_: &[Number]| {
                    found += 1;
                    Ok(())
                };
                let mut play = Play::new(target, &mut count);
                // With every cell unknown, no gate is saved.
                let start = Position::known(&board, &colours).forgotten(&mut play.gates);
                play.add_rounds(start, target, crush, &mut |_| Ok(()), Limits::none()).unwrap();
                play.finish(target / 2).unwrap();
                let most = most_clauses(&board, colours.len(), target, target);
                assert!((found..4 * found).contains(&most), "{rows}x{columns}: {found}, {most}");
            }
        }
    }
}
