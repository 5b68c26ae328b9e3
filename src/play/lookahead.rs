//! A beam search over afterstates, which plans only with the candies that are already seen.

use rustc_hash::FxHashSet;

use super::guide::{Appraisal, Guide};
use crate::board::Move;
use crate::engine::Playable;
use crate::search::position_bytes;
use crate::{Limits, Result, Rng, Stop};

/// The most afterstates that wait for a value function.
const BATCH: usize = 1024;

/// How far to look. The first position's moves are always tried.
#[derive(Clone, Copy)]
pub(super) enum Effort {
    /// At each depth, the moves of so many afterstates are tried.
    Beam { width: usize, depth: usize },
    /// The beam that so many `nodes` pay for. A game with too many moves to list may spend its
    /// `shortlist` on finding the first ones.
    Nodes { nodes: u64, shortlist: u64 },
}

impl Effort {
    /// Each legal move, and no more.
    pub(super) const LEAST: Self = Self::nodes(0);

    pub(super) const fn nodes(nodes: u64) -> Self {
        Self::Nodes { nodes, shortlist: nodes }
    }

    /// The width and the depth, where the first position has so many moves.
    fn beam(self, moves: usize) -> (usize, usize) {
        match self {
            Self::Beam { width, depth } => (width, depth),
            Self::Nodes { nodes, .. } => {
                // An afterstate has fewer moves, since it lacks candies.
                let afterstates =
                    nodes.saturating_sub(moves as u64) / (moves as u64 * 3 / 4).max(1);
                let Some(power) = afterstates.checked_ilog(3) else { return (0, 1) };
                let layers = power.max(1) as usize;
                ((afterstates as usize).div_ceil(layers), layers + 1)
            }
        }
    }
}

/// A move, with what it gains and what follows, as far as that was looked at.
struct Line {
    step: Move,
    parent: Option<usize>,
    reward: f64,
    value: f64,
    /// The discounted rewards from the first position to here.
    gained: f64,
    state: State,
    best_child: Option<usize>,
}

#[derive(Clone, Copy)]
enum State {
    /// No move can follow.
    Final,
    /// The moves that follow have not been tried.
    Open,
    Expanded,
}

impl Line {
    fn worth(&self) -> f64 {
        self.reward + self.value
    }
}

pub(super) struct Lookahead<'a, G: Playable> {
    pub(super) guide: Guide<'a, G>,
    pub(super) limits: &'a Limits,
    /// The moves tried in all searches so far.
    pub(super) nodes: u64,
    lines: Vec<Line>,
    /// The afterstates of the latest depth from which play goes on, each with its line.
    frontier: Vec<(usize, G::Position)>,
    /// Those that have no value yet.
    unvalued: Vec<(usize, G::Position)>,
    moves: Vec<Move>,
}

impl<'a, G: Playable> Lookahead<'a, G> {
    pub(super) fn new(guide: Guide<'a, G>, limits: &'a Limits) -> Self {
        let (lines, frontier, moves) = (Vec::new(), Vec::new(), Vec::new());
        Self { guide, limits, nodes: 0, lines, frontier, unvalued: Vec::new(), moves }
    }

    /// The best line that begins with each legal move, and its worth. The best come first, and
    /// equals in random order.
    pub(super) fn plans(
        &mut self,
        position: &G::Position,
        moves_left: u64,
        effort: Effort,
        rng: &mut Rng,
    ) -> Result<Vec<(Vec<Move>, f64)>> {
        let first_moves = self.search(position, moves_left, effort)?;
        let plan = |first: &Line| {
            let lines =
                std::iter::successors(Some(first), |line| Some(&self.lines[line.best_child?]));
            (lines.map(|line| line.step.clone()).collect(), first.worth())
        };
        let mut plans: Vec<(_, f64)> = self.lines[..first_moves].iter().map(plan).collect();
        rng.shuffle(&mut plans);
        plans.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(plans)
    }

    /// The worth of the best line, if a move is legal.
    pub(super) fn best_worth(
        &mut self,
        position: &G::Position,
        moves_left: u64,
        effort: Effort,
    ) -> Result<Option<f64>> {
        let first_moves = self.search(position, moves_left, effort)?;
        Ok(self.lines[..first_moves].iter().map(Line::worth).reduce(f64::max))
    }

    /// Gives the number of legal moves, whose lines come first. At least one move must be left.
    fn search(&mut self, position: &G::Position, moves_left: u64, effort: Effort) -> Result<usize> {
        let (last_node, shortlist) = match effort {
            Effort::Beam { .. } => (u64::MAX, 0),
            Effort::Nodes { nodes, shortlist } => (self.nodes.saturating_add(nodes), shortlist),
        };
        self.lines.clear();
        self.frontier.clear();
        self.list(position, shortlist)?;
        let first_moves = self.moves.len();
        let (width, deepest) = effort.beam(first_moves);
        let mut layer =
            Layer { moves_left, weight: 1.0, kept: if deepest == 1 { 0 } else { width } };
        self.expand(None, position, layer)?;
        self.evaluate(layer)?;
        let mut deepest_from = 0;
        for depth in 2..=deepest {
            if self.frontier.is_empty() {
                break;
            }
            self.prune(layer);
            let frontier = std::mem::take(&mut self.frontier);
            let (moves_left, weight) = (layer.moves_left - 1, layer.weight * self.guide.discount());
            layer = Layer { moves_left, weight, kept: if depth == deepest { 0 } else { width } };
            let before = self.lines.len();
            for (line, afterstate) in &frontier {
                if self.nodes < last_node && self.list(afterstate, 0)? <= last_node {
                    self.expand(Some(*line), afterstate, layer)?;
                    deepest_from = before;
                }
            }
            self.evaluate(layer)?;
        }
        self.back_up(deepest_from);
        Ok(first_moves)
    }

