//! Tiles fall, and ingredients leave.

use super::super::planes::Cut;
use super::super::words::Words;
use super::compiled::Compiled;
use super::state::{COLUMN, State, Tally};
use crate::kernels::lanes::Lanes;
use crate::kernels::pattern::UP;
use crate::rules::Goal;

impl<V: Lanes, const W: usize, const P: usize> State<V, W, P> {
    /// Lets the loose tiles fall, now that those in `gone` have gone.
    #[inline(always)]
    pub(super) fn fall(&mut self, level: &Compiled<W, P>, mut gone: Words<V, W>) {
        apart!(V, {
            let layout = &level.layout;
            if level.has.fixed {
                return self.fall_past(level);
            }
            let upright = gone & (gone & gone.lowered(layout)).lowered(layout);
            self.close(Cut::new(layout, upright, 3), &mut gone);
            while !gone.is_empty() {
                self.close(Cut::new(layout, gone, 1), &mut gone);
            }
        });
    }

    #[inline(always)]
    fn close(&mut self, cut: Cut<V, W>, gone: &mut Words<V, W>) {
        self.colours.follow(cut);
        self.kinds.follow(cut);
        *gone = cut.close(*gone);
    }

    /// Moves all tiles that have a gap under them to the next cell that is not fixed, until none has.
    #[inline(always)]
    fn fall_past(&mut self, level: &Compiled<W, P>) {
        let (layout, fixed) = (&level.layout, self.covers() | Words::splat(level.holes));
        let (open, mut loose) = (Words::splat(level.cells) & !fixed, self.loose());
        loop {
            let falling = loose & !(open & !loose).under_lowest(layout);
            if falling.is_empty() {
                return;
            }
            let (mut colours, mut kinds, mut tiles) = (self.colours, self.kinds, falling);
            colours.keep(falling);
            kinds.keep(falling);
            let mut moving = falling;
            while !moving.is_empty() {
                unrolled!(P, |plane| colours.0[plane] = stepped(colours.0[plane], moving, level));
                kinds.0 = [stepped(kinds.0[0], moving, level), stepped(kinds.0[1], moving, level)];
                tiles = stepped(tiles, moving, level);
                moving = tiles & fixed;
            }
            self.colours.replace(falling, colours);
            self.kinds.replace(falling, kinds);
            loose = (loose & !falling) | tiles;
        }
    }

    #[inline(always)]
    pub(super) fn take_out_ingredients(&mut self, level: &Compiled<W, P>, tally: &mut Tally<V>) {
        loop {
            let leaving = self.ingredients() & Words::splat(level.exits);
            if leaving.is_empty() {
                return;
            }
            for (number, goal) in level.goals.iter().enumerate() {
                if let Goal::Ingredients(_) = goal {
                    self.credit(number, leaving.ones(), tally);
                }
            }
            self.kinds.0[COLUMN] = self.kinds.0[COLUMN] ^ leaving;
            self.fall(level, leaving);
        }
    }
}

/// `cells`, with those that are `moving` one row lower. None of them is in the bottom row.
#[inline(always)]
fn stepped<V: Lanes, const W: usize, const P: usize>(
    cells: Words<V, W>,
    moving: Words<V, W>,
    level: &Compiled<W, P>,
) -> Words<V, W> {
    (cells & !moving) | (cells & moving).at(UP, &level.layout)
}
