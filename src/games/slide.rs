//! Slide: wide pieces slide along their rows and fall, and full rows go.

use smallvec::SmallVec;

use super::rulebook::{Cleared, MoveContext, Rulebook, Source, Standalone};
use super::watcher::Cause;
use crate::board::{Board, Cell, Colour, Fault, Move, MoveForm, Tile};
use crate::rules::{Deal, Ending, Level, Round, Scoring, Spawner};
use crate::{Error, Limits, Result, Rng};

const MOST_ROWS: usize = 255;
const MOST_COLUMNS: usize = 32;
const WIDEST: u16 = 4;
/// A new row has a gap at one in so many of the places where a piece could begin.
const GAP_ODDS: usize = 4;

/// A row as two sets of columns.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Row {
    filled: u32,
    /// The left end of each piece.
    starts: u32,
}

impl Row {
    /// The columns of each piece, from the left.
    #[inline]
    fn pieces(self) -> impl Iterator<Item = u32> {
        let (mut starts, tails) = (self.starts, self.filled & !self.starts);
        std::iter::from_fn(move || {
            let start = (starts != 0).then_some(starts & starts.wrapping_neg())?;
            starts ^= start;
            // The carry runs from the left end through the rest of the piece.
            Some((tails | start) & !(tails | start).wrapping_add(start))
        })
    }

    /// Puts a piece in, or takes it out.
    #[inline]
    fn toggle(&mut self, piece: u32) {
        self.filled ^= piece;
        self.starts ^= piece & piece.wrapping_neg();
    }

    fn piece_from(self, column: usize) -> Option<u32> {
        self.pieces().find(|piece| piece.trailing_zeros() as usize == column)
    }

    /// Each filled column, with the width of its piece.
    fn widths(self) -> impl Iterator<Item = (usize, u16)> {
        self.pieces().flat_map(|piece| {
            let (left, width) = (piece.trailing_zeros() as usize, piece.count_ones() as usize);
            (left..left + width).map(move |column| (column, width as u16))
        })
    }
}

/// The rows from the bottom up, as far as the highest that holds a piece. With room for more, a
/// position would be too large to move without a call to `memcpy`.
pub(crate) type Stack = SmallVec<[Row; 8]>;

/// A piece's row, counted from the bottom, and the columns of its left end.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Slide {
    height: u8,
    from: u8,
    to: u8,
}

#[derive(Clone)]
pub(crate) struct SlideGame {
    rows: usize,
    columns: usize,
    rises: bool,
}

impl SlideGame {
    fn new(board: &Board, rises: bool) -> Result<Self> {
        let (rows, columns) = (board.rows(), board.columns());
        if rows > MOST_ROWS || !(2..=MOST_COLUMNS).contains(&columns) {
            return Err(Error::input(format!(
                "slide takes up to {MOST_ROWS} rows and 2 to {MOST_COLUMNS} columns, not {rows}x{columns}"
            )));
        }
        Ok(Self { rows, columns, rises })
    }

    fn read_row(&self, board: &Board, row: usize) -> Result<Row> {
        let width_at =
            |column| board.get(Cell::new(row, column)).colour().map_or(0, Colour::number);
        let (mut read, mut left) = (Row::default(), 0);
        while left < self.columns {
            let width = width_at(left);
            let end = left + usize::from(width);
            if width > WIDEST || end > self.columns || (left..end).any(|at| width_at(at) != width) {
                return Err(Error::input(format!(
                    "the {width} at {} begins no piece: in slide, a piece is n cells that each \
                     hold n, from 1 to {WIDEST}",
                    Cell::new(row, left)
                )));
            }
            read.toggle(((1 << width) - 1) << left);
            left = end.max(left + 1);
        }
        Ok(read)
    }

    #[inline]
    fn full(&self) -> u32 {
        u32::MAX >> (MOST_COLUMNS - self.columns)
    }

    fn cell(&self, height: usize, column: usize) -> Cell {
        Cell::new(self.rows - 1 - height, column)
    }

    /// The columns that a piece's left end can reach, its own among them.
    #[inline]
    fn reach(&self, row: Row, piece: u32) -> std::ops::RangeInclusive<u8> {
        let (from, free) = (piece.trailing_zeros(), u64::from(self.full() & !row.filled));
        let left = (free << (63 - from) << 1).leading_ones();
        let right = (free >> (from + piece.count_ones())).trailing_ones();
        (from - left) as u8..=(from + right) as u8
    }

