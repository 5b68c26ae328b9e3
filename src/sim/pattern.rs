//! Runs and legal swaps as formulas on bit masks: the one statement that every fast engine uses.
//!
//! An engine says which cells hold the same candy at two offsets, for many cells at once. All
//! offsets are constants, so after inlining the compiler computes each comparison only once.

use std::ops::{Add, BitAnd, BitOr, Neg, Not, Sub};

/// A displacement on the board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Offset {
    pub(super) right: i32,
    pub(super) up: i32,
}

pub(super) const HERE: Offset = Offset { right: 0, up: 0 };
pub(super) const RIGHT: Offset = Offset { right: 1, up: 0 };
pub(super) const UP: Offset = Offset { right: 0, up: 1 };

impl Add for Offset {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { right: self.right + other.right, up: self.up + other.up }
    }
}

impl Neg for Offset {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { right: -self.right, up: -self.up }
    }
}

impl Sub for Offset {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

/// Some cells of a board, one bit each, with a view of what lies around them.
pub(super) trait Neighbourhood {
    type Mask: Copy
        + BitAnd<Output = Self::Mask>
        + BitOr<Output = Self::Mask>
        + Not<Output = Self::Mask>;

    /// The cells that have the same candy at `start` and at `start + step`, where `step` leads
    /// right or straight up. A cell for which both lie off the board may have either answer.
    fn pair(&self, start: Offset, step: Offset) -> Self::Mask;

    /// The cells that have a candy at `offset`, which is [`HERE`], [`RIGHT`] or [`UP`].
    fn occupied(&self, offset: Offset) -> Self::Mask;

    /// As [`Self::pair`], for two offsets in either order.
    #[inline(always)]
    fn alike(&self, a: Offset, b: Offset) -> Self::Mask {
        let a_is_first = a.right < b.right || (a.right == b.right && a.up < b.up);
        let (start, end) = if a_is_first { (a, b) } else { (b, a) };
        self.pair(start, end - start)
    }

    /// The first cell of each line of three.
    #[inline(always)]
    fn triples(&self, along: Offset) -> Self::Mask {
        self.pair(HERE, along) & self.pair(along, along)
    }

    /// The first cell of each line of three in either direction.
    #[inline(always)]
    fn any_triples(&self) -> Self::Mask {
        self.triples(RIGHT) | self.triples(UP)
    }

    /// The first cell of each maximal run.
    #[inline(always)]
    fn chains(&self, along: Offset) -> Self::Mask {
        self.triples(along) & !self.pair(-along, along)
    }

    /// Every cell of every run.
    #[inline(always)]
    fn crushed(&self) -> Self::Mask {
        self.in_run(RIGHT) | self.in_run(UP)
    }

    #[inline(always)]
    fn in_run(&self, along: Offset) -> Self::Mask {
        let middle_or_last = self.pair(HERE, along) | self.pair(-along - along, along);
        self.triples(along) | (self.pair(-along, along) & middle_or_last)
    }

    /// On a board with no run, the cells whose swap with the next cell `along` is legal.
    #[inline(always)]
    fn legal(&self, along: Offset) -> Self::Mask {
        let makes_run = self.completes_run(HERE, along) | self.completes_run(along, HERE);
        makes_run & self.occupied(HERE) & self.occupied(along)
    }

    /// Where the candy at `from` would be in a run if it stood at its neighbour `to`.
    #[inline(always)]
    fn completes_run(&self, from: Offset, to: Offset) -> Self::Mask {
        let ahead = to - from;
        let aside = Offset { right: ahead.up, up: ahead.right };
        let (one_side, other_side) = (self.alike(from, to + aside), self.alike(from, to - aside));
        (self.alike(from, to + ahead) & self.alike(to + ahead, to + ahead + ahead))
            | (one_side & (other_side | self.alike(to + aside, to + aside + aside)))
            | (other_side & self.alike(to - aside, to - aside - aside))
    }
}
