//! A page's key.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::board::Tile;
use crate::render::fixtures::overlays;
use crate::render::key::{meaning, tile_words};
use crate::render::sprite::{Floor, Look, Polygon, rectangle, ring};
use crate::render::trail::arrows;
use crate::render::{Picture, Recording, labels};

/// A key names this many colours at most.
const KEY_COLOURS: usize = 24;

/// Each colour that the game shows, one tile of each other kind, the fixtures, the jelly, and the marks.
/// On a formula's board, its parts come first.
pub(super) fn key(picture: &Picture, recording: &Recording) -> Vec<Value> {
    let (spell, palette, skin) = (picture.file.speller(), &picture.palette, recording.skin);
    let entry = |sprite: Vec<Polygon>, words: &str| json!({ "sprite": sprite, "words": words });
    let looks = || recording.codes.keys().copied();
    let colours: BTreeSet<_> = looks().filter_map(|look| look.tile.colour()).collect();
    let (rules, mut key, mut explained) = (&recording.rules, Vec::new(), BTreeSet::<String>::new());
    for part in picture.parts.all.iter().filter(|_| !recording.is_rearranged) {
        let points = ring(rectangle(0.5, 0.5, 0.8, 0.8), rectangle(0.5, 0.5, 0.66, 0.66));
        let frame = || vec![Polygon { points, fill: labels::hue(part.role, palette) }];
        let words = part.role.meaning();
        key.extend(explained.insert(words.into()).then(|| entry(frame(), words)));
    }
    for &colour in colours.iter().take(KEY_COLOURS) {
        let look = skin.look(Tile::Candy(colour));
        let note =
            if palette.is_background(colour) { ", background (brighter in a gadget)" } else { "" };
        let words = format!("{}: {}{note}", spell(look.tile), tile_words(look, palette));
        key.push(entry(look.sprite(palette), &words));
    }
    if colours.len() > KEY_COLOURS {
        let words = format!("{} more colours: point at a cell", colours.len() - KEY_COLOURS);
        key.push(entry(Vec::new(), &words));
    }
    for look in looks().chain(rules.fixtures.cannons.iter().map(|cannon| skin.look(cannon.tile))) {
        let words = meaning(look, &rules.parts).filter(|words| explained.insert(words.clone()));
        key.extend(words.map(|words| entry(look.sprite(palette), &words)));
    }
    for overlay in overlays(&rules.fixtures, palette) {
        let is_new = explained.insert(overlay.meaning.into());
        key.extend(is_new.then(|| entry(overlay.sprite, overlay.meaning)));
    }
    let deepest = recording.jelly.iter().flat_map(|jelly| jelly.0.concat()).max().unwrap_or(0);
    let jellies = ["Jelly: a match on it clears it", "Jelly of two layers"];
    for (layers, words) in (1..=deepest).zip(jellies) {
        key.push(entry(Floor::Jelly(layers).sprite(skin, palette), words));
    }
    let outline = Look { is_marked: true, ..skin.look(Tile::Empty) };
    key.push(entry(outline.sprite(palette), "Outline: the next step moves or clears it"));
    if let Some(trail) = recording.trails.first() {
        let arrow = arrows(&[[[0.1, 0.5], [1.0, 0.5]]], 1.0);
        key.push(entry(arrow, &format!("Arrow: {}", trail.words())));
    }
    if let Some(loaded) = recording.sidelines[0].waiting.first() {
        let words = "Under the board: the shot that is loaded, and a smaller one for the next";
        key.push(entry(skin.look(Tile::Candy(loaded.colour)).sprite(palette), words));
    }
    key
}
