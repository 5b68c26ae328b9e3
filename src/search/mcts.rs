//! Monte Carlo tree search, for a best line or for the next move under chance.
//!
//! The iterations are shared among independent trees, each with its own seed. How many trees there
//! are depends only on the iterations, so the threads cannot affect the result.

use super::halt::Halt;
use super::tree::{Estimate, Outset, Record, Tree};
use super::value::LineValue;
use super::{Answer, Game, Query, Recommendation};
use crate::{Error, Limits, Result, Seed, Stop, parallel};

const MAX_TREES: u64 = 16;
const MIN_ITERATIONS_PER_TREE: u64 = 1000;
/// The iterations that each tree does between looks at the target and the memory limit.
const TURN: u64 = 256;

pub(crate) fn recommend<G: Game>(
    game: &G,
    position: &G::Position,
    horizon: usize,
    iterations: u64,
    seed: Seed,
    estimate: Option<Estimate<G>>,
    limits: &Limits,
) -> Result<Recommendation<G::Move>> {
    let mut forest = Forest::plant(iterations, seed, Vec::new)?;
    let iterate = |tree: &mut Tree<G>, line: &mut Vec<G::Move>, _| {
        let from = Outset::at_root(game.imagine(position, tree.rng.seed()));
        line.clear();
        tree.play_out(game, from, line, &Query::default().max_moves(horizon), estimate, limits)?;
        Ok(false)
    };
    let stop = forest.grow(limits, iterate)?;

    // A board so large that no playout ended has too many moves to list after the limit.
    let (nodes, mut moves) = (forest.nodes(), Vec::new());
    forest.trees.retain(|(tree, _)| tree.has_playouts());
    if !forest.trees.is_empty() {
        game.moves(position, &mut moves);
    }
    let pooled = moves.iter().map(|step| {
        let records = forest.trees.iter().map(|(tree, _)| tree.record(Tree::<G>::ROOT, step));
        let add =
            |a: Record, b: Record| Record { visits: a.visits + b.visits, total: a.total + b.total };
        (step, records.fold(Record::default(), add))
    });
    let mean = |record: Record| if record.visits == 0 { 0.0 } else { record.mean() };
    let candidates =
        pooled.clone().map(|(step, record)| (step.clone(), mean(record), record.visits));
    let best = pooled
        .filter(|(_, record)| record.visits > 0)
        .max_by(|(_, a), (_, b)| a.visits.cmp(&b.visits).then(a.total.total_cmp(&b.total)));
    let record = best.map(|(_, record)| record).unwrap_or_default();
    Ok(Recommendation {
        step: best.map(|(step, _)| step.clone()),
        value: mean(record),
        playouts: record.visits,
        nodes,
        stop,
        candidates: candidates.collect(),
    })
}

/// One tree's best line. The tree commits to its moves one by one as the iterations run out, so
/// that the end of the line gets as much thought as its start.
struct Incumbent<G: Game> {
    value: LineValue,
    line: Vec<G::Move>,
    committed: usize,
    outset: Outset<G>,
}

pub(super) fn search<G: Game>(
    game: &G,
    start: &G::Position,
    query: &Query,
    iterations: u64,
    seed: Seed,
    limits: &Limits,
) -> Result<Answer<G::Move>> {
    let mut forest = Forest::plant(iterations, seed, || Incumbent::<G> {
        value: LineValue::at_start(game, start, query),
        line: Vec::new(),
        committed: 0,
        outset: Outset::at_root(start.clone()),
    })?;
    let iterate = |tree: &mut Tree<G>, incumbent: &mut Incumbent<G>, spent: f64| {
        // Early moves have the most alternatives, and get the most iterations.
        let due = (spent * spent * incumbent.line.len() as f64) as usize;
        for step in incumbent.line.iter().take(due).skip(incumbent.committed) {
            let Outset { branch, position, score } = &incumbent.outset;
            let (position, gain) = game.apply_within(position, step, limits)?;
            let score = game.total().after(*score, gain)?;
            incumbent.outset = Outset { branch: tree.follow(*branch, step), position, score };
            incumbent.committed += 1;
        }
        let mut line = incumbent.line[..incumbent.committed].to_vec();
        let from = Outset { position: incumbent.outset.position.clone(), ..incumbent.outset };
        let value = tree.play_out(game, from, &mut line, query, None, limits)?;
        if value.rank() > incumbent.value.rank() {
            (incumbent.value, incumbent.line) = (value, line);
        }
        Ok(value.meets(query))
    };
    let stop = forest.grow(limits, iterate)?;

    let nodes = forest.nodes();
    let incumbents = forest.trees.into_iter().map(|(_, incumbent)| incumbent);
    let best =
        incumbents.max_by_key(|incumbent| incumbent.value.rank()).expect("a forest has a tree");
    Ok(Answer { nodes, stop, ..best.value.answer(query, best.line) })
}

/// Trees, each with a `Note` of its own.
struct Forest<G: Game, Note> {
    trees: Vec<(Tree<G>, Note)>,
    iterations_each: u64,
}

impl<G: Game, Note: Send> Forest<G, Note> {
    fn plant(iterations: u64, seed: Seed, note: impl Fn() -> Note) -> Result<Self> {
        if iterations == 0 {
            return Err(Error::input("tree search needs at least one iteration"));
        }
        let count = (iterations / MIN_ITERATIONS_PER_TREE).clamp(1, MAX_TREES);
        let trees = (0..count).map(|index| (Tree::new(seed.child(index)), note())).collect();
        Ok(Self { trees, iterations_each: iterations.div_ceil(count) })
    }

    /// Calls `iterate` with the share of the iterations spent, until they run out or it returns true.
    fn grow(
        &mut self,
        limits: &Limits,
        iterate: impl Fn(&mut Tree<G>, &mut Note, f64) -> Result<bool, Halt> + Sync,
    ) -> Result<Option<Stop>> {
        let (each, count) = (self.iterations_each, self.trees.len() as u64);
        self.trees.iter_mut().for_each(|(tree, _)| tree.most_nodes = limits.nodes_left() / count);
        for first in (0..each).step_by(TURN as usize) {
            let end = each.min(first + TURN);
            let take_turn = |(tree, note): &mut (Tree<G>, Note)| {
                limits.check()?;
                for iteration in first..end {
                    if iterate(tree, note, iteration as f64 / each as f64)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            };
            let turns = parallel::map(&mut self.trees, take_turn);
            match turns.into_iter().collect::<Result<Vec<bool>, Halt>>() {
                Ok(successes) if successes.contains(&true) => break,
                Ok(_) => limits.report("playouts", end * count, Some(each.saturating_mul(count))),
                Err(halt) => return halt.into_stop(limits).map(Some),
            }
            if self.trees.iter().map(|(tree, _)| tree.bytes()).sum::<usize>() > limits.memory() {
                return Ok(Some(Stop::MemoryLimit));
            }
        }
        Ok(None)
    }

    fn nodes(&self) -> u64 {
        self.trees.iter().map(|(tree, _)| tree.nodes).sum()
    }
}
