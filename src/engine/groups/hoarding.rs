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
const MOST_PIECES: u64 = 7;

/// A beam over the whole game. Narrow ones choose the colour to save.
pub(super) fn search(
    rules: &Tapping,
    heap: &Heap,
    query: &Query,
    width: usize,
    limits: &Limits,
) -> Answer<Cell> {
    let mut colours: Vec<(u16, u64)> = (1..).zip(heap.census(&rules.layout)).collect();
    colours.sort_by_key(|&(_, candies)| Reverse(candies));
    let (mut best, mut nodes) = (None::<(Answer<Cell>, (u16, u64))>, 0);
    let scouts = colours.iter().take(CANDIDATES).map(Some);
    for scouted in scouts.chain([None]) {
        let chosen = best.as_ref().map_or(colours[0], |&(_, colour)| colour);
        let (colour, width) =
            scouted.map_or((chosen, width), |&own| (own, width.div_ceil(SCOUT_SHARE)));
        let hoarding = Plan::new(rules, heap, colour);
        let found = match heap.in_three_planes() {
            Some(heap) => hoarding.search(heap, query, width, limits),
            None => hoarding.search(*heap, query, width, limits),
        };
        nodes += found.nodes;
        let (stop, is_last) = (found.stop, found.optimal || found.reached.is_some());
        let is_better =
            |(best, _): &(Answer<Cell>, _)| !found.moves.is_empty() && found.net() > best.net();
        if is_last || best.as_ref().is_none_or(is_better) {
            best = Some((found, colour));
        }
        if let Some((best, _)) = &mut best {
            (best.nodes, best.stop) = (nodes, stop);
        }
        if is_last || stop.is_some() {
            break;
        }
    }
    let (mut answer, _) = best.expect("a beam was run");
    answer.moves = rules.named(heap, &answer.moves);
    answer.bound_by(rules.ceiling(heap));
    answer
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
    fn new(rules: &'a Tapping, heap: &Heap, (code, size): (u16, u64)) -> Self {
        let candies = heap.candies();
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
        query: &Query,
        width: usize,
        limits: &Limits,
    ) -> Answer<Cell> {
        let root = Entry::root(root, Tap::default());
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
