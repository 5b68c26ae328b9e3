//! Hex, plainly: the game of swaps, on the lattice that the rules name.

pub(crate) use super::swap::Game;
