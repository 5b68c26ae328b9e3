//! Boards and lists of moves as files.

mod alphabet;
mod array;
mod doubts;
mod file;
mod labels;
mod move_list;
mod notation;
mod played;
mod reader;
mod row;
mod table;
mod text;
mod writer;

pub use file::BoardFile;
pub use move_list::{parse_swaps, read_swaps, write_swaps};
pub(crate) use move_list::{read_moves, write_moves};
