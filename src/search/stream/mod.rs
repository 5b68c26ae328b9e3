//! Exact search that streams, for a game whose positions can be written as short keys.
//!
//! A position is kept as a record of its key, its best score, and the opening that led to it. No
//! table holds a whole layer: records are appended to shards, and equal ones are merged later, in
//! runs that fit the cache. There is no trail. The best line is found again from its opening.

mod frontier;
mod keys;
mod merge;
mod openings;
mod progress;
mod record;
mod scratch;
mod solve;
mod sweep;
mod worker;

pub(crate) use keys::{Child, Keyed, Keys, Successors};
pub(crate) use solve::{Streaming, suits};
