//! Special candies: which runs make them, and what they clear alone and in pairs.
//!
//! Blasts only mark cells, and nothing is removed until all have fired, so their order is of no
//! consequence.

use std::cmp::Reverse;

use crate::games::grid::{CRUSHED, GROUPED, Grid, IN_COLUMN, IN_ROW, Kind, Piece};

/// Whether swapping these two candies sets them off, run or no run.
#[inline]
pub(super) fn are_a_pair(a: Piece, b: Piece) -> bool {
    (a.is_special() && b.is_special()) || a.kind.max(b.kind) == Kind::ColourBomb
}

/// The special candies that the marked runs make: at most one for each group of runs that cross.
pub(super) fn made_by_runs(grid: &mut Grid, swapped: Option<[usize; 2]>) -> Vec<(usize, Piece)> {
    let mut made = Vec::new();
    let mut group = Vec::new();
    for first in grid.places() {
        if !grid.pieces[first].has(IN_ROW | IN_COLUMN) || grid.pieces[first].has(GROUPED) {
            continue;
        }
        gather_group(grid, first, &mut group);
        if let Some((usual_place, special)) = special_of(grid, &group) {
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

fn directions(grid: &Grid) -> [(usize, u8); 2] {
    [(1, IN_ROW), (grid.down(), IN_COLUMN)]
}

/// Lists, in reading order, the places of all runs that are joined to `first` by crossings.
fn gather_group(grid: &mut Grid, first: usize, group: &mut Vec<usize>) {
    group.clear();
    group.push(first);
    grid.pieces[first].marks |= GROUPED;
    let mut visited = 0;
    while let Some(&place) = group.get(visited) {
        visited += 1;
        let piece = grid.pieces[place];
        for (step, _) in directions(grid).into_iter().filter(|&(_, mark)| piece.has(mark)) {
            for next in [place - step, place + step] {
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
fn special_of(grid: &Grid, group: &[usize]) -> Option<(usize, Piece)> {
    let colour = grid.pieces[group[0]].colour;
    let same = |place: usize| grid.pieces[place].colour == colour;
    let (length, first, step) = group
        .iter()
        .flat_map(|&place| directions(grid).map(|(step, mark)| (place, step, mark)))
        .filter(|&(place, step, mark)| grid.pieces[place].has(mark) && !same(place - step))
        .map(|(place, step, _)| ((0..).take_while(|n| same(place + n * step)).count(), place, step))
        .min_by_key(|&(length, ..)| Reverse(length))?;
    let middle = first + (length - 1) / 2 * step;
    let is_crossing = |piece: Piece| piece.has(IN_ROW) && piece.has(IN_COLUMN);
    let crossing = group.iter().find(|&&place| is_crossing(grid.pieces[place]));
    match (length, crossing) {
        (5.., _) => Some((middle, Piece::new(0, Kind::ColourBomb))),
        (_, Some(&crossing)) => Some((crossing, Piece::new(colour, Kind::Bomb))),
        (4, None) if step == 1 => Some((middle, Piece::new(colour, Kind::StripedRow))),
        (4, None) => Some((middle, Piece::new(colour, Kind::StripedColumn))),
        _ => None,
    }
}

/// The special candies that have been hit in this round and have yet to fire.
#[derive(Default)]
pub(super) struct Blasts {
    waiting: Vec<usize>,
}

impl Blasts {
    /// Marks a candy, a lock or an obstacle as crushed.
    #[inline]
    pub(super) fn hit(&mut self, grid: &mut Grid, place: usize) {
        let piece = &mut grid.pieces[place];
        if !piece.has(CRUSHED) && (piece.is_candy() || piece.cover() > 0) {
            piece.marks |= CRUSHED;
            if piece.is_special() {
                self.waiting.push(place);
            }
        }
    }

    /// Fires every special candy that was hit, and those that they hit in turn.
    pub(super) fn fire(mut self, grid: &mut Grid) {
        let mut commonest_is_cleared = false;
        while let Some(place) = self.waiting.pop() {
            match grid.pieces[place].kind {
                Kind::StripedRow => self.hit_around(grid, place, 0, grid.columns),
                Kind::StripedColumn => self.hit_around(grid, place, grid.rows, 0),
                Kind::Bomb => self.hit_around(grid, place, 1, 1),
                Kind::ColourBomb if !commonest_is_cleared => {
                    commonest_is_cleared = true;
                    if let Some(colour) = commonest_colour(grid) {
                        self.hit_colour(grid, colour, Kind::Plain);
                    }
                }
                _ => {}
            }
        }
    }

    /// Sets off two candies that were just swapped, if they combine.
    pub(super) fn combine(&mut self, grid: &mut Grid, swapped: [usize; 2]) {
        let mut pair = swapped.map(|place| grid.pieces[place]);
        if !are_a_pair(pair[0], pair[1]) {
            return;
        }
        pair.sort_by_key(|piece| piece.kind);
        let [weaker, stronger] = pair;
        // The pair's blast takes the place of their own, but a colour bomb's partner fires too.
        for place in swapped {
            if grid.pieces[place].kind == Kind::ColourBomb || stronger.kind != Kind::ColourBomb {
                grid.pieces[place].marks |= CRUSHED;
            }
        }
        let centre = swapped[0];
        match (weaker.kind, stronger.kind) {
            (Kind::ColourBomb, _) => self.hit_around(grid, centre, grid.rows, grid.columns),
            (kind, Kind::ColourBomb) => self.hit_colour(grid, weaker.colour, kind),
            (Kind::Bomb, _) => self.hit_around(grid, centre, 2, 2),
            (_, kind) => {
                let reach = usize::from(kind == Kind::Bomb);
                self.hit_around(grid, centre, reach, grid.columns);
                self.hit_around(grid, centre, grid.rows, reach);
            }
        }
    }

    fn hit_around(&mut self, grid: &mut Grid, centre: usize, rows: usize, columns: usize) {
        for place in grid.around(centre, rows, columns) {
            self.hit(grid, place);
        }
    }

    /// Hits every candy of `colour`, after turning the plain ones into `kind`.
    fn hit_colour(&mut self, grid: &mut Grid, colour: u16, kind: Kind) {
        for place in grid.places() {
            if grid.pieces[place].colour != colour {
                continue;
            }
            if grid.pieces[place].kind == Kind::Plain {
                let cell = grid.cell(place);
                grid.pieces[place].kind = match (kind, (cell.row + cell.column) % 2) {
                    (Kind::StripedRow | Kind::StripedColumn, 0) => Kind::StripedRow,
                    (Kind::StripedRow | Kind::StripedColumn, _) => Kind::StripedColumn,
                    _ => kind,
                };
            }
            self.hit(grid, place);
        }
    }
}

/// The colour with the most candies, and of those the lowest.
fn commonest_colour(grid: &Grid) -> Option<u16> {
    grid.census().into_iter().min_by_key(|&(_, count)| Reverse(count)).map(|(colour, _)| colour)
}
