//! One Monte Carlo search tree, grown by UCT with random playouts.
//!
//! A node stands for a sequence of moves, not for a position. So the same tree serves a game of
//! chance, in which those moves lead somewhere else each time.

use rustc_hash::FxHashMap;

use super::game::playout_moves;
use super::halt::Halt;
use super::value::LineValue;
use super::{Game, Query};
use crate::rules::{NetScore, Score};
use crate::{Limits, Result, Rng, Seed, Stop};

/// The weight of UCT's exploration term, for scores scaled to the range seen so far.
const EXPLORATION: f64 = 0.4;

/// Where a playout ends if the query sets no limit and the game does not end.
const MAX_PLAYOUT: usize = 100_000;

/// From a leaf, and the length and the score of its line, to the line's value and the moves that
/// were tried to find that.
pub(crate) type Estimate<'a, G> =
    &'a (dyn Fn(&<G as Game>::Position, usize, NetScore) -> Result<(f64, u64)> + Sync);

/// A place in a tree.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Branch(usize);

/// The playouts that went through a branch.
#[derive(Clone, Copy, Default)]
pub(super) struct Record {
    pub(super) visits: u64,
    pub(super) total: f64,
}

impl Record {
    pub(super) fn mean(self) -> f64 {
        self.total / self.visits as f64
    }
}

pub(super) struct Tree<G: Game> {
    records: Vec<Record>,
    branches: FxHashMap<(Branch, G::Move), Branch>,
    lowest: f64,
    highest: f64,
    pub(super) rng: Rng,
    /// The moves played so far.
    pub(super) nodes: u64,
    /// Its share of any limit on them.
    pub(super) most_nodes: u64,
    /// Room for a playout's branches and legal moves, since allocating it takes as long as a move.
    scratch: (Vec<Branch>, Vec<G::Move>),
}

impl<G: Game> Tree<G> {
    pub(super) const ROOT: Branch = Branch(0);

    pub(super) fn new(seed: Seed) -> Self {
        Self {
            records: vec![Record::default()],
            branches: FxHashMap::default(),
            lowest: f64::INFINITY,
            highest: 0.0,
            rng: seed.rng(),
            nodes: 0,
            most_nodes: u64::MAX,
            scratch: (Vec::new(), Vec::new()),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        // The map holds its old and new tables at once while it grows.
        self.records.capacity() * size_of::<Record>()
            + 3 * self.branches.capacity() * size_of::<((Branch, G::Move), Branch)>()
    }

    pub(super) fn has_playouts(&self) -> bool {
        self.records[Self::ROOT.0].visits > 0
    }

    /// The playouts that went from `from` by `step`.
    pub(super) fn record(&self, from: Branch, step: &G::Move) -> Record {
        let to = self.branches.get(&(from, step.clone()));
        to.map_or_else(Record::default, |to| self.records[to.0])
    }

    /// The branch that `step` leads to, which is made if it is new.
    pub(super) fn follow(&mut self, from: Branch, step: &G::Move) -> Branch {
        *self.branches.entry((from, step.clone())).or_insert_with(|| {
            self.records.push(Record::default());
            Branch(self.records.len() - 1)
        })
    }

    /// Plays from `from` until the game ends or `query` is met or allows no more, adding the moves
    /// to `line`. With an `estimate`, it stops where it leaves the tree.
    pub(super) fn play_out(
        &mut self,
        game: &G,
        from: Outset<G>,
        line: &mut Vec<G::Move>,
        query: &Query,
        estimate: Option<Estimate<G>>,
        limits: &Limits,
    ) -> Result<LineValue, Halt> {
        let Outset { branch, mut position, mut score } = from;
        let (mut path, mut moves) = std::mem::take(&mut self.scratch);
        path.push(branch);
        let mut in_tree = Some(branch);
        // Reading the clock costs as much as a move on a small board.
        let check_mask = if game.heap_bytes(&position) > 4096 { 0 } else { 63 };
        let is_met = |position: &_, score| LineValue::at(game, position, score, false).meets(query);
        while line.len() < query.max_moves.unwrap_or(MAX_PLAYOUT) && !is_met(&position, score) {
            if self.nodes & check_mask == 0 {
                limits.check()?;
            }
            moves.clear();
            playout_moves(game, &position, query, &mut moves);
            if moves.is_empty() {
                break;
            }
            if self.nodes >= self.most_nodes {
                return Err(Stop::NodeLimit.into());
            }
            let mut chosen = self.rng.below(moves.len());
            if let Some(branch) = in_tree {
                chosen = self.select(branch, &moves, chosen);
                let next = self.follow(branch, &moves[chosen]);
                in_tree = (self.records[next.0].visits > 0).then_some(next);
                path.push(next);
            }
            let step = moves.swap_remove(chosen);
            let (after, gain) = game.apply_within(&position, &step, limits)?;
            (position, score) = (after, game.total().after(score, gain)?);
            line.push(step);
            self.nodes += 1;
            if in_tree.is_none() && estimate.is_some() {
                break;
            }
        }
        let value = match line[..] {
            [] => LineValue::of(score, Some(Score(0))),
            _ => LineValue::at(game, &position, score, true),
        };
        let (points, nodes) = match estimate {
            Some(estimate) => estimate(&position, line.len(), value.rank().1)?,
            None => (value.rank().1.0 as f64, 0),
        };
        self.nodes += nodes;
        (self.lowest, self.highest) = (self.lowest.min(points), self.highest.max(points));
        for branch in path.drain(..) {
            self.records[branch.0].visits += 1;
            self.records[branch.0].total += points;
        }
        self.scratch = (path, moves);
        Ok(value)
    }

    /// The index of the move with the highest upper confidence bound. Ties, as between untried
    /// moves, go to the first from `random` on.
    fn select(&self, from: Branch, moves: &[G::Move], random: usize) -> usize {
        // Unlike the logarithm, this whole number is the same with every maths library.
        let log_visits =
            f64::from((self.records[from.0].visits + 1).ilog2()) * std::f64::consts::LN_2;
        let spread = EXPLORATION * (self.highest - self.lowest).max(1.0);
        let mut chosen = (random, f64::NEG_INFINITY);
        for index in (random..moves.len()).chain(0..random) {
            let record = self.record(from, &moves[index]);
            if record.visits == 0 {
                return index;
            }
            let bound = record.mean() + spread * (log_visits / record.visits as f64).sqrt();
            if bound > chosen.1 {
                chosen = (index, bound);
            }
        }
        chosen.0
    }
}

/// Where a playout begins.
pub(super) struct Outset<G: Game> {
    pub(super) branch: Branch,
    pub(super) position: G::Position,
    pub(super) score: Score,
}

impl<G: Game> Outset<G> {
    pub(super) fn at_root(position: G::Position) -> Self {
        Self { branch: Tree::<G>::ROOT, position, score: Score(0) }
    }
}
