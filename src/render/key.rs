//! Tiles and goals in words.

use super::palette::Palette;
use super::sprite::shape_name;
use crate::board::{Colour, Special, Tile};
use crate::rules::Goal;

/// A colour as it looks, such as "red circle".
fn colour_words(colour: Colour, palette: &Palette) -> String {
    format!("{} {}", palette.name(colour), shape_name(colour))
}

/// What a tile is.
pub(super) fn tile_words(tile: Tile, palette: &Palette) -> String {
    let candy = |colour| colour_words(colour, palette);
    match tile {
        Tile::Empty => "empty".into(),
        Tile::Candy(colour) => candy(colour),
        Tile::Special(colour, Special::Bomb) => format!("{} with a bomb", candy(colour)),
        Tile::Special(colour, _) => format!("striped {}", candy(colour)),
        Tile::ColourBomb => "colour bomb".into(),
        Tile::Blocker => "blocker".into(),
        Tile::Layered(layers) => format!("blocker of {} layers", layers as u8),
        Tile::Chocolate => "chocolate".into(),
        Tile::Ingredient => "ingredient".into(),
        Tile::Locked(colour) => format!("locked {}", candy(colour)),
        Tile::Hole => "hole".into(),
    }
}

/// What a key says of all tiles like this one, if they are more than plain.
pub(super) fn meaning(tile: Tile) -> Option<&'static str> {
    Some(match tile {
        Tile::Empty | Tile::Candy(_) => return None,
        Tile::Special(_, Special::StripedRow) => "Stripes across: clears its row",
        Tile::Special(_, Special::StripedColumn) => "Stripes down: clears its column",
        Tile::Special(_, Special::Bomb) => "Bomb: clears the cells around it",
        Tile::ColourBomb => "Colour bomb: clears the colour that it is swapped with",
        Tile::Blocker => "Blocker: a match beside it removes it",
        Tile::Layered(_) => "Layered blocker: a pip for each match that it takes",
        Tile::Chocolate => "Chocolate: a match beside it removes it, or else it spreads",
        Tile::Ingredient => "Ingredient: it leaves at the bottom",
        Tile::Locked(_) => "Lock: the candy is fixed until a match frees it",
        Tile::Hole => "Hole: no part of the board",
    })
}

/// What a goal counts.
pub(super) fn goal_words(goal: Goal, palette: &Palette) -> String {
    match goal {
        Goal::Score(_) => "Points".into(),
        Goal::Collect { colour, .. } => {
            format!("Colour {colour} ({})", colour_words(colour, palette))
        }
        Goal::ClearBlockers => "Blockers".into(),
        Goal::ClearJelly => "Jelly".into(),
        Goal::ClearChocolate => "Chocolate".into(),
        Goal::Ingredients(_) => "Ingredients".into(),
    }
}
