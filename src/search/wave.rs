//! Playing every move of a block of nodes: the part of a layered search that one thread does alone.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::Game;
use super::halt::Halt;
use super::hash::stable_hash;
use super::table::{Link, Node};
use super::value::LineValue;
use crate::rules::Score;
use crate::{Limits, Stop};

/// Positions are played in batches of about this size, between which the limits are checked.
const BATCH_BYTES: usize = 12 << 10;
/// Fewer nodes than this do not repay starting a kernel.
const LEAST_SCREENED: usize = 16;

/// The best of the lines seen: the first with the highest score, and how many have that score.
pub(super) struct Best<Move> {
    pub(super) value: LineValue,
    pub(super) link: Option<Link<Move>>,
    pub(super) lines: u64,
}

impl<Move> Best<Move> {
    pub(super) const NONE: Self =
        Self { value: LineValue::of(Score(0), None), link: None, lines: 0 };

    /// Takes in so many later `lines` that are worth the same.
    #[inline]
    pub(super) fn consider(
        &mut self,
        value: LineValue,
        lines: u64,
        link: impl FnOnce() -> Option<Link<Move>>,
    ) {
        if value.rank() > self.value.rank() {
            *self = Self { value, link: link(), lines };
        } else if value.rank() == self.value.rank() {
            self.lines = self.lines.saturating_add(lines);
        }
    }
}

/// A node on its way to a table.
pub(super) struct Arrival<G: Game> {
    pub(super) hash: u32,
    pub(super) node: Node<G>,
}

/// Consecutive nodes, of which the first has place `first` on the trail.
pub(super) struct Block<'a, G: Game> {
    pub(super) first: u32,
    pub(super) nodes: &'a [Node<G>],
}

/// What the blocks that are played together share.
pub(super) struct Wave<'a, G> {
    pub(super) game: &'a G,
    pub(super) limits: &'a Limits,
    /// False in the last layer, whose children need only be scored.
    pub(super) keeps_children: bool,
    /// Whether play ends with these moves.
    pub(super) is_last: bool,
    /// Set if nothing matters but lines that beat this one.
    pub(super) bar: Option<LineValue>,
    pub(super) node_bytes: usize,
    /// The bytes that the search holds, which grow as children are kept.
    pub(super) held: AtomicUsize,
}

/// What playing a block found.
pub(super) struct Played<Move> {
    pub(super) best: Best<Move>,
    pub(super) nodes: u64,
    /// The block's part of the trail.
    pub(super) links: Vec<Option<Link<Move>>>,
}

impl<G: Game> Wave<'_, G> {
    /// Plays the block's moves, and sorts the children into `bins` by their hashes.
    pub(super) fn play(
        &self,
        block: &Block<G>,
        bins: &mut [Vec<Arrival<G>>],
    ) -> Result<Played<G::Move>, Halt> {
        let links = block.nodes.iter().map(|node| node.link.clone()).collect();
        let mut played = Played { best: Best::NONE, nodes: 0, links };
        match self.screen(block)? {
            None => self.play_each(block, bins, &mut played)?,
            Some((best, nodes)) => {
                if let Some(offset) = best {
                    let alone = Block {
                        first: block.first + offset as u32,
                        nodes: &block.nodes[offset..=offset],
                    };
                    self.play_each(&alone, bins, &mut played)?;
                }
                played.nodes = nodes;
            }
        }
        Ok(played)
    }

    /// Scores a block's last moves with no positions made, if the game can. Gives the first node
    /// that leads to the best line, if that beats the bar, and the number of moves.
    fn screen(&self, block: &Block<G>) -> Result<Option<(Option<usize>, u64)>, Halt> {
        let Some(mut bar) = self.bar.filter(|_| block.nodes.len() >= LEAST_SCREENED) else {
            return Ok(None);
        };
        self.limits.check()?;
        let positions: Vec<_> = block.nodes.iter().map(|node| &node.position).collect();
        let (mut gains, mut best) = (vec![Score(0); positions.len()], None);
        let Some(nodes) = self.game.best_gains(&positions, &mut gains).transpose()? else {
            return Ok(None);
        };
        for (offset, (node, gain)) in block.nodes.iter().zip(gains).enumerate() {
            let value = LineValue::of(self.game.total().after(node.score, gain)?, Some(Score(0)));
            if value.rank() > bar.rank() {
                (bar, best) = (value, Some(offset));
            }
        }
        Ok(Some((best, nodes)))
    }

    fn play_each(
        &self,
        block: &Block<G>,
        bins: &mut [Vec<Arrival<G>>],
        played: &mut Played<G::Move>,
    ) -> Result<(), Halt> {
        let batch = (BATCH_BYTES / self.node_bytes).max(1);
        let (mut moves, mut plays, mut parents) = (Vec::new(), Vec::new(), Vec::new());
        let mut results = Vec::new();
        for (offset, node) in block.nodes.iter().enumerate() {
            self.game.moves(&node.position, &mut moves);
            parents.resize(parents.len() + moves.len(), offset);
            plays.extend(moves.drain(..).map(|step| (&node.position, step)));
            if plays.len() < batch && offset + 1 < block.nodes.len() {
                continue;
            }
            for (plays, parents) in plays.chunks(2 * batch).zip(parents.chunks(2 * batch)) {
                self.admit(plays.len())?;
                self.game.apply_all(plays, &mut results, self.limits)?;
                played.nodes += plays.len() as u64;
                for (number, (position, gain)) in results.drain(..).enumerate() {
                    let parent = &block.nodes[parents[number]];
                    let score = self.game.total().after(parent.score, gain)?;
                    let place = block.first + parents[number] as u32;
                    let link = || Some(Link { parent: place, step: plays[number].1.clone() });
                    let value = LineValue::at(self.game, &position, score, self.is_last);
                    played.best.consider(value, parent.lines, link);
                    if self.keeps_children {
                        let hash = stable_hash(&position);
                        let node = Node { position, score, lines: parent.lines, link: link() };
                        let bin = ((hash >> 56) as usize * bins.len()) >> 8;
                        bins[bin].push(Arrival { hash: (hash >> 24) as u32, node });
                    }
                }
            }
            plays.clear();
            parents.clear();
        }
        Ok(())
    }

    /// Fails if the limits leave no room for `count` more children.
    fn admit(&self, count: usize) -> Result<(), Stop> {
        self.limits.check()?;
        let bytes = if self.keeps_children { count * self.node_bytes } else { 0 };
        if self.held.fetch_add(bytes, Ordering::Relaxed) + bytes > self.limits.memory() {
            return Err(Stop::MemoryLimit);
        }
        Ok(())
    }
}
