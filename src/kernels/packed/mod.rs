//! The kernel for game-sized boards: a whole plane in a few words, and a board in each lane.
//!
//! `W` is the words in a plane and `P` the planes. See [`Layout`] for where a cell lies.

/// Runs a block for each index below a constant of at most 4. A kernel holds thousands of these.
/// As loops they would take minutes to compile, and as closures they might not be inlined.
macro_rules! unrolled {
    ($count:ident, |$index:ident| $body:expr) => {
        unrolled!($count, $index, $body, 0 1 2 3)
    };
    ($count:ident, $index:ident, $body:expr, $($value:literal)*) => {{
        const { assert!($count <= [$($value),*].len(), "too many to unroll") };
        $(if const { $value < $count } {
            let $index: usize = $value;
            $body;
        })*
    }};
}

/// Runs a block by [`Lanes::apart`](super::lanes::Lanes::apart).
macro_rules! apart {
    ($lanes:ident, $body:expr) => {
        $lanes::apart(
            #[inline(always)]
            || $body,
        )
    };
}

mod board;
mod features;
mod groups;
mod keys;
mod layout;
mod level;
mod perft;
mod planes;
mod settle;
mod stack;
mod streams;
mod swap_successors;
mod tap_successors;
mod view;
mod words;

pub(crate) use board::Packed;
#[cfg(test)]
pub(crate) use features::FEATURES;
pub(crate) use features::TabuColour;
pub(crate) use groups::Bitboard;
pub(crate) use layout::{Layout, PackedSwap};
#[cfg(feature = "python")]
pub(crate) use level::{Attempt, BatchBuffers, SwapStatus};
pub(crate) use level::{
    GamesRequest, LanePolicy, LevelKernel, ObservationBuffers, PackedState, PlayedSwap, Totals,
    Turn, level_kernel, suits,
};
pub(crate) use perft::Pipeline;
pub(crate) use swap_successors::{Parents, Wanted};
pub(crate) use tap_successors::{Column, Scan, Tap, TapEvaluation, TapSuccessor, WORTH_SAVING};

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
