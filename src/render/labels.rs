//! Naming the parts of a reduction board, without one name covering another.

use super::palette::{Palette, Tone};
use super::rgb::Rgb;
use super::role::Role;
use super::scene::{Area, Mark, Scene, Text};
use super::{Picture, Window};
use crate::Result;

/// The kinds of part, in the order of a theme's hues, and in which labels claim their places.
const KINDS: [&str; 5] = ["lemon", "variable", "wire", "clause", "tap"];

/// With more taps than this in view, their labels would hide the wires. The key names them.
const MAX_LABELLED_TAPS: usize = 40;

pub(super) fn hue(role: Role, palette: &Palette) -> Rgb {
    let place = KINDS.iter().position(|&kind| kind == role.kind());
    place.map_or(palette.inks.text, |place| Rgb::hex(palette.inks.parts[place]))
}

impl<'a> Scene<'a> {
    /// The whole picture, with its labels, notes and margin.
    pub fn of(picture: &'a Picture) -> Result<Self> {
        let mut scene = Self::unlabelled(picture)?;
        if !picture.has_labels {
            return Ok(scene);
        }
        add(&mut scene);
        for note in &picture.notes {
            let mut text = Text::new(note, scene.text_scale);
            text.area.y = scene.bounds.bottom() + 4 * scene.text_scale;
            scene.add(Mark::Text(text, picture.palette.inks.text));
        }
        scene.bounds = scene.bounds.grown(6 * scene.text_scale);
        Ok(scene)
    }
}

/// Frames and labels the parts in view, and adds a key.
fn add(scene: &mut Scene) {
    let picture = scene.picture;
    let scale = scene.text_scale;
    let board = scene.area_of(picture.window);
    let mut key = [0, board.bottom() + 12 * scale];
    let mut parts = Vec::new();
    for (name, hue) in KINDS.into_iter().zip(picture.palette.inks.parts.map(Rgb::hex)) {
        let before = parts.len();
        for part in picture.parts.all.iter().filter(|part| part.role.kind() == name) {
            let in_view = part.anchors().iter().find_map(|cells| cells.overlap(picture.window));
            parts.extend(in_view.map(|cells| (part, scene.area_of(cells))));
        }
        if parts.len() > before {
            let text = Text::new(name, scale);
            let width = text.area.width;
            scene.add(Mark::Text(text.centred_on([key[0] + width / 2, key[1]]), hue));
            key[0] += width + 14 * scale;
        }
    }
    for &(part, area) in parts.iter().filter(|part| !part.0.role.is_wire()) {
        let gap = if part.role == Role::LemonSquare { 2 } else { 0 };
        scene.add(Mark::Frame(area.grown(gap), scale, hue(part.role, &picture.palette)));
    }

    let taps = parts.iter().filter(|part| matches!(part.0.role, Role::Tap(..))).count();
    let is_squeezed = scene.down.pixels < 2 * picture.window.rows;
    let mut taken: Vec<Area> = Vec::new();
    // The part that was asked for has the first choice of place.
    let focus = picture.focus.map(|focus| picture.parts.all[focus].role);
    parts.sort_by_key(|(part, _)| Some(part.role) != focus);
    for &(part, area) in &parts {
        let name = match part.role {
            Role::Tap(..) if taps > MAX_LABELLED_TAPS => continue,
            Role::Tap(..) if scene.shape_size.is_none() => "tap".into(),
            _ => part.label(),
        };
        // Crowded clauses get small labels, set beyond the verdict wire that runs beside them.
        let is_crowded = matches!(part.role, Role::Clause(_)) && is_squeezed;
        let (scale, clearance) = if is_crowded { (1, 4 * area.width) } else { (scale, 0) };
        let text = Text::new(name, scale);
        let size = Area { width: text.area.width + 6 * scale, ..text.area };
        let prefers_left = matches!(part.role, Role::Variable(_) | Role::LemonDrop);
        let is_free = |place: &Area| {
            let covers_part = || {
                let mut framed = parts.iter().filter(|part| !part.0.role.is_wire());
                framed.any(|part| part.1.meets(*place))
            };
            let line = leader(area, *place, scale);
            let hits_label = taken.iter().any(|other| other.meets(*place) || other.meets(line));
            // Left of the board are the row numbers, and left of a squeezed clause or wire, wires.
            let may_go_left = place.x >= 0 && (prefers_left || !is_squeezed);
            (place.x > area.x || may_go_left) && !hits_label && !covers_part()
        };

        let cleared = Area { width: area.width + clearance, ..area };
        let free = || places(cleared, size, scale, prefers_left).filter(is_free);
        let clear = free().find(|&place| !hides_circuit(scene, place));
        // A wire's label needs no line to it, so it can also stand just under the wire's end.
        let under = Area { y: area.bottom() + size.height / 2, height: size.height, ..area };
        let mut lower = places(under, size, scale, false).take(usize::from(part.role.is_wire()));
        let is_clear = |place: &Area| !taken.iter().any(|other| other.meets(*place));
        let found = clear.or_else(|| free().next()).or_else(|| lower.find(is_clear));
        let Some(place) = found else { continue };
        let line = leader(area, place, scale);
        taken.extend([place, line]);
        // A short line before a literal would pass for its sign.
        if !part.role.is_wire() || line.width > 5 * scale {
            scene.add(Mark::Fill(line, hue(part.role, &picture.palette)));
        }
        scene.add(Mark::Fill(place, picture.palette.inks.page));
        scene.add(Mark::Text(text.centred_on(place.centre()), hue(part.role, &picture.palette)));
    }
}

/// Whether a label would cover a candy that is drawn as a shape and is no filler.
fn hides_circuit(scene: &Scene, place: Area) -> bool {
    let picture = scene.picture;
    let shown = scene.shape_size.and_then(|_| scene.cells_under(place));
    shown.into_iter().flat_map(Window::cells).map(|cell| picture.look(cell).0).any(|look| {
        look.is_marked
            || look.tone != Tone::Filler
            || look.tile.colour().is_some_and(|own| !picture.palette.is_background(own))
    })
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
