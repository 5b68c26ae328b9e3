//! The pieces of a board whose runs all crush together, as strips of candies written from the bottom up.
//!
//! `G` is green and `Y` yellow. `a` and `b` are the column's two background colours, `b` being the
//! one that the next background cell above takes. `.` leaves a cell to the background.
//!
//! The strips and their spacings are delicate: most changes give a stray legal swap, sometimes in
//! only one order of play. After any change, run `match3 check-gadgets --prove`.

use crate::board::Colour;

pub(super) const GREEN: u16 = 5;
pub(super) const YELLOW: u16 = 6;
/// The colour of the lemon drop.
pub(crate) const LEMON: Option<Colour> = Colour::new(YELLOW);

/// The two background colours of a column. Neighbours have none in common.
pub(super) fn background(column: usize) -> [u16; 2] {
    if column.is_multiple_of(2) { [1, 2] } else { [3, 4] }
}

/// One column of a wire. Its left neighbour takes the middle `GY`, the `a`s and `b`s around that
/// collapse, and the top `GY` falls into line to take the middle pair of the next column.
#[derive(Clone, Copy)]
pub(super) struct Segment {
    pub(super) strip: &'static str,
    /// How far it starts below the segment on its left.
    pub(super) descent: usize,
}

pub(super) const A: Segment = Segment { strip: "GY..babaGYaabbaabbGY", descent: 4 };
pub(super) const B: Segment = Segment { strip: "GY...babaGYaabbaabbGY", descent: 5 };
const C: Segment = Segment { strip: "GYabbaabbGYbabaGYa", descent: 4 };

/// An [`A`] with `repeats` more nested chains of each colour.
pub(super) fn lengthened(repeats: usize) -> String {
    format!("GY..{}GY{}GY", "ba".repeat(2 + repeats), "aabb".repeat(2 + repeats))
}

/// How a wire crosses a clause that holds its literal. For one round the three columns have sunk
/// by 18, 16 and 14, which lines up the clause above.
pub(super) const TAP: [Segment; 3] = [B, C, A];
/// How it crosses any other clause. A `C` in third place passes the signal on early, so that round
/// never comes.
pub(super) const BYPASS: [Segment; 3] = [A, B, C];

/// Above a wire's first column: the pair that starts the wire when it falls into line.
pub(super) const TRIGGER: &str = "GY";
/// A wire's second column.
pub(super) const WIRE_HEAD: &str = "GY..GY";

/// A variable's three columns, each with how far it starts below the green candy in the middle.
/// Swapping that candy left or right collapses the column on that side.
pub(super) const VARIABLE: [(&str, usize); 3] =
    [("YYbbaabbaaGGYababY", 12), ("G", 0), ("YYbbaabbaaYGGababY", 10)];

/// A clause's three columns, each with how far it starts above the lowest.
pub(super) const CLAUSE: [(&str, usize); 3] =
    [("GY......G", 4), ("GY......G", 2), ("GY......G", 0)];

pub(super) const LEMON_DROP: &str = "Y";

/// The cells that a wire, or a variable's swap, takes from a column.
pub(super) const SINK: usize = 18;
/// The cells that a satisfied clause takes from each of its columns, and the chains that it scores.
pub(super) const CLAUSE_CHAINS: usize = 3;
/// The chains that a wire scores in one column.
pub(super) const SEGMENT_CHAINS: usize = 6;
