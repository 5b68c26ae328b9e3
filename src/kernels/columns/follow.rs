//! Cascades whose cost a round follows what moved.
//!
//! Each run of the next round holds a cell that has just moved, or was left standing by lowest-first.
//! Only the stretches of columns in which such a run can begin are scanned.

use std::iter::successors;

use super::Columns;
use crate::board::{Cell, Swap};
use crate::kernels::lanes::{Kernel, Lanes, Ones, dispatch};
use crate::kernels::pattern::{HERE, Neighbourhood, Offset, Step};
use crate::rules::{Crush, Round};

/// A column from one of its words to its top.
#[derive(Clone, Copy)]
struct Stretch {
    column: usize,
    word: usize,
}

/// Cells to be removed from the word at `index` of the first plane, and of the others with it.
#[derive(Clone, Copy)]
struct Gap {
    index: usize,
    cells: u64,
}

/// A cascade in progress.
#[derive(Default)]
pub(in crate::kernels) struct Follower {
    /// Where a run may begin: by rising column, each at most once.
    suspects: Vec<Stretch>,
    /// Under lowest-first, the suspects in which a run did begin, from its word up.
    standing: Vec<Stretch>,
    /// What the last round removed: by rising index, each at most once.
    gaps: Vec<Gap>,
    may_float: bool,
}

impl Follower {
    /// For a board that may have runs and floating candies anywhere.
    pub(in crate::kernels) fn everywhere(board: &Columns) -> Self {
        let suspects = (0..board.shape.columns).map(|column| Stretch { column, word: 0 }).collect();
        Self { suspects, may_float: true, ..Self::default() }
    }

    /// For a board that was at rest until `swap`.
    pub(in crate::kernels) fn after(board: &Columns, swap: Swap) -> Self {
        let mut follower = Self::default();
        for cell in swap.cells() {
            follower.suspect(cell.column, board.shape.rows - 1 - cell.row);
        }
        follower
    }

    /// Plays a round, unless there is no run.
    pub(in crate::kernels) fn round(&mut self, board: &mut Columns) -> Option<Round> {
        dispatch(OneRound(self, board))
    }

    /// The cells that the last round after a swap crushed.
    pub(in crate::kernels) fn crushed(&self, board: &Columns) -> impl Iterator<Item = Cell> {
        let shape = board.shape;
        let cells = move |gap: Gap| Ones(gap.cells).map(move |bit| shape.cell(gap.index, bit));
        self.gaps.iter().copied().flat_map(cells)
    }

    /// Notes that `column` changed from `height` up. Columns must come in rising order.
    #[inline(always)]
    fn suspect(&mut self, column: usize, height: usize) {
        let word = height.saturating_sub(2) / 64;
        let mut next = column.saturating_sub(2);
        for known in self.suspects.iter_mut().rev() {
            if known.column + 2 < column {
                break;
            }
            known.word = known.word.min(word);
            next = next.max(known.column + 1);
        }
        for column in next..column + 1 {
            self.suspects.push(Stretch { column, word });
        }
    }

    #[inline(always)]
    fn play<V: Lanes, const P: usize>(&mut self, board: &mut Columns) -> Option<Round> {
        let mut round = match board.shape.crush {
            Crush::Together => self.find_runs::<V, P>(board),
            Crush::LowestFirst => self.find_lowest_chain::<V, P>(board),
        };
        if round.chains == 0 {
            return None;
        }
        merge(&mut self.gaps);
        for gap in &self.gaps {
            round.candies += u64::from(gap.cells.count_ones());
        }
        if std::mem::take(&mut self.may_float) {
            for index in board.indices() {
                let empty = !board.window::<u64, P, true>(index).occupied(HERE);
                add_gap(&mut self.gaps, index, empty);
            }
            merge(&mut self.gaps);
        }
        self.fall::<V, P>(board);
        if !self.standing.is_empty() {
            self.suspect_standing_runs();
        }
        Some(round)
    }

    /// Fills `gaps`, and counts chains and triples.
    #[inline(always)]
    fn find_runs<V: Lanes, const P: usize>(&mut self, board: &Columns) -> Round {
        let words = board.shape.words();
        let mut round = Round::default();
        self.gaps.clear();
        for stretch in &self.suspects {
            let end = board.shape.start(stretch.column + 1);
            for first in (end - words + stretch.word..end).step_by(V::COUNT) {
                let hits = board.window::<V, P, true>(first).any_triples().nonzero();
                for lane in Ones(hits.into()) {
                    let index = first + lane;
                    if index >= end {
                        break;
                    }
                    let window = board.window::<u64, P, true>(index);
                    let (across, upward) = (window.triples(Step::RIGHT), window.triples(Step::UP));
                    round.chains +=
                        window.chains(Step::RIGHT).ones() + window.chains(Step::UP).ones();
                    round.triples += across.ones() + upward.ones();
                    add_gap(&mut self.gaps, index, across | upward | upward << 1 | upward << 2);
                    add_gap(&mut self.gaps, index + 1, upward >> 63 | upward >> 62);
                    add_gap(&mut self.gaps, index + words, across);
                    add_gap(&mut self.gaps, index + 2 * words, across);
                }
            }
        }
        round
    }

