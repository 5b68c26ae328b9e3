//! The taps that a scan allows on a batch of collapse boards, and the values of their results.
//!
//! A scan works from left to right. Each board has a **frontier**: the groups behind that column
//! are left alone until the first colour has been tapped, or there is nothing else to tap.

use super::features::{FEATURES, Features, TabuColour, pieces};
use super::groups::{Cells, Groups, WORDS};
use super::planes::Planes;
use super::stack::{BATCH, Stack};
use super::words::Words;
use super::{Layout, Packed};
use crate::board::Cell;
use crate::kernels::lanes::{Kernel, Lanes, MAX_LANES, dispatch};
use crate::kernels::perceptron::Perceptron;

/// A tap may be this many columns past the first group that the scan has yet to pass.
const REACH: u64 = 4;
/// The frontier follows this many columns behind the taps.
const LAG: u64 = 3;
/// With fewer candies than this, no group is left behind.
const FEW_CANDIES: u64 = 30;
/// A colour is saved for one tap only if it has more candies than this.
pub(crate) const WORTH_SAVING: u64 = 20;
/// In more pieces than this, it is tapped only if nothing else can be.
const MOST_PIECES: u64 = 10;
/// The rows by which boards are told to be alike.
const BOTTOM_ROWS: u32 = 3;

/// Some cell of a group, by its place in the planes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tap(u8);

impl Tap {
    pub(crate) fn cell(self, layout: &Layout) -> Cell {
        layout.cell(usize::from(self.0 / 64), u32::from(self.0 % 64))
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Column(pub(crate) u8);

/// Guesses the points to come, beyond those of tapping the first colour whole.
#[derive(Clone)]
pub(crate) struct TapEvaluation {
    /// One for each stage of the game.
    pub(crate) networks: [Perceptron<FEATURES>; Self::STAGES],
}

impl TapEvaluation {
    pub(crate) const STAGES: usize = 5;
    /// The points for an output of 1.
    pub(crate) const UNIT: f32 = 300.0;

    #[inline(always)]
    pub(crate) fn stage(candies: u64) -> usize {
        [24, 50, 85, 130].iter().filter(|&&most| candies > most).count()
    }
}

/// What a tap leads to.
pub(crate) struct TapSuccessor<const P: usize> {
    pub(crate) board: Packed<WORDS, P>,
    pub(crate) frontier: Column,
    /// The index of the board that was tapped.
    pub(crate) parent: usize,
    pub(crate) tap: Tap,
    /// The candies that went, and those that are left.
    pub(crate) tapped: u32,
    pub(crate) left: u32,
    /// The points to come, or `None` if no group is left.
    pub(crate) value: Option<f32>,
}

#[derive(Clone, Copy)]
pub(crate) struct Scan<'a> {
    pub(crate) layout: &'a Layout,
    pub(crate) tabu: TabuColour,
    pub(crate) evaluation: &'a TapEvaluation,
}

impl Scan<'_> {
    /// Plays the taps that the scan allows, or else all. Their order depends on the processor, but
    /// not among those of one parent.
    pub(crate) fn successors<const P: usize>(
        self,
        parents: &[(Packed<WORDS, P>, Column)],
        allows_all: bool,
    ) -> Vec<TapSuccessor<P>> {
        dispatch(ExpandTaps { scan: self, parents, allows_all })
    }

    /// The features of a board, and the points of its first colour.
    #[cfg(test)]
    pub(crate) fn features<const P: usize>(
        self,
        board: Packed<WORDS, P>,
        Column(frontier): Column,
    ) -> ([f32; FEATURES], f32) {
        let (mut features, boards) = (Features::NONE, (board, board.groups(self.layout)));
        let points = features.read(self.layout, self.tabu, boards, frontier.into());
        (features.values.map(|lanes| lanes[0]), points as f32)
    }
}

impl<const P: usize> Packed<WORDS, P> {
    /// A digest of the candies that are hardest to shift, and so decide most.
    #[inline]
    pub(crate) fn bottom_rows(self, layout: &Layout) -> [u64; WORDS] {
        let mut digest = [0; WORDS];
        for (plane, words) in (0..).zip(self.0) {
            for (digest, word) in digest.iter_mut().zip(words.0) {
                *digest ^= (word & (layout.floor * ((1 << BOTTOM_ROWS) - 1)))
                    .rotate_left(plane * BOTTOM_ROWS);
            }
        }
        digest
    }
}

struct ExpandTaps<'a, const P: usize> {
    scan: Scan<'a>,
    parents: &'a [(Packed<WORDS, P>, Column)],
    allows_all: bool,
}

/// Boards differ in their number of taps, so the results are packed into full vectors here. A note
/// is the parent's index, the tap, the candies that went, and the frontier.
struct Unevaluated<const P: usize> {
    boards: Stack<WORDS, P>,
    notes: Stack<4, 1>,
}

