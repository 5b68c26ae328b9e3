//! One beam for SameGame. It scans the board, saves one colour for a single tap, and then tries to
//! clear the rest. A layer holds the positions with one number of candies left.

use std::sync::LazyLock;

use super::tapping::Tapping;
use crate::board::Cell;
use crate::kernels::packed::{
    Bitboard, Column, Packed, Scan, TabuColour, Tap, TapEvaluation, TapSuccessor,
};
use crate::kernels::perceptron::Perceptron;
use crate::rules::Score;
use crate::search::ranked::{self, Child, Entry, Niches, Rank, Ranked, Successors};
use crate::search::{Answer, Query, stable_hash};
use crate::{Limits, Seed};

/// A rank counts in this fraction of a point.
const POINT: Rank = 16;
/// Beams with other seeds differ, since each niche loses up to this by chance.
const NOISE: u64 = 60 * POINT as u64;

/// As `training` leaves it: little-endian numbers of 32 bits, in the order of the networks' rows.
pub(super) static EVALUATION: LazyLock<TapEvaluation> = LazyLock::new(|| {
    let mut networks = [Perceptron::ZERO; _];
    let weights = networks.iter_mut().flat_map(Perceptron::rows_mut).flat_map(|row| &mut row.0);
    for (weight, &bytes) in weights.zip(include_bytes!("weights.bin").as_chunks().0) {
        *weight = f32::from_le_bytes(bytes);
    }
    TapEvaluation { networks }
});

#[derive(Clone, Copy)]
pub(super) struct Beam<'a> {
    pub(super) rules: &'a Tapping,
    pub(super) evaluation: &'a TapEvaluation,
    pub(super) tabu: TabuColour,
    pub(super) width: usize,
    pub(super) seed: Seed,
}

/// Sees some boards with their frontiers, and all that they lead to.
pub(super) type Observer<'a, const P: usize> =
    &'a (dyn Fn(&[(Packed<4, P>, Column)], &[TapSuccessor<P>]) + Sync);

impl Beam<'_> {
    /// The best line from a board that was reached with a score of `banked`, which it includes.
    pub(super) fn search(
        self,
        board: Bitboard,
        banked: Score,
        query: &Query,
        limits: &Limits,
    ) -> Answer<Cell> {
        match board.in_three_planes() {
            Some(board) => self.observed(board, banked, query, &|_, _| {}, limits),
            None => self.observed(board, banked, query, &|_, _| {}, limits),
        }
    }

    pub(super) fn observed<const P: usize>(
        self,
        board: Packed<4, P>,
        banked: Score,
        query: &Query,
        observer: Observer<P>,
        limits: &Limits,
    ) -> Answer<Cell> {
        let game = Scanning { beam: self, candies: board.candies() as u32, observer };
        let mut root = Entry::root(board, Step::default());
        root.score = banked.0 as u32;
        let found = ranked::search(&game, root, query, self.width, limits);
        found.map(|step| step.tap.cell(&self.rules.layout))
    }

    pub(super) fn scan(&self) -> Scan<'_> {
        Scan { layout: &self.rules.layout, tabu: self.tabu, evaluation: self.evaluation }
    }

    /// What a tap gains, and what it loses if it is the last.
    #[inline]
    pub(super) fn outcome<const P: usize>(&self, tap: &TapSuccessor<P>) -> (u32, Score) {
        let (Tapping { layout, scoring, .. }, points) = (self.rules, (tap.tapped - 2).pow(2));
        match tap.value {
            Some(_) => (points, Score(0)),
            None => (
                points + scoring.bonus(tap.left == 0).0 as u32,
                scoring.penalty(tap.board.colour_counts(layout)),
            ),
        }
    }
}

struct Scanning<'a, const P: usize> {
    beam: Beam<'a>,
    /// Those of the root.
    candies: u32,
    observer: Observer<'a, P>,
}

/// A tap, with what the beam needs to know of its result.
#[derive(Clone, Copy, Default)]
struct Step {
    tap: Tap,
    frontier: Column,
    /// A hash of the bottom rows.
    bottom: u16,
}

impl<const P: usize> Ranked for Scanning<'_, P> {
    type Position = Packed<4, P>;
    type Move = Step;

    const CROWDING: Option<[Rank; 2]> = Some([60 * POINT, 40 * POINT]);

    fn niches(step: Step) -> Niches {
        [step.bottom, step.frontier.0.into()]
    }

    fn expand(&self, _: usize, parents: &[Entry<Self>], successors: &mut Successors<Self>) {
        let beam = &self.beam;
        let boards: Vec<_> = parents.iter().map(|it| (it.position, it.step.frontier)).collect();
        // While the beam has kept every position, it must try every tap too.
        let taps = beam.scan().successors(&boards, successors.is_whole());
        (self.observer)(&boards, &taps);
        successors.nodes += taps.len() as u64;
        for next in by_parent(&taps, parents.len()) {
            let (gain, penalty) = beam.outcome(next);
            let (parent, score) = (next.parent, parents[next.parent].score + gain);
            let step = Step { tap: next.tap, frontier: next.frontier, bottom: 0 };
            let Some(value) = next.value else {
                successors.finish(Child { parent, step, score }, penalty);
                continue;
            };
            // Far from the boards that it was trained on, the evaluation might be anything.
            let rank = score as Rank * POINT + (value.clamp(-1e6, 1e6) * POINT as f32) as Rank;
            let layer = (self.candies - next.left) as usize;
            if successors.wants(layer, rank) {
                let hash = stable_hash(&(beam.seed.0, next.board.bottom_rows(&beam.rules.layout)));
                let step = Step { bottom: (hash >> 48) as u16, ..step };
                let noise = ((hash >> 32 & 0xffff) * NOISE) >> 16;
                successors.offer(
                    Child { parent, step, score },
                    next.board,
                    layer,
                    rank - noise as Rank,
                );
            }
        }
    }
}

/// The taps in an order that is the same on any processor, by a counting sort.
fn by_parent<const P: usize>(taps: &[TapSuccessor<P>], parents: usize) -> Vec<&TapSuccessor<P>> {
    let (mut places, mut sorted): (_, Vec<_>) = (vec![0; parents + 1], taps.iter().collect());
    taps.iter().for_each(|tap| places[tap.parent + 1] += 1);
    (1..parents).for_each(|parent| places[parent] += places[parent - 1]);
    for tap in taps {
        sorted[places[tap.parent]] = tap;
        places[tap.parent] += 1;
    }
    sorted
}
