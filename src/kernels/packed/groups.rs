//! Collapse on one packed board: groups by flood fill, and columns that close to the left.

use std::hint::black_box;

use super::view::View;
use super::words::Words;
use super::{Layout, Packed};
use crate::board::Cell;
use crate::kernels::lanes::{Kernel, Lanes, Ones, dispatch};
use crate::kernels::pattern::{HERE, Neighbourhood, RIGHT, Step, UP};
use crate::rules::PerftCount;
use crate::{Limits, Stop};

const WORDS: usize = 4;
/// The positions between looks at the limits.
const CHECK_EVERY: u32 = 1 << 14;

/// A board in the one packing that collapse uses, which is that of [`Layout::widest`].
pub(crate) type Heap = Packed<WORDS, 4>;
type Cells = Words<u64, WORDS>;

/// Two or more connected candies of one colour.
#[derive(Clone, Copy)]
pub(crate) struct Group(Cells);

/// The groups of a board that have yet to be listed.
#[derive(Clone, Copy)]
pub(crate) struct Groups {
    /// The cells that have their own colour on their right, and above them.
    across: Cells,
    upward: Cells,
    /// At least one cell of each group that is left.
    unlisted: Cells,
}

impl Groups {
    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.unlisted.any() == 0
    }

    /// Takes one group, in no particular order.
    #[inline(always)]
    pub(crate) fn take(&mut self, layout: &Layout) -> Option<Group> {
        if self.is_empty() {
            return None;
        }
        let seed = self.unlisted.take_first(&mut !0);
        let group = self.flood(layout, seed);
        self.unlisted = self.unlisted & !group;
        Some(Group(group))
    }

    /// The group that holds a cell of the board, if one does.
    pub(crate) fn holding(&self, layout: &Layout, cell: Cell) -> Option<Group> {
        let seed = layout.only(cell);
        Some(self.flood(layout, seed)).filter(|&group| group != seed).map(Group)
    }

    #[inline(always)]
    fn flood(&self, layout: &Layout, seed: Cells) -> Cells {
        // Most groups are whole after two steps, so those need no test between them.
        let mut group = self.spread(layout, self.spread(layout, seed));
        loop {
            let grown = self.spread(layout, group);
            if (grown ^ group).any() == 0 {
                return group;
            }
            group = grown;
        }
    }

    /// Adds the neighbours of the same colour: first those above and below, and then those beside.
    #[inline(always)]
    fn spread(&self, layout: &Layout, cells: Cells) -> Cells {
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

impl Heap {
    #[inline(always)]
    pub(crate) fn groups(&self, layout: &Layout) -> Groups {
        let view = View::of_runs(*self, layout);
        let (across, upward) = (view.pair(HERE, Step::RIGHT), view.pair(HERE, Step::UP));
        Groups { across, upward, unlisted: across | upward }
    }

    /// The board once a group has gone, its columns have fallen, and empty ones have closed.
    #[inline(always)]
    pub(crate) fn without(mut self, layout: &Layout, Group(mut marks): Group) -> Self {
        self.drop_marked(layout, &mut marks);
        loop {
            let feet = self.occupied() & Words::each(layout.floor);
            let gaps = feet.at(RIGHT, layout) & !feet;
            if gaps.any() == 0 {
                return self;
            }
            self.close(layout, gaps);
        }
    }

    /// Takes out the first of some empty columns, each marked at its foot.
    fn close(&mut self, layout: &Layout, gaps: Cells) {
        let foot = gaps.any().lowest_bit();
        let word = gaps.0.iter().position(|gaps| gaps & foot != 0).unwrap_or(0);
        // In the words before the gap's, the same slot holds a column to its left.
        let after_slot = foot.unbounded_shl(layout.stride).wrapping_sub(1);
        let stays = Words(std::array::from_fn(|at| if at < word { after_slot } else { foot - 1 }));
        for plane in &mut self.0 {
            *plane = (*plane & stays) | (plane.at(RIGHT, layout) & !stays);
        }
    }

    pub(crate) fn holds_candy(&self, layout: &Layout, cell: Cell) -> bool {
        (self.occupied() & layout.only(cell)).any() != 0
    }

    /// How many candies there are of each colour.
    pub(crate) fn census(&self, layout: &Layout) -> impl Iterator<Item = u64> {
        let planes = self.0;
        (1..layout.palette().len()).map(move |code| {
            let agrees = |bit: usize| if code >> bit & 1 == 1 { planes[bit] } else { !planes[bit] };
            (agrees(0) & agrees(1) & agrees(2) & agrees(3)).ones()
        })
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
    start: &'a Heap,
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
        while let Some((heap, mut groups)) = path.pop() {
            let (depth, mut taps) = (path.len(), 0);
            if depth == last {
                while let Some(group) = groups.take(&layout) {
                    // Nothing looks at the last board, but perft is to time its making.
                    black_box(heap.without(&layout, group));
                    taps += 1;
                }
            } else if let Some(group) = groups.take(&layout) {
                let child = heap.without(&layout, group);
                path.extend([(heap, groups), (child, child.groups(&layout))]);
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
