//! A play on a real board, held to the construction's guarantees at every swap.

use std::fmt::{self, Display};

use serde::Serialize;

use super::Reduction;
use super::gadgets::LEMON;
use crate::board::{Board, Cell, IllegalSwap, Swap};
use crate::rules::{Cascade, Round, Score};
use crate::sat::{Assignment, Literal};
use crate::sim::Simulator;
use crate::{Error, Limits};

/// A way in which a board does not do what its formula, or a gadget's file, says it should.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Disagreement {
    /// What is wrong.
    pub cause: String,
    /// The swaps that show it, played from the start.
    pub moves: Vec<Swap>,
}

impl Display for Disagreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)?;
        let mut lead = ", as these swaps show:";
        self.moves
            .iter()
            .try_for_each(|swap| write!(f, "{} {swap}", std::mem::replace(&mut lead, ";")))
    }
}

impl From<Disagreement> for Error {
    fn from(disagreement: Disagreement) -> Self {
        Self::check(disagreement)
    }
}

/// Why the checks on a board ended early.
pub(crate) enum Halt {
    Found(Disagreement),
    Failed(Error),
}

impl From<Disagreement> for Halt {
    fn from(disagreement: Disagreement) -> Self {
        Self::Found(disagreement)
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

#[derive(Clone)]
pub(super) struct Play<'a> {
    reduction: &'a Reduction,
    pub(super) simulator: Simulator,
    pub(super) played: Assignment,
    pub(super) moves: Vec<Swap>,
    pub(super) score: Score,
}

impl<'a> Play<'a> {
    /// Checks that `board` is full and stable.
    pub(super) fn start(reduction: &'a Reduction, board: &Board) -> Result<Self, Disagreement> {
        let at_start = |cause| Disagreement { cause, moves: Vec::new() };
        if board.numbers().contains(&0) {
            return Err(at_start("the board is not full".into()));
        }
        let simulator = Simulator::under(board, reduction.crush())
            .map_err(|error| at_start(error.to_string()))?;
        let played = Assignment::unset(reduction.swaps());
        Ok(Self { reduction, simulator, played, moves: Vec::new(), score: Score(0) })
    }

    /// Checks that the legal swaps are the two of each unset variable, and no other.
    pub(super) fn check_legal_swaps(&self) -> Result<(), Disagreement> {
        let legal = self.simulator.legal_swaps();
        let expected: Vec<_> = self.reduction.choices(&self.played).map(|(swap, _)| swap).collect();
        let (swap, cause) = if let Some(stray) = legal.iter().find(|swap| !expected.contains(swap))
        {
            (stray, "a stray swap is legal")
        } else if let Some(missing) = expected.iter().find(|swap| !legal.contains(swap)) {
            (missing, "a variable's swap is not legal")
        } else {
            return Ok(());
        };
        let mut disagreement = self.disagreement(cause);
        disagreement.moves.push(*swap);
        Err(disagreement)
    }

    /// Plays the swap that sets an unset variable, and checks its chains, the score and the lemon.
    pub(super) fn set(&mut self, literal: Literal) -> Result<(), Disagreement> {
        let swap = self.choose(literal);
        let cascade = self.simulator.play(swap);
        self.judge(cascade)
    }

    /// As [`Self::set`], on a board whose cascade may be long.
    pub(super) fn set_within(&mut self, literal: Literal, limits: &Limits) -> Result<(), Halt> {
        let swap = self.choose(literal);
        let cascade = self.simulator.play_within(swap, limits, None).map_err(Error::from)?;
        Ok(self.judge(cascade)?)
    }

    /// As [`Self::set`], showing `watch` the board and the crushed cells after each round.
    pub(super) fn set_watched(
        &mut self,
        literal: Literal,
        watch: impl FnMut(&Simulator, Round, &[Cell]),
    ) -> Result<(), Disagreement> {
        let swap = self.choose(literal);
        let cascade = self.simulator.play_watched(swap, watch);
        self.judge(cascade)
    }

    fn choose(&mut self, literal: Literal) -> Swap {
        let choice = self.reduction.choices(&self.played).find(|&(_, sets)| sets == literal);
        let (swap, _) = choice.expect("the variable is unset");
        self.played.set(literal);
        self.moves.push(swap);
        swap
    }

    fn judge(&mut self, cascade: Result<Cascade, IllegalSwap>) -> Result<(), Disagreement> {
        let cascade = cascade.map_err(|illegal| self.disagreement(illegal))?;
        self.score.0 += cascade.chains;
        let (score, target) = (self.score, self.reduction.target());
        let expected = self.reduction.expected_score(&self.played);
        let all_hold = self.reduction.padded.is_satisfied_by(&self.played);
        let satisfies = all_hold && self.is_over();
        let landed = self.reduction.lemon_square().map(|cell| self.simulator.colour(cell) == LEMON);
        let cause = if cascade.triples != cascade.chains || cascade.candies != 3 * cascade.chains {
            "a chain is longer than three, or two chains share a candy".into()
        } else if score != expected {
            format!("the score is {score}, not {expected}")
        } else if satisfies && score < target {
            format!("a model scores {score}, short of the target {target}")
        } else if !satisfies && score >= target {
            format!("a play that is not a model reaches the target {target}")
        } else if !all_hold && self.reduction.is_in_gap(score) {
            format!("a play scores {score}, which is within the gap below the target {target}")
        } else if self.is_over() && landed == Some(!satisfies) {
            format!("the lemon square is {}yellow", if satisfies { "not " } else { "" })
        } else {
            return Ok(());
        };
        Err(self.disagreement(cause))
    }

    /// Whether every variable is set.
    pub(super) fn is_over(&self) -> bool {
        self.moves.len() == self.reduction.swaps()
    }

    pub(super) fn disagreement(&self, cause: impl Display) -> Disagreement {
        Disagreement { cause: cause.to_string(), moves: self.moves.clone() }
    }
}
