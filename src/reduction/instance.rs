//! A formula as an instance of Walsh's problem: a board, a number of swaps and a target score.

use std::iter::repeat_n;
use std::ops::Deref;

use super::circuit::{Circuit, Goal};
use super::layout::{Construction, Progress};
use super::{lowest_first, padding, together};
use crate::board::{Board, BoardSize, Cell, Swap};
use crate::rules::{Crush, Score};
use crate::sat::{Assignment, Formula, Literal, WeightedFormula};
use crate::{Error, Result};

impl BoardSize {
    /// The size of the board of [`Reduction::new`], however large. It takes no time to find.
    pub fn of(formula: &Formula, goal: Goal) -> Self {
        together::Layout::new(formula.variables(), formula.clauses().len(), goal).size()
    }

    /// The size of the board of [`Reduction::weighted`], found without repeating any clause. Fails
    /// if the copies would be more than a formula may have.
    pub(crate) fn of_weighted(weighted: &WeightedFormula) -> Result<Self> {
        let clauses: u128 = weighted.copies().sum();
        if clauses > Formula::MAX_CLAUSES as u128 {
            let most = Board::MAX_CELLS;
            return Err(Error::input(format!(
                "its weights need {clauses} clauses, whose cells are far past the {most} that any \
                 board can hold"
            )));
        }
        let variables = weighted.formula().variables();
        Ok(together::Layout::new(variables, clauses as usize, Goal::MaxSat).size())
    }

    /// Fails, giving the size, if it is over `max_cells` or over what a [`Board`] can hold.
    pub(crate) fn require_at_most(self, max_cells: u64) -> Result<()> {
        let (cells, most) = (self.cells(), Board::MAX_CELLS as u64);
        let limit = match cells {
            _ if cells > most => format!("the {most} that any board can hold"),
            _ if cells > max_cells => format!("--max-cells {max_cells}"),
            _ => return Ok(()),
        };
        Err(Error::input(format!("it needs a {self} board, whose {cells} cells are past {limit}")))
    }
}

/// The construction for each way to crush.
#[derive(Clone, Debug)]
pub(super) enum AnyLayout {
    Together(together::Layout),
    LowestFirst(lowest_first::Layout),
}

impl Deref for AnyLayout {
    type Target = dyn Construction;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Together(layout) => layout,
            Self::LowestFirst(layout) => layout,
        }
    }
}

impl AnyLayout {
    /// Adds rows of background at the top.
    pub(super) fn raise(&mut self, rows: usize) {
        match self {
            Self::Together(layout) => layout.headroom += rows,
            Self::LowestFirst(layout) => layout.rows += rows,
        }
    }
}

/// The plan of a formula's board. It is small: only [`Self::board`] builds the cells.
///
/// A formula with no variable gets an unused one, and a formula with no clause gets one that is
/// always true.
#[derive(Clone, Debug)]
pub struct Reduction {
    formula: Formula,
    /// The problem whose clauses `formula` repeats, if it has weights.
    pub(super) weighted: Option<WeightedFormula>,
    goal: Goal,
    pub(super) gap: Score,
    /// The formula that is on the board.
    pub(super) padded: Formula,
    pub(super) circuit: Circuit,
    pub(super) layout: AnyLayout,
    pub(super) target: Score,
}

impl Reduction {
    /// Plans the board for `formula`, on which all runs crush together. Fails if it would pass
    /// [`Board::MAX_CELLS`].
    pub fn new(formula: &Formula, goal: Goal) -> Result<Self> {
        Self::under(formula, goal, Crush::Together)
    }

    /// As [`Self::new`], for either way to crush. Each has a construction of its own.
    ///
    /// [`Crush::LowestFirst`] takes only [`Goal::Satisfy`]. It splits a clause of more than three
    /// literals with new variables, each of which takes a swap.
    pub fn under(formula: &Formula, goal: Goal, crush: Crush) -> Result<Self> {
        Self::within(formula, goal, crush, Score(0), u64::MAX)
    }

    /// The board on which a play that leaves any clause unsatisfied is more than `gap` short of the
    /// target. Fails under [`Goal::MaxSat`], or if the board would pass [`Board::MAX_CELLS`].
    pub fn with_gap(&self, gap: Score) -> Result<Self> {
        let widened = Self::within(&self.formula, self.goal, self.crush(), gap, u64::MAX)?;
        Ok(Self { weighted: self.weighted.clone(), ..widened })
    }

