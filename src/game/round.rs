//! One round's crush: runs are marked, special candies fire, and all that is marked goes at once.

use super::grid::{CRUSHED, Grid, IN_COLUMN, IN_ROW, Kind, Piece};
use super::specials::{self, Blasts};
use crate::board::Cell;
use crate::rules::Round;

/// What a crush is to do besides the bare rule.
pub(super) struct Crush<'a> {
    /// The places just swapped, in a cascade's first round.
    pub(super) swapped: Option<[usize; 2]>,
    pub(super) makes_specials: bool,
    /// The colour to count, or 0.
    pub(super) wanted_colour: u16,
    /// Where to list the cells that were cleared.
    pub(super) cells: Option<&'a mut Vec<Cell>>,
}

/// What a crush removed.
#[derive(Default)]
pub(super) struct Removed {
    pub(super) round: Round,
    pub(super) of_wanted_colour: u64,
    pub(super) blockers: u64,
}

impl Crush<'_> {
    /// Crushes what there is to crush. Nothing falls yet.
    pub(super) fn apply(mut self, grid: &mut Grid) -> Removed {
        let mut removed = Removed::default();
        let mut blasts = Blasts::default();
        if let Some(swapped) = self.swapped {
            blasts.combine(grid, swapped);
        }
        let has_shapes = mark_runs(grid, &mut blasts, &mut removed.round);
        let made = if self.makes_specials && has_shapes {
            specials::made_by_runs(grid, self.swapped)
        } else {
            Vec::new()
        };
        blasts.fire(grid);
        for place in grid.places() {
            let piece = grid.pieces[place];
            if !piece.has(CRUSHED) {
                continue;
            }
            removed.round.candies += u64::from(piece.is_candy());
            removed.blockers += u64::from(piece.kind == Kind::Blocker);
            removed.of_wanted_colour +=
                u64::from(piece.colour != 0 && piece.colour == self.wanted_colour);
            grid.pieces[place] = Piece::EMPTY;
            if let Some(cells) = &mut self.cells {
                cells.push(grid.cell(place));
            }
        }
        for (place, special) in made {
            grid.pieces[place] = special;
        }
        removed
    }
}

/// Marks every run and the blockers beside it. Says whether any is more than a lone line of three.
fn mark_runs(grid: &mut Grid, blasts: &mut Blasts, round: &mut Round) -> bool {
    let down = grid.down();
    let mut has_shapes = false;
    for (step, mark) in [(1, IN_ROW), (down, IN_COLUMN)] {
        for first in grid.places() {
            if !grid.starts_triple(first, step) {
                continue;
            }
            round.triples += 1;
            round.chains += u64::from(!grid.pieces[first].has(mark));
            for place in [first, first + step, first + 2 * step] {
                has_shapes |= grid.pieces[place].has(IN_ROW | IN_COLUMN);
                grid.pieces[place].marks |= mark;
                blasts.hit(grid, place);
                for beside in [place - down, place - 1, place + 1, place + down] {
                    if grid.pieces[beside].kind == Kind::Blocker {
                        blasts.hit(grid, beside);
                    }
                }
            }
        }
    }
    has_shapes
}
