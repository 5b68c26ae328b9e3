//! Drag: a held candy is carried along a path, and rounds begin when it is let go.

use super::bits::{Bit, Bits, Chain, Frame, Planes, members, only};
use super::rulebook::{MoveContext, Rulebook, Source};
use crate::board::{Board, Cell, Fault, Move, MoveForm};
use crate::rules::{Dragging, Ending, Gauges, Level, Scoring};
use crate::{Error, Result};

#[derive(Clone)]
pub(crate) struct DragGame {
    pub(crate) frame: Frame,
    pub(crate) rules: Dragging,
    /// The neighbours of each bit, in reading order.
    neighbours: Box<[Vec<Bit>]>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct State {
    pub(crate) planes: Planes,
    /// The ticks left, in a frenzy.
    pub(crate) clock: Option<u32>,
    pub(crate) multiplier: u8,
}

/// The cells that a candy is carried through, from its own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Path {
    steps: u8,
    bits: [Bit; Dragging::MOST_STEPS + 1],
}

impl Path {
    pub(crate) fn from(first: Bit) -> Self {
        Self { steps: 0, bits: [first; Dragging::MOST_STEPS + 1] }
    }

    pub(crate) fn push(&mut self, next: Bit) {
        self.steps += 1;
        self.bits[usize::from(self.steps)] = next;
    }

    pub(crate) fn steps(&self) -> usize {
        self.steps.into()
    }

    pub(crate) fn last(&self) -> Bit {
        self.bits[self.steps()]
    }

    fn bits(&self) -> &[Bit] {
        &self.bits[..=self.steps()]
    }
}

impl DragGame {
    /// The most steps that the next move may have.
    #[inline]
    pub(crate) fn most_steps(&self, state: &State) -> usize {
        self.rules.most_steps(state.clock)
    }

    /// The candies that a candy at `bit` can step to.
    #[inline]
    pub(crate) fn onward(&self, filled: Bits, bit: Bit) -> impl Iterator<Item = Bit> {
        self.neighbours[usize::from(bit)]
            .iter()
            .copied()
            .filter(move |&next| filled & only(next) != 0)
    }

    /// Appends the paths of at most `most` steps, in reading order.
    pub(crate) fn paths(&self, state: &State, most: usize, paths: &mut Vec<Path>) {
        let filled = state.planes.filled();
        let mut firsts: Vec<Bit> = members(filled).collect();
        firsts.sort_unstable_by_key(|&bit| self.frame.cell(bit));
        for first in firsts {
            self.extend(Path::from(first), filled, most.min(self.most_steps(state)), paths);
        }
    }

    fn extend(&self, path: Path, filled: Bits, most: usize, paths: &mut Vec<Path>) {
        for next in self.onward(filled, path.last()).filter(|_| path.steps() < most) {
            let mut longer = path;
            longer.push(next);
            paths.push(longer);
            self.extend(longer, filled, most, paths);
        }
    }

    /// Whether a path of this board's cells is legal.
    pub(crate) fn allows(&self, state: &State, path: &Path) -> bool {
        let filled = state.planes.filled();
        path.steps() <= self.most_steps(state)
            && path.bits().iter().all(|&bit| filled & only(bit) != 0)
    }

    /// Lets go of a candy that has been carried so many steps.
    #[inline]
    pub(crate) fn release(
        &self,
        state: &mut State,
        steps: usize,
        ctx: &mut MoveContext,
    ) -> Result<()> {
        self.frame.cascade(&mut state.planes, Chain::Combo, ctx)?;
        if let Some(clock) = &mut state.clock {
            let ticks = steps as u32 + 1;
            let keeps_up = ctx.cascade.chains > 0 && ticks <= self.rules.window;
            (*clock, ctx.multiplier) = (*clock - ticks, state.multiplier.into());
            state.multiplier =
                if keeps_up { Dragging::HIGHEST_MULTIPLIER.min(state.multiplier + 1) } else { 1 };
        }
        Ok(())
    }
}

impl Rulebook for DragGame {
    type State = State;
    type Move = Path;

