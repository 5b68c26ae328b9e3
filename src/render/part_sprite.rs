//! What a part looks like. A level's own is drawn from its properties.

use super::palette::Palette;
use super::rgb::Rgb;
use super::sprite::{Look, Polygon, radial, rectangle, ring, shape, shrunk, stroke};
use crate::board::{Colour, Part};

/// The bars of each digit, as on a clock: the top, the two on the right, the bottom, the two on the
/// left from below, and the middle, from the lowest bit.
const DIGITS: [u8; 10] = [0x3f, 0x06, 0x5b, 0x4f, 0x66, 0x6d, 0x7d, 0x07, 0x7f, 0x6f];

/// The one colour that stands for a part.
pub(super) fn ink(part: Part, layers: u8, palette: &Palette) -> Rgb {
    let inks = palette.inks;
    match part {
        Part::BLOCKER if layers > 1 => inks.icing,
        Part::BLOCKER | Part::LOCK | Part::SWIRL => inks.faint,
        Part::CHOCOLATE | Part::FOUNTAIN => inks.chocolate,
        Part::INGREDIENT | Part::WAFFLE => inks.nut,
        Part::MARMALADE => inks.marmalade,
        Part::TIME_BOMB => inks.text,
        _ => Rgb::hex(inks.hues[usize::from(part.code) % inks.hues.len()]).over(inks.faint, 0.55),
    }
}

/// What is drawn over the candy, if any, of a tile of `part`.
pub(super) fn sprite(look: Look, part: Part, count: u8, palette: &Palette) -> Vec<Polygon> {
    let (inks, ink) = (palette.inks, ink(part, count, palette));
    // What fills a square must be smaller to fit another shape.
    let fitted = |points, fill| Polygon {
        points: if look.skin.is_square() { points } else { shrunk(points, 0.72) },
        fill,
    };
    let filled = |points, fill| Polygon { points, fill };
    let frame = filled(ring(look.outline(0.94), look.outline(0.8)), ink);
    let disc = |radius| radial(24, &[radius], 0.0);
    let mut polygons = match part {
        Part::BLOCKER if count == 1 => {
            vec![
                filled(look.outline(0.94), ink),
                fitted(radial(8, &[0.5, 0.06], 0.125), inks.board),
            ]
        }
        Part::BLOCKER => vec![filled(look.outline(0.94), ink)],
        Part::CHOCOLATE => {
            let squares = [[0.27, 0.27], [0.73, 0.27], [0.27, 0.73], [0.73, 0.73]];
            squares.map(|[x, y]| fitted(rectangle(x, y, 0.42, 0.42), ink)).into()
        }
        Part::FOUNTAIN => vec![
            filled(look.outline(0.94), ink),
            filled(ring(disc(0.38), disc(0.3)), inks.nut),
            filled(radial(12, &[0.24, 0.08], 0.0), inks.nut),
        ],
        Part::INGREDIENT => vec![filled(disc(0.44), ink), filled(arrow(), Rgb::DARK)],
        Part::LOCK => {
            let straps = [[[0.1, 0.1], [0.9, 0.9]], [[0.9, 0.1], [0.1, 0.9]]];
            let straps = straps.map(|[from, to]| fitted(stroke(from, to, 0.08), ink));
            straps.into_iter().chain([frame]).collect()
        }
        Part::MARMALADE => vec![frame, filled(ring(look.outline(0.84), disc(0.4)), ink)],
        Part::SWIRL => {
            let radii: Vec<f32> = (0..16u8).map(|step| 0.06 + f32::from(step) * 0.01).collect();
            let outer: Vec<f32> = radii.iter().map(|radius| radius + 0.16).collect();
            let spiral = [radial(16, &radii, 0.0), radial(16, &outer, 0.0)].concat();
            let turns =
                spiral.windows(2).map(|ends| filled(stroke(ends[0], ends[1], 0.07), Rgb::DARK));
            [filled(disc(0.45), ink)].into_iter().chain(turns).collect()
        }
        Part::WAFFLE => {
            let lines = [0.39, 0.61]
                .map(|at| [rectangle(at, 0.5, 0.03, 0.8), rectangle(0.5, at, 0.8, 0.03)]);
            let lines = lines.into_iter().flatten().map(|line| filled(line, inks.chocolate));
            [filled(radial(8, &[0.47], 0.0625), ink)].into_iter().chain(lines).collect()
        }
        Part::TIME_BOMB => vec![filled(ring(disc(0.48), disc(0.42)), ink)],
        _ if part.is_cover() => vec![frame],
        _ if part.matches => vec![filled(ring(disc(0.48), disc(0.39)), ink)],
        _ => {
            let body = if part.falls { disc(0.46) } else { look.outline(0.94) };
            let emblem =
                Colour::new(part.code.into()).map_or(Vec::new(), |it| shrunk(shape(it), 0.5));
            vec![filled(body, ink), filled(if part.leaves { arrow() } else { emblem }, Rgb::WHITE)]
        }
    };
    if part.counts_down {
        polygons.push(filled(disc(0.26), Rgb::DARK));
        polygons.extend(number(count).map(|bar| filled(bar, Rgb::WHITE)));
    } else if count > 1 {
        // The layers are counted in pips, as on a die.
        let (corners, layers) =
            ([[0.28, 0.28], [0.72, 0.72], [0.72, 0.28], [0.28, 0.72]], usize::from(count));
        let pips = corners.iter().take(layers / 2 * 2).chain(&[[0.5, 0.5]][..layers % 2]);
        let pip = if part == Part::BLOCKER { inks.board } else { Rgb::DARK };
        polygons.extend(pips.map(|&[x, y]| fitted(rectangle(x, y, 0.17, 0.17), pip)));
    }
    polygons
}

fn arrow() -> Vec<[f32; 2]> {
    vec![[0.42, 0.22], [0.58, 0.22], [0.58, 0.5], [0.73, 0.5], [0.5, 0.8], [0.27, 0.5], [0.42, 0.5]]
}

/// The bars of a number of up to two digits, in the middle of a cell.
fn number(number: u8) -> impl Iterator<Item = Vec<[f32; 2]>> {
    let digits = if number < 10 {
        vec![(number, 0.5)]
    } else {
        vec![(number / 10 % 10, 0.4), (number % 10, 0.6)]
    };
    digits.into_iter().flat_map(|(digit, x)| {
        let across = |y| rectangle(x, y, 0.16, 0.045);
        let down = |side: f32, y| rectangle(x + side * 0.058, y, 0.045, 0.17);
        let bars = [
            across(0.37),
            down(1.0, 0.435),
            down(1.0, 0.565),
            across(0.63),
            down(-1.0, 0.565),
            down(-1.0, 0.435),
            across(0.5),
        ];
        (0..)
            .zip(bars)
            .filter(move |(bit, _)| DIGITS[usize::from(digit)] >> bit & 1 == 1)
            .map(|(_, bar)| bar)
    })
}
