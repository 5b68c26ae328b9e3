//! The features by which a collapse board is evaluated.
//!
//! They are counts of cells and columns. The **first** colour is the one being saved for a single
//! tap, the **second** is the commonest other, and the **rest** are all the others. A **stack** is
//! an upright run of one colour, and a **link** joins two that lie side by side. Trained weights
//! depend on their order.

use super::Layout;
use super::groups::{Cells, Groups, WORDS};
use super::planes::Planes;
use crate::kernels::lanes::{Lanes, MAX_LANES};
use crate::kernels::pattern::{Offset, RIGHT, UP};

pub(crate) const FEATURES: usize = 96;
/// The columns from the frontier on that are also counted by themselves.
const NEAR_COLUMNS: u64 = 4;

/// The code of the colour that is first for as long as it has two thirds as many candies as any.
#[derive(Clone, Copy)]
pub(crate) struct TabuColour(pub(crate) u16);

impl TabuColour {
    /// Orders the colours. It ends in the code.
    #[inline(always)]
    fn precedence<V: Lanes>(self, code: u16, candies: V) -> V {
        let weight = if code == self.0 { candies.plus(candies.right(1)) } else { candies };
        weight.left(13) | candies.left(4) | V::splat(code.into())
    }

    /// The cells of the first colour.
    #[inline(always)]
    pub(super) fn first<V: Lanes, const P: usize>(
        self,
        layout: &Layout,
        boards: Planes<V, WORDS, P>,
    ) -> Cells<V> {
        let mut first = V::zero();
        for code in 1..layout.palette().len() as u16 {
            let own = self.precedence(code, boards.of_code(code).ones());
            first = first.is_less(own).choose(own, first);
        }
        of_colour(boards, first)
    }
}

/// Each feature of each lane's board.
pub(super) struct Features {
    pub(super) values: [[f32; MAX_LANES]; FEATURES],
    filled: usize,
}

/// Sets of cells that many features are made from.
#[derive(Clone, Copy)]
struct Parts<'a, V, const P: usize> {
    layout: &'a Layout,
    boards: Planes<V, WORDS, P>,
    groups: Groups<V>,
    /// The codes of the first and second colours, and their cells.
    codes: [V; 2],
    first: Cells<V>,
    second: Cells<V>,
    /// The candies in no group.
    lone: Cells<V>,
    /// The other candies that lie under some of the first colour.
    buried: Cells<V>,
    /// The columns behind the frontier, and those just past it.
    zones: [Cells<V>; 2],
}

impl Features {
    pub(super) const NONE: Self = Self { values: [[0.0; MAX_LANES]; FEATURES], filled: 0 };

    /// Reads new boards. Gives what their first colours would score in one tap.
    #[inline(always)]
    pub(super) fn read<V: Lanes, const P: usize>(
        &mut self,
        layout: &Layout,
        tabu: TabuColour,
        (boards, groups): (Planes<V, WORDS, P>, Groups<V>),
        frontier: V,
    ) -> V {
        self.filled = 0;
        // As one function, an unoptimised build of these parts would overflow a thread's stack.
        let codes = apart!(V, self.of_all_colours(layout, tabu, boards));
        let (first, second) = (of_colour(boards, codes[0]), of_colour(boards, codes[1]));
        let (behind, near) = (
            Cells::left_of(layout, frontier),
            Cells::left_of(layout, frontier.plus(V::splat(NEAR_COLUMNS))),
        );
        let lone = boards.occupied() & !groups.cells(layout);
        let (buried, zones) = (first.under_any(layout) & !first, [behind, near & !behind]);
        let parts = Parts { layout, boards, groups, codes, first, second, lone, buried, zones };
        self.add(frontier);
        apart!(V, self.of_first_colour(&parts));
        apart!(V, self.of_other_colours(&parts));
        apart!(V, self.once_first_colour_is_gone(&parts));
        apart!(V, self.once_other_groups_are_gone(&parts));
        assert_eq!(self.filled, FEATURES);
        points(first.ones())
    }