    /// Lets all fall and clears full rows, for as long as there are any.
    #[inline]
    fn come_to_rest(&self, stack: &mut Stack, ctx: &mut MoveContext) -> Result<()> {
        if fall(stack) {
            ctx.show(Cause::Fall, || self.board(stack))?;
        }
        while stack.iter().any(|row| row.filled == self.full()) {
            let before = stack.clone();
            stack.retain(|row| row.filled != self.full());
            let (chains, columns) = ((before.len() - stack.len()) as u64, self.columns as u64);
            fall(stack);
            let round =
                Round { chains, candies: chains * columns, triples: chains * (columns - 2) };
            ctx.count(round, || self.full_cells(&before), || self.board(stack))?;
        }
        Ok(())
    }

    fn full_cells(&self, stack: &Stack) -> Vec<Cleared> {
        let full = stack.iter().enumerate().rev().filter(|(_, row)| row.filled == self.full());
        let cells = |(height, row): (usize, &Row)| {
            row.widths().map(move |(column, width)| (self.cell(height, column), width))
        };
        full.flat_map(cells).collect()
    }

    /// A row that is neither full nor empty.
    fn new_row(&self, source: &mut dyn Source) -> Row {
        loop {
            let (mut row, mut left) = (Row::default(), 0);
            while left < self.columns {
                let drawn = if source.rng().below(GAP_ODDS) == 0 { None } else { source.draw(0) };
                let width = usize::from(drawn.unwrap_or(0)).min(self.columns - left.max(1));
                row.toggle(((1 << width) - 1) << left);
                left += width.max(1);
            }
            if row.filled != 0 && row.filled != self.full() {
                return row;
            }
        }
    }
}

/// Drops every piece as far as it goes, and says whether any moved.
#[inline]
fn fall(stack: &mut Stack) -> bool {
    let (rows, mut has_fallen) = (stack.as_mut_slice(), false);
    for height in 1..rows.len() {
        for piece in rows[height].pieces() {
            let floor = rows[..height].iter().rposition(|row| row.filled & piece != 0);
            let landing = floor.map_or(0, |floor| floor + 1);
            if landing < height {
                rows[height].toggle(piece);
                rows[landing].toggle(piece);
                has_fallen = true;
            }
        }
    }
    let height = rows.iter().rposition(|row| row.filled != 0).map_or(0, |top| top + 1);
    stack.truncate(height);
    has_fallen
}

impl Rulebook for SlideGame {
    type State = Stack;
    type Move = Slide;

    fn of(level: &Level) -> Result<Self> {
        let game = Self::new(level.start.board(), level.rules.spawner != Spawner::None)?;
        check_widths(level.rules.spawner.highest_colour()).map(|_| game)
    }

    fn state(&self, _: &Level, board: &Board, _: &mut dyn Source) -> Result<Stack> {
        let rows: Vec<Row> =
            (0..self.rows).map(|row| self.read_row(board, row)).collect::<Result<_>>()?;
        let top = rows.iter().position(|row| row.filled != 0).unwrap_or(self.rows);
        Ok(rows[top..].iter().rev().copied().collect())
    }

    fn board(&self, stack: &Stack) -> Board {
        let mut board = Board::empty(self.rows, self.columns).expect("the size of a board");
        for (height, row) in stack.iter().enumerate() {
            for (column, width) in row.widths() {
                board.set(self.cell(height, column), Tile::from_number(width));
            }
        }
        board
    }

    fn moves(&self, stack: &Stack, slides: &mut Vec<Slide>) {
        for (height, &row) in stack.iter().enumerate().rev() {
            for piece in row.pieces() {
                let (height, from) = (height as u8, piece.trailing_zeros() as u8);
                let ends = self.reach(row, piece).filter(|&to| to != from);
                slides.extend(ends.map(|to| Slide { height, from, to }));
            }
        }
    }

    fn has_moves(&self, stack: &Stack) -> bool {
        !stack.is_empty()
    }

    fn name(&self, Slide { height, from, to }: Slide) -> Move {
        Move::through([from, to].map(|column| self.cell(height.into(), column.into())))
    }

