//! The rounds of one swap, shown one by one.

use std::io::Write;

use crate::board::{Board, BoardFile, Cell, Swap};
use crate::rules::Round;
use crate::{Result, render};

/// Prints the board as it stands before each round, with what is about to go highlighted.
pub(super) struct Trace<'a> {
    out: &'a mut dyn Write,
    /// Holds the board as the last round left it.
    file: &'a mut BoardFile,
    number: u64,
    swap: Swap,
    rounds: u64,
    /// A cascade cannot be stopped half way, so a failure to print waits here.
    pub(super) printed: Result<()>,
}

impl<'a> Trace<'a> {
    pub(super) fn new(
        out: &'a mut dyn Write,
        file: &'a mut BoardFile,
        number: u64,
        swap: Swap,
    ) -> Self {
        Self { out, file, number, swap, rounds: 0, printed: Ok(()) }
    }

    /// Shows a round. `update` writes the board that it left.
    pub(super) fn round(
        &mut self,
        round: Round,
        crushed: &[Cell],
        update: impl FnOnce(&mut Board),
    ) {
        if self.printed.is_err() {
            return;
        }
        if self.rounds == 0 {
            let ([a, b], board) = (self.swap.cells(), &mut self.file.board);
            let (at_a, at_b) = (board.get(a), board.get(b));
            board.set(a, at_b);
            board.set(b, at_a);
        }
        self.rounds += 1;
        self.printed = self.print(round, crushed);
        update(&mut self.file.board);
    }

    /// Notes that the watchdog stepped in, and left `board`.
    pub(super) fn rescue(&mut self, board: Board) {
        self.file.board = board;
        if self.printed.is_ok() {
            self.printed = writeln!(self.out, "the watchdog stepped in\n").map_err(Into::into);
        }
    }

    fn print(&mut self, Round { chains, candies, .. }: Round, crushed: &[Cell]) -> Result<()> {
        let Self { number, swap, rounds, .. } = *self;
        let heading = format_args!("swap {number} ({swap}), round {rounds}");
        writeln!(self.out, "{heading}: chains {chains}, candies {candies}")?;
        render::print_board(self.out, self.file, crushed)?;
        Ok(writeln!(self.out)?)
    }
}
