//! The beam for SameGame, which saves one colour for a single tap and then tries to clear the board.

use std::cmp::Reverse;

use super::tapping::Tapping;
use super::weights::{POINT, Stage};
use crate::Limits;
use crate::board::Cell;
use crate::kernels::lanes::Lanes;
use crate::kernels::packed::{
    Bitboard, Feature, Packed, TabuColour, Tap, TapSuccessors, TapVisitor, expand_taps,
};
use crate::rules::Score;
use crate::search::ranked::{self, Child, Entry, Rank, Ranked, Successors};
use crate::search::{Answer, Query};

/// The colours that are tried as the tabu colour, and how much narrower the beam is that tries each.
const CANDIDATES: usize = 3;
const SCOUT_SHARE: usize = 12;
/// The best line is searched again from each of its first tenths, by a beam this much narrower.
const REVISITS: usize = 6;
const REVISIT_SHARE: usize = 3;
const MOST_PIECES: u64 = 7;

/// A beam over the whole game. Narrower ones choose the colour to save, and then improve the line.
pub(super) fn search(
    rules: &Tapping,
    board: &Bitboard,
    query: &Query,
    width: usize,
    limits: &Limits,
) -> Answer<Cell> {
    let mut colours: Vec<(u16, u64)> = (1..).zip(board.colour_counts(&rules.layout)).collect();
    colours.sort_by_key(|&(_, candies)| Reverse(candies));
    let best = Answer::without_moves();
    let mut beams = Beams { rules, start: board, query, limits, best, tabu: colours[0].0 };
    for &(code, _) in colours.iter().take(CANDIDATES) {
        beams.run(0, code, width.div_ceil(SCOUT_SHARE));
    }
    beams.run(0, beams.tabu, width);
    // A wide beam fills with near copies of lines that only look good. These keep to one that is.
    for tenths in 1..=REVISITS {
        let kept = beams.best.moves.len() * tenths / 10;
        // Width 1 is the first that a budget tries, and must be quick.
        if kept > 0 && width > 1 {
            beams.run(kept, beams.tabu, width.div_ceil(REVISIT_SHARE));
        }
    }
    let mut answer = beams.best;
    answer.moves = rules.named(board, &answer.moves);
    answer.bound_by(rules.upper_bound(board));
    answer
}

/// The beams that one search is made of.
struct Beams<'a> {
    rules: &'a Tapping,
    start: &'a Bitboard,
    query: &'a Query,
    limits: &'a Limits,
    /// The best line, with the nodes of all beams, and the code of the colour that it saves.
    best: Answer<Cell>,
    tabu: u16,
}

impl Beams<'_> {
    /// Searches on from the best line's first `kept` taps, unless the search is over.
    fn run(&mut self, kept: usize, tabu: u16, width: usize) {
        let Self { rules, query, limits, .. } = *self;
        if self.best.optimal || self.best.reached.is_some() || self.best.stop.is_some() {
            return;
        }
        let opening = &self.best.moves[..kept];
        let (board, banked) = opening.iter().fold((*self.start, 0), |(board, banked), &tap| {
            let (after, Score(gain)) = rules.apply(&board, tap).expect("a legal tap");
            (after, banked + gain as u32)
        });
        let plan = Plan::new(rules, &board, tabu);
        let mut found = match board.in_three_planes() {
            Some(board) => plan.search(board, banked, query, width, limits),
            None => plan.search(board, banked, query, width, limits),
        };
        if kept > 0 {
            // What holds for all lines with one opening proves nothing of the game.
            (found.optimal, found.reached) = (false, found.reached.filter(|&reached| reached));
        }
        let (nodes, stop) = (self.best.nodes + found.nodes, found.stop);
        let is_better = self.best.moves.is_empty() || found.net() > self.best.net();
        if found.optimal || found.reached.is_some() || (is_better && !found.moves.is_empty()) {
            found.moves = [opening, &found.moves].concat();
            (self.best, self.tabu) = (found, tabu);
        }
        (self.best.nodes, self.best.stop) = (nodes, stop);
    }
}

/// One beam's choice of tabu colour.
///
/// Positions that hold the tabu colour have the even layers, by the candies that have gone. Those that
/// have spent it cannot be compared with them, and have the odd ones.
struct Plan<'a> {
    rules: &'a Tapping,
    tabu: TabuColour,
    candies: u64,
    /// The fewest candies that go before the tabu colour is spent.
    spending: u64,
    /// For each layer, its share of the width and the rank for one of each feature.
    layers: Vec<(usize, [Rank; Feature::COUNT])>,
}

