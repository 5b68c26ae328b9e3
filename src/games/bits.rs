//! A small board of plain candies as four bit planes, on squares or on hexagons.
//!
//! Each column takes consecutive bits from its foot up, and then at least one that is never set.
//! Columns are spaced so that a step along any axis is one shift for the whole board.

use super::rulebook::{Cleared, MoveContext, Source};
use crate::Result;
use crate::board::{Board, Cell, Colour, Lattice, Tile};
use crate::rules::{Ending, Level, Round, Spawner, Start};

/// A set of cells.
pub(crate) type Bits = u128;
/// Where a cell is among the bits.
pub(crate) type Bit = u8;

/// A step along an axis stays within one word.
const MOST_ROWS: usize = 60;
const MOST_COLOURS: u16 = 15;

/// The cells that have a member of `set` one step on.
#[inline(always)]
pub(crate) fn behind(set: Bits, step: u32) -> Bits {
    set >> (step % 64)
}

/// The cells that are one step on from a member of `set`.
#[inline(always)]
pub(crate) fn ahead(set: Bits, step: u32) -> Bits {
    set << (step % 64)
}

/// The members of a set, from the lowest.
#[inline(always)]
pub(crate) fn members(mut set: Bits) -> impl Iterator<Item = Bit> {
    std::iter::from_fn(move || {
        let bit = (set != 0).then_some(set.trailing_zeros() as Bit)?;
        set &= set - 1;
        Some(bit)
    })
}

/// The set of one cell.
#[inline(always)]
pub(crate) fn only(bit: Bit) -> Bits {
    1 << (bit % 128)
}

/// Each bit of each cell's colour number.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Planes(pub(crate) [Bits; 4]);

impl Planes {
    #[inline(always)]
    pub(crate) fn filled(&self) -> Bits {
        self.0[0] | self.0[1] | self.0[2] | self.0[3]
    }

    /// The cells of each colour that has any.
    #[inline(always)]
    pub(crate) fn colours(&self) -> impl Iterator<Item = Bits> {
        let mut unlisted = self.filled();
        std::iter::from_fn(move || {
            let first = (unlisted != 0).then_some(unlisted & unlisted.wrapping_neg())?;
            let like = |alike: Bits, &plane: &Bits| {
                alike & if plane & first == 0 { !plane } else { plane }
            };
            let alike = self.0.iter().fold(unlisted, like);
            unlisted ^= alike;
            Some(alike)
        })
    }

    #[inline(always)]
    pub(crate) fn exchange(&mut self, a: Bit, b: Bit) {
        let (a, b) = (only(a), only(b));
        for plane in &mut self.0 {
            *plane ^= if (*plane & a == 0) == (*plane & b == 0) { 0 } else { a | b };
        }
    }

    /// The candies that have their own colour one step on.
    #[inline(always)]
    pub(crate) fn pairs(&self, step: u32) -> Bits {
        self.filled()
            & !self.0.iter().fold(0, |differ, &plane| differ | (plane ^ behind(plane, step)))
    }

    /// The candies that start a line of three.
    #[inline(always)]
    pub(crate) fn triples(&self, step: u32) -> Bits {
        let pairs = self.pairs(step);
        pairs & behind(pairs, step)
    }

    fn colour(&self, bit: Bit) -> u16 {
        (0..4).map(|plane| u16::from(self.0[plane] & only(bit) != 0) << plane).sum()
    }

    fn put(&mut self, bit: Bit, colour: u16) {
        for (index, plane) in self.0.iter_mut().enumerate() {
            *plane |= if colour >> index & 1 == 1 { only(bit) } else { 0 };
        }
    }
}

/// What makes one chain.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Chain {
    Run,
    /// Runs of one colour that touch.
    Combo,
}