    /// Gives the codes of the first and second colours.
    #[inline(always)]
    fn of_all_colours<V: Lanes, const P: usize>(
        &mut self,
        layout: &Layout,
        tabu: TabuColour,
        boards: Planes<V, WORDS, P>,
    ) -> [V; 2] {
        let [mut first, mut second, mut all_points, mut last_ones] = [V::zero(); 4];
        let [mut colours, mut columns, mut spans] = [V::zero(); 3];
        // The candies whose colour is in neither of the next columns.
        let mut stranded = Cells::none();
        for code in 1..layout.palette().len() as u16 {
            let cells = boards.of_code(code);
            let (candies, own) = (cells.ones(), cells.slots(layout));
            let precedence = tabu.precedence(code, candies);
            let is_first = first.is_less(precedence);
            second = is_first.choose(first, second.is_less(precedence).choose(precedence, second));
            first = is_first.choose(precedence, first);
            all_points = all_points.plus(points(candies));
            last_ones = last_ones.minus(candies.is_equal(V::splat(1)));
            colours = colours.minus(!candies.is_zero());
            let ends = own & !own.at(RIGHT, layout);
            (columns, spans) = (columns.plus(own.ones()), spans.plus(ends.ones()));
            stranded = stranded | (cells & (ends & !own.at(-RIGHT, layout)).whole_columns(layout));
        }
        for colour in [first, second] {
            let candies = colour.right(4) & V::splat(511);
            all_points = all_points.minus(points(candies));
            self.add(candies);
            self.add(points(candies));
        }
        for number in [all_points, last_ones, colours, columns, spans] {
            self.add(number);
        }
        self.count(stranded & !of_colour(boards, first));
        [first, second]
    }

    /// How near it is to being one group.
    #[inline(always)]
    fn of_first_colour<V: Lanes, const P: usize>(&mut self, parts: &Parts<V, P>) {
        let &Parts { layout, groups, first, lone, buried, zones, .. } = parts;
        self.count_by_zone(first & !groups.upward, zones);
        self.count_by_zone(first & groups.links(layout), zones);
        self.count_by_zone(first & lone, zones);
        self.count(first & lone & floor(layout));
        let (columns, contacts) = (first.slots(layout), (groups.across & first).slots(layout));
        let (neighbours, gaps) = (columns & columns.at(RIGHT, layout), columns & !contacts);
        self.count(columns);
        self.count(columns & !neighbours);
        self.count_by_zone(contacts, zones);
        let beside_gaps = (gaps | gaps.at(-RIGHT, layout)).whole_columns(layout);
        self.count_by_zone(buried & lone & beside_gaps, zones);
        let lowest = buried & first.under_lowest(layout);
        self.count_by_zone(lowest, zones);
        let steps = (lowest ^ lowest.at(RIGHT, layout)) & neighbours.whole_columns(layout);
        self.count_by_zone(steps, zones);
        let all = parts.boards.occupied();
        self.count(all & !columns.whole_columns(layout));

        // Its pieces, were each candy to reach one cell down, and three.
        let taller = first | first.lowered(layout);
        self.add(pieces(layout, taller));
        self.add(pieces(layout, taller | taller.lowered(layout).lowered(layout)));
        // What the scan has passed and cut off is lost.
        let joined = groups.flood(layout, first & !zones[0]).ones();
        let lost = first.ones().minus(joined);
        self.add(lost);
        self.add(points(joined.is_less(lost).choose(lost, joined)));
    }

    /// How hard they are to clear.
    #[inline(always)]
    fn of_other_colours<V: Lanes, const P: usize>(&mut self, parts: &Parts<V, P>) {
        let &Parts { layout, boards, groups, first, second, lone, buried, zones, .. } = parts;
        let (all, stacks, links) = (boards.occupied(), !groups.upward, groups.links(layout));
        let (other, rest) = (all & !first, all & !(first | second));
        for colours in [second, rest] {
            self.count(colours & stacks);
            self.count(colours & links);
            self.count(colours & lone);
            self.count(colours & buried);
            self.count_in_zones(colours, zones);
        }
        self.count(rest);
        let columns = second.slots(layout);
        self.count(columns);
        self.count(columns & !columns.at(RIGHT, layout));

        let has_kin = near_kin(layout, boards, RIGHT + UP)
            | near_kin(layout, boards, -RIGHT + UP)
            | near_kin(layout, boards, UP + UP);
        let (lone, below_top) = (other & lone, all.lowered(layout));
        self.count(lone & !has_kin);
        self.count(lone & !has_kin & buried);
        self.count(lone & floor(layout));
        self.count(lone & !below_top);
        self.count(other & floor(layout));
        self.count_in_zones(lone, zones);
        self.count_in_zones(buried, zones);
        self.count_by_zone(lone & buried, zones);
        self.count((other & !lone).slots(layout));
        self.count((stacks & below_top).slots(layout));
        self.count(all.slots(layout));
        self.count(all ^ all.at(RIGHT, layout));
    }

