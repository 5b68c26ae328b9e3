//! Scenes as pixels, and pixels as PNG.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::io::{self, Write};

use embedded_graphics::mono_font::MonoTextStyle;
use embedded_graphics::mono_font::iso_8859_1::FONT_6X10;
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::{DrawTarget, Drawable, OriginDimensions, Pixel, Point, Size};
use embedded_graphics::text::{self, Baseline};
use tiny_skia::{FillRule, Paint, PathBuilder, Pixmap, Transform};

use super::Picture;
use super::palette::LAST_BACKGROUND;
use super::rgb::Rgb;
use super::scene::{Area, Mark, Scene, Text};
use super::sprite::Polygon;
use crate::Result;
use crate::board::{Cell, Tile};

impl Picture {
    /// Writes a PNG file. Fails if the chosen cell size makes it too large.
    pub fn write_png(&self, out: &mut dyn Write) -> Result<()> {
        Canvas::of(&Scene::of(self)?).write_png(out)
    }
}

pub(super) struct Canvas {
    bounds: Area,
    pixels: Vec<[u8; 3]>,
}

impl Canvas {
    /// The whole scene.
    pub fn of(scene: &Scene) -> Self {
        let mut canvas = Self::of_board(scene, scene.bounds);
        for mark in &scene.marks {
            match *mark {
                Mark::Fill(area, hue) => canvas.fill(area, hue),
                Mark::Frame(area, thickness, hue) => {
                    area.frame(thickness).into_iter().for_each(|side| canvas.fill(side, hue));
                }
                Mark::Text(ref text, hue) => canvas.write(text, hue),
                Mark::Shapes(ref polygons) => {
                    let (pixels, area) = rasterise(polygons, 1.0);
                    canvas.blend(&pixels, area);
                }
            }
        }
        canvas
    }

    /// The board alone, within `bounds`.
    pub fn of_board(scene: &Scene, bounds: Area) -> Self {
        let pixels =
            vec![scene.picture.palette.inks.page.0; (bounds.width * bounds.height) as usize];
        let mut canvas = Self { bounds, pixels };
        match scene.shape_size {
            Some(size) => canvas.draw_shapes(scene, size),
            None => canvas.draw_flat(scene),
        }
        canvas
    }

