//! Tiles and goals in words.

use super::palette::Palette;
use super::skin::Skin;
use super::sprite::{Look, shape_name};
use crate::board::{Colour, Part, PartTable, Special, Tile};
use crate::rules::{Gauges, Goal, Item, Rules};

/// A colour as it looks, such as "red circle".
fn colour_words(colour: Colour, skin: Skin, palette: &Palette) -> String {
    let (hue, shape) = (palette.name(colour), shape_name(colour));
    match skin {
        Skin::Candies => format!("{hue} {shape}"),
        Skin::Hexagons => format!("{hue} hexagon with a {shape}"),
        Skin::Bubbles => format!("{hue} bubble with a {shape}"),
        Skin::Blocks => format!("{hue} piece, {colour} wide"),
    }
}

/// What a tile is.
pub(super) fn tile_words(Look { skin, tile, .. }: Look, palette: &Palette) -> String {
    let candy = |colour| colour_words(colour, skin, palette);
    match tile {
        Tile::Empty | Tile::Vacant => "empty".into(),
        Tile::Candy(colour) => candy(colour),
        Tile::Special(colour, Special::Bomb) => format!("{}, with a bomb", candy(colour)),
        Tile::Special(colour, _) => format!("striped {}", candy(colour)),
        Tile::ColourBomb => "colour bomb".into(),
        Tile::Part { part, count, candy } => {
            let count = match count {
                _ if part.counts_down => format!(" at {count}"),
                1 => String::new(),
                layers => format!(" of {layers} layers"),
            };
            let held = candy.map(|candy| tile_words(skin.look(candy.tile()), palette));
            format!("{part}{count}{}", held.map_or(String::new(), |held| format!(" on a {held}")))
        }
        Tile::Hole => "hole".into(),
    }
}

/// What a key says of all tiles like this one, if they are more than plain.
pub(super) fn meaning(Look { skin, tile, .. }: Look, parts: &PartTable) -> Option<String> {
    let words = match tile {
        Tile::Empty | Tile::Vacant | Tile::Candy(_) => return None,
        Tile::Part { part, .. } => return Some(part_meaning(part, parts)),
        Tile::Hole if skin == Skin::Bubbles => return None,
        Tile::Special(_, Special::StripedRow) => "Stripes across: clears its row",
        Tile::Special(_, Special::StripedColumn) => "Stripes down: clears its column",
        Tile::Special(_, Special::StripedRising | Special::StripedFalling) => {
            "Slanted stripes: clears the line along them"
        }
        Tile::Special(_, Special::Bomb) => "Bomb: clears the cells around it",
        Tile::ColourBomb => "Colour bomb: clears the colour that it is swapped with",
        Tile::Hole => "Hole: no part of the board",
    };
    Some(words.into())
}

/// A part's row of the table, in words.
fn part_meaning(part: Part, parts: &PartTable) -> String {
    let hits = [
        ("a match of it", part.matches),
        ("a match beside it", part.is_hit_beside),
        ("a blast", part.is_hit_by_blast),
    ];
    let hits: Vec<_> =
        hits.into_iter().filter_map(|(words, is_so)| is_so.then_some(words)).collect();
    let hits = if hits.is_empty() { "nothing".into() } else { hits.join(" or ") };
    let spreading = part.spreads.and_then(|code| parts.with_code(code));
    let clauses = [
        part.is_cover().then(|| "it holds its candy in place".into()),
        part.falls.then(|| "it falls".into()),
        part.leaves.then(|| "it leaves at an exit".into()),
        (part.can_be_hit() || !part.leaves).then(|| match part.layers {
            1 => format!("{hits} removes it"),
            _ => format!("{hits} takes a layer, and pips count them"),
        }),
        part.stops_stripes.then(|| "it stops a stripe's blast".into()),
        part.counts_down.then(|| "its number falls with each swap, and 0 loses the game".into()),
        spreading.map(|spreading| format!("{spreading} spreads from it")),
    ];
    let clauses: Vec<String> = clauses.into_iter().flatten().collect();
    format!("{}: {}", capitalised(part.name()), clauses.join("; "))
}

fn capitalised(words: &str) -> String {
    let (first, rest) = words.split_at(1);
    first.to_uppercase() + rest
}

/// What a goal counts.
pub(super) fn goal_words(goal: Goal, skin: Skin, palette: &Palette) -> String {
    match goal {
        Goal::Score(_) => "Points".into(),
        Goal::Collect(Item::Colour(colour), _) => {
            format!("Colour {colour} ({})", colour_words(colour, skin, palette))
        }
        Goal::Collect(item, _) => capitalised(&item.words(2)),
        Goal::Clear(part) => capitalised(&part.plural()),
        Goal::ClearJelly => "Jelly".into(),
    }
}

/// What a player sees beside the board, but for the shots that wait.
pub(super) fn gauge_words(gauges: &Gauges, rules: &Rules) -> Option<String> {
    let frenzy = gauges.clock.zip(gauges.multiplier);
    let frenzy = frenzy.map(|(ticks, times)| format!("ticks left: {ticks}, multiplier: {times}"));
    let shots = rules.ceiling.zip(gauges.fired).map(|(every, fired)| every - fired);
    frenzy.or(shots.map(|shots| format!("shots until the ceiling drops: {shots}")))
}
