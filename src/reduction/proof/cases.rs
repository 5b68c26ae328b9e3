//! The local cases: small boards that hold every neighbourhood, played against the script.

use serde::Serialize;

use super::script::{Crushed, DueChain, Script};
use crate::board::Cell;
use crate::reduction::layout::Strip;
use crate::reduction::play::{Disagreement, Play};
use crate::reduction::{Goal, Reduction, paint};
use crate::rules::{Crush, Round, Score};
use crate::sat::{Formula, Literal};
use crate::{Limits, Result, parallel};

/// The boards that are played between two looks for a failure.
const BATCH: usize = 64;

/// What the local cases came to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct ProofReport {
    pub(crate) boards: u64,
    pub(crate) swaps: u64,
    pub(crate) rounds: u64,
}

/// A board, and the swaps to play on it. Literals are DIMACS numbers.
#[derive(Clone)]
pub(super) struct Case {
    pub(super) formula: Formula,
    pub(super) gap: Score,
    /// Played before all else, in this order.
    pub(super) opening: &'static [i32],
    /// Played in every order.
    pub(super) own: Vec<i32>,
    /// Played from each position that those give: a wire that runs underneath them.
    pub(super) beneath: Option<i32>,
}

/// Fails with the first case that fails `check`.
pub(super) fn check_all(
    cases: &[Case],
    limits: &Limits,
    check: impl Fn(&Case) -> Result<ProofReport> + Sync,
) -> Result<ProofReport> {
    let mut total = ProofReport::default();
    for batch in cases.chunks(BATCH) {
        limits.check()?;
        limits.report("local cases", total.boards, Some(cases.len() as u64));
        let name = |case: &Case| format!("{}, gap {}", case.formula.to_one_line(), case.gap);
        for report in parallel::map(batch, |case| check(case).map_err(|error| error.at(name(case))))
        {
            let ProofReport { boards, swaps, rounds } = report?;
            total.boards += boards;
            total.swaps += swaps;
            total.rounds += rounds;
        }
    }
    Ok(total)
}

impl Case {
    pub(super) fn reduction(&self, goal: Goal, crush: Crush) -> Result<Reduction> {
        Reduction::within(&self.formula, goal, crush, self.gap, u64::MAX)
    }

    /// Fails if the board of these strips departs from the script or breaks a guarantee.
    pub(super) fn play(
        &self,
        reduction: &Reduction,
        script: &dyn Script,
        strips: impl Iterator<Item = Strip>,
    ) -> Result<ProofReport> {
        let board = paint::board(reduction.size(), strips, Limits::none())?;
        let crushed = Crushed::none(board.columns());
        let mut start = Node { play: Play::start(reduction, &board)?, crushed };
        start.play.check_legal_swaps()?;
        let report = ProofReport { boards: 1, ..ProofReport::default() };
        let mut walk = Walk { script, rows: board.rows(), report };
        for &number in self.opening {
            start = walk.set(&start, Literal::new(number)?)?;
        }
        let mut pending = vec![start];
        while let Some(node) = pending.pop() {
            if let Some(number) = self.beneath {
                walk.set(&node, Literal::new(number)?)?;
            }
            for &number in &self.own {
                let literal = Literal::new(number)?;
                if node.play.played.value(literal.variable()).is_none() {
                    pending.push(walk.set(&node, literal)?);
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
    crushed: Crushed,
}

struct Walk<'a> {
    script: &'a dyn Script,
    rows: usize,
    report: ProofReport,
}

impl<'a> Walk<'a> {
    /// Plays a swap against the script, and checks the legal swaps that it leaves.
    fn set(&mut self, node: &Node<'a>, literal: Literal) -> Result<Node<'a>, Disagreement> {
        let Node { mut play, mut crushed } = node.clone();
        let schedule = self.script.schedule(&play.played, literal, &crushed);
        let (mut rest, mut number, mut departure) = (&schedule[..], 0, None);
        let judged = play.set_watched(literal, |_, round, cells| {
            number += 1;
            let (due, later) = rest.split_at(rest.partition_point(|next| next.round <= number));
            if !follows(due, round, cells, self.rows, &crushed) {
                departure.get_or_insert(number);
            }
            due.iter().for_each(|next| crushed.add(next.chain));
            rest = later;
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

/// Whether what a round took was exactly the chains that were `due`.
fn follows(due: &[DueChain], round: Round, cells: &[Cell], rows: usize, crushed: &Crushed) -> bool {
    let was_run = |&DueChain { chain, .. }: &DueChain| {
        let [a, b, c] = chain.map(|it| Cell::new(rows - 1 - crushed.height_of(it), it.column));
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
    has_no_other && due.iter().all(was_run)
}