impl<const P: usize> Kernel for ExpandTaps<'_, P> {
    type Output = Vec<TapSuccessor<P>>;

    #[inline(always)]
    fn run<V: Lanes>(self) -> Self::Output {
        let Self { scan, parents, allows_all } = self;
        let (layout, mut successors) = (scan.layout, Vec::with_capacity(8 * parents.len()));
        let mut waiting = Unevaluated { boards: Stack::new(), notes: Stack::new() };
        for (first, parents) in (0..).step_by(V::COUNT).zip(parents.chunks(V::COUNT)) {
            let (mut boards, mut frontiers) = ([Packed::empty(); MAX_LANES], [0; MAX_LANES]);
            for (lane, &(board, Column(frontier))) in parents.iter().enumerate() {
                (boards[lane], frontiers[lane]) = (board, frontier.into());
            }
            let boards = Planes::<V, WORDS, P>::gather(&boards[..V::COUNT]);
            let indices = V::load(&[0, 1, 2, 3, 4, 5, 6, 7]).plus(V::splat(first));
            let (mut groups, mut frontier) = (boards.groups(layout), V::load(&frontiers));
            let first_colour = apart!(V, scan.tabu.first(layout, boards));
            let saved = first_colour.within(V::splat(WORTH_SAVING).is_less(first_colour.ones()));
            let mut is_scanning = V::zero();
            if !allows_all {
                frontier = apart!(V, restrict(layout, &mut groups, saved, frontier));
                is_scanning = !boards.occupied().ones().is_less(V::splat(FEW_CANDIES));
            }
            let width = boards.occupied().slots(layout).ones();
            while !groups.is_empty() {
                let (seed, group) = apart!(V, groups.take_each(layout));
                let after = apart!(V, boards.without_cells(layout, group));
                let closed = width.minus(after.occupied().slots(layout).ones());
                let lagging = less(group.first_column(layout), V::splat(LAG));
                let frontier = less(frontier.is_less(lagging).choose(lagging, frontier), closed);
                let frontier = frontier & is_scanning & (group & saved).any().is_zero();
                let (tapped, note) = (group.ones(), [indices, place(seed)]);
                waiting.boards.push(after.0, tapped.nonzero());
                waiting.notes.push([Words([note[0], note[1], tapped, frontier])], tapped.nonzero());
                if waiting.boards.len >= BATCH - MAX_LANES {
                    waiting.evaluate::<V>(scan, &mut successors);
                }
            }
        }
        waiting.evaluate::<V>(scan, &mut successors);
        successors
    }
}

impl<const P: usize> Unevaluated<P> {
    #[inline(always)]
    fn evaluate<V: Lanes>(&mut self, scan: Scan, successors: &mut Vec<TapSuccessor<P>>) {
        apart!(V, {
            let (layout, mut features) = (*scan.layout, Features::NONE);
            let batch = self.boards.take_batch::<V>();
            self.notes.take_batch::<V>();
            for index in batch.clone().step_by(V::COUNT) {
                let (boards, [Words([.., frontier])]) =
                    (Planes(self.boards.read::<V>(index)), self.notes.read::<V>(index));
                let groups = boards.groups(&layout);
                let points = features.read(&layout, scan.tabu, (boards, groups), frontier);
                let [points, left, goes_on] = [
                    points.to_array(),
                    boards.occupied().ones().to_array(),
                    groups.unlisted.any().to_array(),
                ];
                for lane in 0..V::COUNT.min(batch.end - index) {
                    let [Words([parent, tap, tapped, frontier])] =
                        self.notes.read::<u64>(index + lane);
                    let network = &scan.evaluation.networks[TapEvaluation::stage(left[lane])];
                    let beyond = network.value(|feature| features.values[feature][lane]);
                    let value = points[lane] as f32 + TapEvaluation::UNIT * beyond;
                    successors.push(TapSuccessor {
                        board: Planes(self.boards.read::<u64>(index + lane)),
                        frontier: Column(frontier as u8),
                        parent: parent as usize,
                        tap: Tap(tap as u8),
                        tapped: tapped as u32,
                        left: left[lane] as u32,
                        value: (goes_on[lane] != 0).then_some(value),
                    });
                }
            }
        });
    }
}

/// Leaves only the groups that may be tapped, and gives the frontier from which they were chosen.
#[inline(always)]
fn restrict<V: Lanes>(layout: &Layout, groups: &mut Groups<V>, saved: Cells<V>, frontier: V) -> V {
    let others = groups.cells(layout) & !saved;
    let frontier = frontier & !(others & !Cells::left_of(layout, frontier)).any().is_zero();
    let ahead = others & !Cells::left_of(layout, frontier);
    let in_reach = Cells::left_of(layout, ahead.first_column(layout).plus(V::splat(REACH + 1)));
    // The sign bit shows that there are too many pieces.
    let is_scattered = !V::splat(MOST_PIECES).minus(pieces(layout, saved)).right(63).is_zero();
    let is_spared = is_scattered & !others.any().is_zero();
    groups.unlisted = (ahead & in_reach) | (groups.unlisted & saved).within(!is_spared);
    frontier
}

/// A difference that stops at 0.
#[inline(always)]
fn less<V: Lanes>(number: V, other: V) -> V {
    number.minus(other) & other.is_less(number)
}

/// The word of each lane's one cell times 64, plus its bit.
#[inline(always)]
fn place<V: Lanes>(cell: Cells<V>) -> V {
    let mut place = cell.any().minus(V::splat(1)).ones();
    unrolled!(WORDS, |word| place = place | (V::splat(64 * word as u64) & !cell.0[word].is_zero()));
    place
}
