//! Boards and lists of moves as files.
//!
//! A reader either knows what a file means, or refuses it and says what would settle the doubt.

mod alphabet;
mod array;
mod cells;
mod comments;
mod file;
mod gaps;
mod labels;
mod metadata;
mod move_list;
mod notation;
mod played;
mod reader;
mod row;
mod sections;
mod table;
mod text;
mod writer;

pub use file::BoardFile;
pub(crate) use metadata::{Dialect, states};
pub(crate) use move_list::{MoveList, read_moves, write_moves};
pub use move_list::{parse_swaps, read_swaps, write_swaps};
pub(crate) use notation::parse_tile;
pub(crate) use sections::{Section, sections};
