//! Drag on the compact engine. Its moves are too many to list, so they are counted, drawn and
//! searched a step at a time.

mod gather;
mod perft;
mod scatter;
mod search;
mod stepping;

use std::sync::Arc;

use search::Paths;

use super::compact::CompactEngine;
use super::interface::{Engine, Sight, Tree, Watcher};
use super::{Gain, grid};
use crate::board::{Board, Cell, Move};
use crate::games::bits::{Chain, members};
use crate::games::drag::{Game, Path, State};
use crate::games::rulebook::{Rulebook, Standalone, Turn};
use crate::games::swap;
use crate::rules::{Deal, Effect, Ending, Level, NetScore, PerftCount, Standing, Variant};
use crate::{Limits, Result, Rng, Seed};

/// The most paths that are ever listed.
const MOST_LISTED: u64 = 1 << 19;

#[derive(Clone)]
struct DragEngine(CompactEngine<Game>);

pub(super) fn start(level: &Arc<Level>, seed: Seed, limits: &Limits) -> Result<Box<dyn Engine>> {
    Ok(Box::new(DragEngine(CompactEngine::start(level, seed, limits)?)))
}

impl Standalone for Game {
    /// The boards are those of the game of swaps.
    fn deal(deal: &Deal, rng: &mut Rng, limits: &Limits) -> Result<(Board, bool)> {
        let deal = deal.clone().with_min_swaps(0);
        let dealt = grid::deal_board::<swap::Game>(Variant::Swap, &deal, rng.seed(), limits)?;
        Ok((dealt.board, dealt.is_uniform))
    }

    fn settle(&self, State { planes, .. }: &mut State, turn: &mut Turn) -> Result<()> {
        self.frame.fall(planes);
        self.frame.refill(planes, &mut turn.source);
        self.frame.cascade(planes, Chain::Combo, turn)
    }

    fn unrest(&self, state: &State) -> Option<(Cell, &'static str)> {
        let floating = members(self.frame.floating(state.planes.filled())).next()?;
        Some((self.frame.cell(floating), "floats above an empty cell"))
    }
}

impl DragEngine {
    fn state(&self) -> &State {
        &self.0.position.state
    }

    fn list(&self, most_steps: usize, moves: &mut Vec<Move>) {
        let mut paths = Vec::new();
        if self.0.position.halt.is_none() {
            self.0.rules.paths(self.state(), most_steps, &mut paths);
        }
        moves.extend(paths.into_iter().map(|path| self.0.rules.name(path)));
    }
}

impl Engine for DragEngine {
    fn fork(&self) -> Box<dyn Engine> {
        Box::new(self.clone())
    }

    fn board(&self) -> Board {
        self.0.board()
    }

    fn standing(&self) -> Standing {
        self.0.standing()
    }

    fn ending(&self) -> Option<Ending> {
        self.0.ending()
    }

    fn moves(&self, moves: &mut Vec<Move>) {
        self.list(1, moves);
    }

    fn has_unlisted_moves(&self) -> bool {
        self.0.rules.most_steps(self.state()) > 1
    }

    fn every_move(&self) -> Option<Vec<Move>> {
        (self.0.position.halt.is_some() || self.0.rules.count_moves(self.state()) <= MOST_LISTED)
            .then(|| {
                let mut moves = Vec::new();
                self.list(usize::MAX, &mut moves);
                moves
            })
    }

    /// A random walk, of any length that is allowed.
    fn random_move(&self, first_steps: &[Move], rng: &mut Rng) -> Move {
        let (rules, filled) = (&self.0.rules, self.state().planes.filled());
        let first = first_steps[rng.below(first_steps.len())].cells();
        let mut path = Path::from(rules.frame.bit(first[0]));
        path.push(rules.frame.bit(first[1]));
        for _ in 0..rng.below(rules.most_steps(self.state())) {
            let onward: Vec<_> = rules.onward(filled, path.last()).collect();
            path.push(onward[rng.below(onward.len())]);
        }
        rules.name(path)
    }

    fn play(&mut self, step: &Move, watch: Option<Watcher>) -> Result<Effect> {
        self.0.play(step, watch)
    }

    fn preview(&self, step: &Move, watch: Option<Watcher>) -> Result<Effect> {
        self.0.preview(step, watch)
    }

    fn appraise(&self, step: &Move) -> Result<(u64, NetScore)> {
        self.0.appraise(step)
    }

    fn tree(&self, gain: Gain, sight: Sight) -> Box<dyn Tree + '_> {
        Box::new(Paths::new(&self.0, gain, sight))
    }

    fn perft(&self, depth: usize, limits: &Limits) -> Result<Vec<PerftCount>> {
        perft::count(&self.0, depth, limits)
    }
}
