//! Which of a position's masks holds what, and which of them a level uses.

use std::ops::BitOr;

use crate::board::{Part, PartTable, Tile};
use crate::rules::Level;

/// At least one layer of jelly, and then two.
pub(super) const JELLY: usize = 0;
// A throttled column's history lies at the top of its slot: the four bits of its last colour, and
// whether that has come at least twice running, and three times.
pub(super) const LAST: usize = 2;
pub(super) const TWICE: usize = 6;
pub(super) const THRICE: usize = 7;
/// The bits of a part's countdown, or of its layers past the first.
pub(super) const COUNTS: usize = 8;
/// The cells of each part that is in play.
pub(super) const PARTS: usize = COUNTS + 1 + Part::LONGEST_COUNTDOWN.ilog2() as usize;
pub(super) const MASKS: usize = PARTS + Part::BUILT_IN.len() + PartTable::MOST_OWN;

/// Some of a position's masks. It iterates over their numbers.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct MaskSet(pub(super) u32);

impl MaskSet {
    pub(super) fn of(masks: impl IntoIterator<Item = usize>) -> Self {
        const { assert!(MASKS <= 32) };
        Self(masks.into_iter().fold(0, |set, mask| set | 1 << mask))
    }

    #[inline(always)]
    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub(super) fn size(self) -> usize {
        self.0.count_ones() as usize
    }
}

impl BitOr for MaskSet {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Iterator for MaskSet {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let mask = (self.0 != 0).then_some(self.0.trailing_zeros() as usize % MASKS)?;
        self.0 &= self.0 - 1;
        Some(mask)
    }
}

/// The table of a level's parts, turned on its side: for each property, the masks that have it.
pub(super) struct PartMasks {
    /// Their masks are those from [`PARTS`] on.
    pub(super) rows: Vec<Part>,
    by_code: [MaskSet; 256],
    pub(super) all: MaskSet,
    pub(super) falling: MaskSet,
    pub(super) fixed: MaskSet,
    pub(super) covers: MaskSet,
    /// Those that fall and match.
    pub(super) candies: MaskSet,
    pub(super) hit_beside: MaskSet,
    pub(super) hit_by_blast: MaskSet,
    pub(super) stopping_stripes: MaskSet,
    pub(super) leaving: MaskSet,
    pub(super) counting_down: MaskSet,
    /// Those of [`COUNTS`] that are needed.
    pub(super) counts: MaskSet,
    /// The falling parts, and the counts if they have any.
    pub(super) moving: MaskSet,
    pub(super) spreading: Vec<Spreading>,
}

/// A part that spreads.
pub(super) struct Spreading {
    pub(super) part: Part,
    pub(super) mask: usize,
    pub(super) sources: MaskSet,
}

impl PartMasks {
    pub(super) fn of(level: &Level) -> Self {
        let rows = Vec::from_iter(level.parts_in_play());
        let with = |test: &dyn Fn(&Part) -> bool| {
            MaskSet::of((PARTS..).zip(&rows).filter(|(_, part)| test(part)).map(|(mask, _)| mask))
        };
        let highest = level.tiles_in_play().map(stored_count).max().unwrap_or(0);
        let counts = MaskSet::of((COUNTS..).take((u8::BITS - highest.leading_zeros()) as usize));
        let do_counts_fall = level.tiles_in_play().any(|it| it.is_loose() && stored_count(it) > 0);
        let spreading = (PARTS..).zip(&rows).map(|(mask, &part)| Spreading {
            part,
            mask,
            sources: with(&|source| source.spreads == Some(part.code)),
        });
        let falling = with(&|part| part.falls);
        Self {
            by_code: std::array::from_fn(|code| with(&|part| usize::from(part.code) == code)),
            all: with(&|_| true),
            falling,
            fixed: with(&|part| !part.falls),
            covers: with(&Part::is_cover),
            candies: with(&|part| part.falls && part.matches),
            hit_beside: with(&|part| part.is_hit_beside),
            hit_by_blast: with(&|part| part.is_hit_by_blast),
            stopping_stripes: with(&|part| part.stops_stripes),
            leaving: with(&|part| part.leaves),
            counting_down: with(&|part| part.counts_down),
            counts,
            moving: if do_counts_fall { falling | counts } else { falling },
            spreading: spreading.filter(|part| !part.sources.is_empty()).collect(),
            rows,
        }
    }

    /// The mask of a part, or none if it is not in play.
    #[inline(always)]
    pub(super) fn mask_of(&self, part: &Part) -> MaskSet {
        self.by_code[usize::from(part.code)]
    }

    /// The masks that have the cell of `tile`.
    #[inline]
    pub(super) fn masks_of(&self, tile: Tile) -> MaskSet {
        let part = tile.part().map(|part| self.mask_of(&part)).unwrap_or_default();
        part | MaskSet(u32::from(stored_count(tile)) << COUNTS)
    }
}

fn stored_count(tile: Tile) -> u8 {
    let Tile::Part { part, count, .. } = tile else { return 0 };
    count - u8::from(!part.counts_down)
}
