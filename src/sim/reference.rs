//! The rules, stated as plainly as possible. Every faster engine is tested against this one.

use std::ops::Range;

use crate::Result;
use crate::board::{Board, Cell, Colour, Fault, IllegalSwap, Swap};
use crate::rules::{Cascade, Round};

/// The plain simulator: one number a cell, one cell at a time.
///
/// It shares no code with [`Simulator`](super::Simulator), so it serves to check results. It
/// allocates only when it is made.
#[derive(Debug)]
pub struct Reference {
    board: Board,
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
        self.settle_with_refill(u64::MAX, || None)
    }

    /// Plays a swap on a board with no run, and the cascade that follows.
    pub fn play(&mut self, swap: Swap) -> Result<Cascade, IllegalSwap> {
        self.play_with_refill(swap, u64::MAX, || None)
    }

    /// As [`Self::play`]. After each fall, `spawn` is asked for a candy for each empty cell: column
    /// by column from the left, each from the bottom up. The cascade stops after `max_rounds`.
    pub fn play_with_refill(
        &mut self,
        swap: Swap,
        max_rounds: u64,
        spawn: impl FnMut() -> Option<Colour>,
    ) -> Result<Cascade, IllegalSwap> {
        self.begin(swap)?;
        Ok(self.settle_with_refill(max_rounds, spawn))
    }

    /// As [`Self::play`] on a board with no floating candy, but looks for runs only within two
    /// columns of a change. That makes it quick enough to check boards of millions of cells.
    pub(crate) fn play_locally(&mut self, swap: Swap) -> Result<Cascade, IllegalSwap> {
        self.begin(swap)?;
        let mut cascade = Cascade::default();
        let [mut first, mut last] = swap.cells().map(|cell| cell.column);
        loop {
            let near = first.saturating_sub(2)..self.board.columns().min(last + 3);
            let round = self.mark_runs(near.clone());
            let rows = self.board.rows();
            let mut hit =
                near.filter(|column| self.crushed[column * rows..][..rows].contains(&true));
            let Some(leftmost) = hit.next() else { return Ok(cascade) };
            (first, last) = (leftmost, hit.next_back().unwrap_or(leftmost));
            cascade.add(round);
            self.fall(first..last + 1, || None);
        }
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

    fn begin(&mut self, swap: Swap) -> Result<(), IllegalSwap> {
        swap.check_shape(self.board.rows(), self.board.columns())?;
        if let Some(fault) = self.fault(swap) {
            return Err(swap.illegal(fault));
        }
        let [a, b] = swap.cells().map(|cell| self.board.index(cell));
        self.board.numbers_mut().swap(a, b);
        Ok(())
    }

    /// Tries a swap of neighbours, and takes it back.
    #[inline(always)]
    fn fault(&mut self, swap: Swap) -> Option<Fault> {
        let [first, second] = swap.cells();
        let (a, b) = (self.board.index(first), self.board.index(second));
        if self.board.numbers()[a] == 0 || self.board.numbers()[b] == 0 {
            return Some(Fault::NoCandy);
        }
        self.board.numbers_mut().swap(a, b);
        let makes_run = self.is_in_run(first) || self.is_in_run(second);
        self.board.numbers_mut().swap(a, b);
        (!makes_run).then_some(Fault::NoRun)
    }

    #[inline(always)]
    fn is_in_run(&self, cell: Cell) -> bool {
        let (rows, columns) = (self.board.rows(), self.board.columns());
        let (numbers, here) = (self.board.numbers(), self.board.index(cell));
        // `before` and `after` are the cells that the board has on each side, `step` apart.
        let in_line = |step: usize, before: usize, after: usize| {
            let back = |n: usize| n <= before && numbers[here - n * step] == numbers[here];
            let ahead = |n: usize| n <= after && numbers[here + n * step] == numbers[here];
            if back(1) { back(2) || ahead(1) } else { ahead(1) && ahead(2) }
        };
        in_line(rows, cell.column, columns - 1 - cell.column)
            || in_line(1, rows - 1 - cell.row, cell.row)
    }

    fn settle_with_refill(
        &mut self,
        max_rounds: u64,
        mut spawn: impl FnMut() -> Option<Colour>,
    ) -> Cascade {
        let mut cascade = Cascade::default();
        while cascade.rounds < max_rounds {
            let round = self.mark_runs(0..self.board.columns());
            if round.chains == 0 {
                break;
            }
            cascade.add(round);
            self.fall(0..self.board.columns(), &mut spawn);
        }
        cascade
    }

    /// Marks every line of three that lies within `columns`.
    fn mark_runs(&mut self, columns: Range<usize>) -> Round {
        let rows = self.board.rows();
        let cells = columns.start * rows..columns.end * rows;
        let (numbers, crushed) = (&self.board.numbers()[cells.clone()], &mut self.crushed[cells]);
        let mut round = Round::default();
        // Cells `step` apart within `span` lie on one line.
        let mut scan = |span: Range<usize>, step: usize| {
            for first in span.start..span.end.saturating_sub(2 * step) {
                let number = numbers[first];
                let differs =
                    (numbers[first + step] ^ number) | (numbers[first + 2 * step] ^ number);
                if differs == 0 && number != 0 {
                    let continues = first >= span.start + step && numbers[first - step] == number;
                    round.chains += u64::from(!continues);
                    round.triples += 1;
                    for index in [first, first + step, first + 2 * step] {
                        round.candies += u64::from(!crushed[index]);
                        crushed[index] = true;
                    }
                }
            }
        };
        scan(0..numbers.len(), rows);
        for column in 0..columns.len() {
            scan(column * rows..(column + 1) * rows, 1);
        }
        round
    }

    /// Removes the marked candies, drops the rest, and fills the cells left above them.
    fn fall(&mut self, columns: Range<usize>, mut spawn: impl FnMut() -> Option<Colour>) {
        let rows = self.board.rows();
        for column in columns {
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
                *number = spawn().map_or(0, Colour::number);
            }
        }
    }
}
