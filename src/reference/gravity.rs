//! Falling, one tile and one cell at a time.

use std::cmp::Reverse;

use super::geometry::moved;
use super::{is_loose, upward};
use crate::board::{Board, Cell, Lattice, Swap, Tile};
use crate::rules::{FallGraph, Gravity, Level, Rules, Slide};

fn is_fixed(tile: Tile) -> bool {
    !is_loose(tile) && tile != Tile::Empty
}

/// How a level's tiles fall.
pub(crate) struct Falls<'a> {
    rules: &'a Rules,
    /// The slides that are open, where portals may close some.
    slides: Option<&'a [Slide]>,
}

/// One event of a fall: a tile comes in, moves on, or leaves.
#[derive(Clone, Copy)]
pub(crate) enum Passage {
    In { cell: Cell, entrance: Cell },
    On { from: Cell, to: Cell },
    Out { cell: Cell, tile: Tile },
}

/// Which slides would close a loop is part of a level's description, and is worked out once.
pub(crate) fn open_slides(level: &Level) -> Option<Vec<Slide>> {
    (!level.rules.fixtures.portals.is_empty()).then(|| FallGraph::of(level).slides())
}

impl<'a> Falls<'a> {
    pub(crate) fn new(rules: &'a Rules, slides: Option<&'a [Slide]>) -> Self {
        Self { rules, slides }
    }

    /// Brings the board to rest, and tells how. `spawn` gives the next tile for an entrance in some
    /// column.
    pub(crate) fn settle(
        &self,
        board: &mut Board,
        mut spawn: impl FnMut(usize) -> Option<Tile>,
    ) -> Vec<Passage> {
        let mut passages = Vec::new();
        loop {
            self.drop_all(board, &mut passages);
            for (cell, entrance) in self.open_cells(board) {
                if let Some(tile) =
                    (board.get(cell) == Tile::Empty).then(|| spawn(entrance.column)).flatten()
                {
                    board.set(cell, tile);
                    passages.push(Passage::In { cell, entrance });
                }
            }
            if self.rules.gravity == Gravity::Past || !self.slide(board, &mut passages) {
                return passages;
            }
        }
    }

    pub(super) fn is_exit(&self, board: &Board, cell: Cell) -> bool {
        let fixtures = &self.rules.fixtures;
        if let Some(exits) = &fixtures.exits {
            return exits.contains(&cell);
        }
        upward(board, cell.column).find(|&cell| board.get(cell) != Tile::Hole) == Some(cell)
            && fixtures.portals.iter().all(|portal| portal.from != cell)
    }

    /// Takes each tile as far as it goes, and off the board if it comes to an exit.
    fn drop_all(&self, board: &mut Board, passages: &mut Vec<Passage>) {
        let mut has_moved = true;
        while std::mem::take(&mut has_moved) {
            for column in 0..board.columns() {
                for mut cell in upward(board, column) {
                    let tile = board.get(cell);
                    let leaves = tile.part().is_some_and(|part| part.leaves);
                    while is_loose(tile) {
                        if leaves && self.is_exit(board, cell) {
                            board.set(cell, Tile::Empty);
                            passages.push(Passage::Out { cell, tile });
                            has_moved = true;
                            break;
                        }
                        let next = self.next(board, cell);
                        let Some(next) = next.filter(|&next| board.get(next) == Tile::Empty) else {
                            break;
                        };
                        board.set(cell, Tile::Empty);
                        board.set(next, tile);
                        passages.push(Passage::On { from: cell, to: next });
                        (cell, has_moved) = (next, true);
                    }
                }
            }
        }
    }

