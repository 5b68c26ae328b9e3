//! What a move does to a board before anything is cleared, for those who show it.

use super::{Board, Cell, Colour, Move, MoveForm, Tile};

/// What a player sees a move do.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Motion {
    /// Each cell trades with the next: one cell for a tap, two for a swap, and any number for a drag.
    Path(Vec<Cell>),
    /// A row rotates to the right.
    Shift {
        row: usize,
        by: usize,
    },
    /// A piece slides along its row. The cells are those of its left end.
    Slide {
        from: Cell,
        to: Cell,
    },
    Shot(Shot),
}

/// A bubble on its way from the launcher.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Shot {
    pub(crate) colour: Colour,
    /// Where it sticks. That may be one row under those in play.
    pub(crate) cell: Cell,
    /// In radians to the right of straight up.
    pub(crate) angle: f64,
    /// The launcher, each bounce off a wall, and the middle of the cell, as `[x, y]`. The middle of
    /// the cell at row r and column c is at x = 32c + 16(r mod 2), y = 28r.
    pub(crate) flight: Vec<[f64; 2]>,
}

impl Motion {
    /// The motion of a move that says all by itself, which a shot does not.
    pub(crate) fn of(form: MoveForm, step: &Move) -> Self {
        match (form, step.cells()) {
            (MoveForm::Shift, &[Cell { row, column }]) => Self::Shift { row, by: column },
            (MoveForm::Slide, &[from, to]) => Self::Slide { from, to },
            (_, cells) => Self::Path(cells.to_vec()),
        }
    }

    /// The cells of `board` to point out for a legal move.
    pub(crate) fn cells(&self, board: &Board) -> Vec<Cell> {
        match self {
            Self::Path(cells) => cells.clone(),
            Self::Shift { row, .. } => (0..board.columns()).map(|at| Cell::new(*row, at)).collect(),
            Self::Slide { from, to } => vec![*from, *to],
            Self::Shot(Shot { cell, .. }) => {
                Some(*cell).filter(|&cell| board.contains(cell)).into_iter().collect()
            }
        }
    }

    /// Shows a legal move on a board.
    pub(crate) fn carry_out(&self, board: &mut Board) {
        match *self {
            Self::Path(ref cells) => {
                for (&from, &to) in cells.iter().zip(&cells[1..]) {
                    let (held, other) = (board.get(from), board.get(to));
                    board.set(from, other);
                    board.set(to, held);
                }
            }
            Self::Shift { by, .. } => {
                let cells = self.cells(board);
                let mut tiles: Vec<Tile> = cells.iter().map(|&cell| board.get(cell)).collect();
                tiles.rotate_right(by);
                cells.into_iter().zip(tiles).for_each(|(cell, tile)| board.set(cell, tile));
            }
            Self::Slide { from, to } => {
                let piece = board.get(from);
                for (left, tile) in [(from, Tile::Empty), (to, piece)] {
                    for offset in 0..piece.colour().map_or(0, Colour::number) {
                        board.set(Cell::new(left.row, left.column + usize::from(offset)), tile);
                    }
                }
            }
            Self::Shot(Shot { colour, cell, .. }) => {
                if board.contains(cell) && board.get(cell) == Tile::Empty {
                    board.set(cell, Tile::Candy(colour));
                }
            }
        }
    }
}
