//! Special candies in one game: which the runs make, and what they clear alone and in pairs.

use std::cmp::Reverse;

use super::super::planes::Swaps;
use super::super::view::View;
use super::super::words::Words;
use super::compiled::Compiled;
use super::masks::LOCKS;
use super::state::{COLUMN, ROW, Scalar};
use crate::kernels::lanes::Lanes;
use crate::kernels::pattern::{HERE, Neighbourhood, RIGHT, Step, UP};

/// Farther than any board reaches.
const ALL: usize = 256;

/// What a round marks, and the special candies that it makes.
pub(super) struct Blast<V, const W: usize> {
    /// It may have cells in which there is nothing to hit.
    pub(super) hit: Words<V, W>,
    /// The new special candies, as planes of kinds.
    pub(super) row: Words<V, W>,
    pub(super) column: Words<V, W>,
    /// Those of them that lose their colour.
    pub(super) colourless: Words<V, W>,
}

impl<V: Lanes, const W: usize> Blast<V, W> {
    #[inline(always)]
    pub(super) fn of(hit: Words<V, W>) -> Self {
        Self { hit, row: Words::none(), column: Words::none(), colourless: Words::none() }
    }

    #[inline(always)]
    pub(super) fn set(&mut self, lanes: V, one: &Blast<u64, W>) {
        self.hit.set(lanes, one.hit);
        self.row.set(lanes, one.row);
        self.column.set(lanes, one.column);
        self.colourless.set(lanes, one.colourless);
    }
}

type Cells<const W: usize> = Words<u64, W>;

impl<const W: usize, const P: usize> Scalar<W, P> {
    /// What this round marks, but for the obstacles beside its runs. `swap` has just been made.
    #[inline(never)]
    pub(super) fn blast(mut self, level: &Compiled<W, P>, swap: Swaps<u64, W>) -> Blast<u64, W> {
        let view = View::of_runs(self.colours, &level.layout);
        let (swapped, mut blast) = (swap.cells(&level.layout), Blast::of(view.crushed()));
        if level.makes_specials {
            self.make_specials(level, &view, swapped, &mut blast);
        }
        let mut spent = Cells::none();
        if !((swapped[0] | swapped[1]) & self.specials()).is_empty() {
            let pairs = self.pairs(level);
            if !((pairs.across & swap.across) | (pairs.upward & swap.upward)).is_empty() {
                spent = self.combine(level, swapped, &mut blast.hit);
            }
        }
        loop {
            let waiting = blast.hit & self.specials() & !spent;
            if waiting.is_empty() {
                return blast;
            }
            spent = spent | waiting;
            for place in waiting.places() {
                blast.hit = blast.hit | self.reach(level, place);
            }
        }
    }

    /// What the special candy at `place` hits.
    fn reach(&self, level: &Compiled<W, P>, place: usize) -> Cells<W> {
        let is_in = |cells: Cells<W>| !(cells & Cells::single(place)).is_empty();
        match (is_in(self.kinds.0[ROW]), is_in(self.kinds.0[COLUMN])) {
            _ if is_in(self.colour_bombs()) => {
                let colours = (1..1 << P).map(|code| self.colours.of_code(code));
                colours.min_by_key(|cells| Reverse(cells.ones())).unwrap_or(Cells::none())
            }
            (true, true) => level.order.around(place, 1, 1),
            (true, false) => level.order.around(place, 0, ALL),
            (false, _) => level.order.around(place, ALL, 0),
        }
    }

    /// Sets off the two swapped candies as one, and gives those that do not also fire alone.
    fn combine(
        &mut self,
        level: &Compiled<W, P>,
        swapped: [Cells<W>; 2],
        hit: &mut Cells<W>,
    ) -> Cells<W> {
        let both = swapped[0] | swapped[1];
        let centre = swapped[0].places().next().expect("a swap has cells");
        let around = |rows, columns| level.order.around(centre, rows, columns);
        let colour_bombs = both & self.colour_bombs();
        let bombs = (both & self.kinds.0[ROW] & self.kinds.0[COLUMN]).ones() as usize;
        *hit = *hit
            | both
            | match (colour_bombs.ones(), bombs) {
                (2, _) => around(ALL, ALL),
                (1, _) => self.convert(level, both ^ colour_bombs),
                (_, 2) => around(2, 2),
                (_, reach) => around(reach, ALL) | around(ALL, reach),
            };
        if colour_bombs.is_empty() { both } else { colour_bombs }
    }

