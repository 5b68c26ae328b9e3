//! Collapse on one packed board: groups by flood fill, and columns that close to the left.

use std::hint::black_box;

use super::planes::Planes;
use super::view::View;
use super::words::Words;
use super::{Layout, Packed};
use crate::board::Cell;
use crate::kernels::lanes::{Kernel, Lanes, Ones, dispatch};
use crate::kernels::pattern::{HERE, Neighbourhood, RIGHT, Step, UP};
use crate::rules::PerftCount;
use crate::{Limits, Stop};

pub(super) const WORDS: usize = 4;
/// The positions between looks at the limits.
const CHECK_EVERY: u32 = 1 << 14;

/// A board in the one packing that collapse uses, which is that of [`Layout::widest`].
pub(crate) type Bitboard = Packed<WORDS, 4>;
pub(super) type Cells<V = u64> = Words<V, WORDS>;

/// Two or more connected candies of one colour.
#[derive(Clone, Copy, Hash)]
pub(crate) struct Group(Cells);

/// The groups of each lane's board that have yet to be listed.
#[derive(Clone, Copy)]
pub(crate) struct Groups<V = u64> {
    /// The cells that have their own colour on their right, and above them.
    pub(super) across: Cells<V>,
    pub(super) upward: Cells<V>,
    /// At least one cell of each group that is left.
    pub(super) unlisted: Cells<V>,
}

impl Groups {
    /// Takes one group, in no particular order.
    #[inline(always)]
    pub(crate) fn take(&mut self, layout: &Layout) -> Option<Group> {
        if self.is_empty() { None } else { Some(Group(self.take_each(layout).1)) }
    }

    /// Passes over one colour of `board`, unless it is a single group or no other has any.
    pub(crate) fn spare(&mut self, layout: &Layout, board: &Bitboard, code: u16) {
        let own = board.of_code(code);
        let (others, seed) = (self.unlisted & !own, { own }.take_first(&mut !0));
        if !others.is_empty() && self.flood(layout, seed) != own {
            self.unlisted = others;
        }
    }

    /// The group that holds a cell of the board, if one does.
    pub(crate) fn holding(&self, layout: &Layout, cell: Cell) -> Option<Group> {
        let seed = Words::only(layout, cell);
        Some(self.flood(layout, seed)).filter(|&group| group != seed).map(Group)
    }
}

impl<V: Lanes> Groups<V> {
    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.unlisted.is_empty()
    }

    /// Takes a group in each lane that has one, and returns one of its cells and all of them.
    #[inline(always)]
    pub(super) fn take_each(&mut self, layout: &Layout) -> (Cells<V>, Cells<V>) {
        let seed = self.unlisted.take_first(&mut !V::zero());
        let group = self.flood(layout, seed);
        self.unlisted = self.unlisted & !group;
        (seed, group)
    }

    /// One cell for each pair of upright runs of one colour that lie side by side.
    #[inline(always)]
    pub(super) fn links(&self, layout: &Layout) -> Cells<V> {
        self.across & !(self.upward & self.across.at(UP, layout))
    }

    /// The cells of all groups.
    #[inline(always)]
    pub(super) fn cells(&self, layout: &Layout) -> Cells<V> {
        self.across | self.across.at(-RIGHT, layout) | self.upward | self.upward.at(-UP, layout)
    }

    #[inline(always)]
    pub(super) fn flood(&self, layout: &Layout, seed: Cells<V>) -> Cells<V> {
        // Most groups are whole after two steps, so those need no test between them.
        let mut group = self.spread(layout, self.spread(layout, seed));
        loop {
            let grown = self.spread(layout, group);
            if (grown ^ group).is_empty() {
                return group;
            }
            group = grown;
        }
    }

    /// Adds the neighbours of the same colour: first those above and below, and then those beside.
    #[inline(always)]
    fn spread(&self, layout: &Layout, cells: Cells<V>) -> Cells<V> {
        let cells =
            cells | (cells & self.upward).at(-UP, layout) | (cells.at(UP, layout) & self.upward);
        cells | (cells & self.across).at(-RIGHT, layout) | (cells.at(RIGHT, layout) & self.across)
    }
}

impl Group {
    pub(crate) fn size(self) -> u64 {
        self.0.ones()
    }

    pub(crate) fn cells(self, layout: &Layout) -> impl Iterator<Item = Cell> {
        let of_word =
            move |word| Ones(self.0.0[word]).map(move |bit| layout.cell(word, bit as u32));
        (0..WORDS).flat_map(of_word)
    }

    /// The first cell in reading order.
    pub(crate) fn name(self, layout: &Layout) -> Cell {
        self.cells(layout).min().expect("a group has cells")
    }
}

