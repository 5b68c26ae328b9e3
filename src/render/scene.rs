//! Where everything in a still picture goes, in pixels. SVG and PNG are drawn from the same scene.

use std::ops::Range;

use super::fixtures::{Overlay, overlays};
use super::rgb::Rgb;
use super::skin::{Point, Skin};
use super::sprite::{Polygon, SHAPES};
use super::trail::{Waiting, arrows};
use super::{Picture, Window};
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

const CEILING: Rgb = Rgb::hex(0x59617a);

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
    /// Polygons whose points are pixels.
    Shapes(Vec<Polygon>),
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
    /// All but those that stand for a ceiling.
    rows_shown: usize,
    pub text_scale: isize,
    pub marks: Vec<Mark>,
    /// All that the picture shows.
    pub bounds: Area,
}

impl<'a> Scene<'a> {
    pub fn unlabelled(picture: &'a Picture) -> Result<Self> {
        let Window { top_left, rows, columns } = picture.window;
        let [width, height] = board_pixels(picture);
        let is_square = width / columns == height / rows && width / columns >= SMALLEST_SHAPE;
        let shape_size = is_square.then_some(width / columns);
        let pitch = if is_square { picture.skin.pitch() } else { [1.0; 2] };
        let is_roomy = if is_square { width / columns >= 20 } else { height >= 1500.min(2 * rows) };
        let spread =
            |pixels: usize, pitch: f32| (pixels as f64 * f64::from(pitch)).round() as usize;
        let (width, height) = (spread(width, pitch[0]), spread(height, pitch[1]));
        let mut scene = Self {
            picture,
            across: Axis { first: top_left.column, cells: columns, pixels: width },
            down: Axis { first: top_left.row, cells: rows, pixels: height },
            shape_size,
            rows_shown: picture.board().rows(),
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
        if let Some(size) = shape_size {
            scene.make_room_for_tiles(size);
            scene.lower_ceiling(size);
            scene.add_fixtures(size);
            scene.add_shots_and_trail(size as f32);
            scene.number_heat(size);
        }
        if picture.has_labels {
            scene.number_axes();
        }
        scene.number_rare_colours();
        scene.mark_flat_cells();
        Ok(scene)
    }

    pub fn add(&mut self, mark: Mark) {
        self.bounds = self.bounds.joined(match mark {
            Mark::Fill(area, _) | Mark::Text(Text { area, .. }, _) => area,
            Mark::Frame(area, thickness, _) => area.grown(thickness),
            Mark::Shapes(ref polygons) => Area::around(polygons, 1.0),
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

    /// The square of `size` pixels in which a cell's sprite is drawn.
    pub fn tile_area(&self, cell: Cell, size: usize) -> Area {
        if self.picture.skin.is_square() {
            return self.area_of(Window::spanning(cell, cell));
        }
        let middle = self.pixel_of(self.picture.skin.middle(cell));
        let [x, y] = middle.map(|middle| (middle - size as f32 / 2.0).round() as isize);
        Area { x, y, width: size as isize, height: size as isize }
    }

    /// The floor that square cells share. Others have one each.
    pub fn floor(&self) -> Option<Area> {
        self.picture.skin.is_square().then(|| self.area_of(self.picture.window))
    }

    fn pixel_of(&self, Point { x, y }: Point) -> [f32; 2] {
        let along =
            |axis: Axis, at: f32| (at - axis.first as f32) * axis.pixels as f32 / axis.cells as f32;
        [along(self.across, x), along(self.down, y)]
    }

    /// Cells that are not square are staggered, and their tiles reach past them.
    fn make_room_for_tiles(&mut self, size: usize) {
        let Picture { skin, window, .. } = *self.picture;
        let last = window.bottom_right();
        let before_last = Cell::new(last.row.saturating_sub(1), last.column.saturating_sub(1));
        let overhang = if skin.is_square() { 0 } else { size.div_ceil(10) as isize };
        let corner = Window::spanning(before_last, last).overlap(window);
        for cell in corner.into_iter().flat_map(Window::cells).chain([window.top_left]) {
            self.bounds = self.bounds.joined(self.tile_area(cell, size).grown(overhang));
        }
    }

    /// Draws the rows that a ceiling has taken over the board, and leaves out the holes that stand
    /// for them at its foot. So a game's pictures are all of one size.
    fn lower_ceiling(&mut self, size: usize) {
        let board = self.picture.board();
        if self.picture.skin != Skin::Bubbles || self.picture.window != Window::whole(board) {
            return;
        }
        let launcher = self.pixel_of(Waiting::launcher(board.rows(), board.columns()))[1];
        self.bounds.height = launcher.ceil() as isize + size as isize / 2 - self.bounds.y;
        self.rows_shown = Waiting::rows_over(board);
        let taken = self.down.pixel(board.rows() - self.rows_shown);
        self.bounds.y -= taken;
        if taken > 0 {
            let width = self.across.pixels as isize;
            let area = Area { x: 0, y: self.bounds.y, width, height: taken };
            self.add(Mark::Fill(area, CEILING));
        }
    }

    fn add_fixtures(&mut self, size: usize) {
        let Picture { fixtures, palette, window, .. } = self.picture;
        for Overlay { cell, mut sprite, .. } in overlays(fixtures, palette) {
            if Window::spanning(cell, cell).overlap(*window).is_some() {
                let Area { x, y, .. } = self.tile_area(cell, size);
                for point in sprite.iter_mut().flat_map(|polygon| &mut polygon.points) {
                    *point = [x as f32 + point[0] * size as f32, y as f32 + point[1] * size as f32];
                }
                self.add(Mark::Shapes(sprite));
            }
        }
    }

    fn add_shots_and_trail(&mut self, size: f32) {
        let Picture { skin, window, palette, .. } = self.picture;
        let [first, last] = [window.top_left, window.bottom_right()];
        // The launcher is under the last row.
        let bottom = last.row + if last.row + 1 == self.picture.board().rows() { 3 } else { 1 };
        let is_seen = |at: &Point| {
            (first.column..=last.column).contains(&(at.x as usize))
                && (first.row..bottom).contains(&(at.y as usize))
        };
        let mut shapes = Vec::new();
        for Waiting { colour, at, size: share } in &self.picture.waiting {
            let [x, y] = self.pixel_of(*at);
            let mut sprite = skin.look(Tile::Candy(*colour)).sprite(palette);
            for point in sprite.iter_mut().flat_map(|polygon| &mut polygon.points) {
                let [right, down] = point.map(|part| (part - 0.5) * size * share);
                *point = [x + right, y + down];
            }
            shapes.extend(sprite.into_iter().filter(|_| is_seen(at)));
        }
        let legs = self.picture.trail.iter().flat_map(|trail| trail.points.windows(2));
        let legs = legs.filter(|ends| ends.iter().all(is_seen));
        let legs: Vec<_> =
            legs.map(|ends| [ends[0], ends[1]].map(|end| self.pixel_of(end))).collect();
        shapes.extend(arrows(&legs, size));
        if !shapes.is_empty() {
            self.add(Mark::Shapes(shapes));
        }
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
        let (scale, Area { x: left, y: top, .. }) = (self.text_scale, self.bounds);
        let middle = |axis: Axis, index| (axis.pixel(index) + axis.pixel(index + 1)) / 2;
        let sparseness = if self.shape_size.is_some() { 1 } else { 3 };
        let widest = Text::new(self.across.first + self.across.cells - 1, scale).area.width;
        for column in self.across.ticks(sparseness * (widest + 4 * scale) as usize) {
            let centre = [middle(self.across, column), top - 8 * scale];
            self.add(Mark::Text(
                Text::new(column, scale).centred_on(centre),
                self.picture.palette.inks.faint,
            ));
        }
        for row in self.down.ticks(sparseness * 10 * scale as usize) {
            let text = Text::new(row, scale);
            let centre = [left - 5 * scale - text.area.width / 2, middle(self.down, row)];
            let text = text.centred_on(centre);
            self.bounds = self.bounds.joined(Area { y: 0, height: 0, ..text.area });
            if row < self.rows_shown {
                self.add(Mark::Text(text, self.picture.palette.inks.faint));
            }
        }
    }

    /// Cells that are too small for an outline of their own are marked by a patch.
    fn mark_flat_cells(&mut self) {
        let picture = self.picture;
        for &cell in &picture.marked {
            let in_view = Window::spanning(cell, cell).overlap(picture.window);
            if let (None, Some(cell)) = (self.shape_size, in_view) {
                self.add(Mark::Fill(self.area_of(cell).grown(1), picture.palette.inks.text));
            }
        }
    }

    fn number_heat(&mut self, size: usize) {
        for (&cell, percent) in &self.picture.heat {
            let area = self.tile_area(cell, size);
            let text = Text::new(percent, 1).centred_on([area.centre()[0], area.bottom() - 8]);
            self.add(Mark::Fill(text.area.grown(1), Rgb::DARK));
            self.add(Mark::Text(text, Rgb::WHITE));
        }
    }

    /// Writes the number on each candy whose shape is shared with a lower colour, if it fits.
    fn number_rare_colours(&mut self) {
        let Some(size) = self.shape_size.filter(|_| self.picture.is_numbered()) else { return };
        for cell in self.picture.window.cells() {
            let Tile::Candy(colour) = self.picture.board().get(cell) else { continue };
            let text = || Text::new(colour, 1);
            if colour.number() > SHAPES && text().area.width + 12 <= size as isize {
                let text = text().centred_on(self.tile_area(cell, size).centre());
                self.add(Mark::Fill(text.area.grown(2), Rgb::DARK));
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
