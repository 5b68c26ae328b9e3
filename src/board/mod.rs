//! Boards, cells and swaps, and their files.
//!
//! ```
//! use match3_lab::board::{Board, BoardFile};
//!
//! let board: Board = "[[1, 2], [2, 1]]".parse()?;
//! assert_eq!(board.to_string(), "1 2\n2 1\n");
//!
//! let file = BoardFile::parse(b"# swaps: 3\nAB\nBA\n")?;
//! assert_eq!(file.board, board);
//! assert_eq!(file.metadata::<usize>("swaps")?, Some(3));
//! # Ok::<(), match3_lab::Error>(())
//! ```

mod array;
mod cell;
mod file;
mod grid;
mod labels;
mod notation;
mod reader;
mod row;
mod swap;
mod swap_list;
mod table;
mod text;
mod tile;
mod writer;

pub use cell::Cell;
pub use file::BoardFile;
pub use grid::Board;
pub use swap::{Fault, IllegalSwap, Swap};
pub use swap_list::{parse_swaps, read_swaps, write_swaps};
pub(crate) use text::decode_text;
pub use tile::{Colour, Special, Tile};
