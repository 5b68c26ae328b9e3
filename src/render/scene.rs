//! Where everything in a still picture goes, in pixels. SVG and PNG are drawn from the same scene.

use std::ops::Range;

use super::palette::Rgb;
use super::sprite::{Polygon, SHAPES};
use super::{Picture, Window, labels};
use crate::board::{Cell, Tile};
use crate::{Error, Result};

/// The most pixels in a picture.
const MAX_PIXELS: usize = 1 << 27;
/// The longest side of the board in a picture whose cell size is not given.
const USUAL_SIDE: usize = 4000;
const USUAL_CELL: usize = 48;
/// Cells smaller than this are flat, as a shape would be a blur.
const SMALLEST_SHAPE: usize = 8;
/// A reduction board is far taller than wide. With more rows in view, its cells are squashed.
const TALLEST_UNSQUASHED: usize = 160;

/// The size of a character, with the gap after it, at text scale 1.
const CHARACTER_WIDTH: isize = 6;
const CHARACTER_HEIGHT: isize = 10;

/// A rectangle of pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Area {
    pub x: isize,
    pub y: isize,
    pub width: isize,
    pub height: isize,
}

impl Area {
    /// The smallest area that holds polygons at so many pixels a unit.
    pub fn around(polygons: &[Polygon], scale: f32) -> Self {
        let points = polygons.iter().flat_map(|polygon| &polygon.points);
        let pixels = points.map(|point| {
            let [[x, right], [y, bottom]] =
                point.map(|unit| [(unit * scale).floor() as isize, (unit * scale).ceil() as isize]);
            Self { x, y, width: right - x, height: bottom - y }
        });
        pixels.reduce(Self::joined).unwrap_or_default()
    }

    pub fn right(self) -> isize {
        self.x + self.width
    }

    pub fn bottom(self) -> isize {
        self.y + self.height
    }

    pub fn centre(self) -> [isize; 2] {
        [self.x + self.width / 2, self.y + self.height / 2]
    }

    pub fn grown(self, by: isize) -> Self {
        Self {
            x: self.x - by,
            y: self.y - by,
            width: self.width + 2 * by,
            height: self.height + 2 * by,
        }
    }

    pub fn meets(self, other: Self) -> bool {
        self.x < other.right()
            && other.x < self.right()
            && self.y < other.bottom()
            && other.y < self.bottom()
    }

    /// The smallest area that holds both.
    fn joined(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        let (right, bottom) = (self.right().max(other.right()), self.bottom().max(other.bottom()));
        Self { x, y, width: right - x, height: bottom - y }
    }

    /// The four sides of a frame just outside this area.
    pub fn frame(self, thickness: isize) -> [Self; 4] {
        let outer = self.grown(thickness);
        [
            Self { height: thickness, ..outer },
            Self { y: self.bottom(), height: thickness, ..outer },
            Self { width: thickness, ..outer },
            Self { x: self.right(), width: thickness, ..outer },
        ]
    }
}

/// One line of text.
pub(super) struct Text {
    pub content: String,
    pub area: Area,
    pub scale: isize,
}

impl Text {
    /// `content` with its top left corner at the origin.
    pub fn new(content: impl ToString, scale: isize) -> Self {
        let content = content.to_string();
        let width = (CHARACTER_WIDTH * content.chars().count() as isize - 1) * scale;
        Self { content, scale, area: Area { x: 0, y: 0, width, height: CHARACTER_HEIGHT * scale } }
    }

    pub fn centred_on(mut self, [x, y]: [isize; 2]) -> Self {
        (self.area.x, self.area.y) = (x - self.area.width / 2, y - self.area.height / 2);
        self
    }
}

/// Something drawn over or beside the board.
pub(super) enum Mark {
    Fill(Area, Rgb),
    /// A frame of this thickness just outside the area.
    Frame(Area, isize, Rgb),
    Text(Text, Rgb),
}

/// How the rows, or the columns, in view spread over pixels.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    first: usize,
    cells: usize,
    pub pixels: usize,
}

impl Axis {
    /// The pixel at which a row or column starts.
    fn pixel(self, index: usize) -> isize {
        ((index - self.first) * self.pixels / self.cells) as isize
    }

    /// The rows or columns that a pixel shows: at least one.
    pub fn cells_under(self, pixel: usize) -> Range<usize> {
        let [start, end] =
            [pixel, pixel + 1].map(|pixel| self.first + pixel * self.cells / self.pixels);
        start..end.max(start + 1)
    }

    /// The rows or columns to number, at round intervals of at least `spacing` pixels.
    fn ticks(self, spacing: usize) -> impl Iterator<Item = usize> {
        let steps = (0..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10usize.pow(power)));
        let mut roomy = steps.filter(|step| step * self.pixels >= spacing * self.cells);
        let step = roomy.next().unwrap_or(usize::MAX);
        (self.first.next_multiple_of(step)..self.first + self.cells).step_by(step)
    }
}

/// A picture, laid out with the board's top left corner at the origin.
pub(super) struct Scene<'a> {
    pub picture: &'a Picture,
    pub across: Axis,
    pub down: Axis,
    /// The side of a cell, if cells are large enough to be drawn as shapes.
    pub shape_size: Option<usize>,
    pub text_scale: isize,
    pub marks: Vec<Mark>,
    /// All that the picture shows.
    pub bounds: Area,
}

