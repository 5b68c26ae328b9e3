//! Boards, cells and swaps, and their files.

mod cell;
mod grid;
mod swap;
mod tile;

pub use cell::Cell;
pub use grid::Board;
pub use swap::{Fault, IllegalSwap, Swap};
pub use tile::{Colour, Special, Tile};
