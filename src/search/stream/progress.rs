//! How far a sweep has come.

use serde::{Deserialize, Serialize};

use super::frontier::{Layer, SHARDS};
use super::worker::{Leader, Tally};
use crate::rules::NetScore;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Progress {
    /// The layer that was last begun, and its first shard that has not been expanded.
    place: Option<(Layer, usize)>,
    /// The best score when that layer was begun. Pruning by a later one would let the size of the
    /// waves affect the count of nodes.
    bar: Option<i64>,
    pub(super) leader: Option<Leader>,
    pub(super) nodes: u64,
}

impl Progress {
    /// The start of a search for more than a `known` score.
    pub(super) fn beating(known: Option<NetScore>) -> Self {
        Self { place: None, bar: known.map(|known| known.0 as i64), leader: None, nodes: 0 }
    }

    pub(super) fn bar(&self) -> NetScore {
        NetScore(self.bar.unwrap_or(i64::MIN).into())
    }

    pub(super) fn best(&self) -> NetScore {
        self.leader.map_or(self.bar(), Leader::net)
    }

    pub(super) fn has_finished(&self, layer: Layer) -> bool {
        self.place.is_some_and(|place| (layer, SHARDS) <= place)
    }

    pub(super) fn is_between_layers(&self) -> bool {
        self.place.is_none_or(|(_, shard)| shard == SHARDS)
    }

    /// Begins a layer, or goes on with it. Returns the next shard.
    pub(super) fn enter(&mut self, layer: Layer) -> usize {
        match self.place {
            Some((begun, shard)) if begun == layer => shard,
            _ => {
                (self.place, self.bar) = (Some((layer, 0)), Some(self.best().0 as i64));
                0
            }
        }
    }

    /// Notes that the shards before `end` have been expanded.
    pub(super) fn advance(&mut self, end: usize, tally: Tally) {
        self.place = self.place.map(|(layer, _)| (layer, end));
        self.leader = Leader::best(self.leader, tally.leader);
        self.nodes += tally.nodes;
    }
}
