//! The ways in which a board's cells can lie.

/// Where the cells of a board's rows and columns lie, and so which are neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lattice {
    Square,
    /// Flat-topped hexagons in columns. Odd columns are half a cell lower.
    Hexagonal,
    /// Bubbles in rows. Odd rows are one cell shorter, and half a cell further right.
    Staggered,
}
