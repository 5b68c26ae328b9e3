//! What is drawn besides the tiles: the way that a move goes, and the shots that wait.

use serde::Serialize;

use super::rgb::Rgb;
use super::skin::{Point, Skin};
use super::sprite::{Polygon, radial, stroke};
use crate::board::{Board, Cell, Colour, Motion, MoveForm, Shot, Tile};
use crate::rules::Gauges;

/// Where a path passes a cell on each visit, so that it does not hide itself.
const LANES: [[f32; 2]; 5] = [[0.0, 0.0], [0.2, 0.2], [-0.2, -0.2], [0.32, -0.1], [-0.1, 0.32]];

/// The line that a move follows. A swap and a tap need none.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Trail {
    #[serde(flatten)]
    pub kind: Kind,
    pub points: Vec<Point>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(super) enum Kind {
    Drag,
    Shift { by: isize },
    Slide { by: isize },
    Shot { colour: Colour },
}

impl Trail {
    /// The cells that a legal move on `board` takes hold of, and its trail.
    pub fn of(form: MoveForm, motion: &Motion, board: &Board) -> (Vec<Cell>, Option<Self>) {
        let (mut cells, middle) = (motion.cells(board), |cell| Skin::Candies.middle(cell));
        let (kind, points) = match *motion {
            Motion::Path(_) if form != MoveForm::Path => return (cells, None),
            Motion::Path(ref path) => {
                let in_lane = |(place, &cell): (usize, &Cell)| {
                    let visits = path[..place].iter().filter(|&&earlier| earlier == cell).count();
                    let (Point { x, y }, [right, down]) =
                        (middle(cell), LANES[visits % LANES.len()]);
                    Point { x: x + right, y: y + down }
                };
                (Kind::Drag, path.iter().enumerate().map(in_lane).collect())
            }
            Motion::Shift { by, .. } => {
                (Kind::Shift { by: by as isize }, vec![middle(cells[0]), middle(cells[by])])
            }
            Motion::Slide { from, to } => {
                let width = board.get(from).colour().map_or(1, Colour::number);
                let columns = (from.column..).take(width.into());
                cells = columns.map(|column| Cell { column, ..from }).collect();
                let centre =
                    |left| Point { x: middle(left).x + f32::from(width - 1) / 2.0, ..middle(left) };
                let by = to.column as isize - from.column as isize;
                (Kind::Slide { by }, vec![centre(from), centre(to)])
            }
            Motion::Shot(Shot { colour, ref flight, .. }) => {
                (Kind::Shot { colour }, flight.iter().copied().map(from_pixels).collect())
            }
        };
        (cells, Some(Self { kind, points }))
    }

    /// What a key says of it.
    pub fn words(&self) -> &'static str {
        match self.kind {
            Kind::Drag => "the path of the candy held",
            Kind::Shift { .. } => "how far the row rotates",
            Kind::Slide { .. } => "where the piece slides",
            Kind::Shot { .. } => "the flight of the shot",
        }
    }
}

/// A point of bubble's rules, which count pixels from the middle of the first cell.
fn from_pixels([x, y]: [f64; 2]) -> Point {
    Point { x: x as f32 / 32.0 + 0.5, y: y as f32 / 28.0 + 0.5 }
}

/// An arrow for each leg, and a dot where the first begins, for tiles of this size.
pub(super) fn arrows(legs: &[[[f32; 2]; 2]], size: f32) -> Vec<Polygon> {
    let mut polygons = Vec::new();
    for (place, &[from, to]) in legs.iter().enumerate() {
        let [right, down] = [to[0] - from[0], to[1] - from[1]];
        let length = (right * right + down * down).sqrt().max(f32::EPSILON);
        let from_tip = |[back, aside]: [f32; 2]| {
            let [back, aside] = [back, aside].map(|part| part * size / length);
            [to[0] - back * right - aside * down, to[1] - back * down + aside * right]
        };
        // A dark edge keeps an arrow visible on a pale candy, and shows which leg lies on top.
        for (edge, fill) in [(0.03, Rgb::DARK), (0.0, Rgb::WHITE)] {
            let [back, aside] = [0.26 + edge, 0.13 + 1.6 * edge];
            let head = [[-2.2 * edge, 0.0], [back, aside], [back, -aside]].map(from_tip).into();
            let shaft = stroke(from, from_tip([0.2, 0.0]), (0.07 + 2.0 * edge) * size);
            let dot = radial(16, &[0.12 + edge], 0.0).into_iter();
            let dot = dot.map(|[x, y]| [from[0] + (x - 0.5) * size, from[1] + (y - 0.5) * size]);
            let parts = [shaft, head].into_iter().chain((place == 0).then(|| dot.collect()));
            polygons.extend(parts.map(|points| Polygon { points, fill }));
        }
    }
    polygons
}

/// A bubble that is still to be shot.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Waiting {
    pub colour: Colour,
    pub at: Point,
    /// Its share of a tile's size.
    pub size: f32,
}

impl Waiting {
    /// The rows that the ceiling has left. Those that it has taken are holes.
    pub fn rows_over(board: &Board) -> usize {
        (0..board.rows()).filter(|&row| board.get(Cell::new(row, 0)) != Tile::Hole).count()
    }

    pub fn launcher(rows: usize, columns: usize) -> Point {
        from_pixels([16 * (columns - 1), 28 * rows + 10].map(|pixels| pixels as f64))
    }

    /// The shot that is loaded, and beside it the next.
    pub fn under(board: &Board, gauges: &Gauges) -> Vec<Self> {
        let Some(shots) = &gauges.shots else { return Vec::new() };
        let Point { x, y } = Self::launcher(Self::rows_over(board), board.columns());
        let places = [(Point { x, y }, 1.0), (Point { x: x - 1.0, y: y + 0.2 }, 0.6)];
        shots.iter().zip(places).map(|(&colour, (at, size))| Self { colour, at, size }).collect()
    }
}
