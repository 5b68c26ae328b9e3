//! The whole formula: a row of rounds, each of which may begin with a swap.

use std::io::Write;

use super::gates::{Bit, Count, Gates, TRUE};
use super::position::{Position, Round, colours_that_can_match};
use crate::board::{Board, Swap};
use crate::engine::Session;
use crate::rules::{Crush, Level, Score, Scoring};
use crate::sat::{Assignment, Formula, Literal};
use crate::{Error, Limits, Result, Stop};

/// About what a clause takes, here and in the solver together.
const CLAUSE_BYTES: u128 = 160;

/// A formula that is satisfiable exactly if so many swaps can score so many chains.
#[derive(Clone, Debug)]
pub struct Encoding {
    formula: Formula,
    /// In the order of their rounds.
    choices: Vec<Choice>,
}

/// A literal that holds if a round begins with a swap.
#[derive(Clone, Copy, Debug)]
struct Choice {
    literal: Literal,
    /// From 1.
    round: usize,
    swap: Swap,
}

impl Encoding {
    /// Encodes whether `target` can be reached from the session's position, in at most `max_swaps`
    /// swaps or else in any number.
    ///
    /// Fails unless the level has the bare rule, with either way to crush, and scores chains. Fails
    /// before any work if the formula could be past [`Formula::MAX_CLAUSES`] or the default memory limit.
    pub fn new(session: &Session, max_swaps: Option<usize>, target: Score) -> Result<Self> {
        Self::check_rules(Some(session.level()))?;
        let crush = session.level().rules.crush;
        Self::of_board(&session.board(), crush, max_swaps, target, Limits::none())
    }

    pub(super) fn of_board(
        board: &Board,
        crush: Crush,
        max_swaps: Option<usize>,
        target: Score,
        limits: &Limits,
    ) -> Result<Self> {
        let colours = colours_that_can_match(board);
        let target = usize::try_from(target.0).unwrap_or(usize::MAX);
        let rounds = if max_swaps == Some(0) { 0 } else { rounds_needed(board, target) };
        let most = most_clauses(board, colours.len(), rounds, target);
        if most > Formula::MAX_CLAUSES as u128 {
            return Err(Error::input(format!(
                "{rounds} rounds on a {}x{} board need up to {most} clauses, past the limit of {}",
                board.rows(),
                board.columns(),
                Formula::MAX_CLAUSES
            )));
        } else if most * CLAUSE_BYTES > limits.memory() as u128 {
            return Err(Stop::MemoryLimit.into());
        }

        let mut play = Play::new(target);
        if rounds > 0 {
            play.add_rounds(Position::known(board, &colours), rounds, crush, limits)?;
        }
        play.finish(max_swaps.map_or(0, |swaps| rounds.saturating_sub(swaps)))
    }

    pub(crate) fn check_rules(level: Option<&Level>) -> Result<()> {
        if !level
            .is_some_and(|it| it.is_bare_but_for_crush() && it.rules.scoring == Scoring::Chains)
        {
            return Err(Error::input(
                "a formula can state only the bare rule: swaps of plain candies that score chains, \
                 with no refill and no goal",
            ));
        }
        Ok(())
    }

    /// The formula.
    pub fn formula(&self) -> &Formula {
        &self.formula
    }

    /// The swaps that a model of the formula plays.
    pub fn swaps(&self, model: &Assignment) -> Vec<Swap> {
        let chosen = self.choices.iter().filter(|choice| model.holds(choice.literal));
        chosen.map(|choice| choice.swap).collect()
    }

    /// Writes DIMACS, under a comment `c swap VARIABLE ROUND SWAP` for each variable that is a swap.
    pub(crate) fn write_to(&self, out: &mut dyn Write) -> Result<()> {
        for Choice { literal, round, swap } in &self.choices {
            writeln!(out, "c swap {literal} {round} {swap}")?;
        }
        Ok(write!(out, "{}", self.formula)?)
    }
}

/// The rounds within which any play that reaches `target` does so: none if no play can.
///
/// A round scores a chain and takes three candies, at least. A candy is in two chains at most.
fn rounds_needed(board: &Board, target: usize) -> usize {
    let candies = board.numbers().iter().filter(|&&number| number != 0).count();
    if target > 2 * candies / 3 { 0 } else { target.min(candies / 3) }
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
struct Play {
    gates: Gates,
    target: usize,
    choices: Vec<Choice>,
    /// For each round, whether it begins with no swap.
    rests: Vec<Bit>,
    score: Count,
    /// Whether the last round crushed anything, or there was none.
    has_crushed: Bit,
}

impl Play {
    fn new(target: usize) -> Self {
        let (gates, choices, rests, score) = Default::default();
        Self { gates, target, choices, rests, score, has_crushed: TRUE }
    }

    fn add_rounds(
        &mut self,
        start: Position,
        rounds: usize,
        crush: Crush,
        limits: &Limits,
    ) -> Result<()> {
        let mut position = start;
        for number in 1..=rounds {
            limits.check()?;
            let (swapped, round) = self.add_round(position, crush);
            let is_last = number == rounds;
            position = if is_last { swapped } else { swapped.fallen(&mut self.gates, &round) };
        }
        Ok(())
    }

    /// Gives the position after any swap, and what the round takes from it.
    fn add_round(&mut self, mut before: Position, crush: Crush) -> (Position, Round) {
        let gates = &mut self.gates;
        let choices = before.choices(gates);
        let is_swapped = gates.at_most_one(choices.iter().map(|&(_, chosen)| chosen));
        let has_run = before.has_run(gates);
        gates.require([!is_swapped, !has_run]);
        // No play needs a pause, and ruling pauses out spares the solver their every arrangement.
        gates.require([!is_swapped, self.has_crushed]);
        self.has_crushed = gates.any([is_swapped, has_run]);
        gates.require([self.has_crushed, self.score.at_least(self.target)]);

        let mut swapped = before.swapped(gates, &choices);
        let round = swapped.round(gates, crush);
        let chains = gates.count(&round.chains, self.target);
        self.score = gates.add(std::mem::take(&mut self.score), chains, self.target);
        self.rests.push(!is_swapped);
        for (swap, chosen) in choices {
            if let Bit::Open(literal) = chosen {
                self.choices.push(Choice { literal, round: self.rests.len(), swap });
            }
        }
        (swapped, round)
    }

    fn finish(mut self, least_rests: usize) -> Result<Encoding> {
        let rests = self.gates.count(&self.rests, least_rests);
        self.gates.require([rests.at_least(least_rests)]);
        self.gates.require([self.score.at_least(self.target)]);
        Ok(Encoding { formula: self.gates.into_formula()?, choices: self.choices })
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
                let mut play = Play::new(target);
                // With every cell unknown, no gate is saved.
                let start = Position::known(&board, &colours).forgotten(&mut play.gates);
                play.add_rounds(start, target, crush, Limits::none()).unwrap();
                let found = play.finish(target / 2).unwrap().formula.clauses().len() as u128;
                let most = most_clauses(&board, colours.len(), target, target);
                assert!((found..4 * found).contains(&most), "{rows}x{columns}: {found}, {most}");
            }
        }
    }
}
