//! Tiles fall, and ingredients leave.

use super::super::planes::Cut;
use super::super::words::Words;
use super::book::Book;
use super::state::{COLUMN, State, Tally};
use crate::kernels::lanes::Lanes;
use crate::kernels::pattern::UP;
use crate::rules::Goal;

impl<V: Lanes, const W: usize, const P: usize> State<V, W, P> {
    /// Lets the loose tiles fall, now that those in `gone` have gone.
    #[inline(always)]
    pub(super) fn fall(&mut self, book: &Book<W, P>, mut gone: Words<V, W>) {
        apart!(V, {
            let layout = &book.layout;
            if book.has.fixed {
                return self.fall_past(book);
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
    fn fall_past(&mut self, book: &Book<W, P>) {
        let (layout, fixed) = (&book.layout, self.covers() | Words::splat(book.holes));
        let (open, mut loose) = (Words::splat(book.cells) & !fixed, self.loose());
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
                unrolled!(P, |plane| colours.0[plane] = stepped(colours.0[plane], moving, book));
                kinds.0 = [stepped(kinds.0[0], moving, book), stepped(kinds.0[1], moving, book)];
                tiles = stepped(tiles, moving, book);
                moving = tiles & fixed;
            }
            self.colours.replace(falling, colours);
            self.kinds.replace(falling, kinds);
            loose = (loose & !falling) | tiles;
        }
    }

    #[inline(always)]
    pub(super) fn take_out_ingredients(&mut self, book: &Book<W, P>, tally: &mut Tally<V>) {
        loop {
            let leaving = self.ingredients() & Words::splat(book.exits);
            if leaving.is_empty() {
                return;
            }
            for (number, goal) in book.goals.iter().enumerate() {
                if let Goal::Ingredients(_) = goal {
                    self.credit(number, leaving.ones(), tally);
                }
            }
            self.kinds.0[COLUMN] = self.kinds.0[COLUMN] ^ leaving;
            self.fall(book, leaving);
        }
    }
}

/// `cells`, with those that are `moving` one row lower. None of them is in the bottom row.
#[inline(always)]
fn stepped<V: Lanes, const W: usize, const P: usize>(
    cells: Words<V, W>,
    moving: Words<V, W>,
    book: &Book<W, P>,
) -> Words<V, W> {
    (cells & !moving) | (cells & moving).at(UP, &book.layout)
}
