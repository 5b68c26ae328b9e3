//! Collapse with no refill, on its bit-plane kernel.

mod hoarding;
mod tapping;
mod weights;

use tapping::Tapping;

use super::Gain;
use super::interface::{Engine, Rooted, Sight, Streaming, Tree, Watcher};
use crate::board::{Board, Cell, Move};
use crate::kernels::packed::{Heap, Layout};
use crate::rules::{Effect, PerftCount, Scoring};
use crate::search::{self, Algorithm, Answer, Counters, Query};
use crate::{Limits, Result};

#[derive(Clone)]
pub(super) struct GroupsEngine {
    rules: Tapping,
    heap: Heap,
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
        let game = Tapping { gain, ..self.rules };
        Box::new(Streaming { rooted: Rooted { game, root: self.heap, name: Move::from }, solve })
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

fn solve(
    rules: &Tapping,
    heap: &Heap,
    query: &Query,
    algorithm: Algorithm,
    limits: &Limits,
) -> Result<Answer<Cell>> {
    query.check(algorithm, false)?;
    let is_whole_game = query.max_moves.is_none() && rules.last_penalty(heap).is_none();
    match algorithm {
        Algorithm::Beam { width } if is_whole_game && rules.counts_the_end() => {
            Ok(hoarding::search(rules, heap, query, width, limits))
        }
        _ => search::stream::solve(rules, heap, query, algorithm, limits),
    }
}
