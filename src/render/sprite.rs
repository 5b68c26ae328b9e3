//! What a tile looks like, as polygons that SVG, PNG and the replay page all draw.

use std::f32::consts::TAU;

use serde::Serialize;

use super::palette::{Palette, Tone};
use super::part_sprite;
use super::rgb::Rgb;
use super::skin::Skin;
use crate::board::{Board, Cell, Colour, Special, Tile};

/// There is one more shape than there are hues, so a pair repeats only after 132 colours.
pub(super) const SHAPES: u16 = 12;
/// The size of a fixed tile whose floor has something to show, which it would otherwise hide.
pub(super) const INSET: f32 = 0.7;
const HEAT: Rgb = Rgb::hex(0xff4a1f);

/// A filled polygon in a cell that spans 0 to 1 each way, with y downward.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Polygon {
    pub points: Vec<[f32; 2]>,
    pub fill: Rgb,
}

/// All that decides how a tile is drawn.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Look {
    pub skin: Skin,
    pub tile: Tile,
    /// Whether a wide piece goes on to the left of this cell, and to the right.
    pub joins: [bool; 2],
    /// Whether the coming step moves or clears it. Then it is outlined, and never dimmed.
    pub is_marked: bool,
    pub tone: Tone,
}

impl Skin {
    /// A tile by itself.
    pub fn look(self, tile: Tile) -> Look {
        Look { skin: self, tile, joins: [false; 2], is_marked: false, tone: Tone::Filler }
    }

    /// A tile in its place on a board.
    pub fn look_at(self, board: &Board, cell: Cell) -> Look {
        let look = self.look(board.get(cell));
        let (Self::Blocks, Tile::Candy(colour)) = (self, look.tile) else { return look };
        // A row is read from the left, so pieces of one width may lie end to end.
        let is_alike = |&column: &usize| board.get(Cell { column, ..cell }) == look.tile;
        let width = usize::from(colour.number());
        let offset = (0..cell.column).rev().take_while(is_alike).count() % width;
        Look { joins: [offset > 0, offset + 1 < width], ..look }
    }
}

impl Look {
    /// The polygons of the tile, from the back to the front.
    pub fn sprite(self, palette: &Palette) -> Vec<Polygon> {
        if !self.is_marked {
            return sprite(self, palette);
        }
        let points = ring(self.outline(1.0), self.outline(0.88));
        let frame = Polygon { points, fill: palette.inks.text };
        [sprite(Self { tone: Tone::Full, ..self }, palette), vec![frame]].concat()
    }

    /// The shape of the cell, at a share of its size.
    pub fn outline(self, share: f32) -> Vec<[f32; 2]> {
        match self.skin {
            Skin::Candies => rectangle(0.5, 0.5, share, share),
            Skin::Hexagons => radial(6, &[0.577 * share], 0.25),
            Skin::Bubbles => radial(32, &[0.5 * share], 0.0),
            Skin::Blocks => {
                // The cells of a piece overlap a little, or a seam would show.
                let [left, right] = self.joins.map(|joins| if joins { 0.54 } else { share / 2.0 });
                rectangle(0.5 + (right - left) / 2.0, 0.5, left + right, share)
            }
        }
    }

    fn candy(self, colour: Colour, palette: &Palette) -> Vec<Polygon> {
        let fill = palette.hue(colour, self.tone);
        let body = |share| Polygon { points: self.outline(share), fill };
        match self.skin {
            Skin::Candies => vec![Polygon { points: shape(colour), fill }],
            Skin::Blocks => vec![body(0.84)],
            Skin::Hexagons | Skin::Bubbles => {
                let points = shrunk(shape(colour), 0.55);
                vec![body(0.88), Polygon { points, fill: fill.over(palette.inks.page, 0.4) }]
            }
        }
    }
}