    pub(crate) fn within(
        formula: &Formula,
        goal: Goal,
        crush: Crush,
        gap: Score,
        max_cells: u64,
    ) -> Result<Self> {
        if goal == Goal::MaxSat && gap.0 > 0 {
            return Err(Error::input("a gap needs the verdict wire, which a MAX-SAT board lacks"));
        } else if gap.0 > Board::MAX_CELLS as u64 {
            return Err(Error::input(format!("no board has cells enough for a gap of {gap}")));
        }
        let (padded, layout) = match (crush, goal) {
            (Crush::Together, _) => {
                let layout =
                    together::Layout::new(formula.variables(), formula.clauses().len(), goal);
                (padding::pad(formula, usize::MAX)?, AnyLayout::Together(layout.with_gap(gap)))
            }
            (Crush::LowestFirst, Goal::Satisfy) => {
                let padded = padding::pad(formula, lowest_first::WIDEST_CLAUSE)
                    .map_err(|error| error.at("once its long clauses are split"))?;
                let layout = lowest_first::Layout::new(&padded, gap);
                (padded, AnyLayout::LowestFirst(layout))
            }
            (Crush::LowestFirst, Goal::MaxSat) => {
                return Err(Error::input(
                    "under lowest-first a satisfied clause scores nothing, so there is no MAX-SAT board",
                ));
            }
        };
        layout.size().require_at_most(max_cells)?;
        let clauses = padded.clauses().len();
        let target = Score(layout.score(&Progress {
            set_variables: (0..padded.variables()).collect(),
            satisfied_clauses: clauses,
            leading_clauses: clauses,
        }) as u64);
        let circuit = Circuit::new(&padded, goal);
        let formula = formula.clone();
        Ok(Self { formula, weighted: None, goal, gap, padded, circuit, layout, target })
    }

    /// Plans the [`Goal::MaxSat`] board whose best plays have the least cost. A soft clause is
    /// repeated for its weight, and a hard one once more than all the soft ones together.
    pub fn weighted(weighted: &WeightedFormula) -> Result<Self> {
        BoardSize::of_weighted(weighted)?.require_at_most(u64::MAX)?;
        let plain = Self::new(&weighted.repeated()?, Goal::MaxSat)?;
        Ok(Self { weighted: weighted.has_weights().then(|| weighted.clone()), ..plain })
    }

    /// The problem as it was given, with any weights and no clause repeated.
    pub(crate) fn problem(&self) -> WeightedFormula {
        self.weighted.clone().unwrap_or_else(|| self.formula.clone().into())
    }

    /// The formula, as it was given, but with a weighted one's clauses repeated.
    pub fn formula(&self) -> &Formula {
        &self.formula
    }

    /// For each clause on the board, the one of [`Self::problem`] that it is a copy or a piece of.
    pub(crate) fn clause_origins(&self) -> Vec<usize> {
        if let Some(weighted) = self.weighted.as_ref().filter(|_| self.formula.clauses().len() > 0)
        {
            let copies = weighted.copies().enumerate();
            return copies.flat_map(|(clause, count)| repeat_n(clause, count as usize)).collect();
        }
        padding::origins(&self.padded, self.formula.variables())
    }

    /// Whether clauses stand on the board several times over, and not in pieces.
    pub(crate) fn repeats_clauses(&self) -> bool {
        self.weighted.is_some()
    }

    /// On the first board, the candy that sets a variable by going left or right.
    pub(crate) fn switch(&self, variable: usize) -> Cell {
        self.layout.switch(variable, 0)
    }

    /// What the score tells about the formula.
    pub fn goal(&self) -> Goal {
        self.goal
    }

    /// The way to crush under which the board works.
    pub fn crush(&self) -> Crush {
        match self.layout {
            AnyLayout::Together(_) => Crush::Together,
            AnyLayout::LowestFirst(_) => Crush::LowestFirst,
        }
    }

    /// Fails if the user has `asked` for another way to crush.
    pub(crate) fn require_crush(&self, asked: Option<Crush>) -> Result<()> {
        let own = self.crush();
        asked.filter(|&asked| asked != own).map_or(Ok(()), |other| {
            Err(Error::input(format!("the board was built for --crush {own}, not {other}")))
        })
    }

    /// The size of the board.
    pub fn size(&self) -> BoardSize {
        self.layout.size()
    }

