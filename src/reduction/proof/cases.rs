//! The local cases: small boards that hold every neighbourhood, played against the script.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::places::Builder;
use super::script::{DueChain, Script};
use crate::board::Cell;
use crate::reduction::family::{product, subsets};
use crate::reduction::instance::AnyLayout;
use crate::reduction::play::{Disagreement, Play};
use crate::reduction::{Goal, Reduction, paint, together};
use crate::rules::Round;
use crate::sat::{Assignment, Formula, Literal};
use crate::{Error, Limits, Result, parallel};

/// More than any column of these boards can lose, so that no swap is illegal for lack of a candy.
const HEADROOM: usize = 128;
/// The boards that are played between two looks for a failure.
const BATCH: usize = 64;

/// What the local cases came to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct ProofReport {
    pub(crate) boards: u64,
    pub(crate) swaps: u64,
    pub(crate) rounds: u64,
}

/// The boards for one kind of pair of layers. Literals are DIMACS numbers.
struct Kind {
    variables: usize,
    /// The one or two clauses in the middle are any sets of these.
    literals: &'static [i32],
    /// On each side of them stands one of these clauses, or none.
    sides: &'static [&'static [i32]],
    /// Played before all else.
    opening: Option<i32>,
    /// The literals of the pair itself, which are played in every order.
    own: &'static [i32],
    /// Played from each position that those give: a wire that runs underneath the pair.
    beneath: i32,
}

/// Variables 2 and 3 are the pair, and 3 is the last.
const LAST_TWO_VARIABLES: Kind = Kind {
    variables: 3,
    literals: &[1, 2, -2, 3, -3],
    sides: &[],
    opening: None,
    own: &[2, -2, 3, -3],
    beneath: 1,
};
/// Variable 4 only makes room for stretches of plain wire.
const TWO_VARIABLES: Kind = Kind { variables: 4, ..LAST_TWO_VARIABLES };
/// The pair is variable 3 and the top layer. Variable 1 has satisfied the clauses that hold it.
const TOP: Kind = Kind {
    variables: 3,
    literals: &[1, 2, 3, -3],
    sides: &[&[], &[1], &[2], &[3, -3]],
    opening: Some(1),
    own: &[3, -3],
    beneath: 2,
};

pub(super) struct Case {
    kind: &'static Kind,
    formula: Formula,
}

pub(super) fn all() -> Vec<Case> {
    let of_kind = |kind: &'static Kind| {
        let or_none = |clauses: Vec<_>| clauses.into_iter().map(Some).chain([None]).collect();
        let side: Vec<_> = or_none(kind.sides.iter().map(|clause| clause.to_vec()).collect());
        let first = subsets(kind.literals).into_iter().map(Some).collect();
        let slots = vec![side.clone(), first, or_none(subsets(kind.literals)), side];
        product(kind.variables, slots).map(move |formula| Case { kind, formula })
    };
    [&TOP, &TWO_VARIABLES, &LAST_TWO_VARIABLES].into_iter().flat_map(of_kind).collect()
}

/// Fails with the first case that departs from the script or breaks a guarantee.
pub(super) fn check(
    cases: &[Case],
    goal: Goal,
    build: Builder,
    limits: &Limits,
) -> Result<ProofReport> {
    let mut total = ProofReport::default();
    for batch in cases.chunks(BATCH) {
        limits.check()?;
        limits.report("local cases", total.boards, Some(cases.len() as u64));
        let check = |case: &Case| {
            case.check(goal, build).map_err(|error| error.at(case.formula.to_one_line()))
        };
        for report in parallel::map(batch, check) {
            let ProofReport { boards, swaps, rounds } = report?;
            total.boards += boards;
            total.swaps += swaps;
            total.rounds += rounds;
        }
    }
    Ok(total)
}

