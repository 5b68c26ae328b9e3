//! Which of a position's masks holds what, and which of them a level uses.

use std::ops::Range;

// The masks that do not fall.
pub(super) const LOCKS: usize = 0;
pub(super) const CHOCOLATE: usize = 1;
/// The three bits of a blocker's layers.
pub(super) const LAYERS: usize = 2;
/// At least one layer of jelly, and then two.
pub(super) const JELLY: usize = 5;
// A throttled column's history lies at the top of its slot: the four bits of its last colour, and
// whether that has come at least twice running, and three times.
pub(super) const LAST: usize = 7;
pub(super) const TWICE: usize = 11;
pub(super) const THRICE: usize = 12;
pub(super) const MASKS: usize = 13;

/// What a level can have on its board. Steps of play skip the rest.
#[derive(Clone, Copy)]
pub(super) struct Contents {
    /// Special candies or ingredients.
    pub(super) kinds: bool,
    pub(super) ingredients: bool,
    /// Blockers, chocolate or locks.
    pub(super) covers: bool,
    pub(super) chocolate: bool,
    /// Covers or holes.
    pub(super) fixed: bool,
    pub(super) jelly: bool,
}

pub(super) fn in_use(has: Contents, is_throttled: bool) -> Vec<usize> {
    let when = |is_used: bool, masks: Range<usize>| masks.filter(move |_| is_used);
    when(has.covers, LOCKS..JELLY)
        .chain(when(has.jelly, JELLY..LAST))
        .chain(when(is_throttled, LAST..MASKS))
        .collect()
}