fn sprite(look: Look, palette: &Palette) -> Vec<Polygon> {
    let (inks, filled) = (palette.inks, |points, fill| Polygon { points, fill });
    let candy = |colour| look.candy(colour, palette);
    // A dark edge keeps a white mark visible on a pale candy.
    let bar = |x: f32, y: f32, width: f32, height: f32| {
        let edge = rectangle(x, y, width + 0.05, height + 0.05);
        [filled(edge, Rgb::DARK), filled(rectangle(x, y, width, height), Rgb::WHITE)]
    };
    match look.tile {
        Tile::Empty | Tile::Vacant => Vec::new(),
        Tile::Candy(colour) => candy(colour),
        Tile::Special(colour, special) => {
            let marks = match special {
                Special::StripedRow => {
                    [bar(0.5, 0.4, 0.8, 0.06), bar(0.5, 0.6, 0.8, 0.06)].concat()
                }
                Special::StripedColumn => {
                    [bar(0.4, 0.5, 0.06, 0.8), bar(0.6, 0.5, 0.06, 0.8)].concat()
                }
                Special::StripedRising | Special::StripedFalling => {
                    let rise = if special == Special::StripedRising { 0.58 } else { -0.58 };
                    let mut bars = [bar(0.5, 0.4, 0.7, 0.06), bar(0.5, 0.6, 0.7, 0.06)].concat();
                    for point in bars.iter_mut().flat_map(|bar| &mut bar.points) {
                        point[1] -= rise * (point[0] - 0.5);
                    }
                    bars
                }
                Special::Bomb => vec![
                    filled(radial(24, &[0.22], 0.0), Rgb::DARK),
                    filled(radial(16, &[0.19, 0.08], 0.0), Rgb::WHITE),
                ],
            };
            [candy(colour), marks].concat()
        }
        Tile::ColourBomb => {
            let rim = radial(24, &[0.36], 0.0);
            let wedge = |(index, colour): (usize, Colour)| {
                let arc = rim.iter().cycle().skip(4 * index).take(5).copied();
                filled(arc.chain([[0.5, 0.5]]).collect(), palette.hue(colour, look.tone))
            };
            let wedges = (1..=6).flat_map(Colour::new).enumerate().map(wedge);
            [filled(radial(24, &[0.42], 0.0), inks.text)].into_iter().chain(wedges).collect()
        }
        Tile::Part { part, count, candy } => {
            let held = candy.map(|candy| sprite(Look { tile: candy.tile(), ..look }, palette));
            [held.unwrap_or_default(), part_sprite::sprite(look, part, count, palette)].concat()
        }
        Tile::Hole if look.skin.is_square() => vec![filled(look.outline(1.0), inks.page)],
        Tile::Hole => Vec::new(),
    }
}

/// What lies behind the tile of a cell that is no hole.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Floor {
    /// So many layers.
    Jelly(u8),
    /// In a heat map, so many per cent.
    Heat(u8),
}

impl Floor {
    pub fn is_bare(self) -> bool {
        matches!(self, Self::Jelly(0) | Self::Heat(0))
    }

    pub fn sprite(self, skin: Skin, palette: &Palette) -> Vec<Polygon> {
        let inks = palette.inks;
        let mut sheets = Vec::from_iter((!skin.is_square()).then_some((0.94, inks.socket)));
        match self {
            Self::Jelly(layers) => {
                sheets.extend([1.0, 0.86].into_iter().zip(inks.jelly).take(layers.into()));
            }
            Self::Heat(percent) => {
                // The root makes a few per cent visible.
                sheets.push((0.96, HEAT.over(inks.socket, (f32::from(percent) / 100.0).sqrt())));
            }
        }
        let sheet = |(share, fill)| Polygon { points: skin.look(Tile::Empty).outline(share), fill };
        sheets.into_iter().map(sheet).collect()
    }
}

pub(super) fn shape_name(colour: Colour) -> &'static str {
    const NAMES: [&str; SHAPES as usize] = [
        "circle", "square", "triangle", "diamond", "plus", "star", "hexagon", "wedge", "pentagon",
        "cross", "bar", "burst",
    ];
    NAMES[usize::from((colour.number() - 1) % SHAPES)]
}

pub(super) fn shape(colour: Colour) -> Vec<[f32; 2]> {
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
pub(super) fn radial(corners: u8, radii: &[f32], start: f32) -> Vec<[f32; 2]> {
    let corner = |(index, radius): (u8, &f32)| {
        let (sine, cosine) = (TAU * (start + f32::from(index) / f32::from(corners))).sin_cos();
        // Rounding hides the last bit, in which maths libraries differ.
        [sine, -cosine].map(|part| (500.0 + 1000.0 * radius * part).round() / 1000.0)
    };
    (0..corners).zip(radii.iter().cycle()).map(corner).collect()
}

pub(super) fn shrunk(points: Vec<[f32; 2]>, share: f32) -> Vec<[f32; 2]> {
    points.into_iter().map(|point| point.map(|part| 0.5 + (part - 0.5) * share)).collect()
}

/// What lies between two outlines, as one polygon: round the outer, and back round the inner.
pub(super) fn ring(outer: Vec<[f32; 2]>, inner: Vec<[f32; 2]>) -> Vec<[f32; 2]> {
    let seam = [outer[0], inner[0]];
    outer.into_iter().chain(seam).chain(inner.into_iter().rev()).collect()
}

/// A straight line of this width.
pub(super) fn stroke(from: [f32; 2], to: [f32; 2], width: f32) -> Vec<[f32; 2]> {
    let [right, down] = [to[0] - from[0], to[1] - from[1]];
    let share = width / 2.0 / (right * right + down * down).sqrt().max(f32::EPSILON);
    let beside =
        |([x, y], side): ([f32; 2], f32)| [x - side * share * down, y + side * share * right];
    [(from, -1.0), (to, -1.0), (to, 1.0), (from, 1.0)].map(beside).into()
}

/// The rectangle centred on `x`, `y`.
pub(super) fn rectangle(x: f32, y: f32, width: f32, height: f32) -> Vec<[f32; 2]> {
    let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
    corners.map(|[across, down]| [x + across * width, y + down * height]).into()
}
