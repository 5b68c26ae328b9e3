//! Tiles fall, slide and leave.

use super::super::planes::Cut;
use super::super::words::Words;
use super::compiled::Compiled;
use super::state::{State, Tally};
use crate::kernels::lanes::Lanes;
use crate::kernels::pattern::{RIGHT, UP};
use crate::rules::Goal;

impl<V: Lanes, const W: usize, const P: usize> State<V, W, P> {
    /// Lets the loose tiles fall, on a board that was at rest until those in `gone` went.
    #[inline(always)]
    pub(super) fn fall(&mut self, level: &Compiled<W, P>, mut gone: Words<V, W>) {
        if level.graph.is_obstructed {
            return self.drop_loose(level);
        }
        apart!(V, {
            let layout = &level.layout;
            let upright = gone & (gone & gone.lowered(layout)).lowered(layout);
            let mut cut = Cut::new(layout, upright, 3);
            loop {
                move_planes!(self, level, level.parts.moving, |plane| cut.close(plane));
                gone = cut.close(gone);
                if gone.is_empty() {
                    return;
                }
                cut = Cut::new(layout, gone, 1);
            }
        });
    }

    /// Takes every loose tile as far downstream as it goes.
    #[inline(always)]
    pub(super) fn drop_loose(&mut self, level: &Compiled<W, P>) {
        apart!(V, {
            let (graph, layout) = (&level.graph, &level.layout);
            let room = Words::splat(level.cells) & !self.union(level.parts.fixed);
            let (linked, mut loose) = (Words::splat(graph.linked), self.loose(level));
            // A vertical run leaves three gaps, which close in one step.
            let mut has_moved = !graph.has_inner_exits;
            while has_moved {
                let gaps = room & !loose;
                let deep = gaps & linked & (gaps & linked & gaps.at(-UP, layout)).at(-UP, layout);
                has_moved = self.sink(level, (loose & linked).stacked_on(deep), 3, &mut loose);
            }
            loop {
                let falling = (self.movable(level, loose) & linked).stacked_on(room & !loose);
                has_moved = self.sink(level, falling, 1, &mut loose);
                if graph.passes_fixed {
                    has_moved |= self.pass_fixed(level, room, &mut loose);
                } else if !graph.portals.is_empty() {
                    let falling =
                        self.movable(level, loose) & graph.portal_sources.image(room & !loose);
                    if !falling.is_empty() {
                        move_planes!(self, level, level.parts.moving, |plane| graph
                            .portals
                            .apply(plane, falling));
                        (loose, has_moved) = (graph.portals.apply(loose, falling), true);
                    }
                }
                if !has_moved {
                    return;
                }
            }
        });
    }

    /// The `loose` tiles but those that are about to leave.
    #[inline(always)]
    fn movable(&self, level: &Compiled<W, P>, loose: Words<V, W>) -> Words<V, W> {
        if level.graph.has_inner_exits { loose & !self.leaving(level) } else { loose }
    }

    /// Moves some tiles down by so many rows, and says whether there were any.
    #[inline(always)]
    fn sink(
        &mut self,
        level: &Compiled<W, P>,
        tiles: Words<V, W>,
        rows: u32,
        loose: &mut Words<V, W>,
    ) -> bool {
        if tiles.is_empty() {
            return false;
        }
        move_planes!(self, level, level.parts.moving, |plane| (plane & !tiles)
            | (plane & tiles).sunk(rows));
        *loose = (*loose & !tiles) | tiles.sunk(rows);
        true
    }

    /// Moves each tile that has only fixed cells between it and a gap, and says whether any had.
    #[inline(always)]
    fn pass_fixed(
        &mut self,
        level: &Compiled<W, P>,
        room: Words<V, W>,
        loose: &mut Words<V, W>,
    ) -> bool {
        let (layout, linked) = (&level.layout, Words::splat(level.graph.linked));
        let mut passed = (room & !*loose).at(-UP, layout) & linked & !room;
        let (mut rows, mut has_moved) = (2, false);
        while !passed.is_empty() {
            let above = passed.at(-UP, layout) & linked;
            has_moved |= self.sink(level, above & *loose, rows, loose);
            (passed, rows) = (above & !room, rows + 1);
        }
        has_moved
    }