impl<V: Lanes, const P: usize> Planes<V, WORDS, P> {
    #[inline(always)]
    pub(crate) fn groups(&self, layout: &Layout) -> Groups<V> {
        let view = View::of_runs(*self, layout);
        let (across, upward) = (view.pair(HERE, Step::RIGHT), view.pair(HERE, Step::UP));
        Groups { across, upward, unlisted: across | upward }
    }

    /// The boards once `marks` have gone, their columns have fallen, and empty ones have closed.
    #[inline(always)]
    pub(super) fn without_cells(mut self, layout: &Layout, mut marks: Cells<V>) -> Self {
        self.drop_marked(layout, &mut marks);
        loop {
            let feet = self.occupied() & Words::each(V::splat(layout.floor));
            let gaps = feet.at(RIGHT, layout) & !feet;
            if gaps.is_empty() {
                return self;
            }
            self.close(layout, gaps);
        }
    }

    /// Takes out the first of some empty columns, each marked at its foot.
    #[inline(always)]
    fn close(&mut self, layout: &Layout, gaps: Cells<V>) {
        let (foot, one) = (gaps.any().lowest_bit(), V::splat(1));
        let (mut stays, mut found) = (gaps, V::zero());
        unrolled!(WORDS, |word| {
            // In the words before the gap's, the same slot holds a column to its left.
            found = found | (gaps.0[word] & foot);
            stays.0[word] = found.is_zero().choose(foot.left(layout.stride), foot).minus(one);
        });
        unrolled!(P, |plane| {
            let plane = &mut self.0[plane];
            *plane = (*plane & stays) | (plane.at(RIGHT, layout) & !stays);
        });
    }
}

impl Bitboard {
    /// The board once a group has gone.
    #[inline(always)]
    pub(crate) fn without(self, layout: &Layout, Group(cells): Group) -> Self {
        self.without_cells(layout, cells)
    }

    /// The columns that have a candy.
    pub(crate) fn width(&self, layout: &Layout) -> usize {
        self.occupied().slots(layout).ones() as usize
    }

    /// The same columns in the opposite order.
    pub(crate) fn mirrored(self, layout: &Layout) -> Self {
        let (mut mirrored, width) = (Self::empty(), self.width(layout));
        for column in 0..width {
            let ((word, foot), (to_word, to_foot)) =
                (layout.locate(column), layout.locate(width - 1 - column));
            for (plane, own) in mirrored.0.iter_mut().zip(self.0) {
                plane.0[to_word] |= (own.0[word] >> foot & ((1 << layout.rows) - 1)) << to_foot;
            }
        }
        mirrored
    }

    /// The same board, if its colours need no fourth plane.
    pub(crate) fn in_three_planes(self) -> Option<Packed<WORDS, 3>> {
        let [low, middle, high, fourth] = self.0;
        fourth.is_empty().then_some(Planes([low, middle, high]))
    }

    pub(crate) fn holds_candy(&self, layout: &Layout, cell: Cell) -> bool {
        (self.occupied() & Words::only(layout, cell)).any() != 0
    }

    /// Adds the sequences from this board to `counts`, which has an entry for each depth.
    pub(crate) fn count_taps(
        &self,
        layout: &Layout,
        counts: &mut [PerftCount],
        limits: &Limits,
    ) -> Result<(), Stop> {
        dispatch(Perft { layout, start: self, counts, limits })
    }
}

struct Perft<'a> {
    layout: &'a Layout,
    start: &'a Bitboard,
    counts: &'a mut [PerftCount],
    limits: &'a Limits,
}

impl Kernel for Perft<'_> {
    type Output = Result<(), Stop>;

    #[inline(always)]
    fn run<V: Lanes>(self) -> Result<(), Stop> {
        let Self { layout: &layout, start, counts, limits } = self;
        let Some(last) = counts.len().checked_sub(1) else { return Ok(()) };
        let (mut path, mut visits) = (vec![(*start, start.groups(&layout))], 0u32);
        while let Some((board, mut groups)) = path.pop() {
            let (depth, mut taps) = (path.len(), 0);
            if depth == last {
                while let Some(group) = groups.take(&layout) {
                    // Nothing looks at the last board, but perft is to time its making.
                    black_box(board.without(&layout, group));
                    taps += 1;
                }
            } else if let Some(group) = groups.take(&layout) {
                let child = board.without(&layout, group);
                path.extend([(board, groups), (child, child.groups(&layout))]);
                taps = 1;
            }
            counts[depth].sequences += taps;
            counts[depth].chains += taps;
            visits = visits.wrapping_add(1);
            if visits % CHECK_EVERY == 1 {
                limits.check()?;
            }
        }
        Ok(())
    }
}