    fn named(&self, step: &Move) -> Slide {
        let (from, to) = (step.cells()[0], step.cells()[1]);
        let height = (self.rows - 1 - from.row) as u8;
        Slide { height, from: from.column as u8, to: to.column as u8 }
    }

    fn legal(&self, stack: &Stack, step: &Move) -> Result<Slide> {
        let &[from, to] = step.cells() else { return Err(step.misshapen(MoveForm::Slide)) };
        if [from, to].iter().any(|cell| cell.row >= self.rows || cell.column >= self.columns) {
            return Err(Fault::OutOfRange.in_move(step));
        }
        let slide = self.named(step);
        let row = stack.get(usize::from(slide.height)).copied().unwrap_or_default();
        let piece = row.piece_from(from.column).ok_or_else(|| Fault::NoPiece.in_move(step))?;
        let is_free =
            to.row == from.row && to != from && self.reach(row, piece).contains(&slide.to);
        is_free.then_some(slide).ok_or_else(|| Fault::Blocked.in_move(step))
    }

    #[inline]
    fn play(&self, stack: &mut Stack, slide: Slide, ctx: &mut MoveContext) -> Result<()> {
        let row = &mut stack[usize::from(slide.height)];
        let piece = row.piece_from(slide.from.into()).expect("a legal move has a piece");
        row.toggle(piece);
        row.toggle(piece >> slide.from << slide.to);
        self.come_to_rest(stack, ctx)?;
        while let Some(source) = ctx.source.as_mut().filter(|_| self.rises) {
            if stack.len() == self.rows {
                ctx.halt = Some(Ending::Lost);
                break;
            }
            stack.insert(0, self.new_row(*source));
            ctx.show(Cause::Rise, || self.board(stack))?;
            self.come_to_rest(stack, ctx)?;
            // With no piece left there would be no move to bring the next row.
            if !stack.is_empty() {
                break;
            }
        }
        Ok(())
    }

    /// Rows that lack little are worth most of a row.
    fn heuristic(&self, stack: &Stack, scoring: Scoring) -> f64 {
        let share = |row: &Row| f64::from(row.filled.count_ones()) / self.columns as f64;
        let nearly: f64 = stack.iter().map(|row| share(row) * share(row) * share(row)).sum();
        nearly / 2.0 * if scoring == Scoring::Chains { 1.0 } else { self.columns as f64 }
    }
}

fn check_widths(widest: u16) -> Result<()> {
    if widest > WIDEST {
        return Err(Error::input(format!(
            "in slide a piece's colour is its width, which is at most {WIDEST}, not {widest}"
        )));
    }
    Ok(())
}

impl Standalone for SlideGame {
    /// Rows rise as in the endless game, until half the board is in use.
    fn deal(deal: &Deal, rng: &mut Rng, limits: &Limits) -> Result<(Board, bool)> {
        struct Widths<'a>(&'a mut Rng, u16);
        impl Source for Widths<'_> {
            fn draw(&mut self, _: usize) -> Option<u16> {
                Some(1 + self.0.below(self.1.into()) as u16)
            }

            fn rng(&mut self) -> &mut Rng {
                self.0
            }
        }
        let (game, mut stack) = (Self::new(&deal.layout, false)?, Stack::new());
        check_widths(deal.colours)?;
        while stack.len() < game.rows.div_ceil(2) {
            limits.check()?;
            stack.insert(0, game.new_row(&mut Widths(rng, deal.colours)));
            game.come_to_rest(&mut stack, &mut MoveContext::without_refill())?;
        }
        Ok((game.board(&stack), false))
    }

    fn settle(&self, stack: &mut Stack, ctx: &mut MoveContext) -> Result<()> {
        self.come_to_rest(stack, ctx)
    }

    fn unrest(&self, stack: &Stack) -> Option<(Cell, &'static str)> {
        stack.iter().enumerate().find_map(|(height, row)| {
            let under = height.checked_sub(1).map_or(u32::MAX, |below| stack[below].filled);
            let loose = row.pieces().find(|piece| piece & under == 0);
            let floats = |piece: u32| {
                (self.cell(height, piece.trailing_zeros() as usize), "has nothing under it")
            };
            let is_full = row.filled == self.full();
            loose.map(floats).or(is_full.then(|| (self.cell(height, 0), "is in a full row")))
        })
    }
}
