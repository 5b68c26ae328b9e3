//! What a tile looks like, as polygons that SVG, PNG and the replay page all draw.

use std::f32::consts::TAU;

use serde::Serialize;

use super::palette::{Palette, Rgb};
use crate::board::{Colour, Special, Tile};

/// There is one more shape than there are hues, so a pair repeats only after 132 colours.
pub(super) const SHAPES: u16 = 12;

/// A filled polygon in a cell that spans 0 to 1 each way, with y downward.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Polygon {
    pub points: Vec<[f32; 2]>,
    pub fill: Rgb,
}

/// All that decides how a cell is drawn.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Look {
    pub tile: Tile,
    /// The layers of jelly behind the tile.
    pub jelly: u8,
    /// Whether the coming step moves or clears it. Then it is outlined, and never dimmed.
    pub is_marked: bool,
}

impl Look {
    pub fn of(tile: Tile) -> Self {
        Self { tile, jelly: 0, is_marked: false }
    }

    /// The polygons of the cell, from the back to the front.
    pub fn sprite(self, palette: &Palette) -> Vec<Polygon> {
        if !self.is_marked {
            return [jelly(self.jelly), sprite(self.tile, palette)].concat();
        }
        let [outer, inner] = [1.0, 0.88].map(|side| rectangle(0.5, 0.5, side, side));
        let outline = Polygon { points: ring(outer, inner), fill: Rgb::WHITE };
        [jelly(self.jelly), sprite(self.tile, &palette.dimmed(false)), vec![outline]].concat()
    }
}

/// The polygons of `tile`, from the back to the front.
fn sprite(tile: Tile, palette: &Palette) -> Vec<Polygon> {
    let filled = |points, fill| Polygon { points, fill };
    let candy = |colour| filled(shape(colour), palette.hue(colour));
    // A dark edge keeps a white mark visible on a pale candy.
    let bar = |x: f32, y: f32, width: f32, height: f32| {
        let edge = rectangle(x, y, width + 0.05, height + 0.05);
        [filled(edge, Rgb::PAGE), filled(rectangle(x, y, width, height), Rgb::WHITE)]
    };
    match tile {
        Tile::Empty => Vec::new(),
        Tile::Candy(colour) => vec![candy(colour)],
        Tile::Special(colour, special) => {
            let marks = match special {
                Special::StripedRow => {
                    [bar(0.5, 0.4, 0.8, 0.06), bar(0.5, 0.6, 0.8, 0.06)].concat()
                }
                Special::StripedColumn => {
                    [bar(0.4, 0.5, 0.06, 0.8), bar(0.6, 0.5, 0.06, 0.8)].concat()
                }
                Special::Bomb => vec![
                    filled(radial(24, &[0.22], 0.0), Rgb::PAGE),
                    filled(radial(16, &[0.19, 0.08], 0.0), Rgb::WHITE),
                ],
            };
            [vec![candy(colour)], marks].concat()
        }
        Tile::ColourBomb => {
            let rim = radial(24, &[0.36], 0.0);
            let wedge = |(index, colour): (usize, Colour)| {
                let arc = rim.iter().cycle().skip(4 * index).take(5).copied();
                filled(arc.chain([[0.5, 0.5]]).collect(), palette.hue(colour))
            };
            let wedges = (1..=6).flat_map(Colour::new).enumerate().map(wedge);
            [filled(radial(24, &[0.42], 0.0), Rgb::WHITE)].into_iter().chain(wedges).collect()
        }
        Tile::Blocker => vec![
            filled(rectangle(0.5, 0.5, 0.94, 0.94), Rgb::FAINT),
            filled(radial(8, &[0.5, 0.06], 0.125), Rgb::BOARD),
        ],
        Tile::Layered(layers) => {
            // The layers are counted in pips, as on a die.
            let corners = [[0.28, 0.28], [0.72, 0.72], [0.72, 0.28], [0.28, 0.72]];
            let layers = layers as usize;
            let pips = corners[..layers / 2 * 2].iter().chain(&[[0.5, 0.5]][..layers % 2]);
            let pips = pips.map(|&[x, y]| filled(rectangle(x, y, 0.17, 0.17), Rgb::BOARD));
            [filled(rectangle(0.5, 0.5, 0.94, 0.94), Rgb::ICING)].into_iter().chain(pips).collect()
        }
        Tile::Chocolate => {
            let squares = [[0.27, 0.27], [0.73, 0.27], [0.27, 0.73], [0.73, 0.73]];
            squares.map(|[x, y]| filled(rectangle(x, y, 0.42, 0.42), Rgb::CHOCOLATE)).into()
        }
        Tile::Ingredient => {
            let arrow = [
                [0.42, 0.22],
                [0.58, 0.22],
                [0.58, 0.5],
                [0.73, 0.5],
                [0.5, 0.8],
                [0.27, 0.5],
                [0.42, 0.5],
            ];
            vec![filled(radial(24, &[0.44], 0.0), Rgb::NUT), filled(arrow.into(), Rgb::PAGE)]
        }
        Tile::Locked(colour) => {
            let frame = ring(rectangle(0.5, 0.5, 0.94, 0.94), rectangle(0.5, 0.5, 0.8, 0.8));
            let straps = [[[0.1, 0.1], [0.9, 0.9]], [[0.9, 0.1], [0.1, 0.9]]];
            let bars = straps.map(|[from, to]| stroke(from, to, 0.08)).into_iter().chain([frame]);
            [candy(colour)].into_iter().chain(bars.map(|bar| filled(bar, Rgb::FAINT))).collect()
        }
        Tile::Hole => vec![filled(rectangle(0.5, 0.5, 1.0, 1.0), Rgb::PAGE)],
    }
}

