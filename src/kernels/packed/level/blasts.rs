//! What special candies clear, alone and in pairs.

use super::super::planes::{Planes, Swaps};
use super::super::words::Words;
use super::compiled::Compiled;
use super::state::{COLUMN, ROW, State};
use crate::kernels::lanes::Lanes;
use crate::kernels::pattern::RIGHT;

/// The blasts of one round.
struct Blasts<V, const W: usize> {
    /// It may have cells in which there is nothing to hit.
    hit: Words<V, W>,
    /// The kinds of the special candies that can still fire.
    unfired: Planes<V, W, 2>,
    /// Where the next blasts start: along rows, along columns, and over 3x3 squares.
    rows: Words<V, W>,
    columns: Words<V, W>,
    squares: Words<V, W>,
}

impl<V: Lanes, const W: usize, const P: usize> State<V, W, P> {
    /// The cells of the `runs`, and all that those and the `swap` that has just been made set off.
    #[inline(always)]
    pub(super) fn blast(
        &self,
        level: &Compiled<W, P>,
        swap: &Swaps<V, W>,
        runs: Words<V, W>,
    ) -> Words<V, W> {
        let ([first, second], specials) = (swap.cells(&level.layout), self.specials(level));
        if ((runs | first | second) & specials).is_empty() {
            return runs;
        }
        apart!(V, {
            let (mut unfired, none) = (self.kinds, Words::none());
            unfired.keep(specials);
            let mut blasts =
                Blasts { hit: runs, unfired, rows: none, columns: none, squares: none };
            if !((first | second) & specials).is_empty() {
                let pairs = self.pairs(level);
                let is_pair =
                    ((pairs.across & swap.across) | (pairs.upward & swap.upward)).has_any();
                if is_pair.nonzero() != 0 {
                    self.combine(
                        level,
                        [first.within(is_pair), second.within(is_pair)],
                        &mut blasts,
                    );
                }
            }
            self.fire(level, blasts)
        })
    }

    #[inline(always)]
    fn fire(&self, level: &Compiled<W, P>, blasts: Blasts<V, W>) -> Words<V, W> {
        let Blasts { mut hit, mut unfired, mut rows, mut columns, mut squares } = blasts;
        let coloured = self.colours.occupied();
        loop {
            let [row, column] = [unfired.0[ROW] & hit, unfired.0[COLUMN] & hit];
            unfired.keep(!hit);
            let colour_bombs = row & !coloured;
            (rows, columns) = (rows | (row & coloured & !column), columns | (column & !row));
            squares = squares | (row & column);
            if (rows | columns | squares | colour_bombs).is_empty() {
                return hit;
            }
            hit = hit | self.stripes(level, rows, columns) | square(level, squares);
            if !colour_bombs.is_empty() {
                hit = hit | self.commonest(level).within(colour_bombs.has_any());
            }
            (rows, columns, squares) = (Words::none(), Words::none(), Words::none());
        }
    }

    /// Sets off the two swapped candies as one, in the lanes that have them.
    #[inline(always)]
    fn combine(
        &self,
        level: &Compiled<W, P>,
        [first, second]: [Words<V, W>; 2],
        blasts: &mut Blasts<V, W>,
    ) {
        apart!(V, {
            let (layout, both, [row, column]) = (&level.layout, first | second, self.kinds.0);
            let colour_bombs = both & !self.colours.occupied();
            let has_colour_bomb = colour_bombs.has_any();
            let partner = (both ^ colour_bombs).within(has_colour_bomb);
            let mut differs = Words::each(!partner.has_any());
            unrolled!(P, |plane| {
                let plane = self.colours.0[plane];
                differs = differs | (plane ^ Words::each((plane & partner).has_any()));
            });
            let everything = Words::each(has_colour_bomb & !partner.has_any());
            blasts.hit = blasts.hit | both | !differs | everything;

            // A colour bomb's partner keeps its own blast, and passes it on to its colour.
            blasts.unfired.keep(!(both ^ partner));
            let plain =
                (self.plain_candies(level) & !differs).within((partner & (row | column)).has_any());
            let (bombs, even) =
                (plain.within((partner & row & column).has_any()), Words::splat(level.even));
            blasts.unfired.0[ROW] = blasts.unfired.0[ROW] | bombs | (plain & even);
            blasts.unfired.0[COLUMN] = blasts.unfired.0[COLUMN] | bombs | (plain & !even);

            let centre = first.within(!has_colour_bomb);
            let [is_first_bomb, is_second_bomb] =
                [(first & row & column).has_any(), (second & row & column).has_any()];
            let cross = centre.within(!(is_first_bomb & is_second_bomb));
            let (wide, board) =
                (cross.within(is_first_bomb | is_second_bomb), Words::splat(level.rectangle));
            blasts.squares = square(level, centre ^ cross);
            blasts.rows = (cross | wide.raised(layout) | wide.lowered(layout)) & board;
            blasts.columns = (cross | wide.at(RIGHT, layout) | wide.at(-RIGHT, layout)) & board;
        });
    }

    /// What stripes hit that start in these cells.
    #[inline(always)]
    fn stripes(
        &self,
        level: &Compiled<W, P>,
        rows: Words<V, W>,
        columns: Words<V, W>,
    ) -> Words<V, W> {
        let (layout, stops) = (&level.layout, self.union(level.parts.stopping_stripes));
        let whole = rows.whole_rows(layout) | columns.slots(layout).whole_columns(layout);
        if (whole & stops).is_empty() {
            return whole;
        }
        let (passed, mut hit) = (Words::splat(level.rectangle) & !stops, Words::none());
        let [mut left, mut right, mut up, mut down] = [rows, rows, columns, columns];
        while !(left | right | up | down).is_empty() {
            hit = hit | left | right | up | down;
            (left, right) =
                ((left & passed).at(RIGHT, layout), (right & passed).at(-RIGHT, layout));
            (up, down) = ((up & passed).raised(layout), (down & passed).lowered(layout));
        }
        hit
    }

    /// The cells of the colour that has most, or of the lowest such colour.
    #[inline(always)]
    fn commonest(&self, level: &Compiled<W, P>) -> Words<V, W> {
        let (mut commonest, mut most) = (Words::none(), V::zero());
        for code in 1..level.layout.palette().len() {
            let cells = self.colours.of_code(code as u16);
            let is_commoner = most.is_less(cells.ones());
            commonest = cells.within(is_commoner) | commonest.within(!is_commoner);
            most = is_commoner.choose(cells.ones(), most);
        }
        commonest
    }
}

/// The 3x3 squares around some cells, as far as the board goes.
#[inline(always)]
fn square<V: Lanes, const W: usize, const P: usize>(
    level: &Compiled<W, P>,
    cells: Words<V, W>,
) -> Words<V, W> {
    let layout = &level.layout;
    let tall = cells | cells.raised(layout) | cells.lowered(layout);
    (tall | tall.at(RIGHT, layout) | tall.at(-RIGHT, layout)) & Words::splat(level.rectangle)
}
