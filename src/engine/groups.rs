//! Collapse with no refill, on its bit-plane kernel.

use super::Gain;
use super::interface::{Engine, Rooted, Sight, Tree, Watcher};
use crate::board::{Board, Cell, Fault, Move};
use crate::kernels::packed::{Heap, Layout};
use crate::rules::{Cascade, Effect, PerftCount, Round, Score, Scoring};
use crate::search::{self, Counters, Total};
use crate::{Limits, Result};

#[derive(Clone)]
pub(super) struct GroupsEngine {
    rules: Tapping,
    heap: Heap,
}

/// The rules as a [`search::Game`].
#[derive(Clone, Copy)]
struct Tapping {
    layout: Layout,
    scoring: Scoring,
    gain: Gain,
}

impl GroupsEngine {
    /// Starts on a board at rest that can be packed.
    pub(super) fn new(board: &Board, scoring: Scoring) -> Self {
        let layout = Layout::for_board(board).expect("a board that was chosen to fit").widest();
        Self {
            rules: Tapping { layout, scoring, gain: Gain::Score },
            heap: Heap::new(&layout, board),
        }
    }
}

impl Tapping {
    /// Plays a tap, with no word yet on its penalty.
    fn tap(&self, heap: &Heap, cell: Cell, watch: Option<Watcher>) -> Result<(Heap, Effect)> {
        let layout = &self.layout;
        if !layout.contains(cell) {
            return Err(Fault::OutOfRange.in_move(cell));
        }
        let Some(group) = heap.groups(layout).holding(layout, cell) else {
            let fault =
                if heap.holds_candy(layout, cell) { Fault::NoGroup } else { Fault::NoCandy };
            return Err(fault.in_move(cell));
        };
        let (after, mut cascade) = (heap.without(layout, group), Cascade::default());
        let round = Round { chains: 1, candies: group.size(), triples: group.size() - 2 };
        cascade.add(round);
        if let Some(watch) = watch {
            let cleared: Vec<Cell> = group.cells(layout).collect();
            watch(round, &cleared, &|board| *board = after.board(layout))?;
        }
        let bonus = self.scoring.bonus(after == Heap::empty());
        let score = self.scoring.score(&cascade)?.plus(bonus)?;
        Ok((after, Effect { cascade, score, ..Effect::default() }))
    }

    /// What the move that left `heap` loses, if it was the last.
    fn last_penalty(&self, heap: &Heap) -> Option<Score> {
        heap.groups(&self.layout)
            .is_empty()
            .then(|| self.scoring.penalty(heap.census(&self.layout)))
    }
}

impl search::Game for Tapping {
    type Position = Heap;
    type Move = Cell;

    fn moves(&self, heap: &Heap, taps: &mut Vec<Cell>) {
        let (mut groups, first) = (heap.groups(&self.layout), taps.len());
        while let Some(group) = groups.take(&self.layout) {
            taps.push(group.name(&self.layout));
        }
        taps[first..].sort_unstable();
    }

    fn apply(&self, heap: &Heap, cell: Cell) -> Result<(Heap, Score)> {
        self.tap(heap, cell, None).map(|(after, effect)| (after, self.gain.of(&effect)))
    }

    fn total(&self) -> Total {
        self.gain.total()
    }

    fn penalty(&self, heap: &Heap) -> Option<Score> {
        let counts_the_end = self.gain == Gain::Score && self.scoring.scores_the_end();
        if counts_the_end { self.last_penalty(heap) } else { Some(Score(0)) }
    }

    fn promise(&self, heap: &Heap) -> f64 {
        if self.gain == Gain::Score { self.scoring.hoard(heap.census(&self.layout)) } else { 0.0 }
    }

    fn remaining(&self, heap: &Heap) -> Option<u64> {
        Some(heap.candies())
    }
}

impl Engine for GroupsEngine {
    fn fork(&self) -> Box<dyn Engine> {
        Box::new(self.clone())
    }

    fn board(&self) -> Board {
        self.heap.board(&self.rules.layout)
    }

    fn moves(&self, moves: &mut Vec<Move>) {
        let mut taps = Vec::with_capacity(moves.capacity());
        search::Game::moves(&self.rules, &self.heap, &mut taps);
        moves.extend(taps.into_iter().map(Move::from));
    }

    fn play(&mut self, step: &Move, watch: Option<Watcher>) -> Result<Effect> {
        let (after, effect) = self.rules.tap(&self.heap, step.try_into()?, watch)?;
        self.heap = after;
        Ok(Effect { penalty: self.rules.last_penalty(&after).unwrap_or_default(), ..effect })
    }

    fn tree(&self, gain: Gain, _: Sight) -> Box<dyn Tree + '_> {
        Box::new(Rooted { game: Tapping { gain, ..self.rules }, root: self.heap, name: Move::from })
    }

    fn perft(&self, depth: usize, limits: &Limits) -> Result<Vec<PerftCount>> {
        let game = &Tapping { gain: Gain::Chains, ..self.rules };
        let count = move |roots: &[Heap], counts: &mut [PerftCount]| {
            Ok(roots.iter().try_for_each(|root| root.count_taps(&game.layout, counts, limits))?)
        };
        let counters =
            Counters { bytes_a_depth: 2 * size_of::<Heap>(), new: &move |_| Box::new(count) };
        search::perft(game, &self.heap, depth, limits, Some(counters))
    }
}