/// What lies behind the tile of a cell that has so many layers of jelly.
pub(super) fn jelly(layers: u8) -> Vec<Polygon> {
    let sheets = [(1.0, Rgb::JELLY), (0.86, Rgb::DEEP_JELLY)];
    let sheet =
        |&(side, fill): &(f32, Rgb)| Polygon { points: rectangle(0.5, 0.5, side, side), fill };
    sheets.iter().take(layers.into()).map(sheet).collect()
}

pub(super) fn shape_name(colour: Colour) -> &'static str {
    const NAMES: [&str; SHAPES as usize] = [
        "circle", "square", "triangle", "diamond", "plus", "star", "hexagon", "wedge", "pentagon",
        "cross", "bar", "burst",
    ];
    NAMES[usize::from((colour.number() - 1) % SHAPES)]
}

fn shape(colour: Colour) -> Vec<[f32; 2]> {
    let lowered = |points: Vec<[f32; 2]>, by| points.iter().map(|&[x, y]| [x, y + by]).collect();
    match (colour.number() - 1) % SHAPES {
        0 => radial(32, &[0.38], 0.0),
        1 => rectangle(0.5, 0.5, 0.66, 0.66),
        2 => lowered(radial(3, &[0.48], 0.0), 0.11),
        3 => radial(4, &[0.44], 0.0),
        4 => radial(12, &[0.43, 0.43, 0.21], -1.0 / 24.0),
        5 => lowered(radial(10, &[0.47, 0.23], 0.0), 0.03),
        6 => radial(6, &[0.42], 0.25),
        7 => lowered(radial(3, &[0.48], 0.5), -0.11),
        8 => lowered(radial(5, &[0.42], 0.0), 0.03),
        9 => radial(8, &[0.54, 0.2], 0.125),
        10 => rectangle(0.5, 0.5, 0.84, 0.42),
        _ => radial(16, &[0.45, 0.28], 0.0),
    }
}

/// Corners evenly spaced round the centre, at each of `radii` in turn, from `start` turns past noon.
fn radial(corners: u8, radii: &[f32], start: f32) -> Vec<[f32; 2]> {
    let corner = |(index, radius): (u8, &f32)| {
        let (sine, cosine) = (TAU * (start + f32::from(index) / f32::from(corners))).sin_cos();
        // Rounding hides the last bit, in which maths libraries differ.
        [sine, -cosine].map(|part| (500.0 + 1000.0 * radius * part).round() / 1000.0)
    };
    (0..corners).zip(radii.iter().cycle()).map(corner).collect()
}

/// What lies between two outlines, as one polygon: round the outer, and back round the inner.
fn ring(outer: Vec<[f32; 2]>, inner: Vec<[f32; 2]>) -> Vec<[f32; 2]> {
    let seam = [outer[0], inner[0]];
    outer.into_iter().chain(seam).chain(inner.into_iter().rev()).collect()
}

/// A straight line of this width.
fn stroke(from: [f32; 2], to: [f32; 2], width: f32) -> Vec<[f32; 2]> {
    let [right, down] = [to[0] - from[0], to[1] - from[1]];
    let share = width / 2.0 / (right * right + down * down).sqrt().max(f32::EPSILON);
    let beside =
        |([x, y], side): ([f32; 2], f32)| [x - side * share * down, y + side * share * right];
    [(from, -1.0), (to, -1.0), (to, 1.0), (from, 1.0)].map(beside).into()
}

/// The rectangle centred on `x`, `y`.
fn rectangle(x: f32, y: f32, width: f32, height: f32) -> Vec<[f32; 2]> {
    let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
    corners.map(|[across, down]| [x + across * width, y + down * height]).into()
}