impl<'a> Scene<'a> {
    pub fn of(picture: &'a Picture) -> Result<Self> {
        let Window { top_left, rows, columns } = picture.window;
        let [width, height] = board_pixels(picture);
        let is_square = width / columns == height / rows && width / columns >= SMALLEST_SHAPE;
        let is_roomy = if is_square { width / columns >= 20 } else { height >= 1500.min(2 * rows) };
        let mut scene = Self {
            picture,
            across: Axis { first: top_left.column, cells: columns, pixels: width },
            down: Axis { first: top_left.row, cells: rows, pixels: height },
            shape_size: is_square.then_some(width / columns),
            text_scale: if is_roomy { 2 } else { 1 },
            marks: Vec::new(),
            bounds: Area { x: 0, y: 0, width: width as isize, height: height as isize },
        };
        // The margins count too, or a board of one row could ask for any amount of memory.
        if (width + 64).saturating_mul(height + 64) > MAX_PIXELS {
            return Err(Error::input(format!(
                "a picture of {width}x{height} pixels is past the limit of {MAX_PIXELS}: \
                 choose a smaller --window or --cell-size"
            )));
        }
        scene.number_axes();
        scene.number_rare_colours();
        scene.mark_flat_cells();
        labels::add(&mut scene);
        if let Some(moment) = &picture.moment {
            let mut text = Text::new(moment, scene.text_scale);
            text.area.y = scene.bounds.bottom() + 4 * scene.text_scale;
            scene.add(Mark::Text(text, Rgb::WHITE));
        }
        scene.bounds = scene.bounds.grown(6 * scene.text_scale);
        Ok(scene)
    }

    pub fn add(&mut self, mark: Mark) {
        self.bounds = self.bounds.joined(match mark {
            Mark::Fill(area, _) | Mark::Text(Text { area, .. }, _) => area,
            Mark::Frame(area, thickness, _) => area.grown(thickness),
        });
        self.marks.push(mark);
    }

    /// The pixels of `cells`, which lie in view: at least one.
    pub fn area_of(&self, cells: Window) -> Area {
        let (row, column) = (cells.top_left.row, cells.top_left.column);
        let (x, y) = (self.across.pixel(column), self.down.pixel(row));
        let width = (self.across.pixel(column + cells.columns) - x).max(1);
        Area { x, y, width, height: (self.down.pixel(row + cells.rows) - y).max(1) }
    }

    /// The cells in view that an area covers, if any.
    pub fn cells_under(&self, area: Area) -> Option<Window> {
        let cell_at = |x: isize, y: isize| {
            let first = |axis: Axis, pixel: isize| axis.cells_under(pixel.max(0) as usize).start;
            Cell::new(first(self.down, y), first(self.across, x))
        };
        let covered =
            Window::spanning(cell_at(area.x, area.y), cell_at(area.right(), area.bottom()));
        covered.overlap(self.picture.window).filter(|_| area.right() > 0 && area.bottom() > 0)
    }

    fn number_axes(&mut self) {
        let scale = self.text_scale;
        let middle = |axis: Axis, index| (axis.pixel(index) + axis.pixel(index + 1)) / 2;
        let sparseness = if self.shape_size.is_some() { 1 } else { 3 };
        let widest = Text::new(self.across.first + self.across.cells - 1, scale).area.width;
        for column in self.across.ticks(sparseness * (widest + 4 * scale) as usize) {
            let centre = [middle(self.across, column), -8 * scale];
            self.add(Mark::Text(Text::new(column, scale).centred_on(centre), Rgb::FAINT));
        }
        for row in self.down.ticks(sparseness * 10 * scale as usize) {
            let text = Text::new(row, scale);
            let centre = [-5 * scale - text.area.width / 2, middle(self.down, row)];
            self.add(Mark::Text(text.centred_on(centre), Rgb::FAINT));
        }
    }

    /// Cells that are too small for an outline of their own are marked by a white patch.
    fn mark_flat_cells(&mut self) {
        let picture = self.picture;
        for &cell in &picture.marked {
            let in_view = Window::spanning(cell, cell).overlap(picture.window);
            if let (None, Some(cell)) = (self.shape_size, in_view) {
                self.add(Mark::Fill(self.area_of(cell).grown(1), Rgb::WHITE));
            }
        }
    }

    /// Writes the number on each candy whose shape is shared with a lower colour, if it fits.
    fn number_rare_colours(&mut self) {
        let Some(size) = self.shape_size.filter(|_| self.picture.is_numbered()) else { return };
        for cell in self.picture.window.cells() {
            let Tile::Candy(colour) = self.picture.board().get(cell) else { continue };
            let text = || Text::new(colour, 1);
            if colour.number() > SHAPES && text().area.width + 12 <= size as isize {
                let text = text().centred_on(self.area_of(Window::spanning(cell, cell)).centre());
                self.add(Mark::Fill(text.area.grown(2), Rgb::PAGE));
                self.add(Mark::Text(text, Rgb::WHITE));
            }
        }
    }
}

/// The width and height of the board itself.
fn board_pixels(picture: &Picture) -> [usize; 2] {
    let Window { rows, columns, .. } = picture.window;
    let longest = rows.max(columns);
    let square = |size: usize| [columns * size, rows * size];
    if let Some(size) = picture.cell_size {
        square(size.into())
    } else if picture.reduction.is_some() && rows > TALLEST_UNSQUASHED {
        let width = columns * (1200 / columns).clamp(4, 40);
        [width.min(USUAL_SIDE), (rows * (900 / rows).max(1)).min(USUAL_SIDE)]
    } else if longest <= USUAL_SIDE {
        let largest = if picture.reduction.is_some() { USUAL_CELL / 2 } else { USUAL_CELL };
        square((USUAL_SIDE / 2 / longest).clamp(1, largest))
    } else {
        [columns, rows].map(|side| (side * USUAL_SIDE).div_ceil(longest))
    }
}