    /// What would be left if it went now, and if every group went after it. No columns close.
    #[inline(always)]
    fn once_first_colour_is_gone<V: Lanes, const P: usize>(&mut self, parts: &Parts<V, P>) {
        let &Parts { layout, boards, first, codes, zones, .. } = parts;
        let after = without(layout, boards, first);
        let (all, groups, second) =
            (after.occupied(), after.groups(layout), of_colour(after, codes[1]));
        let (grouped, stacks, links) =
            (groups.cells(layout), all & !groups.upward, groups.links(layout));
        self.count_by_zone(all & !grouped, zones);
        self.count_by_zone(stacks, zones);
        self.count_by_zone(links, zones);
        self.count(second & stacks);
        self.count(second & links);
        self.count(all ^ all.at(RIGHT, layout));

        let later = without(layout, after, grouped);
        self.count(later.occupied());
        self.count(later.occupied() & !later.groups(layout).cells(layout));
        self.count(later.occupied().slots(layout));
    }

    /// What would be left if all groups of the other colours went at once, and then again.
    #[inline(always)]
    fn once_other_groups_are_gone<V: Lanes, const P: usize>(&mut self, parts: &Parts<V, P>) {
        let &Parts { layout, boards, first, lone, codes, zones, .. } = parts;
        let after = without(layout, boards, boards.occupied() & !(first | lone));
        let (first, grouped) = (of_colour(after, codes[0]), after.groups(layout).cells(layout));
        self.add(pieces(layout, first));
        self.count(first & !grouped);
        self.count(after.occupied() & !first);
        self.count_by_zone(after.occupied() & !(first | grouped), zones);

        let later = without(layout, after, grouped & !first);
        let first = of_colour(later, codes[0]);
        let other = later.occupied() & !first;
        self.add(pieces(layout, first));
        self.count(other);
        self.count(other & !later.groups(layout).cells(layout));
        self.count(other & first.under_any(layout));
    }

    #[inline(always)]
    fn add<V: Lanes>(&mut self, numbers: V) {
        let (numbers, mut values) = (numbers.to_array(), [0.0; MAX_LANES]);
        for lane in 0..V::COUNT {
            values[lane] = numbers[lane] as i32 as f32;
        }
        self.values[self.filled] = values;
        self.filled += 1;
    }

    #[inline(always)]
    fn count<V: Lanes>(&mut self, cells: Cells<V>) {
        self.add(cells.ones());
    }

    #[inline(always)]
    fn count_in_zones<V: Lanes>(&mut self, cells: Cells<V>, [behind, near]: [Cells<V>; 2]) {
        self.count(cells & behind);
        self.count(cells & near);
    }

    /// Counts them all, and those in each zone.
    #[inline(always)]
    fn count_by_zone<V: Lanes>(&mut self, cells: Cells<V>, zones: [Cells<V>; 2]) {
        self.count(cells);
        self.count_in_zones(cells, zones);
    }
}

#[inline(always)]
fn floor<V: Lanes>(layout: &Layout) -> Cells<V> {
    Cells::each(V::splat(layout.floor))
}

/// The cells whose code is the low bits of each lane's number. No cell has code 0.
#[inline(always)]
fn of_colour<V: Lanes, const P: usize>(boards: Planes<V, WORDS, P>, code: V) -> Cells<V> {
    let mut cells = boards.occupied();
    unrolled!(P, |plane| {
        cells = cells & (boards.0[plane] ^ Cells::each((code & V::splat(1 << plane)).is_zero()));
    });
    cells
}

/// The candies that have their own colour at an offset that leads up, or at its opposite.
#[inline(always)]
fn near_kin<V: Lanes, const P: usize>(
    layout: &Layout,
    boards: Planes<V, WORDS, P>,
    offset: Offset,
) -> Cells<V> {
    let mut alike = Cells::each(V::splat(layout.under[offset.up as usize]));
    unrolled!(P, |plane| alike = alike & !(boards.0[plane] ^ boards.0[plane].at(offset, layout)));
    alike | alike.at(-offset, layout)
}

#[inline(always)]
fn without<V: Lanes, const P: usize>(
    layout: &Layout,
    mut boards: Planes<V, WORDS, P>,
    mut cells: Cells<V>,
) -> Planes<V, WORDS, P> {
    boards.drop_marked(layout, &mut cells);
    boards
}

/// The connected parts of a set of cells, less their rings. It may be negative.
#[inline(always)]
pub(super) fn pieces<V: Lanes>(layout: &Layout, cells: Cells<V>) -> V {
    let across = cells & cells.at(RIGHT, layout);
    (cells & !cells.lowered(layout)).ones().minus((across & !across.lowered(layout)).ones())
}

#[inline(always)]
fn points<V: Lanes>(candies: V) -> V {
    let over = candies.minus(V::splat(2)) & V::splat(2).is_less(candies);
    over.times_low(over)
}