impl<'a> Plan<'a> {
    fn new(rules: &'a Tapping, board: &Bitboard, code: u16) -> Self {
        let candies = board.candies();
        let size = board.colour_counts(&rules.layout).nth(usize::from(code) - 1).unwrap_or(0);
        let tabu = TabuColour { code, spent_at: size / 2, most_pieces: MOST_PIECES };
        let spending = size - tabu.spent_at;
        let stages = (0..=candies).rev().flat_map(|left| {
            [Stage::Held(left.saturating_sub(size)), Stage::Spent(left.saturating_sub(spending))]
        });
        let layers = stages.map(|stage| (stage.share(), stage.weights())).collect();
        Self { rules, tabu, candies, spending, layers }
    }

    fn search<const P: usize>(
        &self,
        root: Packed<4, P>,
        banked: u32,
        query: &Query,
        width: usize,
        limits: &Limits,
    ) -> Answer<Cell> {
        let mut root = Entry::root(root, Tap::default());
        root.score = banked;
        let found = ranked::search(&TabuBeam(self), root, query, width, limits);
        found.map(|tap| tap.cell(&self.rules.layout))
    }

    /// The layer of a child whose parent lies in the layer `after`.
    #[inline(always)]
    fn layer(&self, left: u64, tabu_candies: u64, after: usize) -> usize {
        let gone = (self.candies - left) as usize;
        let own = if tabu_candies > 0 { 2 * gone } else { 2 * (gone - self.spending as usize) + 1 };
        own.max(after + 1 + (after + 1 + own) % 2)
    }

    #[inline(always)]
    fn of_layer(&self, layer: usize) -> &(usize, [Rank; Feature::COUNT]) {
        &self.layers[layer.min(self.layers.len() - 1)]
    }
}

/// A plan, on boards of `P` planes.
struct TabuBeam<'a, const P: usize>(&'a Plan<'a>);

impl<const P: usize> Ranked for TabuBeam<'_, P> {
    type Position = Packed<4, P>;
    type Move = Tap;

    fn share(&self, layer: usize) -> usize {
        self.0.of_layer(layer).0
    }

    fn expand(&self, layer: usize, parents: &[Entry<Self>], successors: &mut Successors<Self>) {
        let Self(plan) = *self;
        // While the beam has kept every position, it must try every tap too.
        let most_pieces = if successors.is_whole() { u32::MAX.into() } else { MOST_PIECES };
        let tabu = TabuColour { most_pieces, ..plan.tabu };
        expand_taps(&plan.rules.layout, tabu, Family { plan, layer, parents, successors });
    }
}

struct Family<'a, 'b, 'c, const P: usize> {
    plan: &'c Plan<'c>,
    layer: usize,
    parents: &'a [Entry<TabuBeam<'c, P>>],
    successors: &'a mut Successors<'b, TabuBeam<'c, P>>,
}

impl<const P: usize> TapVisitor<P> for Family<'_, '_, '_, P> {
    #[inline(always)]
    fn parents(&self) -> usize {
        self.parents.len()
    }

    #[inline(always)]
    fn parent(&self, index: usize) -> Packed<4, P> {
        self.parents[index].position
    }

    #[inline(always)]
    fn see<V: Lanes>(&mut self, parent: usize, prospects: &TapSuccessors<V, P>, lane: usize) {
        let (Tapping { layout, scoring, .. }, signs) = (self.plan.rules, &prospects.features);
        // This spares the checks of bounds.
        let lane = lane % V::COUNT;
        let (left, over) = (signs.candies[lane], prospects.tapped[lane] as u32 - 2);
        let score = self.parents[parent].score + over * over;
        self.successors.nodes += 1;
        if signs.goes_on[lane] == 0 {
            let Score(bonus) = scoring.bonus(left == 0);
            let child = Child { parent, step: prospects.tap(lane), score: score + bonus as u32 };
            return self
                .successors
                .finish(child, scoring.penalty(prospects.board(lane).colour_counts(layout)));
        }
        let layer = self.plan.layer(left, signs.tabu_candies[lane], self.layer);
        let mut rank = score as Rank * POINT;
        for (weight, counts) in self.plan.of_layer(layer).1.iter().zip(&signs.counts) {
            rank += weight * counts[lane] as Rank;
        }
        if self.successors.wants(layer, rank) {
            let child = Child { parent, step: prospects.tap(lane), score };
            self.successors.offer(child, prospects.board(lane), layer, rank);
        }
    }
}