impl Case {
    fn check(&self, goal: Goal, build: Builder) -> Result<ProofReport> {
        let layout = together::Layout::new(self.kind.variables, self.formula.clauses().len(), goal);
        let layout = together::Layout { headroom: HEADROOM, ..layout };
        let mut reduction = Reduction::new(&self.formula, goal)?;
        reduction.layout = AnyLayout::Together(layout);
        let parts = reduction.circuit.parts();
        let parts: Vec<_> =
            parts.map(|(part, linked)| (part, build(layout, part, &linked))).collect();
        let script = Script::new(&reduction, &parts)
            .map_err(|part| Error::check(format!("the strips of {part} have no script")))?;
        let strips = parts.into_iter().flat_map(|(_, strips)| strips);
        let board = paint::board(reduction.size(), strips, Limits::none())?;

        let crushed = vec![Vec::new(); board.columns()];
        let mut start = Node { play: Play::start(&reduction, &board)?, crushed };
        start.play.check_legal_swaps()?;
        let report = ProofReport { boards: 1, ..ProofReport::default() };
        let mut walk = Walk { script, rows: board.rows(), report };
        if let Some(number) = self.kind.opening {
            start = walk.set(&start, Literal::new(number)?)?;
        }
        let (mut pending, mut seen) = (vec![start], FxHashSet::<Assignment>::default());
        while let Some(node) = pending.pop() {
            walk.set(&node, Literal::new(self.kind.beneath)?)?;
            for &number in self.kind.own {
                let literal = Literal::new(number)?;
                if node.play.played.value(literal.variable()).is_none() {
                    let next = walk.set(&node, literal)?;
                    // The script leaves the same position in any order, and it has just been followed.
                    pending.extend(seen.insert(next.play.played.clone()).then_some(next));
                }
            }
        }
        Ok(walk.report)
    }
}

/// A play, and what the script says that it has crushed.
#[derive(Clone)]
struct Node<'a> {
    play: Play<'a>,
    /// For each column, the heights that those candies had at the start, in rising order.
    crushed: Vec<Vec<usize>>,
}

struct Walk<'a> {
    script: Script<'a>,
    rows: usize,
    report: ProofReport,
}

impl<'a> Walk<'a> {
    /// Plays a swap against the script, and checks the legal swaps that it leaves.
    fn set(&mut self, node: &Node<'a>, literal: Literal) -> Result<Node<'a>, Disagreement> {
        let Node { mut play, mut crushed } = node.clone();
        let schedule = self.script.schedule(&play.played, literal);
        let (mut rest, mut number, mut departure) = (&schedule[..], 0, None);
        let judged = play.set_watched(literal, |_, round, cells| {
            number += 1;
            let due = rest.iter().take_while(|next| next.round == number).count();
            if !follows(&rest[..due], round, cells, self.rows, &mut crushed) {
                departure.get_or_insert(number);
            }
            rest = &rest[due..];
        });
        if let Some(round) = departure.or(rest.first().map(|next| next.round)) {
            return Err(play.disagreement(format!("round {round} departs from the script")));
        }
        judged.and_then(|()| play.check_legal_swaps())?;
        self.report.swaps += 1;
        self.report.rounds += number as u64;
        Ok(Node { play, crushed })
    }
}

/// Whether the runs of a round were exactly the chains that were `due`. Notes those as `crushed`.
fn follows(
    due: &[DueChain],
    round: Round,
    cells: &[Cell],
    rows: usize,
    crushed: &mut [Vec<usize>],
) -> bool {
    let was_run = |&DueChain { chain, .. }: &DueChain| {
        let [a, b, c] = chain.map(|candy| {
            let sunk = crushed[candy.column].partition_point(|&height| height < candy.height);
            Cell::new(rows - 1 - (candy.height - sunk), candy.column)
        });
        let is_line = |up: usize, right: usize| {
            let follows =
                |from: Cell, to: Cell| (to.row + up, to.column) == (from.row, from.column + right);
            follows(a, b) && follows(b, c)
        };
        // Neighbouring columns have no background colour in common.
        (is_line(1, 0) || (is_line(0, 1) && chain[0].symbol.is_ascii_uppercase()))
            && chain.iter().all(|candy| candy.symbol == chain[0].symbol)
            && [a, b, c].iter().all(|cell| cells.contains(cell))
    };
    let has_no_other = round.triples == due.len() as u64 && round.candies == 3 * round.triples;
    let is_exact = has_no_other && due.iter().all(was_run);
    for candy in due.iter().flat_map(|next| next.chain) {
        let column = &mut crushed[candy.column];
        column.insert(column.partition_point(|&height| height < candy.height), candy.height);
    }
    is_exact
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Seed;
    use crate::reduction::layout::Construction;

    #[test]
    fn the_script_holds_on_boards_larger_than_the_cases() {
        const LARGER: Kind = Kind {
            variables: 6,
            literals: &[],
            sides: &[],
            opening: Some(-3),
            own: &[1, -4, 5, 6, -6],
            beneath: -2,
        };
        for index in 0..20 {
            let formula = Formula::random(6, 5 + index, 4, Seed(index as u64)).unwrap();
            let case = Case { kind: &LARGER, formula };
            case.check(Goal::Satisfy, &|layout, part, linked| layout.strips(part, linked)).unwrap();
        }
    }
}
