//! Where shots go. The flight at each angle is the same on every board of one size, so it is worked
//! out once, as the cells that it brushes.

use std::sync::OnceLock;

use crate::board::Cell;
use crate::rules::DIRECTIONS;

pub(super) const MOST_ROWS: usize = 64;
pub(super) const MOST_COLUMNS: usize = 32;

const WIDTH: f64 = 32.0;
const ROW_HEIGHT: f64 = 28.0;
const SPEED: f64 = 10.0;
/// A shot stops once a bubble is nearer than this.
const TOUCH: f64 = 26.24;

/// `[x, y]` in pixels.
pub(super) type Point = [f64; 2];
/// Where a cell is in a list that has a spare place after each row, so that each of its six
/// neighbours is a fixed distance away.
pub(super) type Place = u16;

/// The rows in play and the cells of a long row.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub(super) rows: usize,
    pub(super) columns: usize,
}

/// The flight at one angle.
pub(super) struct Flight {
    /// How many times 0.03 radians it leans to the right.
    pub(super) lean: i32,
    /// Each cell that it comes near, in order, with where it stops if that holds a bubble.
    brushes: Vec<(Place, FlightEnd)>,
    /// For each row, how many brushes come before the first in that row or above.
    skips: Vec<u16>,
    ceiling: FlightEnd,
}

#[derive(Clone, Copy)]
pub(super) struct FlightEnd {
    point: Point,
    nearest: Place,
    /// How often the shot has bounced.
    bounces: u16,
}

impl Field {
    pub(super) fn place(self, Cell { row, column }: Cell) -> Place {
        (row * self.columns + row.div_ceil(2) + column) as Place
    }

    pub(super) fn cell(self, place: Place) -> Cell {
        let row = 2 * usize::from(place) / (2 * self.columns + 1);
        Cell::new(row, usize::from(place - self.place(Cell::new(row, 0))))
    }

    /// The first place of the row under the last.
    pub(super) fn end(self) -> Place {
        self.place(Cell::new(self.rows, 0))
    }

    /// The places around one. They may lie before the first row or after the last.
    #[inline]
    pub(super) fn beside(self, place: usize) -> [usize; 6] {
        let [a, b, c] = [1, self.columns, self.columns + 1];
        let [left, up, up_left] = [a, b, c].map(|step| place.wrapping_sub(step));
        [up_left, up, left, place + a, place + b, place + c]
    }

    /// The cells of some rows, in reading order.
    pub(super) fn cells(self, rows: std::ops::Range<usize>) -> impl Iterator<Item = Cell> {
        rows.flat_map(move |row| (0..self.columns - row % 2).map(move |at| Cell::new(row, at)))
    }