    /// As [`Self::find_runs`] for the one chain that lowest-first takes, and fills `standing`.
    #[inline(always)]
    fn find_lowest_chain<V: Lanes, const P: usize>(&mut self, board: &Columns) -> Round {
        let mut lowest: Option<(usize, Step, usize)> = None;
        for &Stretch { column, word } in &self.suspects {
            let (start, end) = (board.shape.start(column), board.shape.start(column + 1));
            for first in (start + word..end).step_by(V::COUNT) {
                let hits = board.window::<V, P, true>(first).any_triples().nonzero();
                let Some(lane) = Ones(hits.into()).next().filter(|lane| first + lane < end) else {
                    continue;
                };
                let (window, word) =
                    (board.window::<u64, P, true>(first + lane), first + lane - start);
                let [across, upward] = [window.triples(Step::RIGHT), window.triples(Step::UP)];
                let bit = (across | upward).trailing_zeros() as usize;
                if lowest.is_none_or(|(height, ..)| 64 * word + bit < height) {
                    let step = if across >> bit & 1 == 1 { Step::RIGHT } else { Step::UP };
                    lowest = Some((64 * word + bit, step, column));
                }
                self.standing.push(Stretch { column, word });
                break;
            }
        }
        self.gaps.clear();
        lowest.map_or_else(Round::default, |(height, step, column)| {
            self.take_chain(board, Cell::new(board.shape.rows - 1 - height, column), step)
        })
    }

    /// Fills `gaps` with the chain that starts at `first`, and counts it and its triples.
    fn take_chain(&mut self, board: &Columns, first: Cell, step: Step) -> Round {
        let (Offset { right, up }, colour) = (step.offset(), board.number(first));
        let next = |cell: &Cell| {
            Some(Cell::new(cell.row.checked_sub(up as usize)?, cell.column + right as usize))
        };
        for cell in successors(Some(first), next).take_while(|&cell| board.number(cell) == colour) {
            let (index, bit) = board.shape.locate(cell);
            add_gap(&mut self.gaps, index, 1 << bit);
        }
        Round { chains: 1, triples: self.gaps.len() as u64 - 2, candies: 0 }
    }

    fn suspect_standing_runs(&mut self) {
        self.suspects.append(&mut self.standing);
        self.suspects.sort_by_key(|stretch| (stretch.column, stretch.word));
        self.suspects.dedup_by_key(|stretch| stretch.column);
    }

    #[inline(always)]
    fn fall<V: Lanes, const P: usize>(&mut self, board: &mut Columns) {
        let shape = board.shape;
        self.suspects.clear();
        let mut done = 0;
        while let Some(&lowest) = self.gaps.get(done) {
            let column = (lowest.index - shape.margin()) / shape.words();
            let (start, end) = (shape.start(column), shape.start(column + 1));
            let count = self.gaps[done..].iter().take_while(|gap| gap.index < end).count();
            for plane in 0..shape.planes::<P>() {
                let words = &mut board.planes[plane * shape.span()..][..end];
                close_gaps::<V>(words, &self.gaps[done..done + count]);
            }
            self.suspect(
                column,
                (lowest.index - start) * 64 + lowest.cells.trailing_zeros() as usize,
            );
            done += count;
        }
    }
}

#[inline(always)]
fn add_gap(gaps: &mut Vec<Gap>, index: usize, cells: u64) {
    if cells != 0 {
        gaps.push(Gap { index, cells });
    }
}

fn merge(gaps: &mut Vec<Gap>) {
    gaps.sort_unstable_by_key(|gap| gap.index);
    gaps.dedup_by(|later, kept| {
        if later.index == kept.index {
            kept.cells |= later.cells;
        }
        later.index == kept.index
    });
}

/// Removes the gaps from a column that ends where `words` does, in one pass from the lowest.
#[inline(always)]
fn close_gaps<V: Lanes>(words: &mut [u64], gaps: &[Gap]) {
    // `pending` holds the `filled` low bits of the word that goes to `target` next.
    let (mut target, mut pending, mut filled) = (gaps[0].index, 0, 0);
    for (number, gap) in gaps.iter().enumerate() {
        let kept = V::close_gaps(words[gap.index], gap.cells);
        pending |= kept << filled;
        let total = filled + gap.cells.count_zeros();
        if total >= 64 {
            words[target] = pending;
            target += 1;
            pending = overflow(kept, filled);
        }
        filled = total % 64;

        // Whole words follow, up to the next gap. `target` stays below `source`, so a source
        // word is intact until the word after it has been read.
        let end = if let Some(next) = gaps.get(number + 1) { next.index } else { words.len() };
        let mut source = gap.index + 1;
        while source < end {
            words[target] = pending | words[source] << filled;
            (source, target) = (source + 1, target + 1);
            while source + V::COUNT <= end {
                let carried = overflow(V::load(&words[source - 1..]), filled);
                (carried | V::load(&words[source..]).left(filled)).store(&mut words[target..]);
                (source, target) = (source + V::COUNT, target + V::COUNT);
            }
            pending = overflow(words[source - 1], filled);
        }
    }
    for word in &mut words[target..] {
        *word = std::mem::take(&mut pending);
    }
}

/// The bits that a shift left by `count` pushes out.
#[inline(always)]
fn overflow<V: Lanes>(word: V, count: u32) -> V {
    word.right(1).right(63 - count)
}

struct OneRound<'a>(&'a mut Follower, &'a mut Columns);

impl Kernel for OneRound<'_> {
    type Output = Option<Round>;

    #[inline(always)]
    fn run<V: Lanes>(self) -> Option<Round> {
        let Self(follower, board) = self;
        for_depth!(board.shape.depth, follower.play::<V>(board))
    }
}
