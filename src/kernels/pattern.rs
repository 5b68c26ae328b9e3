//! Runs and legal swaps as formulas on bit masks: the one statement that every fast engine uses.
//!
//! An engine says which cells hold the same candy at two offsets, for many cells at once. All
//! offsets are constants, so after inlining the compiler computes each comparison only once.

use std::ops::{Add, BitAnd, BitOr, Neg, Not};

/// A displacement on the board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Offset {
    pub(super) right: i32,
    pub(super) up: i32,
}

pub(super) const HERE: Offset = Offset { right: 0, up: 0 };
pub(super) const RIGHT: Offset = Offset { right: 1, up: 0 };
pub(super) const UP: Offset = Offset { right: 0, up: 1 };

impl Offset {
    #[inline(always)]
    const fn plus(self, other: Self) -> Self {
        Self { right: self.right + other.right, up: self.up + other.up }
    }

    #[inline(always)]
    const fn minus(self, other: Self) -> Self {
        Self { right: self.right - other.right, up: self.up - other.up }
    }
}

impl Add for Offset {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.plus(other)
    }
}

impl Neg for Offset {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        HERE.minus(self)
    }
}

/// One of the few displacements over which engines compare cells.
#[derive(Clone, Copy)]
pub(super) struct Step(usize);

impl Step {
    /// Runs need only the first two.
    pub(super) const ALL: [Offset; 6] = [
        RIGHT,
        UP,
        Offset { right: 2, up: 0 },
        Offset { right: 0, up: 2 },
        Offset { right: 1, up: 1 },
        Offset { right: 1, up: -1 },
    ];
    pub(super) const RIGHT: Self = Self::by(RIGHT);
    pub(super) const UP: Self = Self::by(UP);

    /// Only constants call this, so a displacement that is not listed fails to compile.
    const fn by(offset: Offset) -> Self {
        let mut index = 0;
        while Self::ALL[index].right != offset.right || Self::ALL[index].up != offset.up {
            index += 1;
        }
        Self(index)
    }

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.0
    }

    #[inline(always)]
    pub(super) fn offset(self) -> Offset {
        Self::ALL[self.0]
    }
}

/// Two cells to compare.
#[derive(Clone, Copy)]
pub(super) struct Pair(Offset, Step);

impl Pair {
    const fn of(a: Offset, b: Offset) -> Self {
        let a_is_first = a.right < b.right || (a.right == b.right && a.up < b.up);
        let (start, end) = if a_is_first { (a, b) } else { (b, a) };
        Self(start, Step::by(end.minus(start)))
    }
}

/// The two cells beyond a moved candy in one direction: itself with the near one, and that with the
/// far one.
#[derive(Clone, Copy)]
pub(super) struct Arm(Pair, Pair);

/// The arms ahead of the candy that moves from `from` to `to`, and to its two sides.
const fn arms(from: Offset, to: Offset) -> [Arm; 3] {
    const fn arm(from: Offset, to: Offset, outward: Offset) -> Arm {
        let near = to.plus(outward);
        Arm(Pair::of(from, near), Pair::of(near, near.plus(outward)))
    }
    let ahead = to.minus(from);
    let aside = Offset { right: ahead.up, up: ahead.right };
    [arm(from, to, ahead), arm(from, to, aside), arm(from, to, HERE.minus(aside))]
}

/// A swap with the next cell in one direction.
pub(super) struct Exchange {
    along: Offset,
    arms: [[Arm; 3]; 2],
}

pub(super) const ACROSS: Exchange =
    Exchange { along: RIGHT, arms: [arms(HERE, RIGHT), arms(RIGHT, HERE)] };
pub(super) const UPWARD: Exchange = Exchange { along: UP, arms: [arms(HERE, UP), arms(UP, HERE)] };

/// Some cells of a board, one bit each, with a view of what lies around them.
pub(super) trait Neighbourhood {
    type Mask: Copy
        + BitAnd<Output = Self::Mask>
        + BitOr<Output = Self::Mask>
        + Not<Output = Self::Mask>;

    /// The cells that have the same candy at `start` and at `start + step`.
    /// A cell for which both lie off the board may have either answer.
    fn pair(&self, start: Offset, step: Step) -> Self::Mask;

    /// The cells that have a candy at `offset`, which is [`HERE`], [`RIGHT`] or [`UP`].
    fn occupied(&self, offset: Offset) -> Self::Mask;

    #[inline(always)]
    fn alike(&self, Pair(start, step): Pair) -> Self::Mask {
        self.pair(start, step)
    }

    /// The first cell of each line of three.
    #[inline(always)]
    fn triples(&self, along: Step) -> Self::Mask {
        self.pair(HERE, along) & self.pair(along.offset(), along)
    }

    /// The first cell of each line of three in either direction.
    #[inline(always)]
    fn any_triples(&self) -> Self::Mask {
        self.triples(Step::RIGHT) | self.triples(Step::UP)
    }

    /// The first cell of each maximal run.
    #[inline(always)]
    fn chains(&self, along: Step) -> Self::Mask {
        self.triples(along) & !self.pair(-along.offset(), along)
    }

    /// Every cell of every run.
    #[inline(always)]
    fn crushed(&self) -> Self::Mask {
        self.in_run(Step::RIGHT) | self.in_run(Step::UP)
    }

    #[inline(always)]
    fn in_run(&self, along: Step) -> Self::Mask {
        let middle_or_last =
            self.pair(HERE, along) | self.pair(-along.offset() + -along.offset(), along);
        self.triples(along) | (self.pair(-along.offset(), along) & middle_or_last)
    }

    /// On a board with no run, the cells whose swap is legal.
    #[inline(always)]
    fn legal(&self, swap: &Exchange) -> Self::Mask {
        let makes_run = self.completes_run(swap.arms[0]) | self.completes_run(swap.arms[1]);
        makes_run & self.occupied(HERE) & self.occupied(swap.along)
    }

    /// Where the moved candy would be in a run.
    #[inline(always)]
    fn completes_run(&self, [ahead, one, other]: [Arm; 3]) -> Self::Mask {
        let (one_side, other_side) = (self.alike(one.0), self.alike(other.0));
        (self.alike(ahead.0) & self.alike(ahead.1))
            | (one_side & (other_side | self.alike(one.1)))
            | (other_side & self.alike(other.1))
    }
}
