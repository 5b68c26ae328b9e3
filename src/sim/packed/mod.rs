//! The engine for game-sized boards: a whole plane in a few words, and a board in each lane.
//!
//! `W` is the words in a plane and `P` the planes. See [`Layout`] for where a cell lies.

mod board;
mod layout;
mod planes;
mod refill;
mod settle;
mod words;

pub(crate) use board::{Packed, PackedSwap};
pub(crate) use layout::Layout;

/// Evaluates an expression with the constants `W` and `P` of a layout.
macro_rules! with_packing {
    ($layout:expr, |$words:ident, $planes:ident| $body:expr) => {
        with_packing!(@each $layout, $words, $planes, $body, (1, 3) (1, 4) (2, 3) (2, 4) (4, 3) (4, 4))
    };
    (@each $layout:expr, $words:ident, $planes:ident, $body:expr, $(($w:literal, $p:literal))*) => {
        match $layout.packing() {
            $(($w, $p) => {
                const $words: usize = $w;
                const $planes: usize = $p;
                $body
            })*
            _ => unreachable!("a layout has one of these packings"),
        }
    };
}

pub(crate) use with_packing;
