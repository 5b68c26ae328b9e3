//! Drag as a [`Backend`].

use super::perft;
use super::search::PathSearch;
use crate::board::{Board, Cell, Move};
use crate::engine::backend::{Backend, Paths, Root};
use crate::engine::compact::{CompactBackend, CompactPosition};
use crate::engine::grid;
use crate::engine::objective::Chance;
use crate::engine::position::{Form, Position};
use crate::games::bits::{Chain, members};
use crate::games::drag::{DragGame, State};
use crate::games::rulebook::{MoveContext, Rulebook, Standalone};
use crate::games::swap;
use crate::games::watcher::Watcher;
use crate::rules::{Deal, Effect, GameState, PerftCount, Rules, Score, Scoring};
use crate::search::{Algorithm, Answer, Query, Recommendation};
use crate::{Limits, Result, Rng, Seed};

/// The most paths that are ever listed.
const MOST_LISTED: u64 = 1 << 19;

pub(in crate::engine) struct DragBackend(pub(in crate::engine) CompactBackend<DragGame>);

impl Standalone for DragGame {
    /// The boards are those of the game of swaps.
    fn deal(deal: &Deal, rng: &mut Rng, limits: &Limits) -> Result<(Board, bool)> {
        let deal = deal.clone().with_min_swaps(0);
        let dealt =
            grid::deal_board::<swap::SwapGame>(&Rules::default(), &deal, rng.seed(), limits)?;
        Ok((dealt.board, dealt.is_uniform))
    }

    fn settle(&self, State { planes, .. }: &mut State, turn: &mut MoveContext) -> Result<()> {
        self.frame.fall(planes);
        self.frame.refill(planes, &mut turn.source);
        self.frame.cascade(planes, Chain::Combo, turn)
    }

    fn unrest(&self, state: &State) -> Option<(Cell, &'static str)> {
        let floating = members(self.frame.floating(state.planes.filled())).next()?;
        Some((self.frame.cell(floating), "floats above an empty cell"))
    }
}

fn state(position: &Position) -> &State {
    &CompactPosition::of(position).state
}

impl DragBackend {
    fn list_up_to(&self, most_steps: usize, position: &Position, moves: &mut Vec<Move>) {
        let mut paths = Vec::new();
        if position.halt().is_none() {
            self.0.rules.paths(state(position), most_steps, &mut paths);
        }
        moves.extend(paths.into_iter().map(|path| self.0.rules.name(path)));
    }

    fn searching<'a>(&'a self, root: Root<'a>, limits: &'a Limits) -> PathSearch<'a> {
        let referee = self.0.referee(root.chance, limits);
        PathSearch { referee, root: Form::of(root.position), gain: root.gain }
    }
}

impl Backend for DragBackend {
    fn start(&self, seed: Seed, limits: &Limits) -> Result<Position> {
        self.0.start(seed, limits)
    }

    fn board(&self, position: &Position) -> Board {
        self.0.board(position)
    }

    fn state(&self, position: &Position) -> GameState {
        self.0.state(position)
    }

    fn moves(&self, position: &Position, moves: &mut Vec<Move>) {
        self.list_up_to(1, position, moves);
    }

    fn play(
        &self,
        position: &mut Position,
        step: &Move,
        chance: Chance,
        watch: Option<Watcher>,
        limits: &Limits,
    ) -> Result<Effect> {
        self.0.play(position, step, chance, watch, limits)
    }

    /// Only the clock and the multiplier: it is searches of single steps that read the board.
    fn evaluate(&self, position: &Position, scoring: Scoring) -> f64 {
        let &State { clock, multiplier, .. } = state(position);
        let combos =
            clock.map_or(0.0, |ticks| 4.0 * f64::from(ticks) + 8.0 * f64::from(multiplier));
        combos * scoring.mobility(4)
    }

    fn remaining(&self, _: &Position) -> Option<u64> {
        None
    }

    fn upper_bound(&self, root: Root) -> Option<Score> {
        self.searching(root, Limits::none()).upper_bound()
    }

    fn search(
        &self,
        root: Root,
        query: &Query,
        algorithm: Algorithm,
        limits: &Limits,
    ) -> Result<Option<Answer<Move>>> {
        let answer = self.searching(root, limits).solve(query, algorithm)?;
        Ok(Some(answer.map(|&path| self.0.rules.name(path))))
    }

    fn paths(&self) -> Option<&dyn Paths> {
        Some(self)
    }
}

impl Paths for DragBackend {
    fn has_longer_paths(&self, position: &Position) -> bool {
        self.0.rules.most_steps(state(position)) > 1
    }

    fn can_list(&self, position: &Position) -> bool {
        position.halt().is_some() || self.0.rules.count_moves(state(position)) <= MOST_LISTED
    }

    fn list(&self, position: &Position, moves: &mut Vec<Move>) {
        self.list_up_to(usize::MAX, position, moves);
    }

    fn random_path(&self, position: &Position, first_steps: &[Move], rng: &mut Rng) -> Move {
        let (rules, state) = (&self.0.rules, state(position));
        let mut path = rules.named(&first_steps[rng.below(first_steps.len())]);
        for _ in 0..rng.below(rules.most_steps(state)) {
            let onward: Vec<_> = rules.onward(state.planes.filled(), path.last()).collect();
            path.push(onward[rng.below(onward.len())]);
        }
        rules.name(path)
    }

    fn perft(&self, position: &Position, depth: usize, limits: &Limits) -> Result<Vec<PerftCount>> {
        perft::count(&self.0.referee(Chance::Real, limits), Form::of(position), depth)
    }

    fn shortlist(
        &self,
        root: Root,
        nodes: u64,
        moves: &mut Vec<Move>,
        limits: &Limits,
    ) -> Result<u64> {
        let (paths, spent) = self.searching(root, limits).shortlist_within(nodes)?;
        moves.extend(paths.into_iter().map(|path| self.0.rules.name(path)));
        Ok(spent)
    }

    fn recommend(
        &self,
        root: Root,
        horizon: usize,
        iterations: u64,
        seed: Seed,
        limits: &Limits,
    ) -> Result<Recommendation<Move>> {
        let found = self.searching(root, limits).recommend(horizon, iterations, seed)?;
        Ok(found.map(|path| self.0.rules.name(path)))
    }
}
