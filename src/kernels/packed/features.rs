//! Features for evaluating a collapse board, when a tabu colour is being saved for a single tap.

use super::Layout;
use super::groups::{Groups, WORDS};
use super::planes::Planes;
use super::words::Words;
use crate::kernels::lanes::{Lanes, MAX_LANES};
use crate::kernels::pattern::RIGHT;

type Cells<V> = Words<V, WORDS>;

/// With more of the rest than this, it is too early to ask how the tabu colour would leave it.
const NEAR_THE_END: u64 = 110;

/// The colour that is saved up for one large group.
#[derive(Clone, Copy)]
pub(crate) struct TabuColour {
    pub(crate) code: u16,
    /// With no more candies than this, it has been spent, and is a colour like any other.
    pub(crate) spent_at: u64,
    /// In more pieces than this, it is tapped only if nothing else can be.
    pub(crate) most_pieces: u64,
}

/// Something to count. The rest is all but an unspent tabu colour. A stack is an upright run of
/// one colour, and a link joins two that lie side by side.
#[derive(Clone, Copy)]
pub(crate) enum Feature {
    /// What the rest would score if each colour went in one tap.
    RestPoints,
    /// Colours with one candy left.
    LastOnes,
    Colours,
    LoneRest,
    RestStacks,
    RestLinks,
    /// For each colour, the columns that have it while their neighbours do not.
    Stranded,
    /// For each colour, the ranges of columns that have it.
    Spans,
    Columns,
    /// The steps in the skyline.
    Roughness,
    TabuPoints,
    TabuStacks,
    TabuLinks,
    /// The rest that lies under all of its column's tabu colour, or in a column with none.
    UnderAllTabu,
    /// Lone candies and pieces, were the tabu colour to go now.
    LoneAfter,
    PiecesAfter,
    /// The rest that lies under some of the tabu colour.
    Buried,
    BuriedLone,
    /// Columns whose tabu colour touches that of the next.
    Contacts,
    LoneTabu,
    /// The tabu colour's pieces, were each candy to reach one cell down, and three.
    NearPieces,
    FarPieces,
    TabuColumns,
}

impl Feature {
    pub(crate) const COUNT: usize = Self::TabuColumns as usize + 1;
}

/// Numbers for each lane.
pub(crate) struct Features {
    pub(crate) candies: [u64; MAX_LANES],
    /// The candies of the tabu colour, or 0 once it is spent.
    pub(crate) tabu_candies: [u64; MAX_LANES],
    /// Zero if no group is left.
    pub(crate) goes_on: [u64; MAX_LANES],
    /// For each [`Feature`].
    pub(crate) counts: [[u64; MAX_LANES]; Feature::COUNT],
}

impl Features {
    #[inline(always)]
    pub(super) fn of<V: Lanes, const P: usize>(
        layout: &Layout,
        tabu: TabuColour,
        boards: Planes<V, WORDS, P>,
    ) -> Self {
        let (all, own, groups) =
            (boards.occupied(), boards.of_code(tabu.code), boards.groups(layout));
        let is_held = V::splat(tabu.spent_at).is_less(own.ones());
        let (held, tabu_candies, candies) = (own.within(is_held), own.ones() & is_held, all.ones());
        let mut features = Self {
            candies: candies.to_array(),
            tabu_candies: tabu_candies.to_array(),
            goes_on: groups.unlisted.any().to_array(),
            counts: [[0; MAX_LANES]; Feature::COUNT],
        };
        let (rest, lone) = (all & !held, all & !groups.cells(layout));
        let (stacks, links) = (all & !groups.upward, groups.links(layout));
        features.count_colours(layout, tabu, boards, is_held);
        features.count(Feature::LoneRest, lone & rest);
        features.count(Feature::RestStacks, stacks & rest);
        features.count(Feature::RestLinks, links & rest);
        features.count(Feature::Columns, all & Words::each(V::splat(layout.floor)));
        features.count(Feature::Roughness, all ^ all.at(RIGHT, layout));
        if is_held.nonzero() == 0 {
            return features;
        }

        let buried = rest & all_under(layout, held);
        let near = held | held.lowered(layout);
        features.set(Feature::TabuPoints, points(tabu_candies));
        features.count(Feature::TabuStacks, stacks & held);
        features.count(Feature::TabuLinks, links & held);
        features.count(Feature::UnderAllTabu, (rest & held.under_lowest(layout)).within(is_held));
        features.count(Feature::Buried, buried);
        features.count(Feature::BuriedLone, buried & lone);
        features.count(Feature::Contacts, (groups.across & held).slots(layout));
        features.count(Feature::LoneTabu, lone & held);
        features.set(Feature::NearPieces, pieces(layout, near));
        features
            .set(Feature::FarPieces, pieces(layout, near | near.lowered(layout).lowered(layout)));
        features.count(Feature::TabuColumns, held.slots(layout));

        let is_near = is_held & candies.minus(tabu_candies).is_less(V::splat(NEAR_THE_END));
        if is_near.nonzero() != 0 {
            let (mut after, mut marks) = (boards, held);
            after.drop_marked(layout, &mut marks);
            let (left, groups) = (after.occupied().within(is_near), after.groups(layout));
            features.count(Feature::LoneAfter, left & !groups.cells(layout));
            features.set(Feature::PiecesAfter, groups.pieces(layout, left));
        }
        features
    }