    /// The flights, from the steepest outward, and of two equally steep the left one first.
    pub(super) fn flights(self) -> &'static [Flight] {
        type Known = OnceLock<Box<[Flight]>>;
        static KNOWN: [[Known; MOST_COLUMNS + 1]; MOST_ROWS + 1] =
            [const { [const { OnceLock::new() }; MOST_COLUMNS + 1] }; MOST_ROWS + 1];
        KNOWN[self.rows][self.columns].get_or_init(|| {
            let leans = (1..DIRECTIONS.len() as i32).flat_map(|lean| [-lean, lean]);
            [0].into_iter().chain(leans).map(|lean| self.fly(lean)).collect()
        })
    }

    fn launcher(self) -> Point {
        [self.right_wall() / 2.0, ROW_HEIGHT * self.rows as f64 + 10.0]
    }

    fn right_wall(self) -> f64 {
        WIDTH * (self.columns - 1) as f64
    }

    fn fly(self, lean: i32) -> Flight {
        let [sine, cosine] = DIRECTIONS[lean.unsigned_abs() as usize];
        let (mut dx, dy) = (SPEED * sine * f64::from(lean.signum()), SPEED * cosine);
        let (mut at, mut bounces, mut brushes) = (self.launcher(), 0, Vec::new());
        let mut is_brushed = vec![false; self.end().into()];
        let halt = |point, bounces| {
            let nearest = self.nearest(point, self.rows_near(point), |_| true);
            FlightEnd { point, nearest, bounces }
        };
        loop {
            let before = at;
            at = [at[0] + dx, at[1] - dy];
            if !(0.0..=self.right_wall()).contains(&at[0]) {
                at[0] = if at[0] < 0.0 { -at[0] } else { 2.0 * self.right_wall() - at[0] };
                (dx, bounces) = (-dx, bounces + 1);
            }
            if at[1] <= 0.0 {
                break;
            }
            let halfway = [0, 1].map(|axis| (before[axis] + at[axis]) / 2.0);
            for cell in self.cells(self.rows_near(at)).filter(|cell| cell.row < self.rows) {
                let place = self.place(cell);
                if squared_distance(at, cell) < TOUCH * TOUCH
                    && !std::mem::replace(&mut is_brushed[usize::from(place)], true)
                {
                    brushes.push((place, halt(halfway, bounces)));
                }
            }
        }
        let skip =
            |row| brushes.iter().take_while(|(place, _)| self.cell(*place).row > row).count();
        let skips = (0..self.rows).map(|row| skip(row) as u16).collect();
        Flight { lean, brushes, skips, ceiling: halt(at, bounces) }
    }

    fn rows_near(self, [_, y]: Point) -> std::ops::Range<usize> {
        let row = (y / ROW_HEIGHT) as usize;
        row.saturating_sub(1)..(row + 2).min(self.rows + 1)
    }

    /// The nearest place of some rows that is wanted, and of several the first.
    fn nearest(
        self,
        point: Point,
        rows: std::ops::Range<usize>,
        is_wanted: impl Fn(Place) -> bool,
    ) -> Place {
        let cells = self.cells(rows).filter(|&cell| is_wanted(self.place(cell)));
        let by_distance = |a: &Cell, b: &Cell| {
            squared_distance(point, *a).total_cmp(&squared_distance(point, *b))
        };
        cells.min_by(by_distance).map_or(self.end(), |cell| self.place(cell))
    }

    /// Where a shot sticks among `bubbles`, none of which is under the row `lowest`.
    #[inline]
    pub(super) fn land(self, flight: &Flight, bubbles: &[u8], lowest: usize) -> (Place, FlightEnd) {
        let is_empty = |place: Place| bubbles.get(usize::from(place)).is_none_or(|&held| held == 0);
        let within_reach = &flight.brushes[flight.skips[lowest].into()..];
        let hit = within_reach.iter().find(|(place, _)| !is_empty(*place));
        let halt = hit.map_or(flight.ceiling, |(_, halt)| *halt);
        if is_empty(halt.nearest) {
            return (halt.nearest, halt);
        }
        (self.nearest(halt.point, 0..self.rows + 1, is_empty), halt)
    }

    /// The launcher, each bounce, and the middle of the cell in which a shot sticks.
    pub(super) fn corners(self, flight: &Flight, place: Place, halt: FlightEnd) -> Vec<Point> {
        let [sine, cosine] = DIRECTIONS[flight.lean.unsigned_abs() as usize];
        let ([x, y], wall) = (self.launcher(), self.right_wall());
        let bounce = |count: u16| {
            let is_right = (flight.lean > 0) == count.is_multiple_of(2);
            [if is_right { wall } else { 0.0 }, y - (x + wall * f64::from(count)) * cosine / sine]
        };
        let bounces = (0..halt.bounces).map(bounce);
        [[x, y]].into_iter().chain(bounces).chain([middle(self.cell(place))]).collect()
    }
}

fn middle(Cell { row, column }: Cell) -> Point {
    [WIDTH * column as f64 + WIDTH / 2.0 * (row % 2) as f64, ROW_HEIGHT * row as f64]
}

fn squared_distance([x, y]: Point, cell: Cell) -> f64 {
    let [across, down] = middle(cell);
    (x - across) * (x - across) + (y - down) * (y - down)
}
