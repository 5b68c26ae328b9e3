//! The beam for SameGame, which saves one colour for a single tap and then tries to clear the board.

use std::cmp::Reverse;

use super::tapping::Tapping;
use super::weights::{POINT, Stage};
use crate::Limits;
use crate::board::Cell;
use crate::kernels::lanes::Lanes;
use crate::kernels::packed::{Heap, Hoard, Packed, Prospector, Prospects, Sign, Tap, prospect};
use crate::rules::Score;
use crate::search::ranked::{self, Brood, Child, Entry, Rank, Ranked};
use crate::search::{Answer, Game, Query};

/// The colours that are tried as the hoard, and how much narrower the beam is that tries each.
const CANDIDATES: usize = 3;
const SCOUT_SHARE: usize = 12;
/// The best line is searched again from each of its first tenths, by a beam this much narrower.
const REVISITS: usize = 6;
const REVISIT_SHARE: usize = 3;
const MOST_PIECES: u64 = 7;

/// A beam over the whole game. Narrower ones choose the colour to save, and then improve the line.
pub(super) fn search(
    rules: &Tapping,
    heap: &Heap,
    query: &Query,
    width: usize,
    limits: &Limits,
) -> Answer<Cell> {
    let mut colours: Vec<(u16, u64)> = (1..).zip(heap.census(&rules.layout)).collect();
    colours.sort_by_key(|&(_, candies)| Reverse(candies));
    let best = Answer::without_moves();
    let mut beams = Beams { rules, start: heap, query, limits, best, hoard: colours[0].0 };
    for &(code, _) in colours.iter().take(CANDIDATES) {
        beams.run(0, code, width.div_ceil(SCOUT_SHARE));
    }
    beams.run(0, beams.hoard, width);
    // A wide beam fills with near copies of lines that only look good. These keep to one that is.
    for tenths in 1..=REVISITS {
        let kept = beams.best.moves.len() * tenths / 10;
        // Width 1 is the first rung of a budget, and must be quick.
        if kept > 0 && width > 1 {
            beams.run(kept, beams.hoard, width.div_ceil(REVISIT_SHARE));
        }
    }
    let mut answer = beams.best;
    answer.moves = rules.named(heap, &answer.moves);
    answer.bound_by(rules.ceiling(heap));
    answer
}

/// The beams that one search is made of.
struct Beams<'a> {
    rules: &'a Tapping,
    start: &'a Heap,
    query: &'a Query,
    limits: &'a Limits,
    /// The best line, with the nodes of all beams, and the code of the colour that it saves.
    best: Answer<Cell>,
    hoard: u16,
}

impl Beams<'_> {
    /// Searches on from the best line's first `kept` taps, unless the search is over.
    fn run(&mut self, kept: usize, hoard: u16, width: usize) {
        let Self { rules, query, limits, .. } = *self;
        if self.best.optimal || self.best.reached.is_some() || self.best.stop.is_some() {
            return;
        }
        let opening = &self.best.moves[..kept];
        let (heap, banked) = opening.iter().fold((*self.start, 0), |(heap, banked), &tap| {
            let (after, Score(gain)) = rules.apply(&heap, tap).expect("a legal tap");
            (after, banked + gain as u32)
        });
        let plan = Plan::new(rules, &heap, hoard);
        let mut found = match heap.in_three_planes() {
            Some(heap) => plan.search(heap, banked, query, width, limits),
            None => plan.search(heap, banked, query, width, limits),
        };
        if kept > 0 {
            // What holds for all lines with one opening proves nothing of the game.
            (found.optimal, found.reached) = (false, found.reached.filter(|&reached| reached));
        }
        let (nodes, stop) = (self.best.nodes + found.nodes, found.stop);
        let is_better = self.best.moves.is_empty() || found.net() > self.best.net();
        if found.optimal || found.reached.is_some() || (is_better && !found.moves.is_empty()) {
            found.moves = [opening, &found.moves].concat();
            (self.best, self.hoard) = (found, hoard);
        }
        (self.best.nodes, self.best.stop) = (nodes, stop);
    }
}

/// One beam's choice of hoard.
///
/// Positions that hold the hoard have the even layers, by the candies that have gone. Those that
/// have spent it cannot be compared with them, and have the odd ones.
struct Plan<'a> {
    rules: &'a Tapping,
    hoard: Hoard,
    candies: u64,
    /// The fewest candies that go before the hoard is spent.
    spending: u64,
    /// For each layer, its share of the width and the rank for one of each sign.
    layers: Vec<(usize, [Rank; Sign::COUNT])>,
}

