//! Playing one board under the bare rule.

use super::columns::{Columns, Follower};
use crate::board::{Board, Cell, Colour, Fault, IllegalSwap, Swap};
use crate::rules::{Cascade, Crush, Round, not_at_rest};
use crate::{Limits, Result, Stop};

/// On a very tall board, one cascade can take minutes.
const ROUNDS_BETWEEN_CHECKS: u64 = 256;

/// Sees the position after a round's fall, the round's counts, and the cells that it crushed.
type Watch<'a> = &'a mut dyn FnMut(&Simulator, Round, &[Cell]);

/// Plays rounds on `board` until one finds no run. Fails unless the board is plain.
///
/// A board with no run stays as it is, even if candies float.
pub fn settle(board: &mut Board) -> Result<Cascade> {
    settle_under(board, Crush::Together)
}

pub(crate) fn settle_under(board: &mut Board, crush: Crush) -> Result<Cascade> {
    board.require_plain()?;
    let mut columns = Columns::new(board).with_crush(crush);
    let cascade = if columns.can_sweep() {
        columns.sweep()
    } else {
        let (mut follower, mut cascade) = (Follower::everywhere(&columns), Cascade::default());
        while let Some(round) = follower.round(&mut columns) {
            cascade.add(round);
        }
        cascade
    };
    columns.store(board);
    Ok(cascade)
}

/// As [`settle`], but floating candies fall even if there is no run, so that play can start.
pub fn bring_to_rest(board: &mut Board) -> Result<()> {
    bring_to_rest_under(board, Crush::Together)
}

pub(crate) fn bring_to_rest_under(board: &mut Board, crush: Crush) -> Result<()> {
    if settle_under(board, crush)?.rounds == 0 {
        let rows = board.rows();
        for column in board.numbers_mut().chunks_mut(rows) {
            column.sort_by_key(|&number| number == 0);
        }
        settle_under(board, crush)?;
    }
    Ok(())
}

/// Whether three candies of one colour stand in a line on `board`.
pub fn has_run(board: &Board) -> bool {
    Columns::new(board).cell_in_run().is_some()
}

/// A board of any size in play under the bare rule: no refill and no special candies.
///
/// It holds 3 bits a cell if no colour's number is above 7, 8 bits up to 255, and otherwise 16. On
/// a large board a round costs only what it moves. Two simulators that began from the same board
/// are equal exactly when their positions are.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Simulator(Columns);

impl Simulator {
    /// Starts play. Fails, naming the cell, unless the board is plain and at rest: with no run and
    /// no floating candy.
    pub fn new(board: &Board) -> Result<Self> {
        Self::under(board, Crush::Together)
    }

    /// As [`Self::new`], for either way to crush.
    pub fn under(board: &Board, crush: Crush) -> Result<Self> {
        board.require_plain()?;
        let columns = Columns::new(board).with_crush(crush);
        if let Some(cell) = columns.cell_in_run() {
            Err(not_at_rest("candy", cell, "is in a run", false))
        } else if let Some(cell) = columns.floating_candy() {
            Err(not_at_rest("candy", cell, "floats", true))
        } else {
            Ok(Self(columns))
        }
    }

    /// The board as it stands.
    pub fn board(&self) -> Board {
        let shape = self.0.shape();
        let mut board = Board::empty(shape.rows, shape.columns).expect("the size of a board");
        self.0.store(&mut board);
        board
    }

    /// As [`Self::board`], reusing the memory of `board` if it has the same size.
    pub fn store(&self, board: &mut Board) {
        let shape = self.0.shape();
        if board.is_plain() && (board.rows(), board.columns()) == (shape.rows, shape.columns) {
            self.0.store(board);
        } else {
            *board = self.board();
        }
    }

    /// The colour in `cell`, or `None` if it is empty or off the board.
    pub fn colour(&self, cell: Cell) -> Option<Colour> {
        Colour::new(self.0.number(cell))
    }

    /// The number of candies on the board.
    pub fn candies(&self) -> u64 {
        self.0.candies()
    }

    /// The legal swaps, in order.
    pub fn legal_swaps(&self) -> Vec<Swap> {
        self.0.legal_swaps()
    }

    pub(crate) fn count_swaps(&self) -> usize {
        self.0.count_swaps()
    }

    /// Plays a swap and the cascade that follows. An illegal swap changes nothing.
    pub fn play(&mut self, swap: Swap) -> Result<Cascade, IllegalSwap> {
        if !self.0.can_sweep() {
            return self.play_within(swap, Limits::none(), None).expect("nothing can stop it");
        }
        self.begin(swap)?;
        let cascade = self.0.sweep();
        self.finish(swap, cascade)
    }

    /// As [`Self::play`]. After each round's fall, `watch` sees the position, the round's counts,
    /// and the cells that it crushed.
    pub fn play_watched(
        &mut self,
        swap: Swap,
        mut watch: impl FnMut(&Self, Round, &[Cell]),
    ) -> Result<Cascade, IllegalSwap> {
        self.play_within(swap, Limits::none(), Some(&mut watch)).expect("nothing can stop it")
    }

    /// As [`Self::play`] or [`Self::play_watched`]. A limit leaves the position in mid-cascade.
    pub(crate) fn play_within(
        &mut self,
        swap: Swap,
        limits: &Limits,
        mut watch: Option<Watch>,
    ) -> Result<Result<Cascade, IllegalSwap>, Stop> {
        if watch.is_none() && self.0.can_sweep() {
            return Ok(self.play(swap));
        } else if let Err(illegal) = self.begin(swap) {
            return Ok(Err(illegal));
        }
        let mut follower = Follower::after(&self.0, swap);
        let (mut cascade, mut crushed) = (Cascade::default(), Vec::new());
        while let Some(round) = follower.round(&mut self.0) {
            cascade.add(round);
            if let Some(watch) = &mut watch {
                crushed.clear();
                crushed.extend(follower.crushed(&self.0));
                watch(self, round, &crushed);
            }
            if cascade.rounds.is_multiple_of(ROUNDS_BETWEEN_CHECKS) {
                limits.check()?;
            }
        }
        Ok(self.finish(swap, cascade))
    }

    /// Bit `plane` of each colour number in `column`, from the bottom up.
    pub(crate) fn bits(&self, column: usize, plane: usize) -> &[u64] {
        self.0.bits(column, plane)
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.0.heap_bytes()
    }

    fn begin(&mut self, swap: Swap) -> Result<(), IllegalSwap> {
        swap.check_shape(self.0.shape().rows, self.0.shape().columns)?;
        if swap.cells().iter().any(|&cell| self.colour(cell).is_none()) {
            return Err(swap.illegal(Fault::NoCandy));
        }
        self.0.exchange(swap);
        Ok(())
    }

    fn finish(&mut self, swap: Swap, cascade: Cascade) -> Result<Cascade, IllegalSwap> {
        if cascade.rounds == 0 {
            self.0.exchange(swap);
            return Err(swap.illegal(Fault::NoRun));
        }
        Ok(cascade)
    }
}
