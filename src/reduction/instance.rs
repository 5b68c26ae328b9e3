//! A formula as an instance of Walsh's problem: a board, a number of swaps and a target score.

use std::fmt::{self, Display};

use super::circuit::Circuit;
use super::gadgets::{CLAUSE, CLAUSE_CHAINS, SEGMENT_CHAINS, SINK};
use super::layout::Layout;
use crate::board::{Board, Cell, Swap};
use crate::rules::Score;
use crate::sat::{Assignment, Formula, Literal, WeightedFormula};
use crate::{Error, Result};

/// What a board's score tells about its formula.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// The target can be reached, and the lemon drop landed, exactly if the formula is satisfiable.
    #[default]
    Satisfy,
    /// There is no verdict wire or lemon drop. A full play scores a fixed amount and 3 for each
    /// satisfied clause, so the best score gives the MAX-SAT optimum.
    MaxSat,
}

/// The size of a board. It displays as `ROWSxCOLUMNS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoardSize {
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub columns: usize,
}

impl BoardSize {
    /// The size of the board for `formula`, however large. It takes no time to find.
    pub fn of(formula: &Formula, goal: Goal) -> Self {
        Self::of_layout(Layout::new(formula.variables(), formula.clauses().len(), goal))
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
        Ok(Self::of_layout(Layout::new(variables, clauses as usize, Goal::MaxSat)))
    }

    fn of_layout(layout: Layout) -> Self {
        Self { rows: layout.rows(), columns: layout.columns() }
    }

    /// The number of cells.
    pub fn cells(self) -> u64 {
        self.rows as u64 * self.columns as u64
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

impl Display for BoardSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.columns)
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
    /// The formula that is on the board.
    pub(super) padded: Formula,
    pub(super) circuit: Circuit,
    pub(super) layout: Layout,
    pub(super) target: Score,
}

impl Reduction {
    /// Plans the board for `formula`. Fails if it would pass [`Board::MAX_CELLS`].
    pub fn new(formula: &Formula, goal: Goal) -> Result<Self> {
        BoardSize::of(formula, goal).require_at_most(u64::MAX)?;
        let layout = Layout::new(formula.variables(), formula.clauses().len(), goal);
        let numbers = |clause: &[Literal]| clause.iter().map(|literal| literal.number()).collect();
        let always_true = (formula.clauses().len() == 0).then(|| vec![1, -1]);
        let clauses = formula.clauses().map(numbers).chain(always_true);
        let padded = Formula::new(layout.variables, clauses)?;
        let target = score(layout, 0..layout.variables, layout.clauses, layout.clauses);
        let circuit = Circuit::new(&padded, goal);
        Ok(Self { formula: formula.clone(), weighted: None, padded, circuit, layout, target })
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

    /// What the score tells about the formula.
    pub fn goal(&self) -> Goal {
        self.layout.goal
    }

    /// The size of the board.
    pub fn size(&self) -> BoardSize {
        BoardSize::of(&self.formula, self.goal())
    }

    /// The number of swaps allowed: one a variable.
    pub fn swaps(&self) -> usize {
        self.layout.variables
    }

    /// The number of chains that a play scores if it sets every variable and satisfies every clause.
    pub fn target(&self) -> Score {
        self.target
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
    /// that the formula lacks.
    pub fn encode(&self, assignment: &Assignment) -> Result<Vec<Swap>> {
        let mut literals: Vec<_> = assignment.literals().collect();
        let variables = self.formula.variables();
        if literals.last().is_some_and(|last| last.variable() >= variables) {
            let cause =
                format!("the assignment sets more than the formula's {variables} variables");
            return Err(Error::input(cause));
        }
        if variables == 0 {
            literals.push(Literal::of(0, false));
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

    /// The swap that sets `literal` when this many of the variables before it are set. Their wires
    /// ran underneath, so its gadget has sunk.
    fn swap(&self, literal: Literal, set_below: usize) -> Swap {
        let (column, height) = self.layout.switch(literal.variable());
        let left = column - usize::from(!literal.value());
        Swap::right_of(self.layout.cell(left, height - SINK * set_below))
    }

    /// What any play that sets `played` should score.
    pub(super) fn expected_score(&self, played: &Assignment) -> Score {
        let leading = self.padded.clause_values(played).take_while(|&satisfied| satisfied).count();
        let set = played.literals().map(Literal::variable);
        score(self.layout, set, self.padded.satisfied_clauses(played), leading)
    }
}

/// The score when these variables are set and `satisfied` clauses hold, of which `leading` come
/// before the first that does not.
fn score(
    layout: Layout,
    set: impl Iterator<Item = usize>,
    satisfied: usize,
    leading: usize,
) -> Score {
    let wire_columns: usize = set.map(|variable| layout.wire_length(variable) - 1).sum();
    let verdict_columns = match layout.goal {
        Goal::Satisfy => CLAUSE.len() * leading + usize::from(leading == layout.clauses),
        Goal::MaxSat => 0,
    };
    Score((SEGMENT_CHAINS * (wire_columns + verdict_columns) + CLAUSE_CHAINS * satisfied) as u64)
}
