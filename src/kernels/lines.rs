//! Hex and shift on bit planes, for small boards of plain candies.

use crate::board::{Board, Cell, Fault, Lattice, Move, Shift, Swap};
use crate::games::bits::{Bits, Chain, Frame, Planes, ahead, behind, members, only};
use crate::games::rulebook::{MoveContext, Rulebook, Source};
use crate::rules::{Level, Scoring};
use crate::{Error, Result};

#[derive(Clone)]
pub(crate) struct Lines(Frame);

/// The bits of a swap's two cells, or a shift's row and distance.
type PackedMove = [u8; 2];

impl Lines {
    /// Whether the level has only plain candies, few enough, and no goals to be weighed.
    pub(crate) fn suits(level: &Level) -> bool {
        level.start.board().is_plain()
            && level.jelly.is_none()
            && level.ingredients == 0
            && !level.needs_heuristic()
            && Frame::new(level).is_some()
    }

    fn is_hex(&self) -> bool {
        self.0.lattice == Lattice::Hexagonal
    }

    /// For each axis, the cells that may be swapped with the next along it.
    #[inline]
    fn swaps(&self, planes: &Planes) -> [Bits; 3] {
        let steps: [u32; 3] = std::array::from_fn(|axis| self.0.steps()[axis]);
        let mut legal = [0; 3];
        for colour in planes.colours() {
            // The cells at which this colour would start, end, or be anywhere in a line of three.
            let lines = steps.map(|step| {
                let (next, previous) = (behind(colour, step), ahead(colour, step));
                let (starts, ends) = (next & behind(next, step), previous & ahead(previous, step));
                (starts, ends, starts | ends | (next & previous))
            });
            for (axis, step) in steps.into_iter().enumerate() {
                let (starts, ends, _) = lines[axis];
                let across = lines[(axis + 1) % 3].2 | lines[(axis + 2) % 3].2;
                legal[axis] |= colour & behind(starts | across, step);
                legal[axis] |= behind(colour, step) & (ends | across);
            }
        }
        let filled = planes.filled();
        std::array::from_fn(|axis| legal[axis] & filled & behind(filled, steps[axis]))
    }

    #[inline]
    fn turned(&self, planes: &Planes, row: Bits, by: usize) -> Planes {
        let (stride, columns) = (self.0.rows + 1, self.0.columns);
        let (right, left) = (by * stride % 128, (columns - by) * stride % 128);
        Planes(
            planes.0.map(|plane| {
                (plane & !row) | (((plane & row) << right | (plane & row) >> left) & row)
            }),
        )
    }

    /// Appends the legal shifts of a board with no run.
    fn shifts(&self, planes: &Planes, shifts: &mut Vec<PackedMove>) {
        let (frame, filled, pairs) = (&self.0, planes.filled(), planes.pairs(1));
        let (pairs_above, pairs_below) = (behind(pairs, 1), ahead(pairs, 2));
        let [above, below] = [behind, ahead].map(|from| planes.0.map(|plane| from(plane, 1)));
        // A row that is whole has whole rows under it.
        for row in (0..frame.rows).skip_while(|&row| frame.row(row) & !filled != 0) {
            let cells = frame.row(row);
            // Only a row whose ends are alike can come to hold a run of its own.
            let [first, last] =
                [0, frame.columns - 1].map(|column| only(frame.bit(Cell::new(row, column))));
            let may_wrap = planes.0.iter().all(|plane| (plane & first == 0) == (plane & last == 0));
            for by in 1..frame.columns {
                let turned = self.turned(planes, cells, by);
                let like = |other: &[Bits; 4]| {
                    cells
                        & !(0..4).fold(0, |differ, plane| differ | (turned.0[plane] ^ other[plane]))
                };
                let (up, down) = (like(&above), like(&below));
                let upright = (up & (pairs_above | down)) | (down & pairs_below);
                if upright != 0 || (may_wrap && frame.has_run(&turned)) {
                    shifts.push([row as u8, by as u8]);
                }
            }
        }
    }