    /// Where a tile that falls out of `cell` comes to, unless something fixed stops it.
    fn next(&self, board: &Board, cell: Cell) -> Option<Cell> {
        let fixtures = &self.rules.fixtures;
        let (mut over, mut below) = (cell, Cell::new(cell.row + 1, cell.column));
        if let Some(portal) = fixtures.portals.iter().find(|portal| portal.from == cell) {
            return Some(portal.to).filter(|&to| !is_fixed(board.get(to)));
        }
        while board.contains(below) && !self.has_wall(over, below) && self.takes_from_above(below) {
            if !is_fixed(board.get(below)) {
                return Some(below);
            } else if self.rules.gravity == Gravity::Around {
                break;
            }
            (over, below) = (below, Cell::new(below.row + 1, below.column));
        }
        None
    }

    fn has_wall(&self, one: Cell, other: Cell) -> bool {
        self.rules.fixtures.walls.contains(&Swap::new(one, other))
    }

    fn takes_from_above(&self, cell: Cell) -> bool {
        let fixtures = &self.rules.fixtures;
        fixtures.portals.iter().all(|portal| portal.to != cell)
            && fixtures.entrances.iter().flatten().all(|&entrance| entrance != cell)
    }

    /// The cells that new candies can reach, each with its entrance, in the order of a refill.
    fn open_cells(&self, board: &Board) -> Vec<(Cell, Cell)> {
        let (fixtures, mut open) = (&self.rules.fixtures, Vec::new());
        let columns = (0..board.columns()).map(|column| upward(board, column));
        if self.rules.gravity == Gravity::Past {
            for column in columns {
                let cells: Vec<Cell> = column.filter(|&cell| !is_fixed(board.get(cell))).collect();
                open.extend(cells.iter().map(|&cell| (cell, cells[cells.len() - 1])));
            }
            return open;
        }
        let tops = columns.filter_map(|it| it.filter(|&cell| board.get(cell) != Tile::Hole).last());
        let entrances: Vec<Cell> = match &fixtures.entrances {
            Some(given) => given.iter().copied().collect(),
            None => tops.filter(|&top| self.takes_from_above(top)).collect(),
        };
        let mut ranked = Vec::new();
        for entrance in entrances {
            let (mut next, mut portals) =
                (Some(entrance).filter(|&it| !is_fixed(board.get(it))), 0);
            while let Some(cell) = next {
                ranked.push(((Reverse(portals), cell.column, Reverse(cell.row)), (cell, entrance)));
                portals += fixtures.portals.iter().filter(|portal| portal.from == cell).count();
                next = self.next(board, cell);
            }
        }
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, cell)| cell).collect()
    }

    fn slide(&self, board: &mut Board, passages: &mut Vec<Passage>) -> bool {
        let (lattice, before) = (self.rules.game.profile().lattice, board.clone());
        let mut open: Vec<Cell> = self.open_cells(board).into_iter().map(|it| it.0).collect();
        open.sort_unstable();
        for row in (0..board.rows()).rev() {
            for cell in (0..board.columns()).map(|column| Cell::new(row, column)) {
                let loose = |above: &Cell| is_loose(board.get(*above));
                let comes = |above: &Cell| loose(above) && self.next(board, *above) == Some(cell);
                let loose_above = |right| {
                    let from = moved(board, lattice, cell, (-1, right));
                    from.filter(|from| loose(from) && self.may_slide(*from, cell))
                };
                if board.get(cell) == Tile::Empty
                    && open.binary_search(&cell).is_err()
                    && moved(board, Lattice::Square, cell, (-1, 0)).filter(comes).is_none()
                    && let Some(from) = loose_above(-1).or(loose_above(1))
                {
                    board.set(cell, board.get(from));
                    board.set(from, Tile::Empty);
                    passages.push(Passage::On { from, to: cell });
                }
            }
        }
        *board != before
    }

    fn may_slide(&self, from: Cell, to: Cell) -> bool {
        let is_barred = |corner| self.has_wall(from, corner) || self.has_wall(corner, to);
        self.takes_from_above(to)
            && !(is_barred(Cell::new(from.row, to.column))
                && is_barred(Cell::new(to.row, from.column)))
            && self.slides.is_none_or(|open| open.contains(&Slide { from, to }))
    }
}
