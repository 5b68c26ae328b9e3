//! Depth-first search, which tries the move that gains most first and holds a table of fixed size.
//!
//! The table only saves work. A line is dropped if an earlier one came to an equal position, with as
//! many moves left and at least its score. The hash chooses a slot and decides nothing else.
//! Positions share slots only once the table has filled, so until then its size changes no count.

use rustc_hash::FxHashMap;

use super::game::position_bytes;
use super::halt::Halt;
use super::hash::stable_hash;
use super::value::LineValue;
use super::{Answer, Game, Query};
use crate::limits::Pacer;
use crate::rules::Score;
use crate::{Limits, Result, Stop};

/// Positions are played in batches of about this size, between which the limits are checked.
const BATCH_BYTES: usize = 12 << 10;
const NODES_BETWEEN_REPORTS: u64 = 1 << 16;

pub(super) fn search<G: Game>(
    game: &G,
    start: &G::Position,
    query: &Query,
    limits: &Limits,
) -> Result<Answer<G::Move>> {
    let visit_bytes = size_of::<(u64, Visit<G>)>() + position_bytes(game, start);
    let mut search = Search {
        game,
        query,
        limits,
        pacer: Pacer::new(limits),
        visit_bytes,
        // A map that is growing holds up to three times its entries.
        slots: limits.whole_memory() / 4 / visit_bytes + 1,
        table: FxHashMap::default(),
        has_filled: false,
        waiting: Vec::new(),
        line: Vec::new(),
        best: (LineValue::at_start(game, start, query), Vec::new()),
        nodes: 0,
        moves: Vec::new(),
        results: Vec::new(),
    };
    let stop = search.run(start).err().map(|halt| halt.into_stop(limits)).transpose()?;
    let (is_complete, (value, moves)) = (stop.is_none() && !search.is_done(), search.best);
    let mut answer = Answer { nodes: search.nodes, stop, ..value.answer(query, moves) };
    if is_complete {
        answer.optimal = true;
        answer.reached = query.target.map(|_| false);
    }
    Ok(answer)
}

/// A line's arrival at a position.
struct Visit<G: Game> {
    position: G::Position,
    score: Score,
    /// The length of the line.
    depth: usize,
}

struct Search<'a, G: Game> {
    game: &'a G,
    query: &'a Query,
    limits: &'a Limits,
    pacer: Pacer<'a>,
    visit_bytes: usize,
    slots: usize,
    /// The last visit to each slot. As a map, it costs a short search only the slots that it uses.
    table: FxHashMap<u64, Visit<G>>,
    has_filled: bool,
    /// The untried children of the positions on `line`, each with its move. The last is next.
    waiting: Vec<(Visit<G>, G::Move)>,
    line: Vec<G::Move>,
    best: (LineValue, Vec<G::Move>),
    nodes: u64,
    moves: Vec<G::Move>,
    results: Vec<(G::Position, Score)>,
}

impl<G: Game> Search<'_, G> {
    fn run(&mut self, start: &G::Position) -> Result<(), Halt> {
        if self.is_done() || self.query.max_moves == Some(0) {
            return Ok(());
        }
        self.limits.check()?;
        self.visit(Visit { position: start.clone(), score: Score(0), depth: 0 })?;
        while !self.is_done()
            && let Some((visit, step)) = self.waiting.pop()
        {
            self.line.truncate(visit.depth - 1);
            self.line.push(step);
            self.visit(visit)?;
        }
        Ok(())
    }

    fn is_done(&self) -> bool {
        self.best.0.meets(self.query)
    }

    fn visit(&mut self, visit: Visit<G>) -> Result<(), Halt> {
        if !self.has_filled && self.table.len() >= self.slots {
            self.has_filled = true;
            self.table.clear();
        }
        let hash = stable_hash(&visit.position);
        let shared = ((u128::from(hash) * self.slots as u128) >> 64) as u64;
        let slot = if self.has_filled { shared } else { hash };
        // More moves left would be no better in a game where play must go on.
        let covers = |known: &Visit<G>| {
            known.score >= visit.score
                && (known.depth == visit.depth || self.query.max_moves.is_none())
                && known.position == visit.position
        };
        if !self.table.get(&slot).is_some_and(covers) {
            self.expand(&visit)?;
            self.table.insert(slot, visit);
        }
        Ok(())
    }

    /// Plays every move from the end of `line`, and queues the children that have moves left.
    fn expand(&mut self, parent: &Visit<G>) -> Result<(), Halt> {
        let (depth, first_child) = (parent.depth + 1, self.waiting.len());
        let is_last = self.query.max_moves == Some(depth);
        self.moves.clear();
        self.game.moves(&parent.position, &mut self.moves);
        for steps in self.moves.chunks(BATCH_BYTES / self.visit_bytes + 1) {
            self.pacer.spend(steps.len() * self.visit_bytes)?;
            self.limits.afford(steps.len() as u64)?;
            self.limits.spend(steps.len() as u64);
            let held = self.table.len() + self.waiting.len() + self.line.len() + steps.len();
            if held * self.visit_bytes > self.limits.memory() {
                return Err(Stop::MemoryLimit.into());
            }
            let plays: Vec<_> = steps.iter().map(|step| (&parent.position, step.clone())).collect();
            self.game.apply_all(&plays, &mut self.results, self.limits)?;
            for ((position, gain), (_, step)) in self.results.drain(..).zip(plays) {
                self.nodes += 1;
                if self.nodes.is_multiple_of(NODES_BETWEEN_REPORTS) {
                    self.limits.report("nodes", self.nodes, None);
                }
                let score = self.game.total().after(parent.score, gain)?;
                let value = LineValue::at(self.game, &position, score, is_last);
                if value.rank() > self.best.0.rank() {
                    self.best.0 = value;
                    self.best.1.clone_from(&self.line);
                    self.best.1.push(step.clone());
                }
                if !is_last {
                    self.waiting.push((Visit { position, score, depth }, step));
                }
            }
        }
        // Of equal children, the first is next.
        let children = &mut self.waiting[first_child..];
        children.reverse();
        children.sort_by_cached_key(|(child, _)| child.score);
        Ok(())
    }
}
