//! The bare rule on plain numbers, for boards too large for the full reference.

use super::scoring::add_round;
use super::swap::fault_of_shape;
use crate::Result;
use crate::board::{Board, Cell, Colour, Fault, IllegalSwap, Lattice, Swap};
use crate::rules::{Cascade, Round};

/// The plain simulator: one number a cell, one cell at a time.
///
/// It shares no code with [`Simulator`](crate::sim::Simulator), so it serves to check results. It
/// allocates only when it is made.
#[derive(Debug)]
pub struct Reference {
    pub(super) board: Board,
    crushed: Vec<bool>,
}

impl Clone for Reference {
    fn clone(&self) -> Self {
        Self { board: self.board.clone(), crushed: self.crushed.clone() }
    }

    /// Does not allocate if the boards have the same size.
    fn clone_from(&mut self, source: &Self) {
        if (self.board.rows(), self.board.columns())
            == (source.board.rows(), source.board.columns())
        {
            self.board.numbers_mut().copy_from_slice(source.board.numbers());
        } else {
            *self = source.clone();
        }
    }
}

impl Reference {
    /// Starts from `board`, which may hold runs and floating candies. Fails unless it is plain.
    pub fn new(board: Board) -> Result<Self> {
        board.require_plain()?;
        Ok(Self { crushed: vec![false; board.numbers().len()], board })
    }

    /// The board as it stands.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Plays rounds until one finds no run.
    pub fn settle(&mut self) -> Cascade {
        self.settle_with_refill(u64::MAX, |_| None)
    }

    /// Plays a swap on a board with no run, and the cascade that follows.
    pub fn play(&mut self, swap: Swap) -> Result<Cascade, IllegalSwap> {
        self.play_with_refill(swap, u64::MAX, |_| None)
    }

    /// As [`Self::play`]. After each fall, `spawn` is given the column of each empty cell, and may
    /// return a candy for it: column by column from the left, each from the bottom up. The cascade
    /// stops after `max_rounds`.
    pub fn play_with_refill(
        &mut self,
        swap: Swap,
        max_rounds: u64,
        spawn: impl FnMut(usize) -> Option<Colour>,
    ) -> Result<Cascade, IllegalSwap> {
        self.begin(swap)?;
        Ok(self.settle_with_refill(max_rounds, spawn))
    }

    /// Replaces the contents of `swaps` with the legal swaps of a board with no run, in order.
    pub fn legal_swaps(&mut self, swaps: &mut Vec<Swap>) {
        swaps.clear();
        let (rows, columns) = (self.board.rows(), self.board.columns());
        for row in 0..rows {
            for column in 0..columns {
                let cell = Cell::new(row, column);
                if column + 1 < columns && self.fault(Swap::right_of(cell)).is_none() {
                    swaps.push(Swap::right_of(cell));
                }
                if row + 1 < rows && self.fault(Swap::below(cell)).is_none() {
                    swaps.push(Swap::below(cell));
                }
            }
        }
    }

    /// Whether a run still stands, as after a cascade that was stopped.
    pub(super) fn has_run(&self) -> bool {
        self.clone().mark_runs().chains > 0
    }

    pub(super) fn begin(&mut self, swap: Swap) -> Result<(), IllegalSwap> {
        if let Some(fault) =
            fault_of_shape(&self.board, Lattice::Square, swap).or_else(|| self.fault(swap))
        {
            return Err(swap.illegal(fault));
        }
        let [a, b] = swap.cells().map(|cell| self.board.index(cell));
        self.board.numbers_mut().swap(a, b);
        Ok(())
    }

    /// What is wrong with a swap of neighbours, if anything.
    #[inline(always)]
    fn fault(&self, swap: Swap) -> Option<Fault> {
        let [first, second] = swap.cells();
        let (a, b) = (self.board.index(first), self.board.index(second));
        let numbers = self.board.numbers();
        if numbers[a] == 0 || numbers[b] == 0 {
            Some(Fault::NoCandy)
        } else if numbers[a] != numbers[b]
            && (self.lines_up(a, second, b) || self.lines_up(b, first, a))
        {
            None
        } else {
            Some(Fault::NoRun)
        }
    }

    /// Whether the candy at index `from` makes a run by moving to `cell`, at index `to`.
    #[inline(always)]
    fn lines_up(&self, from: usize, cell: Cell, to: usize) -> bool {
        let (rows, numbers) = (self.board.rows(), self.board.numbers());
        // Whether the cell that far away is on the board, is not the one left, and has the colour.
        let matches = |down: isize, right: isize| {
            let index = to.wrapping_add_signed(right * rows as isize - down);
            cell.row.wrapping_add_signed(down) < rows
                && index != from
                && numbers.get(index) == Some(&numbers[from])
        };
        let (left, right, above, below) =
            (matches(0, -1), matches(0, 1), matches(-1, 0), matches(1, 0));
        (left && (right || matches(0, -2)))
            || (right && matches(0, 2))
            || (above && (below || matches(-2, 0)))
            || (below && matches(2, 0))
    }

    fn settle_with_refill(
        &mut self,
        max_rounds: u64,
        mut spawn: impl FnMut(usize) -> Option<Colour>,
    ) -> Cascade {
        let mut cascade = Cascade::default();
        while cascade.rounds < max_rounds {
            let round = self.mark_runs();
            if round.chains == 0 {
                break;
            }
            add_round(&mut cascade, round);
            self.fall(&mut spawn);
        }
        cascade
    }

    /// Marks every line of three.
    fn mark_runs(&mut self) -> Round {
        let rows = self.board.rows();
        let (numbers, crushed) = (self.board.numbers(), &mut self.crushed[..]);
        let mut round = Round::default();
        mark_line(numbers, crushed, rows, &mut round);
        for (numbers, crushed) in numbers.chunks_exact(rows).zip(crushed.chunks_exact_mut(rows)) {
            mark_line(numbers, crushed, 1, &mut round);
        }
        round
    }

    /// Removes the marked candies, drops the rest, and fills the cells left above them.
    fn fall(&mut self, mut spawn: impl FnMut(usize) -> Option<Colour>) {
        let rows = self.board.rows();
        for column in 0..self.board.columns() {
            let numbers = &mut self.board.numbers_mut()[column * rows..][..rows];
            let crushed = &mut self.crushed[column * rows..][..rows];
            let mut landed = 0;
            for height in 0..rows {
                if numbers[height] != 0 && !crushed[height] {
                    numbers[landed] = numbers[height];
                    landed += 1;
                }
                crushed[height] = false;
            }
            for number in &mut numbers[landed..] {
                *number = spawn(column).map_or(0, Colour::number);
            }
        }
    }
}

/// Marks and counts every three equal candies that are `step` apart.
#[inline(always)]
fn mark_line(numbers: &[u16], crushed: &mut [bool], step: usize, round: &mut Round) {
    let (Some(seconds), Some(thirds)) = (numbers.get(step..), numbers.get(2 * step..)) else {
        return;
    };
    for (first, ((&a, &b), &c)) in numbers.iter().zip(seconds).zip(thirds).enumerate() {
        if a != 0 && a == b && b == c {
            let continues = first >= step && numbers[first - step] == a;
            round.chains += u64::from(!continues);
            round.triples += 1;
            for index in [first, first + step, first + 2 * step] {
                round.candies += u64::from(!crushed[index]);
                crushed[index] = true;
            }
        }
    }
}
