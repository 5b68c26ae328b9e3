//! Boards, cells and moves, and their files.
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

mod cell;
mod format;
mod grid;
mod lattice;
mod motion;
mod moves;
mod part;
mod part_table;
mod size;
mod swap;
mod tile;

pub use cell::Cell;
pub use format::{BoardFile, parse_swaps, read_swaps, write_swaps};
pub(crate) use format::{
    Dialect, MoveList, Section, parse_tile, read_moves, sections, states, write_moves,
};
pub use grid::Board;
pub(crate) use lattice::Lattice;
pub(crate) use motion::{Motion, Shot};
pub use moves::Move;
pub(crate) use moves::{MoveForm, Shift};
pub use part::Part;
pub(crate) use part_table::{PartDefinition, PartTable};
pub use size::BoardSize;
pub use swap::{Fault, IllegalSwap, Swap};
pub use tile::{Candy, Colour, Special, Tile};
