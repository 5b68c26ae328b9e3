//! What parts do, by their properties: wearing away, counting down and spreading.

use super::{geometry, is_candy};
use crate::Rng;
use crate::board::{Board, Cell, Lattice, Part, Special, Tile};
use crate::rules::Item;

/// What is left of a tile that has been marked.
pub(super) fn worn(tile: Tile) -> Tile {
    match tile {
        Tile::Part { part, count: count @ 2.., candy } if !part.counts_down => {
            Tile::Part { part, count: count - 1, candy }
        }
        Tile::Part { part, candy: Some(candy), .. } if !part.falls => candy.tile(),
        _ => Tile::Empty,
    }
}

pub(super) fn is_one_of(item: Item, tile: Tile) -> bool {
    match (item, tile) {
        (Item::Colour(colour), _) => is_candy(tile) && tile.colour() == Some(colour),
        (Item::Striped, Tile::Special(_, special)) => special != Special::Bomb,
        (Item::Bomb, Tile::Special(_, Special::Bomb)) | (Item::ColourBomb, Tile::ColourBomb) => {
            true
        }
        (Item::Part(wanted), Tile::Part { part, .. }) => part == wanted,
        _ => false,
    }
}

pub(super) fn count_down(board: &mut Board) {
    for (cell, tile) in board.unusual().collect::<Vec<_>>() {
        if let Tile::Part { part, count: count @ 1.., candy } = tile
            && part.counts_down
        {
            board.set(cell, Tile::Part { part, count: count - 1, candy });
        }
    }
}

pub(super) fn has_run_out(board: &Board) -> bool {
    board.unusual_tiles().any(|tile| matches!(tile, Tile::Part { count: 0, .. }))
}

/// Puts `part` in place of a plain candy beside a tile that it spreads from, if there is one.
pub(super) fn spread(board: &mut Board, lattice: Lattice, part: Part, rng: &mut Rng) -> bool {
    let is_source = |tile: Tile| tile.part().is_some_and(|own| own.spreads == Some(part.code));
    let sources = board.unusual().filter(|&(_, tile)| is_source(tile));
    let beside = sources.flat_map(|(cell, _)| geometry::touching(board, lattice, cell));
    let mut prey: Vec<Cell> =
        beside.filter(|&cell| matches!(board.get(cell), Tile::Candy(_))).collect();
    prey.sort_unstable();
    prey.dedup();
    if !prey.is_empty() {
        board.set(prey[rng.below(prey.len())], part.into());
    }
    !prey.is_empty()
}
