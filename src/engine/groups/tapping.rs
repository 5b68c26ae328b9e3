//! The rules of collapse on a packed board, as the searches see them.

use std::slice::ChunksExact;

use crate::Result;
use crate::board::{Cell, Fault};
use crate::engine::Gain;
use crate::engine::interface::Watcher;
use crate::kernels::packed::{Heap, Layout};
use crate::rules::{Cascade, Effect, Round, Score, Scoring};
use crate::search::stream::{Child, Keyed, Litter, Streamed};
use crate::search::{Game, Total, stable_hash};

#[derive(Clone, Copy)]
pub(super) struct Tapping {
    pub(super) layout: Layout,
    pub(super) scoring: Scoring,
    pub(super) gain: Gain,
}

impl Tapping {
    /// Plays a tap, with no word yet on its penalty.
    pub(super) fn tap(
        &self,
        heap: &Heap,
        cell: Cell,
        watch: Option<Watcher>,
    ) -> Result<(Heap, Effect)> {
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

    pub(super) fn counts_the_end(&self) -> bool {
        self.gain == Gain::Score && self.scoring.scores_the_end()
    }

    /// A legal line, with each group named by its first cell in reading order.
    pub(super) fn named(&self, start: &Heap, taps: &[Cell]) -> Vec<Cell> {
        let (layout, mut heap) = (&self.layout, *start);
        let name = |&tap: &Cell| {
            let group = heap.groups(layout).holding(layout, tap).expect("a legal tap");
            heap = heap.without(layout, group);
            group.name(layout)
        };
        taps.iter().map(name).collect()
    }

    /// What the move that left `heap` loses, if it was the last.
    pub(super) fn last_penalty(&self, heap: &Heap) -> Option<Score> {
        heap.groups(&self.layout)
            .is_empty()
            .then(|| self.scoring.penalty(heap.census(&self.layout)))
    }
}

impl Game for Tapping {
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
        if self.counts_the_end() { self.last_penalty(heap) } else { Some(Score(0)) }
    }

    fn promise(&self, heap: &Heap) -> f64 {
        if self.gain == Gain::Score { self.scoring.hoard(heap.census(&self.layout)) } else { 0.0 }
    }

    fn remaining(&self, heap: &Heap) -> Option<u64> {
        Some(heap.candies())
    }

    fn ceiling(&self, heap: &Heap) -> Option<Score> {
        match self.gain {
            Gain::Score => self.scoring.ceiling_of_groups(heap.census(&self.layout)),
            Gain::Chains => Scoring::Chains.ceiling_of_groups(heap.census(&self.layout)),
            _ => None,
        }
    }

    fn move_code(&self, heap: &Heap, tap: Cell) -> u64 {
        stable_hash(&heap.groups(&self.layout).holding(&self.layout, tap))
    }
}

impl Keyed for Tapping {
    fn describe(&self) -> String {
        format!("collapse; {}; {:?} by {:?}", self.layout.describe(), self.gain, self.scoring)
    }

    fn key_bits(&self, candies: u64) -> usize {
        self.layout.key_bits(candies)
    }

    fn expand(&self, candies: u64, keys: ChunksExact<u64>, litter: &mut Litter) -> Result<()> {
        let mut taps = Vec::new();
        for (parent, key) in keys.enumerate() {
            let heap = Heap::from_key(&self.layout, candies, key);
            self.moves(&heap, &mut taps);
            for tap in taps.drain(..) {
                let (after, gain) = self.apply(&heap, tap)?;
                let (stage, penalty) = (after.candies(), self.penalty(&after));
                let ceiling = self.ceiling(&after).expect("the root has a ceiling");
                self.write_key(&after, litter.add(Child { parent, gain, stage, penalty, ceiling }));
            }
        }
        Ok(())
    }
}

impl Streamed for Tapping {
    fn stage(&self, heap: &Heap) -> u64 {
        heap.candies()
    }

    fn write_key(&self, heap: &Heap, key: &mut [u64]) {
        heap.write_key(&self.layout, key);
    }
}
