//! Where a game's cells lie in a picture, and what form its tiles take.

use serde::Serialize;

use crate::board::{Cell, Lattice, MoveForm};
use crate::rules::Variant;

/// A place on a board, in columns and rows from its top left corner.
#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct Point {
    pub x: f32,
    pub y: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Skin {
    Candies,
    Hexagons,
    Bubbles,
    /// Pieces that are as wide as their colour's number.
    Blocks,
}

impl Skin {
    pub fn of(game: Variant) -> Self {
        match (game.profile().lattice, game.profile().form) {
            (Lattice::Hexagonal, _) => Self::Hexagons,
            (Lattice::Staggered, _) => Self::Bubbles,
            (Lattice::Square, MoveForm::Slide) => Self::Blocks,
            (Lattice::Square, _) => Self::Candies,
        }
    }

    /// Whether the cells are squares, and so share one floor.
    pub fn is_square(self) -> bool {
        matches!(self, Self::Candies | Self::Blocks)
    }

    /// The distance between columns and between rows, in the heights of a tile.
    pub fn pitch(self) -> [f32; 2] {
        match self {
            Self::Hexagons => [0.866, 1.0],
            Self::Bubbles => [1.0, 0.875],
            Self::Candies | Self::Blocks => [1.0, 1.0],
        }
    }

    /// How far odd rows lie to the right, and odd columns lower, in cells.
    pub fn stagger(self) -> [f32; 2] {
        match self {
            Self::Hexagons => [0.0, 0.5],
            Self::Bubbles => [0.5, 0.0],
            Self::Candies | Self::Blocks => [0.0, 0.0],
        }
    }

    pub fn middle(self, Cell { row, column }: Cell) -> Point {
        let [right, down] = self.stagger();
        Point {
            x: column as f32 + 0.5 + right * (row % 2) as f32,
            y: row as f32 + 0.5 + down * (column % 2) as f32,
        }
    }
}