impl<'a> Plan<'a> {
    fn new(rules: &'a Tapping, heap: &Heap, code: u16) -> Self {
        let candies = heap.candies();
        let size = heap.census(&rules.layout).nth(usize::from(code) - 1).unwrap_or(0);
        let hoard = Hoard { code, spent_at: size / 2, most_pieces: MOST_PIECES };
        let spending = size - hoard.spent_at;
        let stages = (0..=candies).rev().flat_map(|left| {
            [Stage::Held(left.saturating_sub(size)), Stage::Spent(left.saturating_sub(spending))]
        });
        let layers = stages.map(|stage| (stage.share(), stage.weights())).collect();
        Self { rules, hoard, candies, spending, layers }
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
        let found = ranked::search(&Hoarding(self), root, query, width, limits);
        found.map(|tap| tap.cell(&self.rules.layout))
    }

    /// The layer of a child whose parent lies in the layer `after`.
    #[inline(always)]
    fn layer(&self, left: u64, hoarded: u64, after: usize) -> usize {
        let gone = (self.candies - left) as usize;
        let own = if hoarded > 0 { 2 * gone } else { 2 * (gone - self.spending as usize) + 1 };
        own.max(after + 1 + (after + 1 + own) % 2)
    }

    #[inline(always)]
    fn of_layer(&self, layer: usize) -> &(usize, [Rank; Sign::COUNT]) {
        &self.layers[layer.min(self.layers.len() - 1)]
    }
}

/// A plan, on boards of `P` planes.
struct Hoarding<'a, const P: usize>(&'a Plan<'a>);

impl<const P: usize> Ranked for Hoarding<'_, P> {
    type Position = Packed<4, P>;
    type Move = Tap;

    fn share(&self, layer: usize) -> usize {
        self.0.of_layer(layer).0
    }

    fn expand(&self, layer: usize, parents: &[Entry<Self>], brood: &mut Brood<Self>) {
        let Self(plan) = *self;
        // While the beam has kept every position, it must try every tap too.
        let most_pieces = if brood.is_whole() { u32::MAX.into() } else { MOST_PIECES };
        let hoard = Hoard { most_pieces, ..plan.hoard };
        prospect(&plan.rules.layout, hoard, Family { plan, layer, parents, brood });
    }
}

struct Family<'a, 'b, 'c, const P: usize> {
    plan: &'c Plan<'c>,
    layer: usize,
    parents: &'a [Entry<Hoarding<'c, P>>],
    brood: &'a mut Brood<'b, Hoarding<'c, P>>,
}

impl<const P: usize> Prospector<P> for Family<'_, '_, '_, P> {
    #[inline(always)]
    fn parents(&self) -> usize {
        self.parents.len()
    }

    #[inline(always)]
    fn parent(&self, index: usize) -> Packed<4, P> {
        self.parents[index].position
    }

    #[inline(always)]
    fn see<V: Lanes>(&mut self, parent: usize, prospects: &Prospects<V, P>, lane: usize) {
        let (Tapping { layout, scoring, .. }, signs) = (self.plan.rules, &prospects.signs);
        // This spares the checks of bounds.
        let lane = lane % V::COUNT;
        let (left, over) = (signs.candies[lane], prospects.tapped[lane] as u32 - 2);
        let score = self.parents[parent].score + over * over;
        self.brood.nodes += 1;
        if signs.goes_on[lane] == 0 {
            let Score(bonus) = scoring.bonus(left == 0);
            let child = Child { parent, step: prospects.tap(lane), score: score + bonus as u32 };
            return self.brood.finish(child, scoring.penalty(prospects.board(lane).census(layout)));
        }
        let layer = self.plan.layer(left, signs.hoarded[lane], self.layer);
        let mut rank = score as Rank * POINT;
        for (weight, counts) in self.plan.of_layer(layer).1.iter().zip(&signs.counts) {
            rank += weight * counts[lane] as Rank;
        }
        if self.brood.wants(layer, rank) {
            let child = Child { parent, step: prospects.tap(lane), score };
            self.brood.offer(child, prospects.board(lane), layer, rank);
        }
    }
}
