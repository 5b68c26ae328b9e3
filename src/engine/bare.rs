//! The bare rule. Its own swaps are played on the kernel for tall columns, and a board that fits is
//! packed to be counted or searched.

use std::sync::Arc;

use super::backend::{Backend, Root};
use super::objective::{Chance, Objective};
use super::packed_rule;
use super::position::{Form, Position};
use crate::board::{Board, Move};
use crate::games::watcher::{Change, Watcher};
use crate::kernels::packed::{Layout, Packed, Pipeline, with_packing};
use crate::kernels::{self, Simulator};
use crate::rules::{Effect, Level, PerftCount, Score, Scoring, Start};
use crate::search::{Algorithm, Answer, Counter, Query};
use crate::{Limits, Result, Seed};

pub(super) struct BareBackend {
    level: Arc<Level>,
    dealer: Box<dyn Backend>,
    /// Set if boards are to be packed.
    layout: Option<Layout>,
}

impl BareBackend {
    pub(super) fn new(
        level: &Arc<Level>,
        dealer: Box<dyn Backend>,
        layout: Option<Layout>,
    ) -> Self {
        Self { level: level.clone(), dealer, layout }
    }

    fn objective(&self, root: Root) -> Objective {
        Objective::of(root.gain, self.level.rules.scoring)
    }
}

impl Backend for BareBackend {
    fn start(&self, seed: Seed, limits: &Limits) -> Result<Position> {
        let crush = self.level.rules.crush;
        match &self.level.start {
            Start::Board(board) => Simulator::under(board, crush),
            Start::Settled(board) => {
                let mut board = board.clone();
                kernels::bring_to_rest_under(&mut board, crush)?;
                Simulator::under(&board, crush)
            }
            Start::Random(_) => {
                Simulator::under(&self.dealer.board(&self.dealer.start(seed, limits)?), crush)
            }
        }
        .map(Form::wrap)
    }

    fn board(&self, position: &Position) -> Board {
        Simulator::of(position).board()
    }

    fn moves(&self, position: &Position, moves: &mut Vec<Move>) {
        moves.extend(Simulator::of(position).legal_swaps().into_iter().map(Move::from));
    }

    fn play(
        &self,
        position: &mut Position,
        step: &Move,
        _: Chance,
        watch: Option<Watcher>,
        limits: &Limits,
    ) -> Result<Effect> {
        let (simulator, swap, mut watched) =
            (Simulator::of_mut(position), step.try_into()?, Ok(()));
        let cascade = match watch {
            None => simulator.play_within(swap, limits, None)??,
            Some(watch) => {
                let mut show = |after: &Simulator, round, cleared: &[_]| {
                    if watched.is_ok() {
                        watched =
                            watch(&Change::plain(round, cleared, &|board| after.store(board)));
                    }
                };
                simulator.play_within(swap, limits, Some(&mut show))??
            }
        };
        watched?;
        Ok(Effect {
            cascade,
            score: self.level.rules.scoring.score(&cascade)?,
            ..Effect::default()
        })
    }

    fn evaluate(&self, position: &Position, scoring: Scoring) -> f64 {
        scoring.mobility(Simulator::of(position).count_swaps())
    }

    fn remaining(&self, position: &Position) -> Option<u64> {
        Some(self.candies(position))
    }

    fn candies(&self, position: &Position) -> u64 {
        Simulator::of(position).candies()
    }

    fn upper_bound(&self, root: Root) -> Option<Score> {
        self.objective(root).upper_bound(self.candies(root.position))
    }

    fn counter<'a>(&'a self, depth: usize, limits: &'a Limits) -> Option<Counter<'a, Position>> {
        let (layout, board) = (self.layout.as_ref()?, self.level.start.board());
        // A swap takes at least three candies, so a longer pipeline would stay empty.
        let depth = depth.min(board.rows() * board.columns() / 3);
        with_packing!(layout, |W, P| {
            let mut pipeline = Pipeline::<W, P>::new(depth);
            Some(Box::new(move |roots: &[Position], counts: &mut [PerftCount]| {
                let packed = roots.iter().map(|root| Packed::new(layout, &self.board(root)));
                Ok(pipeline.count(packed, layout, counts, limits)?)
            }))
        })
    }

    fn counter_bytes_a_depth(&self) -> usize {
        self.layout
            .map_or(0, |layout| with_packing!(layout, |W, P| Pipeline::<W, P>::BYTES_A_DEPTH))
    }

    fn search(
        &self,
        root: Root,
        query: &Query,
        algorithm: Algorithm,
        limits: &Limits,
    ) -> Result<Option<Answer<Move>>> {
        let Some(board) = self.layout.map(|_| self.board(root.position)) else { return Ok(None) };
        packed_rule::search(&board, self.objective(root), query, algorithm, limits).map(Some)
    }
}
