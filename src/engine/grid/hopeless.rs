//! Boards that no shuffle can save.
//!
//! Failing is the slowest thing that a shuffle does, and the playouts of a search meet the same few
//! nearly empty boards again and again. Only what is proved is remembered, so no game changes.

use std::any::TypeId;
use std::cell::RefCell;
use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::games::Mechanics;
use crate::games::grid::{Grid, Kind, Piece};

const MOST_PLACES: usize = 256;
const MOST_ARRANGEMENTS: usize = 1 << 16;
const MOST_REMEMBERED: usize = 1 << 10;

thread_local! {
    static VERDICTS: RefCell<FxHashMap<Question, bool>> = RefCell::default();
}

/// Whether some candies can be arranged with no run and enough legal moves.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Question {
    game: TypeId,
    /// The candies in sorted order, with their colours numbered from the commonest.
    grid: Grid,
    wanted: usize,
}

impl Question {
    /// `None` if the board is too large to remember, or has covers, whose colours matter.
    pub(super) fn of<G: Mechanics>(grid: &Grid, places: &[usize], wanted: usize) -> Option<Self> {
        if grid.pieces.len() > MOST_PLACES
            || grid.pieces.iter().any(|piece| piece.kind == Kind::Cover)
        {
            return None;
        }
        let mut colours: Vec<_> = grid.colour_counts().into_iter().collect();
        colours.sort_by_key(|&(_, count)| Reverse(count));
        let renumbered = |&place: &usize| {
            let Piece { colour, kind, .. } = grid.pieces[place];
            (
                colours
                    .iter()
                    .position(|&(known, _)| known == colour)
                    .map_or(0, |rank| rank as u16 + 1),
                kind,
            )
        };
        let mut candies: Vec<_> = places.iter().map(renumbered).collect();
        candies.sort_unstable();
        let mut grid = grid.clone();
        for (&place, (colour, kind)) in places.iter().zip(candies) {
            grid.pieces[place] = Piece::new(colour, kind);
        }
        Some(Self { game: TypeId::of::<G>(), grid, wanted })
    }

    pub(super) fn is_known_hopeless(&self) -> bool {
        VERDICTS.with_borrow(|verdicts| verdicts.get(self) == Some(&true))
    }

    /// Tries every arrangement, if there are few, and remembers the verdict.
    pub(super) fn study<G: Mechanics>(self, places: &[usize]) {
        VERDICTS.with_borrow_mut(|verdicts| {
            if verdicts.len() >= MOST_REMEMBERED {
                verdicts.clear();
            }
            verdicts.entry(self).or_insert_with_key(|question| question.is_hopeless::<G>(places));
        });
    }

    fn is_hopeless<G: Mechanics>(&self, places: &[usize]) -> bool {
        let mut grid = self.grid.clone();
        for _ in 0..MOST_ARRANGEMENTS {
            if G::first_run(&grid).is_none() && G::has_moves(&grid, self.wanted) {
                return false;
            }
            if !rearrange(&mut grid, places) {
                return true;
            }
        }
        false
    }
}

/// Steps to the next arrangement in dictionary order, and says whether there was one.
fn rearrange(grid: &mut Grid, places: &[usize]) -> bool {
    let key = |at: usize| (grid.pieces[places[at]].colour, grid.pieces[places[at]].kind);
    let Some(tail) = (1..places.len()).rfind(|&at| key(at - 1) < key(at)) else { return false };
    let larger = (tail..places.len()).rfind(|&at| key(at) > key(tail - 1)).unwrap_or(tail);
    grid.pieces.swap(places[tail - 1], places[larger]);
    let rest = &places[tail..];
    for (&front, &back) in rest.iter().zip(rest.iter().rev()).take(rest.len() / 2) {
        grid.pieces.swap(front, back);
    }
    true
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::board::Board;
    use crate::games::swap::SwapGame;

    fn question(row: &[u16], wanted: usize) -> (Question, Vec<usize>) {
        let grid = Grid::new(&Board::from_rows(&[row]).unwrap());
        let places = grid.places_where(Piece::is_candy);
        (Question::of::<SwapGame>(&grid, &places, wanted).unwrap(), places)
    }

    #[test]
    fn a_verdict_rests_on_every_arrangement() {
        let (Question { mut grid, .. }, places) = question(&[3, 1, 2, 1, 2, 1], 1);
        let mut seen = HashSet::from([grid.clone()]);
        while rearrange(&mut grid, &places) {
            assert!(seen.insert(grid.clone()));
        }
        assert_eq!(seen.len(), 60);
        for (wanted, is_hopeless) in [(1, false), (2, true)] {
            let (asked, places) = question(&[1, 2, 1, 1], wanted);
            asked.study::<SwapGame>(&places);
            assert_eq!(question(&[5, 5, 4, 5], wanted).0.is_known_hopeless(), is_hopeless);
        }
    }
}
