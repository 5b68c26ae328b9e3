//! Special candies: which runs make them, and what they clear alone and in pairs.
//!
//! Blasts only mark cells, and nothing is removed until all have fired, so their order is of no
//! consequence.

use std::cmp::Reverse;

use super::axes::{Axes, alike};
use crate::games::grid::{CRUSHED, GROUPED, Grid, IN_RUN, Kind, Piece};

/// Whether swapping these two candies sets them off, run or no run.
#[inline]
pub(in crate::games) fn are_a_pair(a: Piece, b: Piece) -> bool {
    let takes_any = |bomb: Piece, other: Piece| bomb.kind == Kind::ColourBomb && other.is_candy();
    (a.is_special() && b.is_special()) || takes_any(a, b) || takes_any(b, a)
}

/// The special candies that the marked runs make: at most one for each group of runs that cross.
pub(super) fn made_by_runs<A: Axes>(
    grid: &mut Grid,
    swapped: Option<[usize; 2]>,
) -> Vec<(usize, Piece)> {
    let mut made = Vec::new();
    let mut group = Vec::new();
    for first in grid.places() {
        if !grid.pieces[first].has(IN_RUN) || grid.pieces[first].has(GROUPED) {
            continue;
        }
        gather_group::<A>(grid, first, &mut group);
        if let Some((usual_place, special)) = special_of::<A>(grid, &group) {
            let moved = swapped.into_iter().flatten().find(|place| group.contains(place));
            // A locked candy stays in its cell.
            let mut places =
                [moved.unwrap_or(usual_place)].into_iter().chain(group.iter().copied());
            made.extend(
                places.find(|&place| grid.pieces[place].is_loose()).map(|place| (place, special)),
            );
        }
    }
    made
}

/// Lists, in reading order, the places of all runs that are joined to `first` by crossings.
fn gather_group<A: Axes>(grid: &mut Grid, first: usize, group: &mut Vec<usize>) {
    group.clear();
    group.push(first);
    grid.pieces[first].marks |= GROUPED;
    let mut visited = 0;
    while let Some(&place) = group.get(visited) {
        visited += 1;
        let piece = grid.pieces[place];
        for &axis in A::all(grid).as_ref().iter().filter(|axis| piece.has(axis.mark)) {
            let [_, before, _, after, _] = A::line(grid, place, axis);
            for next in [before, after] {
                if grid.pieces[next].colour == piece.colour && !grid.pieces[next].has(GROUPED) {
                    grid.pieces[next].marks |= GROUPED;
                    group.push(next);
                }
            }
        }
    }
    group.sort_unstable();
}

/// What a group makes, and where it appears if no swapped candy is part of the group.
fn special_of<A: Axes>(grid: &Grid, group: &[usize]) -> Option<(usize, Piece)> {
    let (colour, axes) = (grid.pieces[group[0]].colour, A::all(grid));
    let (length, first, axis) = group
        .iter()
        .flat_map(|&place| axes.as_ref().iter().map(move |&axis| (place, axis)))
        .filter(|&(place, axis)| grid.pieces[place].has(axis.mark))
        .filter(|&(place, axis)| alike::<A>(grid, place, axis, false).next().is_none())
        .map(|(place, axis)| (1 + alike::<A>(grid, place, axis, true).count(), place, axis))
        .min_by_key(|&(length, ..)| Reverse(length))?;
    let middle = alike::<A>(grid, first, axis, true).nth((length - 3) / 2)?;
    let is_crossing = |piece: Piece| (piece.marks & IN_RUN).count_ones() > 1;
    let crossing = group.iter().find(|&&place| is_crossing(grid.pieces[place]));
    match (length, crossing) {
        (5.., _) => Some((middle, Piece::new(0, Kind::ColourBomb))),
        (_, Some(&crossing)) => Some((crossing, Piece::new(colour, Kind::Bomb))),
        (4, None) => Some((middle, Piece::new(colour, axis.stripe))),
        _ => None,
    }
}

