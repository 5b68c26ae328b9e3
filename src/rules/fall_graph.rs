//! Where a level's tiles come in, fall to and leave, whatever its cells hold.

use petgraph::acyclic::Acyclic;
use petgraph::data::Build;
use petgraph::graph::DiGraph;

use super::{Fixtures, Level};
use crate::board::{Board, Cell, Swap, Tile};

/// Each cell takes its tile from at most one cell upstream, so the graph is a set of paths: its
/// *chutes*. Slides join them.
#[derive(Clone, Copy)]
pub(crate) struct FallGraph<'a> {
    board: &'a Board,
    fixtures: &'a Fixtures,
}

/// A way down a diagonal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Slide {
    pub(crate) from: Cell,
    pub(crate) to: Cell,
}

impl<'a> FallGraph<'a> {
    pub(crate) fn of(level: &'a Level) -> Self {
        Self { board: level.start.board(), fixtures: &level.rules.fixtures }
    }

    fn has(self, cell: Cell) -> bool {
        self.board.contains(cell) && self.board.get(cell) != Tile::Hole
    }

    /// A column's cells, from the top down.
    pub(crate) fn column(self, column: usize) -> impl DoubleEndedIterator<Item = Cell> {
        let cells = (0..self.board.rows()).map(move |row| Cell::new(row, column));
        cells.filter(move |&cell| self.has(cell))
    }

    pub(crate) fn is_walled(self, one: Cell, other: Cell) -> bool {
        self.fixtures.walls.contains(&Swap::new(one, other))
    }

    pub(crate) fn portal_from(self, cell: Cell) -> Option<Cell> {
        self.fixtures.portals.iter().find(|portal| portal.from == cell).map(|portal| portal.to)
    }

    fn is_portal_end(self, cell: Cell) -> bool {
        self.fixtures.portals.iter().any(|portal| portal.to == cell)
    }

    fn takes_from_above(self, cell: Cell) -> bool {
        let is_entrance = self.fixtures.entrances.iter().any(|given| given.contains(&cell));
        self.has(cell) && !is_entrance && !self.is_portal_end(cell)
    }

    /// Column by column, each from the bottom up.
    pub(crate) fn entrances(self) -> Vec<Cell> {
        let tops = (0..self.board.columns()).filter_map(|column| self.column(column).next());
        let mut entrances: Vec<Cell> = match &self.fixtures.entrances {
            Some(given) => given.iter().rev().copied().collect(),
            None => tops.filter(|&top| !self.is_portal_end(top)).collect(),
        };
        entrances.sort_by_key(|cell| cell.column);
        entrances
    }

    pub(crate) fn is_exit(self, cell: Cell) -> bool {
        match &self.fixtures.exits {
            Some(given) => given.contains(&cell),
            None => {
                self.column(cell.column).next_back() == Some(cell)
                    && self.portal_from(cell).is_none()
            }
        }
    }

    /// Where a tile that falls out of `cell` lands.
    pub(crate) fn downstream(self, cell: Cell) -> Option<Cell> {
        let below = Cell::new(cell.row + 1, cell.column);
        let is_open =
            || self.has(cell) && self.takes_from_above(below) && !self.is_walled(cell, below);
        self.portal_from(cell).or_else(|| is_open().then_some(below))
    }

    /// `first`, and every cell downstream of it.
    pub(crate) fn chute(self, first: Cell) -> impl Iterator<Item = Cell> {
        std::iter::successors(Some(first), move |&cell| self.downstream(cell))
    }

    /// The cells after `first` on its way down to an exit, or as far as that goes. This passes
    /// holes and walls, which a tile can often go around.
    pub(crate) fn descent(self, first: Cell) -> Vec<Cell> {
        let (mut descent, mut last) = (Vec::new(), first);
        let under = |cell: Cell| self.column(cell.column).find(|other| other.row > cell.row);
        while !self.is_exit(last)
            && let Some(next) = self.portal_from(last).or_else(|| under(last))
            && !descent.contains(&next)
        {
            descent.push(next);
            last = next;
        }
        descent
    }

    /// The slides that are open: in the reading order of the cell that takes, from the left and then
    /// from the right. One that would close a loop with those before it is not.
    pub(crate) fn slides(self) -> Vec<Slide> {
        let into = |to: Cell| {
            let columns = [to.column.wrapping_sub(1), to.column + 1];
            columns.map(|column| Slide { from: Cell::new(to.row.wrapping_sub(1), column), to })
        };
        let is_open = |&Slide { from, to }: &Slide| {
            let corners = [Cell::new(from.row, to.column), Cell::new(to.row, from.column)];
            let is_clear = |corner| !self.is_walled(from, corner) && !self.is_walled(corner, to);
            self.has(from) && self.takes_from_above(to) && corners.into_iter().any(is_clear)
        };
        let mut slides: Vec<Slide> = self.board.cells().flat_map(into).filter(is_open).collect();
        if !self.fixtures.portals.is_empty() {
            let mut ways = Acyclic::<DiGraph<(), ()>>::new();
            let nodes: Vec<_> = self.board.cells().map(|_| ways.add_node(())).collect();
            let mut add = |from: Cell, to: Cell| {
                let node = |cell: Cell| nodes[cell.row * self.board.columns() + cell.column];
                ways.try_add_edge(node(from), node(to), ()).is_ok()
            };
            for cell in self.board.cells() {
                self.downstream(cell).inspect(|&next| _ = add(cell, next));
            }
            slides.retain(|slide| add(slide.from, slide.to));
        }
        slides
    }
}