    /// Lists a position's moves, and gives what the nodes will come to once they are tried.
    fn list(&mut self, position: &G::Position, shortlist: u64) -> Result<u64> {
        self.moves.clear();
        self.nodes +=
            self.guide.game.shortlist(position, shortlist, &mut self.moves, self.limits)?;
        Ok(self.nodes + self.moves.len() as u64)
    }

    /// Tries the moves that were listed.
    fn expand(
        &mut self,
        parent: Option<usize>,
        position: &G::Position,
        layer: Layer,
    ) -> Result<()> {
        let (game, limits) = (self.guide.game, self.limits);
        let (mut moves, bytes) = (std::mem::take(&mut self.moves), position_bytes(game, position));
        let before = parent.map_or(0.0, |parent| self.lines[parent].gained);
        parent.inspect(|&parent| self.lines[parent].state = State::Expanded);
        self.guide.enter(position);
        for step in moves.drain(..) {
            limits.check()?;
            self.nodes += 1;
            let (afterstate, effect) = game.afterstate(position, &step, limits)?;
            let Appraisal { reward, value, is_final } =
                self.guide.appraise(&effect, &afterstate, layer.moves_left - 1);
            if value.is_none() {
                self.unvalued.push((self.lines.len(), afterstate));
            } else if !is_final && layer.kept > 0 {
                self.frontier.push((self.lines.len(), afterstate));
            }
            let (gained, value) = (before + layer.weight * reward, value.unwrap_or_default());
            let (state, best_child) = (if is_final { State::Final } else { State::Open }, None);
            self.lines.push(Line { step, parent, reward, value, gained, state, best_child });
            if self.unvalued.len() >= BATCH {
                self.evaluate(layer)?;
            }
            if self.frontier.len() > layer.kept.saturating_mul(4).max(32) {
                self.prune(layer);
            }
            // A vector may have twice the room that it uses.
            let held = self.frontier.len() + self.unvalued.len();
            if 2 * (held * bytes + size_of_val(&self.lines[..])) > limits.memory() {
                return Err(Stop::MemoryLimit.into());
            }
        }
        self.moves = moves;
        Ok(())
    }

    /// Asks the value function about the afterstates that wait for it.
    fn evaluate(&mut self, layer: Layer) -> Result<()> {
        if self.unvalued.is_empty() {
            return Ok(());
        }
        let afterstates: Vec<_> = self.unvalued.iter().map(|(_, afterstate)| afterstate).collect();
        let values = self.guide.evaluate_all(&afterstates, layer.moves_left - 1)?;
        for (&(line, _), value) in self.unvalued.iter().zip(values) {
            self.lines[line].value = value;
        }
        self.frontier.extend(self.unvalued.drain(..).filter(|_| layer.kept > 0));
        Ok(())
    }

    /// Keeps the best afterstates of the frontier, each once, in falling order.
    fn prune(&mut self, layer: Layer) {
        let rank = |line: &Line| line.gained + layer.weight * self.guide.rank(line.value);
        self.frontier.sort_by(|a, b| rank(&self.lines[b.0]).total_cmp(&rank(&self.lines[a.0])));
        let mut seen = FxHashSet::default();
        let stays: Vec<_> = self
            .frontier
            .iter()
            .map(|(_, afterstate)| seen.len() < layer.kept && seen.insert(afterstate))
            .collect();
        let mut stays = stays.into_iter();
        self.frontier.retain(|_| stays.next() == Some(true));
    }

    /// A line comes after its parent, so going backwards revises each before it is used.
    fn back_up(&mut self, deepest_from: usize) {
        for index in (0..self.lines.len()).rev() {
            let best_of = |line: &Line| line.best_child.map(|child| self.lines[child].worth());
            let line = &self.lines[index];
            let value = match line.state {
                State::Expanded => self.guide.revised(line.value, best_of(line)),
                // Where nothing is hidden, a guess must not beat a line that was played out.
                State::Open if index < deepest_from && !self.guide.is_partial => f64::NEG_INFINITY,
                _ => line.value,
            };
            let worth = line.reward + value;
            let is_best =
                |&parent: &usize| best_of(&self.lines[parent]).is_none_or(|best| worth >= best);
            if let Some(parent) = line.parent.filter(is_best) {
                self.lines[parent].best_child = Some(index);
            }
            self.lines[index].value = value;
        }
    }
}

/// The moves at one depth.
#[derive(Clone, Copy)]
struct Layer {
    /// Before them.
    moves_left: u64,
    /// What their rewards count for.
    weight: f64,
    /// How many of their afterstates will have their own moves tried.
    kept: usize,
}