/// The special candies that have been hit in this round and have yet to fire.
#[derive(Default)]
pub(super) struct Blasts {
    waiting: Vec<usize>,
    /// The plain candies that a colour bomb made special. Once they have fired they count as plain.
    converted: Vec<usize>,
}

impl Blasts {
    /// Marks a candy or a part as crushed.
    #[inline]
    pub(super) fn hit(&mut self, grid: &mut Grid, place: usize) {
        let piece = &mut grid.pieces[place];
        if !piece.has(CRUSHED) && (piece.is_candy() || piece.has_part(|part| part.is_hit_by_blast))
        {
            piece.marks |= CRUSHED;
            if piece.is_special() {
                self.waiting.push(place);
            }
        }
    }

    /// Fires every special candy that was hit, and those that they hit in turn.
    pub(super) fn fire<A: Axes>(mut self, grid: &mut Grid) {
        let mut commonest_is_cleared = false;
        while let Some(place) = self.waiting.pop() {
            match grid.pieces[place].kind {
                Kind::Bomb => self.hit_all(A::near(grid, place, 1), grid),
                Kind::ColourBomb if commonest_is_cleared => {}
                Kind::ColourBomb => {
                    commonest_is_cleared = true;
                    if let Some(colour) = commonest_colour(grid) {
                        self.hit_colour::<A>(grid, colour, Kind::Plain);
                    }
                }
                stripe => self.hit_all(A::band(grid, place, stripe, 0), grid),
            }
        }
        self.converted.iter().for_each(|&place| grid.pieces[place].kind = Kind::Plain);
    }

    /// Sets off two candies that were just swapped, if they combine.
    pub(super) fn combine<A: Axes>(&mut self, grid: &mut Grid, swapped: [usize; 2]) {
        let mut pair = swapped.map(|place| grid.pieces[place]);
        if !are_a_pair(pair[0], pair[1]) {
            return;
        }
        pair.sort_by_key(|piece| (piece.kind == Kind::ColourBomb, piece.kind == Kind::Bomb));
        let [weaker, stronger] = pair;
        // The pair's blast takes the place of their own, but a colour bomb's partner fires too.
        for place in swapped {
            if grid.pieces[place].kind == Kind::ColourBomb || stronger.kind != Kind::ColourBomb {
                grid.pieces[place].marks |= CRUSHED;
            }
        }
        let centre = swapped[0];
        match (weaker.kind, stronger.kind) {
            (Kind::ColourBomb, _) => self.hit_all(grid.places(), grid),
            (kind, Kind::ColourBomb) => self.hit_colour::<A>(grid, weaker.colour, kind),
            (Kind::Bomb, _) => self.hit_all(A::near(grid, centre, 2), grid),
            (_, kind) => {
                let reach = usize::from(kind == Kind::Bomb);
                for axis in A::all(grid).as_ref() {
                    self.hit_all(A::band(grid, centre, axis.stripe, reach), grid);
                }
            }
        }
    }

    fn hit_all(&mut self, places: impl Iterator<Item = usize>, grid: &mut Grid) {
        for place in places {
            self.hit(grid, place);
        }
    }

    /// Hits every candy of `colour`, after turning the plain ones into `kind`.
    fn hit_colour<A: Axes>(&mut self, grid: &mut Grid, colour: u16, kind: Kind) {
        for place in grid.places() {
            if grid.pieces[place].colour != colour {
                continue;
            }
            if grid.pieces[place].kind == Kind::Plain {
                let (cell, axes) = (grid.cell(place), A::all(grid));
                let in_turn = axes.as_ref()[(cell.row + cell.column) % axes.as_ref().len()];
                grid.pieces[place].kind =
                    if matches!(kind, Kind::Plain | Kind::Bomb) { kind } else { in_turn.stripe };
                self.converted.push(place);
            }
            self.hit(grid, place);
        }
    }
}

/// The colour with the most candies, and of those the lowest.
fn commonest_colour(grid: &Grid) -> Option<u16> {
    let counts = grid.colour_counts();
    counts.into_iter().min_by_key(|&(_, count)| Reverse(count)).map(|(colour, _)| colour)
}
