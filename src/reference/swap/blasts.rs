//! What special candies clear, alone and in pairs.

use std::collections::BTreeSet;

use crate::board::{Board, Cell, Colour, Lattice, Special, Swap, Tile};
use crate::reference::geometry::point;
use crate::reference::is_candy;

pub(super) fn is_pair(a: Tile, b: Tile) -> bool {
    is_candy(a)
        && is_candy(b)
        && matches!(
            (a, b),
            (Tile::ColourBomb, _) | (_, Tile::ColourBomb) | (Tile::Special(..), Tile::Special(..))
        )
}

/// All that goes, given what runs have `marked` and the swap that has just been made.
pub(super) fn spread(
    board: &Board,
    lattice: Lattice,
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
        marked.extend(pair_blast(&mut board, lattice, a, b));
    }
    let mut unfired: Vec<Cell> = marked.difference(&spent).copied().collect();
    while let Some(cell) = unfired.pop() {
        let blast = match board.get(cell) {
            Tile::Special(_, Special::Bomb) => within(&board, lattice, cell, stripes(lattice), 1),
            Tile::Special(_, stripe) => striped(&board, lattice, cell, stripe, 0),
            Tile::ColourBomb => commonest(&board),
            _ => Vec::new(),
        };
        unfired.extend(blast.into_iter().filter(|&hit| marked.insert(hit)));
    }
    marked.retain(|&cell| match board.get(cell) {
        Tile::Part { part, .. } => part.is_hit_by_blast,
        tile => is_candy(tile),
    });
    marked
}

/// What the pair in `first` and `second` hits. A colour bomb may change plain candies on the way.
fn pair_blast(board: &mut Board, lattice: Lattice, first: Cell, second: Cell) -> Vec<Cell> {
    let all = stripes(lattice);
    let cross = |reach| {
        all.iter().flat_map(|&stripe| striped(board, lattice, first, stripe, reach)).collect()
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
                    _ => all[(cell.row + cell.column) % all.len()],
                };
                board.set(cell, Tile::Special(colour, special));
            }
            hit
        }
        (Tile::Special(_, Special::Bomb), Tile::Special(_, Special::Bomb)) => {
            within(board, lattice, first, all, 2)
        }
        (Tile::Special(_, Special::Bomb), _) | (_, Tile::Special(_, Special::Bomb)) => cross(1),
        _ => cross(0),
    }
}

fn stripes(lattice: Lattice) -> &'static [Special] {
    match lattice {
        Lattice::Hexagonal => {
            &[Special::StripedRising, Special::StripedFalling, Special::StripedColumn]
        }
        _ => &[Special::StripedRow, Special::StripedColumn],
    }
}

/// What a stripe at `centre` hits, with `reach` more lines on either side. Each line goes outward
/// from the cell that is level with the centre, and only squares have parts that stop it.
fn striped(
    board: &Board,
    lattice: Lattice,
    centre: Cell,
    stripe: Special,
    reach: usize,
) -> Vec<Cell> {
    let is_row = stripe == Special::StripedRow;
    let [line, along] =
        [is_row, !is_row].map(|by_row| move |it: Cell| if by_row { it.row } else { it.column });
    let stops = board.unusual().filter(|(_, tile)| tile.part().is_some_and(|it| it.stops_stripes));
    let stops: Vec<Cell> = stops.map(|(cell, _)| cell).collect();
    let is_behind = |cell: Cell, stop: Cell| {
        let [from, at, to] = [centre, stop, cell].map(along);
        line(stop) == line(cell) && ((from <= at && at < to) || (to < at && at <= from))
    };
    let mut hit = within(board, lattice, centre, &[stripe], reach);
    hit.retain(|&cell| !stops.iter().any(|&stop| is_behind(cell, stop)));
    hit
}

/// The cells that are at most `reach` lines away from the line of each of `stripes` through `centre`.
fn within(
    board: &Board,
    lattice: Lattice,
    centre: Cell,
    stripes: &[Special],
    reach: usize,
) -> Vec<Cell> {
    let line = |cell, stripe| match (stripe, point(lattice, cell)) {
        (Special::StripedRow, (down, _)) => down,
        (Special::StripedRising, (down, right)) => (down + right) / 2,
        (Special::StripedFalling, (down, right)) => (down - right) / 2,
        (_, (_, right)) => right,
    };
    let is_near = |&cell: &Cell| {
        stripes.iter().all(|&stripe| line(cell, stripe).abs_diff(line(centre, stripe)) <= reach)
    };
    board.cells().filter(is_near).collect()
}

fn of_colour(board: &Board, colour: Option<Colour>) -> Vec<Cell> {
    board.cells().filter(|&cell| board.get(cell).colour() == colour).collect()
}

/// The candies of the colour that has most, or of the lowest such colour.
fn commonest(board: &Board) -> Vec<Cell> {
    let of_each = board.colours().into_iter().rev().map(|colour| of_colour(board, Some(colour)));
    of_each.max_by_key(Vec::len).unwrap_or_default()
}
