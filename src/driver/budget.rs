//! What a series of searches may spend.

use std::time::{Duration, Instant};

use crate::{Limits, Stop};

/// Its amounts are seconds, or nodes.
#[derive(Clone, Copy)]
pub(super) enum Budget {
    Time(Duration),
    Nodes(u64),
}

impl Budget {
    pub(super) fn amount(self) -> f64 {
        match self {
            Self::Time(time) => time.as_secs_f64(),
            Self::Nodes(nodes) => nodes as f64,
        }
    }

    /// Another amount of the same kind.
    pub(super) fn of(self, amount: f64) -> Self {
        match self {
            Self::Time(_) => {
                Self::Time(Duration::try_from_secs_f64(amount.max(0.0)).unwrap_or(Duration::MAX))
            }
            Self::Nodes(_) => Self::Nodes(amount as u64),
        }
    }

    /// The amount that has gone on work that began then, and has played so many `nodes`.
    pub(super) fn spent(self, started: Instant, nodes: u64) -> f64 {
        match self {
            Self::Time(_) => started.elapsed().as_secs_f64(),
            Self::Nodes(_) => nodes as f64,
        }
    }

    /// Whether a stop must end the whole series, to be run again alone: a share of the memory depends
    /// on the threads, which a budget of nodes must not.
    pub(super) fn is_spoiled_by(self, stop: Stop, limits: &Limits) -> bool {
        matches!(self, Self::Nodes(_)) && stop == Stop::MemoryLimit && limits.is_shared()
    }

    /// The limits for one search that may spend all of it.
    pub(super) fn limit(self, limits: &Limits) -> Limits {
        match self {
            Self::Time(time) => limits.within(time),
            Self::Nodes(nodes) => limits.with_nodes(nodes),
        }
    }

    /// The limits for the whole series and its replays, which cost time but no nodes.
    pub(super) fn span(budget: Option<Self>, limits: &Limits) -> Limits {
        match budget {
            Some(Self::Time(time)) => limits.within(time),
            _ => limits.clone(),
        }
    }
}