    fn legal_swap(&self, planes: &Planes, swap: Swap) -> Result<PackedMove, Fault> {
        if !swap.cells().iter().all(|&cell| self.0.contains(cell)) {
            return Err(Fault::OutOfRange);
        }
        let [a, b] = swap.cells().map(|cell| self.0.bit(cell));
        let axis = self.0.steps().iter().position(|&step| step == u32::from(a.abs_diff(b)));
        let (axis, both) = (axis.ok_or(Fault::NotAdjacent)?, only(a) | only(b));
        if planes.filled() & both != both {
            return Err(Fault::NoCandy);
        }
        (self.swaps(planes)[axis] & only(a.min(b)) != 0).then_some([a, b]).ok_or(Fault::NoRun)
    }

    fn legal_shift(&self, planes: &Planes, shift: Shift) -> Result<PackedMove> {
        shift.check_range(self.0.rows, self.0.columns)?;
        let row = self.0.row(shift.row);
        if planes.filled() & row != row {
            Err(Fault::BrokenRow.in_move(shift))
        } else if !self.0.has_run(&self.turned(planes, row, shift.by)) {
            Err(Fault::NoRun.in_move(shift))
        } else {
            Ok([shift.row as u8, shift.by as u8])
        }
    }
}

impl Rulebook for Lines {
    type State = Planes;
    type Move = PackedMove;

    fn of(level: &Level) -> Result<Self> {
        Frame::new(level).map(Self).ok_or_else(|| Error::input("the board cannot be packed"))
    }

    fn state(&self, _: &Level, board: &Board, _: &mut dyn Source) -> Result<Planes> {
        Ok(self.0.pack(board))
    }

    fn board(&self, planes: &Planes) -> Board {
        self.0.board(planes)
    }

    fn moves(&self, planes: &Planes, moves: &mut Vec<PackedMove>) {
        let frame = &self.0;
        if self.is_hex() {
            let first = moves.len();
            let order = |bit| {
                let Cell { row, column } = frame.cell(bit);
                row << 8 | column
            };
            for (legal, &step) in self.swaps(planes).into_iter().zip(frame.steps()) {
                moves.extend(members(legal).map(|bit| {
                    let next = bit + step as u8;
                    if order(bit) < order(next) { [bit, next] } else { [next, bit] }
                }));
            }
            return moves[first..].sort_unstable_by_key(|&[a, b]| order(a) << 16 | order(b));
        }
        self.shifts(planes, moves);
    }

    fn name(&self, [a, b]: PackedMove) -> Move {
        if self.is_hex() {
            Swap::new(self.0.cell(a), self.0.cell(b)).into()
        } else {
            Shift { row: a.into(), by: b.into() }.into()
        }
    }

    fn named(&self, step: &Move) -> PackedMove {
        match *step.cells() {
            [a, b] => [self.0.bit(a), self.0.bit(b)],
            ref shift => [shift[0].row as u8, shift[0].column as u8],
        }
    }

    fn legal(&self, planes: &Planes, step: &Move) -> Result<PackedMove> {
        if !self.is_hex() {
            return self.legal_shift(planes, step.try_into()?);
        }
        let swap = step.try_into()?;
        self.legal_swap(planes, swap).map_err(|fault| fault.in_move(swap))
    }

    #[inline]
    fn play(&self, planes: &mut Planes, [a, b]: PackedMove, ctx: &mut MoveContext) -> Result<()> {
        if self.is_hex() {
            planes.exchange(a, b);
        } else {
            *planes = self.turned(planes, self.0.row(a.into()), b.into());
        }
        self.0.cascade(planes, Chain::Run, ctx)
    }

    fn heuristic(&self, planes: &Planes, scoring: Scoring) -> f64 {
        let mut moves = Vec::with_capacity(64);
        self.moves(planes, &mut moves);
        scoring.mobility(moves.len())
    }

    fn remaining(&self, planes: &Planes) -> Option<u64> {
        Some(planes.filled().count_ones().into())
    }
}
