//! Playing every move of a block of nodes: the part of a layered search that one thread does alone.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::Game;
use super::query::Worth;
use super::table::{Link, Node, stable_hash};
use crate::rules::Score;
use crate::{Error, Limits, Stop};

/// Positions are played in batches of about this size, between which the limits are checked.
const BATCH_BYTES: usize = 12 << 10;

/// Why a search cannot go on.
pub(super) enum Halt {
    Stopped(Stop),
    Failed(Error),
}

impl Halt {
    /// The limit that was reached, be it between moves or within one.
    pub(super) fn into_stop(self, limits: &Limits) -> Result<Stop, Error> {
        match self {
            Self::Stopped(stop) => Ok(stop),
            Self::Failed(error) => limits.cause_of(&error).ok_or(error),
        }
    }
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// The best of the lines seen: the first with the highest score, and how many have that score.
#[derive(Clone, Copy)]
pub(super) struct Best<Move> {
    pub(super) worth: Worth,
    pub(super) link: Option<Link<Move>>,
    pub(super) lines: u64,
}

impl<Move> Best<Move> {
    pub(super) const NONE: Self = Self { worth: Worth::of(Score(0), None), link: None, lines: 0 };

    #[inline]
    pub(super) fn consider(&mut self, later: Self) {
        if later.worth.rank() > self.worth.rank() {
            *self = later;
        } else if later.worth.rank() == self.worth.rank() {
            self.lines = self.lines.saturating_add(later.lines);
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
        let batch = (BATCH_BYTES / self.node_bytes).max(1);
        let links = block.nodes.iter().map(|node| node.link).collect();
        let mut played = Played { best: Best::NONE, nodes: 0, links };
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
                self.game.apply_all(plays, &mut results)?;
                played.nodes += plays.len() as u64;
                for (number, (position, gain)) in results.drain(..).enumerate() {
                    let parent = &block.nodes[parents[number]];
                    let score = self.game.total().after(parent.score, gain)?;
                    let (_, step) = plays[number];
                    let link = Some(Link { parent: block.first + parents[number] as u32, step });
                    let worth = Worth::at(self.game, &position, score, self.is_last);
                    played.best.consider(Best { worth, link, lines: parent.lines });
                    if self.keeps_children {
                        let hash = if bins.len() > 1 {
                            self.game.tie_hash(&position)
                        } else {
                            stable_hash(&position)
                        };
                        let node = Node { position, score, lines: parent.lines, link };
                        let bin = ((hash >> 56) as usize * bins.len()) >> 8;
                        bins[bin].push(Arrival { hash: (hash >> 24) as u32, node });
                    }
                }
            }
            plays.clear();
            parents.clear();
        }
        Ok(played)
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