    fn of(level: &Level) -> Result<Self> {
        let board = level.start.board();
        let frame = Frame::new(level)
            .ok_or_else(|| Error::input(format!("drag takes at most {}", Frame::LIMITS)))?;
        let (rules, mut neighbours) = (level.rules.dragging, vec![Vec::new(); 128]);
        for cell in board.cells() {
            let rows = cell.row.saturating_sub(1)..=cell.row + 1;
            let columns = cell.column.saturating_sub(1)..=cell.column + 1;
            let around = rows.flat_map(|row| columns.clone().map(move |at| Cell::new(row, at)));
            let is_beside = |other: &Cell| other.row == cell.row || other.column == cell.column;
            neighbours[usize::from(frame.bit(cell))] = around
                .filter(|other| *other != cell && board.contains(*other))
                .filter(|other| rules.diagonals || is_beside(other))
                .map(|other| frame.bit(other))
                .collect();
        }
        Ok(Self { frame, rules, neighbours: neighbours.into() })
    }

    fn state(&self, level: &Level, board: &Board, _: &mut dyn Source) -> Result<State> {
        let (rules, saved) = (&self.rules, &level.resumed.gauges);
        Ok(State {
            planes: self.frame.pack(board),
            clock: rules.clock.map(|whole| saved.clock.unwrap_or(whole)),
            multiplier: rules
                .clock
                .and(saved.multiplier)
                .unwrap_or(1)
                .clamp(1, Dragging::HIGHEST_MULTIPLIER),
        })
    }

    fn board(&self, state: &State) -> Board {
        self.frame.board(&state.planes)
    }

    fn moves(&self, state: &State, paths: &mut Vec<Path>) {
        self.paths(state, usize::MAX, paths);
    }

    fn count_moves(&self, state: &State) -> u64 {
        let (filled, mut from_each, mut total) = (state.planes.filled(), [1u64; 128], 0u64);
        for _ in 0..self.most_steps(state) {
            let shorter = from_each;
            for bit in members(filled) {
                let onward = self.onward(filled, bit).map(|next| shorter[usize::from(next)]);
                from_each[usize::from(bit)] = onward.fold(0, u64::saturating_add);
                total = total.saturating_add(from_each[usize::from(bit)]);
            }
        }
        total
    }

    fn has_moves(&self, state: &State) -> bool {
        let filled = state.planes.filled();
        self.most_steps(state) > 0
            && members(filled).any(|bit| self.onward(filled, bit).next().is_some())
    }

    fn name(&self, path: Path) -> Move {
        Move::through(path.bits().iter().map(|&bit| self.frame.cell(bit)))
    }

    fn named(&self, step: &Move) -> Path {
        let mut path = Path::from(self.frame.bit(step.cells()[0]));
        step.cells()[1..].iter().for_each(|&cell| path.push(self.frame.bit(cell)));
        path
    }

    fn legal(&self, state: &State, step: &Move) -> Result<Path> {
        let (cells, frame) = (step.cells(), &self.frame);
        let is_next = |pair: &[Cell]| {
            self.neighbours[usize::from(frame.bit(pair[0]))].contains(&frame.bit(pair[1]))
        };
        let fault = if cells.len() < 2 {
            return Err(step.misshapen(MoveForm::Path));
        } else if cells.len() - 1 > self.rules.steps {
            Fault::TooLong
        } else if cells.len() - 1 > self.most_steps(state) {
            Fault::TooSlow
        } else if !cells.iter().all(|&cell| frame.contains(cell)) {
            Fault::OutOfRange
        } else if !cells.windows(2).all(is_next) {
            Fault::NotAdjacent
        } else {
            let path = self.named(step);
            if self.allows(state, &path) {
                return Ok(path);
            }
            Fault::NoCandy
        };
        Err(fault.in_move(step))
    }

    fn play(&self, state: &mut State, path: Path, ctx: &mut MoveContext) -> Result<()> {
        path.bits().windows(2).for_each(|pair| state.planes.exchange(pair[0], pair[1]));
        self.release(state, path.steps(), ctx)
    }

    /// A search of whole paths has no guess: it is those of single steps that need one.
    fn heuristic(&self, _: &State, _: Scoring) -> f64 {
        0.0
    }

    fn ending(&self, state: &State) -> Option<Ending> {
        (self.most_steps(state) == 0).then_some(Ending::OutOfTime)
    }

    fn gauges(&self, state: &State) -> Gauges {
        let multiplier = state.clock.map(|_| state.multiplier);
        Gauges { clock: state.clock, multiplier, ..Gauges::default() }
    }
}
