//! Scenes as pixels, and pixels as PNG.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::Window;
use super::palette::{LAST_BACKGROUND, Rgb};
use super::scene::{Area, CHARACTER_HEIGHT, CHARACTER_WIDTH, Mark, Scene, Text};
use super::sprite::{Polygon, cell_sprite};
use crate::Result;
use crate::board::{Cell, Tile};

/// Bands of glyphs, each under a line that names them. Built in, so that no system font is needed.
const FONT: &str = include_str!("font.txt");
/// Each pixel of a shape is the mean of this many samples each way.
const SAMPLES: usize = 4;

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
            }
        }
        canvas
    }

    /// The board alone, within `bounds`.
    pub fn of_board(scene: &Scene, bounds: Area) -> Self {
        let pixels = vec![Rgb::PAGE.0; (bounds.width * bounds.height) as usize];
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

    fn write(&mut self, text: &Text, hue: Rgb) {
        let scale = text.scale;
        for (index, character) in (0..).zip(text.content.chars()) {
            for (y, dots) in (0..).zip(glyph(character)) {
                for (x, _) in (0..).zip(dots.bytes()).filter(|&(_, dot)| dot == b'#') {
                    let x = text.area.x + (index * CHARACTER_WIDTH + x) * scale;
                    self.fill(
                        Area { x, y: text.area.y + y * scale, width: scale, height: scale },
                        hue,
                    );
                }
            }
        }
    }

    fn draw_shapes(&mut self, scene: &Scene, size: usize) {
        let picture = scene.picture;
        let mut drawn = BTreeMap::new();
        for cell in picture.window.cells() {
            let tile = picture.contents(cell);
            let pixels = drawn
                .entry(tile)
                .or_insert_with(|| rasterise(&cell_sprite(tile, &picture.palette), size));
            let area = scene.area_of(Window::spanning(cell, cell));
            for (y, row) in (area.y..).zip(pixels.chunks(size)) {
                self.run_from(area.x, y)[..size].copy_from_slice(row);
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
                let mut tile = board.get(Cell::new(rows.start, columns.start));
                // Where a pixel covers many cells, a wire among them must not be lost.
                if picture.is_reduction
                    && tile.colour().is_none_or(|c| c.number() <= LAST_BACKGROUND)
                {
                    let mut covered = columns.clone().flat_map(|column| {
                        &board.numbers()[board.index(Cell::new(rows.end - 1, column))..]
                            [..rows.len()]
                    });
                    let circuit = covered.find(|&&number| number > LAST_BACKGROUND);
                    tile = circuit.map_or(tile, |&number| Tile::from_number(number));
                }
                self.run_from(x as isize, y as isize)[0] = picture.palette.flat(tile).0;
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

/// The rows of a character's picture. One that the font lacks has none.
fn glyph(character: char) -> impl Iterator<Item = &'static str> {
    let band = 1 + CHARACTER_HEIGHT as usize;
    let mut names = FONT.lines().enumerate().step_by(band);
    let found = names.find_map(|(line, names)| Some((line, names.find(character)?)));
    found.filter(|_| character != ' ').into_iter().flat_map(move |(line, start)| {
        let rows = FONT.lines().skip(line + 1).take(band - 1);
        rows.map(move |row| &row[start..][..CHARACTER_WIDTH as usize - 1])
    })
}

/// A cell of `size` pixels a side, row by row.
fn rasterise(polygons: &[Polygon], size: usize) -> Vec<[u8; 3]> {
    let pixel = |index: usize| {
        let mut sum = [0; 3];
        for sample in 0..SAMPLES * SAMPLES {
            let point = [(index % size, sample % SAMPLES), (index / size, sample / SAMPLES)].map(
                |(pixel, part)| ((pixel * SAMPLES + part) as f32 + 0.5) / (size * SAMPLES) as f32,
            );
            let front = polygons.iter().rfind(|polygon| polygon.contains(point));
            let Rgb(channels) = front.map_or(Rgb::BOARD, |polygon| polygon.fill);
            sum.iter_mut().zip(channels).for_each(|(sum, channel)| *sum += usize::from(channel));
        }
        sum.map(|sum| (sum / (SAMPLES * SAMPLES)) as u8)
    };
    (0..size * size).map(pixel).collect()
}