    pub fn write_png(&self, out: &mut dyn Write) -> Result<()> {
        let mut encoder =
            png::Encoder::new(out, self.bounds.width as u32, self.bounds.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header().map_err(to_io)?;
        writer.write_image_data(self.pixels.as_flattened()).map_err(to_io)?;
        Ok(writer.finish().map_err(to_io)?)
    }

    /// The pixels from `x` to the right edge, in row `y`.
    fn run_from(&mut self, x: isize, y: isize) -> &mut [[u8; 3]] {
        let Area { x: left, y: top, width, .. } = self.bounds;
        &mut self.pixels[((y - top) * width + x - left) as usize..((y - top + 1) * width) as usize]
    }

    fn fill(&mut self, area: Area, hue: Rgb) {
        for y in area.y..area.bottom() {
            self.run_from(area.x, y)[..area.width as usize].fill(hue.0);
        }
    }

    /// The font is built in, so that no system font is needed.
    fn write(&mut self, text: &Text, hue: Rgb) {
        let style = MonoTextStyle::new(&FONT_6X10, BinaryColor::On);
        let line = text::Text::with_baseline(&text.content, Point::zero(), style, Baseline::Top);
        let Ok(_) = line.draw(&mut Pen { canvas: self, text, hue });
    }

    fn draw_shapes(&mut self, scene: &Scene, size: usize) {
        let picture = scene.picture;
        scene.floor().inspect(|&floor| self.fill(floor, picture.palette.inks.board));
        let mut drawn = BTreeMap::new();
        for cell in picture.window.cells() {
            let look = picture.look(cell);
            let (sprite, area) =
                drawn.entry(look).or_insert_with(|| rasterise(&picture.sprite(look), size as f32));
            let Area { x, y, .. } = scene.tile_area(cell, size);
            self.blend(sprite, Area { x: x + area.x, y: y + area.y, ..*area });
        }
    }

    /// Lays premultiplied RGBA pixels over an area.
    fn blend(&mut self, pixels: &[u8], area: Area) {
        let rows = pixels.as_chunks().0.chunks(area.width.max(1) as usize);
        for (y, row) in (area.y..).zip(rows) {
            for (under, &[red, green, blue, alpha]) in self.run_from(area.x, y).iter_mut().zip(row)
            {
                for (under, over) in under.iter_mut().zip([red, green, blue]) {
                    *under = over + (u16::from(*under) * u16::from(255 - alpha) / 255) as u8;
                }
            }
        }
    }

    fn draw_flat(&mut self, scene: &Scene) {
        let picture = scene.picture;
        let board = picture.board();
        for x in 0..scene.across.pixels {
            let columns = scene.across.cells_under(x);
            for y in 0..scene.down.pixels {
                let rows = scene.down.cells_under(y);
                let cell = Cell::new(rows.start, columns.start);
                let (mut tile, tone) = (board.get(cell), picture.parts.tone(cell));
                // Where a pixel covers many cells, a wire among them must not be lost.
                if picture.reduction.is_some()
                    && tile.colour().is_none_or(|c| c.number() <= LAST_BACKGROUND)
                {
                    let mut covered = columns.clone().flat_map(|column| {
                        &board.numbers()[board.index(Cell::new(rows.end - 1, column))..]
                            [..rows.len()]
                    });
                    let circuit = covered.find(|&&number| number > LAST_BACKGROUND);
                    tile = circuit.map_or(tile, |&number| Tile::from_number(number));
                }
                self.run_from(x as isize, y as isize)[0] = picture.palette.flat(tile, tone).0;
            }
        }
    }
}

/// Keeps the kind of a failed write, so that a closed pipe is still recognised.
fn to_io(error: png::EncodingError) -> io::Error {
    match error {
        png::EncodingError::IoError(cause) => cause,
        other => io::Error::other(other),
    }
}

/// Draws the dots of a text at its scale.
struct Pen<'a> {
    canvas: &'a mut Canvas,
    text: &'a Text,
    hue: Rgb,
}

impl OriginDimensions for Pen<'_> {
    fn size(&self) -> Size {
        Size::new(self.text.area.width as u32, self.text.area.height as u32)
    }
}

impl DrawTarget for Pen<'_> {
    type Color = BinaryColor;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<BinaryColor>>>(
        &mut self,
        dots: I,
    ) -> Result<(), Infallible> {
        let Text { area, scale, .. } = *self.text;
        for Pixel(Point { x, y }, _) in dots {
            let (x, y) = (area.x + x as isize * scale, area.y + y as isize * scale);
            self.canvas.fill(Area { x, y, width: scale, height: scale }, self.hue);
        }
        Ok(())
    }
}

/// Polygons at so many pixels a unit: their premultiplied RGBA pixels, and the area of those.
fn rasterise(polygons: &[Polygon], scale: f32) -> (Vec<u8>, Area) {
    let area = Area::around(polygons, scale);
    let Some(mut pixmap) = Pixmap::new(area.width as u32, area.height as u32) else {
        return (Vec::new(), area);
    };
    let transform = Transform::from_row(scale, 0.0, 0.0, scale, -area.x as f32, -area.y as f32);
    for Polygon { points, fill: Rgb([red, green, blue]) } in polygons {
        let (mut outline, mut paint) = (PathBuilder::new(), Paint::default());
        outline.move_to(points[0][0], points[0][1]);
        points.iter().for_each(|&[x, y]| outline.line_to(x, y));
        paint.set_color_rgba8(*red, *green, *blue, u8::MAX);
        if let Some(outline) = outline.finish() {
            pixmap.fill_path(&outline, &paint, FillRule::Winding, transform, None);
        }
    }
    (pixmap.take(), area)
}
