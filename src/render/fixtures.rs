//! What walls, portals and the other fixtures of a level look like.

use serde::Serialize;

use super::palette::Palette;
use super::rgb::Rgb;
use super::skin::Skin;
use super::sprite::{Polygon, rectangle, shrunk};
use crate::board::Cell;
use crate::rules::{Fixtures, Portal};

/// A mark that lies over the tile of a cell.
#[derive(Serialize)]
pub(super) struct Overlay {
    pub cell: Cell,
    pub sprite: Vec<Polygon>,
    /// What a key says of all marks like it.
    #[serde(skip)]
    pub meaning: &'static str,
}

/// Entrances and exits are marked only if the level lists them.
pub(super) fn overlays(fixtures: &Fixtures, palette: &Palette) -> Vec<Overlay> {
    let (inks, mut overlays) = (palette.inks, Vec::new());
    let mut add = |cell, meaning, sprite| overlays.push(Overlay { cell, sprite, meaning });
    let filled = |points, fill| Polygon { points, fill };
    for belt in &fixtures.belts {
        for (&cell, &next) in belt.iter().zip(belt.iter().cycle().skip(1)) {
            let way = |from: Cell, to: Cell| {
                [to.column as f32 - from.column as f32, to.row as f32 - from.row as f32]
            };
            let is_step = |way: &[f32; 2]| way[0].abs() + way[1].abs() == 1.0;
            // Where a belt jumps back to its start, it keeps its direction.
            let before = belt.iter().zip(&belt[1..]).find(|&(_, &to)| to == cell);
            let ways = [Some(way(cell, next)), before.map(|(&from, _)| way(from, cell))];
            let way = ways.into_iter().flatten().find(is_step).unwrap_or([1.0, 0.0]);
            let rails =
                [-0.47, 0.47].map(|side| turned(rectangle(0.5, 0.5 + side, 1.0, 0.05), way));
            let rails = rails.into_iter().map(|rail| filled(rail, inks.faint));
            let sprite = rails.chain(pointer(0.86, way, inks.text)).collect();
            add(cell, "Belt: its tiles move on by one after each swap", sprite);
        }
    }
    for &cell in fixtures.entrances.iter().flatten() {
        add(cell, "Entrance: new candies come in here", pointer(0.02, DOWN, inks.text).into());
    }
    for &cell in fixtures.exits.iter().flatten() {
        add(cell, "Exit: ingredients leave here", pointer(0.84, DOWN, inks.nut).into());
    }
    for (&Portal { from, to }, &hue) in fixtures.portals.iter().zip(inks.hues.iter().cycle()) {
        let meaning = "Portal: what falls onto a bar comes out under the other of its colour";
        for (cell, y) in [(from, 0.95), (to, 0.05)] {
            let [edge, bar] =
                [(0.86, 0.1), (0.8, 0.06)].map(|(width, height)| rectangle(0.5, y, width, height));
            add(cell, meaning, vec![filled(edge, inks.text), filled(bar, Rgb::hex(hue))]);
        }
    }
    for wall in &fixtures.walls {
        let [first, second] = wall.cells();
        let way = if first.row == second.row { [1.0, 0.0] } else { DOWN };
        let bar = turned(rectangle(1.0, 0.5, 0.12, 1.0), way);
        add(first, "Wall: no swap and no fall crosses it", vec![filled(bar, inks.wall)]);
    }
    for (number, cannon) in fixtures.cannons.iter().enumerate() {
        let before = fixtures.cannons[..number].iter().filter(|it| it.cell == cannon.cell).count();
        let small = |Polygon { points, fill }| {
            let offset = [0.33 * (before % 3) as f32 - 0.33, -0.33];
            let moved =
                shrunk(points, 0.32).into_iter().map(|[x, y]| [x + offset[0], y + offset[1]]);
            Polygon { points: moved.collect(), fill }
        };
        let barrel = [(1.06, inks.text), (0.92, inks.board)]
            .map(|(side, fill)| filled(rectangle(0.5, 0.5, side, side), fill));
        let sprite = barrel.into_iter().chain(Skin::Candies.look(cannon.tile).sprite(palette));
        add(
            cannon.cell,
            "Cannon: it drops the tile that it shows, in place of a candy",
            sprite.map(small).collect(),
        );
    }
    overlays
}

const DOWN: [f32; 2] = [0.0, 1.0];

/// A shape that points to the right, turned about the middle of its cell to point this way.
fn turned(points: Vec<[f32; 2]>, [right, down]: [f32; 2]) -> Vec<[f32; 2]> {
    let turn = |[x, y]: [f32; 2]| {
        let [x, y] = [x - 0.5, y - 0.5];
        [0.5 + x * right - y * down, 0.5 + x * down + y * right]
    };
    points.into_iter().map(turn).collect()
}

/// A small triangle with a dark edge, whose base is so far along a cell.
fn pointer(base: f32, way: [f32; 2], fill: Rgb) -> [Polygon; 2] {
    [(0.02, Rgb::DARK), (0.0, fill)].map(|(edge, fill)| {
        let (back, aside) = (base - edge, 0.13 + 2.0 * edge);
        let points = vec![[back, 0.5 - aside], [base + 0.13 + edge, 0.5], [back, 0.5 + aside]];
        Polygon { points: turned(points, way), fill }
    })
}
