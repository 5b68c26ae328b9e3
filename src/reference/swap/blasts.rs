//! What special candies clear, alone and in pairs.

use std::collections::BTreeSet;

use crate::board::{Board, Cell, Colour, Special, Swap, Tile};

pub(super) fn is_pair(a: Tile, b: Tile) -> bool {
    ![a, b].contains(&Tile::Ingredient)
        && matches!(
            (a, b),
            (Tile::ColourBomb, _) | (_, Tile::ColourBomb) | (Tile::Special(..), Tile::Special(..))
        )
}

/// All that goes, given what runs have `marked` and the swap that has just been made.
pub(super) fn spread(
    board: &Board,
    mut marked: BTreeSet<Cell>,
    swap: Option<Swap>,
) -> BTreeSet<Cell> {
    let (mut board, mut spent) = (board.clone(), BTreeSet::new());
    if let Some([a, b]) =
        swap.map(Swap::cells).filter(|&[a, b]| is_pair(board.get(a), board.get(b)))
    {
        // Only a colour bomb's partner keeps a blast of its own.
        let keeps_blast = |cell, other| {
            board.get(other) == Tile::ColourBomb && board.get(cell) != Tile::ColourBomb
        };
        spent.extend(
            [(a, b), (b, a)]
                .into_iter()
                .filter(|&(cell, other)| !keeps_blast(cell, other))
                .map(|(cell, _)| cell),
        );
        marked.extend([a, b]);
        marked.extend(pair_blast(&mut board, a, b));
    }
    let mut unfired: Vec<Cell> = marked.difference(&spent).copied().collect();
    while let Some(cell) = unfired.pop() {
        let blast = match board.get(cell) {
            Tile::Special(_, Special::StripedRow) => within(&board, cell, 0, usize::MAX),
            Tile::Special(_, Special::StripedColumn) => within(&board, cell, usize::MAX, 0),
            Tile::Special(_, Special::Bomb) => within(&board, cell, 1, 1),
            Tile::ColourBomb => commonest(&board),
            _ => Vec::new(),
        };
        unfired.extend(blast.into_iter().filter(|&hit| marked.insert(hit)));
    }
    marked.retain(|&cell| !matches!(board.get(cell), Tile::Empty | Tile::Hole | Tile::Ingredient));
    marked
}

/// What the pair in `first` and `second` hits. A colour bomb may change plain candies on the way.
fn pair_blast(board: &mut Board, first: Cell, second: Cell) -> Vec<Cell> {
    let cross = |reach| {
        [within(board, first, reach, usize::MAX), within(board, first, usize::MAX, reach)].concat()
    };
    match (board.get(first), board.get(second)) {
        (Tile::ColourBomb, Tile::ColourBomb) => board.cells().collect(),
        (Tile::ColourBomb, partner) | (partner, Tile::ColourBomb) => {
            let hit = of_colour(board, partner.colour());
            for &cell in &hit {
                let (Tile::Candy(colour), Tile::Special(_, like)) = (board.get(cell), partner)
                else {
                    continue;
                };
                let special = match like {
                    Special::Bomb => Special::Bomb,
                    _ if (cell.row + cell.column).is_multiple_of(2) => Special::StripedRow,
                    _ => Special::StripedColumn,
                };
                board.set(cell, Tile::Special(colour, special));
            }
            hit
        }
        (Tile::Special(_, Special::Bomb), Tile::Special(_, Special::Bomb)) => {
            within(board, first, 2, 2)
        }
        (Tile::Special(_, Special::Bomb), _) | (_, Tile::Special(_, Special::Bomb)) => cross(1),
        _ => cross(0),
    }
}

/// The cells at most so many rows and columns from `centre`.
fn within(board: &Board, centre: Cell, rows: usize, columns: usize) -> Vec<Cell> {
    let near = |middle: usize, reach, side| {
        (0..side).filter(move |at: &usize| at.abs_diff(middle) <= reach)
    };
    let across = |row| {
        near(centre.column, columns, board.columns()).map(move |column| Cell::new(row, column))
    };
    near(centre.row, rows, board.rows()).flat_map(across).collect()
}

fn of_colour(board: &Board, colour: Option<Colour>) -> Vec<Cell> {
    board.cells().filter(|&cell| board.get(cell).colour() == colour).collect()
}

/// The candies of the colour that has most, or of the lowest such colour.
fn commonest(board: &Board) -> Vec<Cell> {
    let of_each = board.colours().into_iter().rev().map(|colour| of_colour(board, Some(colour)));
    of_each.max_by_key(Vec::len).unwrap_or_default()
}