    /// The number of swaps allowed: one a variable.
    pub fn swaps(&self) -> usize {
        self.padded.variables()
    }

    /// The number of chains that a play scores if it sets every variable and satisfies every clause.
    pub fn target(&self) -> Score {
        self.target
    }

    /// The gap that was asked for, or 0.
    pub fn gap(&self) -> Score {
        self.gap
    }

    /// Whether a score is below the target, but by no more than the gap.
    pub(super) fn is_in_gap(&self, score: Score) -> bool {
        score < self.target && score.0 + self.gap.0 >= self.target.0
    }

    /// The cell that is yellow after the last swap exactly if the target was reached. A
    /// [`Goal::MaxSat`] board has none.
    pub fn lemon_square(&self) -> Option<Cell> {
        self.layout.lemon_square()
    }

    /// The circuit of variables, wires, taps and clauses, in Graphviz's DOT language.
    pub fn to_dot(&self) -> String {
        self.circuit.to_dot()
    }

    /// The swaps that play `assignment`, in the order of the variables. Fails if it sets a variable
    /// that the formula lacks. If it sets all that the formula has, they go on to set any that the
    /// board adds.
    pub fn encode(&self, assignment: &Assignment) -> Result<Vec<Swap>> {
        let mut literals: Vec<_> = assignment.literals().collect();
        let variables = self.formula.variables();
        if literals.last().is_some_and(|last| last.variable() >= variables) {
            let cause =
                format!("the assignment sets more than the formula's {variables} variables");
            return Err(Error::input(cause));
        }
        if literals.len() == variables {
            literals = padding::extend(&self.padded, variables, assignment).literals().collect();
        }
        Ok(literals.iter().enumerate().map(|(below, &literal)| self.swap(literal, below)).collect())
    }

    /// The assignment that a play makes, which is partial if the play stops early. Fails at the
    /// first swap that sets no variable, since the board allows no other kind.
    pub fn decode(&self, swaps: &[Swap]) -> Result<Assignment> {
        let mut played = Assignment::unset(self.swaps());
        let mut assignment = Assignment::unset(self.formula.variables());
        for (number, swap) in (1..).zip(swaps) {
            let choice = self.choices(&played).find(|(choice, _)| choice == swap);
            let Some((_, literal)) = choice else {
                return Err(Error::check(format!("swap {number}: {swap} sets no variable")));
            };
            played.set(literal);
            if literal.variable() < self.formula.variables() {
                assignment.set(literal);
            }
        }
        Ok(assignment)
    }

    /// The swaps that should be legal once `played` is set, each with the literal that it sets.
    pub(super) fn choices(&self, played: &Assignment) -> impl Iterator<Item = (Swap, Literal)> {
        let unset = (0..self.swaps()).filter(|&variable| played.value(variable).is_none());
        unset.enumerate().flat_map(move |(unset_below, variable)| {
            let literals = [false, true].map(|value| Literal::of(variable, value));
            literals.map(|literal| (self.swap(literal, variable - unset_below), literal))
        })
    }

    /// The swap that sets `literal` when this many of the variables before it are set.
    fn swap(&self, literal: Literal, set_below: usize) -> Swap {
        let Cell { row, column } = self.layout.switch(literal.variable(), set_below);
        Swap::right_of(Cell::new(row, column - usize::from(!literal.value())))
    }

    /// What a play scores on a [`Goal::MaxSat`] board if it sets every variable, at this cost.
    pub(super) fn score_at_cost(&self, cost: u64) -> Score {
        let satisfied_clauses = self.padded.clauses().len() - cost as usize;
        let set_variables = (0..self.swaps()).collect();
        Score(self.layout.score(&Progress { set_variables, satisfied_clauses, leading_clauses: 0 })
            as u64)
    }

    /// The least score of a play that sets every variable and keeps every clause that must hold.
    pub(super) fn passing_score(&self) -> Score {
        match self.goal {
            Goal::Satisfy => self.target,
            Goal::MaxSat => self.score_at_cost(self.problem().soft_weight() as u64),
        }
    }

    /// What any play that sets `played` should score.
    pub(super) fn expected_score(&self, played: &Assignment) -> Score {
        Score(self.layout.score(&Progress {
            set_variables: played.literals().map(Literal::variable).collect(),
            satisfied_clauses: self.padded.satisfied_clauses(played),
            leading_clauses: self.padded.clause_values(played).take_while(|&holds| holds).count(),
        }) as u64)
    }
}
