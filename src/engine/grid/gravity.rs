//! What follows a crush: tiles fall, ingredients leave, and new candies come in.

use crate::board::{Lattice, Part};
use crate::games::grid::{Grid, Kind, Piece};
use crate::limits::Pacer;
use crate::rules::Gravity;
use crate::{Limits, Stop};

/// How a level's tiles fall.
#[derive(Clone, Copy)]
pub(super) struct Fall<'a> {
    pub(super) gravity: Gravity,
    pub(super) lattice: Lattice,
    pub(super) refills: bool,
    /// Whether an ingredient is waiting to come in.
    pub(super) has_ingredient: bool,
    pub(super) limits: &'a Limits,
}

/// What became of the ingredients.
#[derive(Clone, Copy, Default)]
pub(super) struct Traffic {
    pub(super) left: u64,
    pub(super) has_entered: bool,
}

impl Fall<'_> {
    /// Drops every loose tile straight down, as far as it goes.
    pub(super) fn drop(&self, grid: &mut Grid) {
        let down = grid.down();
        for column in 0..grid.columns {
            let mut gap = None;
            for place in grid.column(column) {
                let piece = grid.pieces[place];
                match gap {
                    None => gap = (piece.kind == Kind::Empty).then_some(place),
                    Some(lowest) if piece.is_loose() => {
                        grid.pieces.swap(lowest, place);
                        let mut next = lowest - down;
                        while grid.pieces[next].is_fixed() {
                            next -= down;
                        }
                        gap = Some(next);
                    }
                    Some(_) if piece.is_fixed() && self.gravity == Gravity::Around => gap = None,
                    Some(_) => {}
                }
            }
        }
    }

    /// Goes on from [`Self::drop`] until nothing moves. `draw` gives a column its next colour.
    pub(super) fn fill(
        &self,
        grid: &mut Grid,
        mut draw: impl FnMut(usize) -> Option<u16>,
    ) -> Result<Traffic, Stop> {
        let (mut traffic, mut first_fed, mut pacer) =
            (Traffic::default(), None, Pacer::new(self.limits));
        loop {
            while let left @ 1.. = take_out_ingredients(grid) {
                pacer.spend(grid.pieces.len())?;
                traffic.left += left;
                self.drop(grid);
            }
            for column in (0..grid.columns).filter(|_| self.refills) {
                let floor = self.floor(grid, column);
                for place in grid.column(column) {
                    if grid.pieces[place].kind == Kind::Empty
                        && place < floor
                        && let Some(colour) = draw(column)
                    {
                        grid.pieces[place] = Piece::plain(colour);
                        first_fed = Some(first_fed.map_or(column, |first| column.min(first)));
                    }
                }
            }
            if self.gravity == Gravity::Past || !self.slide(grid) {
                break;
            }
            pacer.spend(grid.pieces.len())?;
            self.drop(grid);
        }
        if let Some(column) = first_fed.filter(|_| self.has_ingredient) {
            traffic.has_entered = bring_in_ingredient(grid, column);
        }
        Ok(traffic)
    }

    /// The place in a column from which on nothing comes straight down from the top.
    fn floor(&self, grid: &Grid, column: usize) -> usize {
        if self.gravity == Gravity::Past {
            return usize::MAX;
        }
        let mut downward =
            grid.column(column).rev().skip_while(|&place| grid.pieces[place].kind == Kind::Hole);
        downward.find(|&place| grid.pieces[place].is_fixed()).unwrap_or(usize::MAX)
    }

    /// Lets each empty cell under a fixed one take a tile from diagonally above, and says whether
    /// any did.
    fn slide(&self, grid: &mut Grid) -> bool {
        let floors: Vec<usize> = (0..grid.columns).map(|column| self.floor(grid, column)).collect();
        let (down, mut has_slid) = (grid.down(), false);
        for first in grid.column(0) {
            for (place, &floor) in (first..).zip(&floors) {
                let is_lowered = self.lattice == Lattice::Hexagonal && (place - first) % 2 == 1;
                let above = place - down;
                let between = if is_lowered { place } else { above };
                if place > floor
                    && grid.pieces[place].kind == Kind::Empty
                    && !grid.pieces[above].is_loose()
                    && let Some(from) = [between - 1, between + 1]
                        .into_iter()
                        .find(|&from| grid.pieces[from].is_loose())
                {
                    grid.pieces.swap(from, place);
                    has_slid = true;
                }
            }
        }
        has_slid
    }
}

/// The lowest place of a column that is part of the board.
fn exit(grid: &Grid, column: usize) -> Option<usize> {
    grid.column(column).find(|&place| grid.pieces[place].kind != Kind::Hole)
}

fn take_out_ingredients(grid: &mut Grid) -> u64 {
    let mut left = 0;
    for column in 0..grid.columns {
        if let Some(place) =
            exit(grid, column).filter(|&place| grid.pieces[place].has_part(|part| part.leaves))
        {
            grid.pieces[place] = Piece::EMPTY;
            left += 1;
        }
    }
    left
}

/// Puts an ingredient in place of the new candy at the top of `column`, if the board has none.
fn bring_in_ingredient(grid: &mut Grid, column: usize) -> bool {
    let top = grid.column(column).rev().find(|&place| !grid.pieces[place].is_fixed());
    let top = top.filter(|&top| grid.pieces[top].is_candy() && Some(top) != exit(grid, column));
    let is_clear = || grid.pieces.iter().all(|piece| piece.part != Part::INGREDIENT.code);
    let Some(top) = top.filter(|_| is_clear()) else { return false };
    grid.pieces[top] = Piece::of(Part::INGREDIENT.into());
    true
}