    /// The cells that new candies can fall to.
    #[inline(always)]
    pub(super) fn open_cells(&self, level: &Compiled<W, P>) -> Words<V, W> {
        let (graph, room) =
            (&level.graph, Words::splat(level.cells) & !self.union(level.parts.fixed));
        let (mut open, mut reached) = (Words::none(), Words::splat(graph.entrances) & room);
        while !reached.is_empty() {
            let (mut entered, mut rows) = (Words::splat(graph.linked).sunk(1) & room, 1);
            while (rows as usize) < level.layout.rows {
                reached = reached | (entered & reached.sunk(rows));
                (entered, rows) = (entered & entered.sunk(rows), 2 * rows);
            }
            (open, reached) = (open | reached, graph.portals.image(reached) & room);
        }
        open
    }

    /// Lets each `sheltered` gap take a tile from diagonally above, and says whether any did.
    ///
    /// The rule goes from the bottom row up and from the left, so a cell's slide depends only on
    /// those before it. Then there is one set of slides in which each is consistent with the
    /// others, and to work them all out again and again comes to it.
    #[inline(always)]
    pub(super) fn slide(&mut self, level: &Compiled<W, P>, sheltered: Words<V, W>) -> bool {
        let (layout, graph, gaps) = (&level.layout, &level.graph, self.gaps(level) & sheltered);
        if gaps.is_empty() {
            return false;
        }
        apart!(V, {
            let (up_left, up_right, loose) = (UP + -RIGHT, UP + RIGHT, self.loose(level));
            let on_left = loose.at(up_left, layout) & Words::splat(graph.slides[0]);
            let on_right = loose.at(up_right, layout) & Words::splat(graph.slides[1]);
            let above = (loose & Words::splat(graph.linked)).sunk(1);
            let (mut from_left, mut from_right) = (Words::none(), Words::none());
            let taken = loop {
                let taken = from_left.at(-up_left, layout) | from_right.at(-up_right, layout);
                let waiting = above & !from_right.at(-RIGHT, layout);
                let taking = (gaps | (taken & sheltered)) & !waiting;
                let has_left = on_left & !from_right.at(-RIGHT + -RIGHT, layout);
                let (left, right) = (taking & has_left, taking & on_right & !has_left);
                if ((left ^ from_left) | (right ^ from_right)).is_empty() {
                    break taken;
                }
                (from_left, from_right) = (left, right);
            };
            if taken.is_empty() {
                return false;
            }
            move_planes!(self, level, level.parts.moving, |plane| {
                (plane & !taken)
                    | (plane.at(up_left, layout) & from_left)
                    | (plane.at(up_right, layout) & from_right)
            });
            true
        })
    }

    #[inline(always)]
    fn leaving(&self, level: &Compiled<W, P>) -> Words<V, W> {
        self.union(level.parts.leaving) & Words::splat(level.graph.exits)
    }

    /// Takes out each tile that is at its exit, and each that then comes to one.
    #[inline(always)]
    pub(super) fn take_out(&mut self, level: &Compiled<W, P>, tally: &mut Tally<V, W>) {
        while !self.leaving(level).is_empty() {
            let leaving = self.leaving(level);
            for (number, goal) in level.goals.iter().enumerate() {
                if let Goal::Collect(item, _) = goal
                    && goal.counts_exits()
                {
                    self.credit(number, (self.tiles_of(level, item) & leaving).ones(), tally);
                }
            }
            for mask in level.parts.leaving {
                self.masks[mask] = self.masks[mask] & !leaving;
            }
            self.drop_loose(level);
        }
    }
}
