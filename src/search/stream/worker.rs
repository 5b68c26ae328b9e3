//! One thread's part of a sweep: playing every move from merged records, and storing the children.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::frontier::{Frontier, Layer};
use super::keys::{Keyed, Successors};
use super::record::{Tags, with_known_words};
use crate::Result;
use crate::rules::{NetScore, Score};
use crate::search::Total;
use crate::search::last_moves::LAST_MOVES;
use crate::search::value::LineValue;

/// The parents whose children are made before any is stored.
const BATCH: usize = 384;

/// The best line seen, of which only the opening is known.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Leader {
    score: Score,
    penalty: Score,
    pub(super) opening: usize,
}

impl Leader {
    pub(super) fn value(self) -> LineValue {
        LineValue::of(self.score, Some(self.penalty))
    }

    pub(super) fn net(self) -> NetScore {
        self.score.less(self.penalty)
    }

    /// The better, by an order that does not depend on which was seen first.
    pub(super) fn best(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        let order = |leader: &Self| (leader.net(), Reverse(leader.opening), leader.score);
        a.into_iter().chain(b).max_by_key(order)
    }
}

/// What stays the same throughout a sweep.
#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    pub(super) game: &'a dyn Keyed,
    pub(super) total: Total,
    pub(super) max_moves: Option<usize>,
    pub(super) tags: Tags,
    pub(super) chunk_words: usize,
}

impl Plan<'_> {
    pub(super) fn words(&self, stage: u64) -> usize {
        self.tags.words(self.game.key_bits(stage))
    }
}

/// What expanding some records found.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) nodes: u64,
    /// The bytes of the children that were kept.
    pub(super) bytes: usize,
    pub(super) leader: Option<Leader>,
}

impl Tally {
    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            nodes: self.nodes + other.nodes,
            bytes: self.bytes + other.bytes,
            leader: Leader::best(self.leader, other.leader),
        }
    }
}

/// Expands `records` of `layer` into `frontier`. A line counts only if it can beat the `bar`.
pub(super) fn expand(
    plan: &Plan,
    layer: Layer,
    records: &[u64],
    bar: NetScore,
    successors: &mut Successors,
    frontier: &mut Frontier,
) -> Result<Tally> {
    let Plan { game, total, max_moves, tags, chunk_words } = *plan;
    let (words, mut tally) = (plan.words(layer.stage), Tally::default());
    let is_last = max_moves == Some(layer.moves + 1);
    let last_moves = max_moves.map(|most| most - layer.moves).filter(|&left| left <= LAST_MOVES);
    let moves = if max_moves.is_some() { layer.moves + 1 } else { 0 };
    let frontier = frontier.up_to(Layer { moves, ..layer });
    // Every score is under a bound that fits a tag, so no sum can overflow.
    let after = |a: Score, b: Score| if total == Total::Max { a.max(b) } else { Score(a.0 + b.0) };
    let beats_bar = |score: Score| score.0 as i64 > bar.0 as i64;
    for parents in records.chunks(BATCH * words) {
        let (keys, mut gains) = (parents.chunks_exact(words), [Score(0); BATCH]);
        if let Some(moves) = last_moves
            && let Some(nodes) = game.best_gains(layer.stage, keys.clone(), moves, &mut gains)
        {
            tally.nodes += nodes?;
            for (record, gain) in keys.zip(gains) {
                let (banked, opening) = tags.read(record[words - 1]);
                let leader = Leader { score: after(banked, gain), penalty: Score(0), opening };
                tally.leader =
                    Leader::best(tally.leader, Some(leader).filter(|it| beats_bar(it.score)));
            }
            continue;
        }
        successors.reset(words);
        game.expand(layer.stage, keys, successors)?;
        tally.nodes += successors.children.len() as u64;
        for (child, key) in successors.children.iter().zip(successors.keys.chunks_exact(words)) {
            let (banked, opening) = tags.read(parents[(child.parent + 1) * words - 1]);
            let score = after(banked, child.gain);
            if beats_bar(score)
                && let Some(penalty) = child.penalty.or(is_last.then_some(Score(0)))
                && score.less(penalty) > bar
            {
                tally.leader = Leader::best(tally.leader, Some(Leader { score, penalty, opening }));
            }
            let bound = after(score, child.upper_bound);
            if is_last || !beats_bar(bound) {
                continue;
            }
            let part = &mut frontier[child.stage as usize];
            if part.buckets.is_empty() {
                part.open(plan.words(child.stage), chunk_words);
            }
            let words = part.words;
            (part.bound, tally.bytes) = (part.bound.max(bound), tally.bytes + 8 * words);
            let tag = tags.write(score, opening);
            with_known_words!(words, part.file(&key[..words], tag, tags, chunk_words));
        }
    }
    Ok(tally)
}