/// A level's board and rounds, for [`Planes`].
#[derive(Clone)]
pub(crate) struct Frame {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    pub(crate) lattice: Lattice,
    /// A step up, a step to the right or down to the right, and on hexagons one up to the right.
    steps: [u32; 3],
    pub(crate) all: Bits,
    feet: Bits,
    /// The row and column of each bit that is a cell.
    cells: [[u8; 2]; 128],
    refills: bool,
    /// The limit on rounds, under a random refill.
    max_rounds: Option<u64>,
}

impl Frame {
    /// What [`Self::new`] takes, in words.
    pub(crate) const LIMITS: &str = "15 colours, 60 rows, and 129 for (rows + 1) x columns";

    /// `None` if the level has too many cells or colours.
    pub(crate) fn new(level: &Level) -> Option<Self> {
        let (board, rules) = (level.start.board(), &level.rules);
        let (rows, columns) = (board.rows(), board.columns());
        let mut frame = Self {
            rows,
            columns,
            lattice: rules.game.profile().lattice,
            steps: [1, rows as u32 + 1, rows as u32 + 2],
            all: 0,
            feet: 0,
            cells: [[0; 2]; 128],
            refills: rules.spawner != Spawner::None,
            max_rounds: rules.spawner.is_random().then_some(rules.max_rounds),
        };
        if rows > MOST_ROWS || frame.index(Cell::new(0, columns - 1)) >= 128 {
            return None;
        }
        for cell in board.cells() {
            let bit = frame.bit(cell);
            frame.all |= only(bit);
            frame.feet |= if cell.row + 1 == rows { only(bit) } else { 0 };
            frame.cells[usize::from(bit)] = [cell.row as u8, cell.column as u8];
        }
        let dealt = if let Start::Random(deal) = &level.start { deal.colours } else { 0 };
        let given = board.colours().last().map_or(0, |colour| colour.number());
        (dealt.max(given).max(rules.spawner.highest_colour()) <= MOST_COLOURS).then_some(frame)
    }

    fn index(&self, Cell { row, column }: Cell) -> usize {
        let skew = if self.lattice == Lattice::Hexagonal { column / 2 } else { 0 };
        column * (self.rows + 1) + skew + (self.rows - 1 - row)
    }

    pub(crate) fn contains(&self, cell: Cell) -> bool {
        cell.row < self.rows && cell.column < self.columns
    }

    /// The bit of a cell that is on the board.
    pub(crate) fn bit(&self, cell: Cell) -> Bit {
        self.index(cell) as Bit
    }

    #[inline(always)]
    pub(crate) fn cell(&self, bit: Bit) -> Cell {
        let [row, column] = self.cells[usize::from(bit % 128)];
        Cell::new(row.into(), column.into())
    }

    /// The cells of a row of squares.
    #[inline(always)]
    pub(crate) fn row(&self, row: usize) -> Bits {
        ahead(self.feet, (self.rows - 1 - row) as u32)
    }

    /// A step along each axis.
    #[inline(always)]
    pub(crate) fn steps(&self) -> &[u32] {
        &self.steps[..if self.lattice == Lattice::Hexagonal { 3 } else { 2 }]
    }

    pub(crate) fn pack(&self, board: &Board) -> Planes {
        let mut planes = Planes::default();
        for cell in board.cells() {
            planes.put(self.bit(cell), board.get(cell).colour().map_or(0, Colour::number));
        }
        planes
    }

    pub(crate) fn board(&self, planes: &Planes) -> Board {
        let mut board = Board::empty(self.rows, self.columns).expect("the size of a board");
        for bit in members(planes.filled()) {
            board.set(self.cell(bit), Tile::from_number(planes.colour(bit)));
        }
        board
    }

    #[inline(always)]
    pub(crate) fn has_run(&self, planes: &Planes) -> bool {
        let [_, across, rising] = self.steps;
        planes.triples(1) | planes.triples(across) != 0
            || (self.lattice == Lattice::Hexagonal && planes.triples(rising) != 0)
    }