    /// Makes the plain candies of the colour of `partner` like it, and gives all of that colour.
    fn convert(&mut self, level: &Compiled<W, P>, partner: Cells<W>) -> Cells<W> {
        let has = |cells: &Cells<W>| !(*cells & partner).is_empty();
        let code = (0..P).map(|plane| u16::from(has(&self.colours.0[plane])) << plane).sum();
        let alike = self.colours.of_code(code);
        let plain = alike & !self.kinds.occupied() & !self.masks[LOCKS];
        let [row, column] = match self.kinds.0.each_ref().map(has) {
            [false, false] => return alike,
            [true, true] => [plain; 2],
            _ => {
                let even = Words(level.layout.mask(|cell| (cell.row + cell.column) % 2 == 0));
                [plain & even, plain & !even]
            }
        };
        self.kinds.0 = [self.kinds.0[ROW] | row, self.kinds.0[COLUMN] | column];
        alike
    }

    /// Makes at most one special candy for each group of runs that cross.
    #[inline(always)]
    fn make_specials(
        &self,
        level: &Compiled<W, P>,
        view: &View<u64, W>,
        swapped: [Cells<W>; 2],
        blast: &mut Blast<u64, W>,
    ) {
        let layout = &level.layout;
        let (in_row, in_column) = (view.in_run(Step::RIGHT), view.in_run(Step::UP));
        // Each cell that is joined to the next on its right, and to the next above.
        let joins = [view.pair(HERE, Step::RIGHT) & in_row, view.pair(HERE, Step::UP) & in_column];
        let fours = (view.triples(Step::RIGHT) & view.triples(Step::RIGHT).at(RIGHT, layout))
            | (view.triples(Step::UP) & view.triples(Step::UP).at(UP, layout));
        let crossings = in_row & in_column;
        let mut shapes = fours | crossings;
        while !shapes.is_empty() {
            let (mut group, mut grown) = (Cells::none(), shapes.take_first(&mut !0));
            while grown != group {
                group = grown;
                for (joins, along) in joins.into_iter().zip([RIGHT, UP]) {
                    grown = grown
                        | (grown & joins).at(-along, layout)
                        | (grown.at(along, layout) & joins);
                }
            }
            shapes = shapes & !group;

            let Longest { length, middle, is_row } =
                Longest::of(level, joins.map(|joins| joins & group));
            let crossing = level.order.first(group & crossings);
            let is_bomb = length < 5 && !crossing.is_empty();
            let usual = if is_bomb { crossing } else { middle };
            let mut cell =
                swapped.into_iter().find(|&cell| !(cell & group).is_empty()).unwrap_or(usual);
            // A locked candy stays in its cell.
            if !(cell & self.masks[LOCKS]).is_empty() {
                cell = level.order.first(group & !self.masks[LOCKS]);
            }
            let when = |is_so: bool| if is_so { cell } else { Cells::none() };
            blast.row = blast.row | when(length >= 5 || is_bomb || is_row);
            blast.column = blast.column | when(length < 5 && (is_bomb || !is_row));
            blast.colourless = blast.colourless | when(length >= 5);
        }
    }
}

/// The longest run of a group. Of several, it is the one that starts first, and then the row.
struct Longest<const W: usize> {
    length: usize,
    /// Of two middle cells, the left or upper.
    middle: Cells<W>,
    is_row: bool,
}

impl<const W: usize> Longest<W> {
    #[inline(always)]
    fn of<const P: usize>(level: &Compiled<W, P>, [across, upward]: [Cells<W>; 2]) -> Self {
        let layout = &level.layout;
        // The left and upper ends of the lines of `length` cells.
        let (mut length, mut rows, mut columns) = (2, across, upward.raised(layout));
        loop {
            let longer = (rows & rows.at(RIGHT, layout), columns & columns.raised(layout));
            if (longer.0 | longer.1).is_empty() {
                break;
            }
            (length, (rows, columns)) = (length + 1, longer);
        }
        let mut middle = level.order.first(rows | columns);
        let is_row = !(middle & rows).is_empty();
        for _ in 0..(length - 1) / 2 {
            middle = if is_row { middle.at(-RIGHT, layout) } else { middle.lowered(layout) };
        }
        Self { length, middle, is_row }
    }
}
