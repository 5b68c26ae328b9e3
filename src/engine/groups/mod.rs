//! Collapse with no refill, on its bit-plane kernel.

mod backend;
mod beam;
mod restarts;
mod tapping;
#[cfg(test)]
mod training;

pub(super) use backend::GroupsBackend;