    /// The candies that have an empty cell somewhere under them.
    #[inline(always)]
    pub(crate) fn floating(&self, filled: Bits) -> Bits {
        // The carry runs up each column as far as its first gap.
        filled & filled.wrapping_add(self.feet)
    }

    #[inline(always)]
    pub(crate) fn fall(&self, planes: &mut Planes) {
        let mut filled = planes.filled();
        loop {
            let floating = self.floating(filled);
            if floating == 0 {
                return;
            }
            let lowered = |set: Bits| (set & !floating) | (set & floating) >> 1;
            (*planes, filled) = (Planes(planes.0.map(lowered)), lowered(filled));
        }
    }

    /// Plays rounds until one finds no run.
    #[inline]
    pub(crate) fn cascade(
        &self,
        planes: &mut Planes,
        chain: Chain,
        ctx: &mut MoveContext,
    ) -> Result<()> {
        while let Some((marked, round)) = self.mark(planes, chain) {
            if Some(ctx.cascade.rounds) == self.max_rounds && ctx.source.is_some() {
                ctx.halt = Some(Ending::EndlessCascade);
                break;
            }
            let before = *planes;
            *planes = Planes(planes.0.map(|plane| plane & !marked));
            self.fall(planes);
            self.refill(planes, &mut ctx.source);
            ctx.count(round, || self.cleared(&before, marked), || self.board(planes))?;
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn refill(&self, planes: &mut Planes, source: &mut Option<&mut dyn Source>) {
        let Some(source) = source.as_mut().filter(|_| self.refills) else { return };
        // A new candy touches only one half of each plane.
        let mut halves = [[0u64; 4]; 2];
        for bit in members(self.all & !planes.filled()) {
            let colour = source.draw(self.cell(bit).column).unwrap_or(0);
            for (index, half) in halves[usize::from(bit / 64 % 2)].iter_mut().enumerate() {
                *half |= u64::from(colour >> index & 1) << (bit % 64);
            }
        }
        for (index, plane) in planes.0.iter_mut().enumerate() {
            *plane |= Bits::from(halves[0][index]) | Bits::from(halves[1][index]) << 64;
        }
    }

    /// The candies in runs, if there are any, and what they count.
    #[inline(always)]
    fn mark(&self, planes: &Planes, chain: Chain) -> Option<(Bits, Round)> {
        let (mut marked, mut round) = (0, Round::default());
        for &step in self.steps() {
            let triples = planes.triples(step);
            if triples != 0 {
                let middles = ahead(triples, step);
                marked |= triples | middles | ahead(middles, step);
                if chain == Chain::Run {
                    round.chains += u64::from((triples & !middles).count_ones());
                    round.triples += u64::from(triples.count_ones());
                }
            }
        }
        if marked == 0 {
            return None;
        }
        round.candies = marked.count_ones().into();
        if chain == Chain::Combo {
            round.chains = if round.candies < 6 { 1 } else { self.combos(planes, marked) };
            round.triples = round.candies - 2 * round.chains;
        }
        Some((marked, round))
    }

    /// The groups of one colour among the `marked` squares.
    fn combos(&self, planes: &Planes, mut marked: Bits) -> u64 {
        let links = [1, self.steps[1]]
            .map(|step| (step, planes.pairs(step) & marked & behind(marked, step)));
        let mut combos = 0;
        while marked != 0 {
            let (mut group, mut grown) = (0, marked & marked.wrapping_neg());
            while grown != group {
                group = grown;
                for (step, linked) in links {
                    grown |= ahead(grown & linked, step) | (behind(grown, step) & linked);
                }
            }
            (marked, combos) = (marked ^ group, combos + 1);
        }
        combos
    }

    fn cleared(&self, planes: &Planes, marked: Bits) -> Vec<Cleared> {
        let mut cleared: Vec<_> =
            members(marked).map(|bit| (self.cell(bit), planes.colour(bit))).collect();
        cleared.sort_unstable();
        cleared
    }
}