    #[inline(always)]
    fn count_colours<V: Lanes, const P: usize>(
        &mut self,
        layout: &Layout,
        tabu: TabuColour,
        boards: Planes<V, WORDS, P>,
        is_held: V,
    ) {
        let (mut all_points, mut last_ones, mut colours) = (V::zero(), V::zero(), V::zero());
        let (mut stranded, mut spans) = (Cells::<V>::none(), Cells::<V>::none());
        for code in 1..layout.palette().len() as u16 {
            let is_rest = if code == tabu.code { !is_held } else { !V::zero() };
            if is_rest.nonzero() == 0 {
                continue;
            }
            let cells = boards.of_code(code).within(is_rest);
            let (count, columns) = (cells.ones(), cells.slots(layout));
            all_points = all_points.plus(points(count));
            last_ones = last_ones.minus(count.is_equal(V::splat(1)));
            colours = colours.minus(!count.is_zero());
            let ends = columns & !columns.at(RIGHT, layout);
            let alone = ends & !columns.at(-RIGHT, layout);
            // With a row for each colour, all are counted at once.
            let row = u32::from(code) % layout.stride;
            unrolled!(WORDS, |word| {
                stranded.0[word] = stranded.0[word] | alone.0[word].right(row);
                spans.0[word] = spans.0[word] | ends.0[word].right(row);
            });
        }
        self.set(Feature::RestPoints, all_points);
        self.set(Feature::LastOnes, last_ones);
        self.set(Feature::Colours, colours);
        self.count(Feature::Stranded, stranded);
        self.count(Feature::Spans, spans);
    }

    #[inline(always)]
    fn set<V: Lanes>(&mut self, feature: Feature, counts: V) {
        counts.store(&mut self.counts[feature as usize]);
    }

    #[inline(always)]
    fn count<V: Lanes>(&mut self, feature: Feature, cells: Cells<V>) {
        self.set(feature, cells.ones());
    }
}

impl<V: Lanes> Groups<V> {
    /// The groups and lone candies among `cells`, less their rings.
    #[inline(always)]
    pub(super) fn pieces(&self, layout: &Layout, cells: Cells<V>) -> V {
        (cells & !self.upward).ones().minus((cells & self.links(layout)).ones())
    }
}

/// The connected parts of a set of cells, less their rings.
#[inline(always)]
fn pieces<V: Lanes>(layout: &Layout, cells: Cells<V>) -> V {
    let across = cells & cells.at(RIGHT, layout);
    (cells & !cells.lowered(layout)).ones().minus((across & !across.lowered(layout)).ones())
}

#[inline(always)]
fn points<V: Lanes>(candies: V) -> V {
    let over = candies.minus(V::splat(2)) & V::splat(2).is_less(candies);
    over.times_low(over)
}

/// The cells that have one of these up to sixteen rows above them.
#[inline(always)]
fn all_under<V: Lanes>(layout: &Layout, cells: Cells<V>) -> Cells<V> {
    let mut under = cells.lowered(layout);
    for rows in [1, 2, 4, 8] {
        let kept = V::splat(layout.floor * ((1 << layout.stride.saturating_sub(rows)) - 1));
        unrolled!(WORDS, |word| under.0[word] = under.0[word] | (under.0[word].right(rows) & kept));
    }
    under
}
