//! Naming the parts of a reduction board, without one name covering another.

use super::Window;
use super::palette::Rgb;
use super::scene::{Area, Mark, Scene, Text};
use crate::board::Cell;
use crate::reduction::{Landmark, LandmarkKind};

/// Each kind of part with its name and hue, in the order in which labels claim their places.
const KINDS: [(LandmarkKind, &str, Rgb); 5] = [
    (LandmarkKind::LemonSquare, "lemon square", Rgb::hex(0xffe234)),
    (LandmarkKind::Variable, "variable", Rgb::hex(0x6cc8ff)),
    (LandmarkKind::Wire, "wire", Rgb::hex(0x8de8ad)),
    (LandmarkKind::Clause, "clause", Rgb::hex(0xff8ccb)),
    (LandmarkKind::Tap, "tap", Rgb::hex(0xffa552)),
];

/// With more taps than this in view, their labels would hide the wires. The key names them.
const MAX_LABELLED_TAPS: usize = 40;
/// The height of the end of a wire that its label points at.
const WIRE_END_ROWS: usize = 20;

pub(super) fn hue(kind: LandmarkKind) -> Rgb {
    KINDS.iter().find(|listed| listed.0 == kind).map_or(Rgb::WHITE, |listed| listed.2)
}

/// The cells that a landmark's label may point at, best first. A wire's rectangle is mostly other
/// things, so a wire is labelled at one end.
pub(super) fn anchors(landmark: &Landmark) -> Vec<Window> {
    let Landmark { top_left, bottom_right, .. } = *landmark;
    if landmark.kind != LandmarkKind::Wire {
        return vec![Window::spanning(top_left, bottom_right)];
    }
    let end = Cell::new((bottom_right.row + 1).saturating_sub(WIRE_END_ROWS), bottom_right.column);
    vec![Window::spanning(end, bottom_right), Window { top_left, rows: 2, columns: 1 }]
}

/// Frames and labels the landmarks in view, and adds a key.
pub(super) fn add(scene: &mut Scene) {
    let picture = scene.picture;
    let scale = scene.text_scale;
    let board = scene.area_of(picture.window);
    let mut key = [0, board.bottom() + 12 * scale];
    let mut parts = Vec::new();
    for (kind, name, hue) in KINDS {
        let before = parts.len();
        for landmark in picture.landmarks.iter().filter(|landmark| landmark.kind == kind) {
            let in_view = anchors(landmark).iter().find_map(|cells| cells.overlap(picture.window));
            parts.extend(in_view.map(|cells| (landmark, scene.area_of(cells))));
        }
        if parts.len() > before {
            let text = Text::new(name, scale);
            let width = text.area.width;
            scene.add(Mark::Text(text.centred_on([key[0] + width / 2, key[1]]), hue));
            key[0] += width + 14 * scale;
        }
    }
    for &(landmark, area) in parts.iter().filter(|part| part.0.kind != LandmarkKind::Wire) {
        let gap = if landmark.kind == LandmarkKind::LemonSquare { 2 } else { 0 };
        scene.add(Mark::Frame(area.grown(gap), scale, hue(landmark.kind)));
    }

    let taps = parts.iter().filter(|part| part.0.kind == LandmarkKind::Tap).count();
    let is_squeezed = scene.down.pixels < 2 * picture.window.rows;
    let mut taken: Vec<Area> = Vec::new();
    for &(landmark, area) in &parts {
        let name = match landmark.kind {
            LandmarkKind::Tap if taps > MAX_LABELLED_TAPS => continue,
            LandmarkKind::Tap if scene.shape_size.is_none() => "tap",
            _ => &landmark.label,
        };
        // Crowded clauses get small labels, set beyond the verdict wire that runs beside them.
        let is_crowded = landmark.kind == LandmarkKind::Clause && is_squeezed;
        let (scale, clearance) = if is_crowded { (1, 4 * area.width) } else { (scale, 0) };
        let text = Text::new(name, scale);
        let size = text.area.grown(scale);
        let prefers_left = landmark.kind == LandmarkKind::Variable;
        let is_free = |place: &Area| {
            let covers_part = || {
                let mut framed = parts.iter().filter(|part| part.0.kind != LandmarkKind::Wire);
                framed.any(|part| part.1.meets(*place))
            };
            let line = leader(area, *place, scale);
            let hits_label = taken.iter().any(|other| other.meets(*place) || other.meets(line));
            // Left of the board are the row numbers, and left of a squeezed clause or wire, wires.
            let may_go_left = place.x >= 0 && (prefers_left || !is_squeezed);
            (place.x > area.x || may_go_left) && !hits_label && !covers_part()
        };

        let cleared = Area { width: area.width + clearance, ..area };
        let Some(place) = places(cleared, size, scale, prefers_left).find(is_free) else {
            continue;
        };
        let line = leader(area, place, scale);
        taken.extend([place, line]);
        scene.add(Mark::Fill(line, hue(landmark.kind)));
        scene.add(Mark::Fill(place, Rgb::PAGE));
        scene.add(Mark::Text(text.centred_on(place.centre()), hue(landmark.kind)));
    }
}

/// Places for a label of this size that are level with `part`, nearest first.
fn places(part: Area, size: Area, scale: isize, prefers_left: bool) -> impl Iterator<Item = Area> {
    let y = part.centre()[1] - size.height / 2;
    (0..12).flat_map(move |step| {
        let gap = (5 + 10 * step) * scale;
        let (left, right) = (part.x - gap - size.width, part.right() + gap);
        if prefers_left { [left, right] } else { [right, left] }.map(|x| Area { x, y, ..size })
    })
}

/// The line from a part to its label.
fn leader(part: Area, label: Area, scale: isize) -> Area {
    let (x, end) = (part.right().min(label.right()), part.x.max(label.x));
    Area { x, y: part.centre()[1] - scale / 2, width: end - x, height: scale }
}
