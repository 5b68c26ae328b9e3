//! What a move takes off the board, and what that does for the goals.

use smallvec::SmallVec;

use super::position::GridPosition;
use crate::Rng;
use crate::board::Cell;
use crate::games::grid::{CRUSHED, Grid, Kind, Piece};
use crate::games::{Marked, Mechanics};
use crate::rules::{Cascade, Goal, Level, Round};

/// What a cascade did, before it is scored.
#[derive(Default)]
pub(super) struct Tally {
    pub(super) cascade: Cascade,
    /// The candies crushed of each colour that a goal asks for.
    collected: SmallVec<[(u16, u64); 2]>,
    blocker_layers: u64,
    jelly_layers: u64,
    pub(super) chocolate: u64,
    pub(super) ingredients: u64,
    pub(super) biased_refills: u64,
}

impl Tally {
    pub(super) fn new(level: &Level) -> Self {
        let wanted = |goal| {
            if let Goal::Collect { colour, .. } = goal { Some((colour.number(), 0)) } else { None }
        };
        Self { collected: level.goals().filter_map(wanted).collect(), ..Self::default() }
    }

    /// Takes all that is marked at once, and lists the cells that this clears. Nothing falls yet.
    pub(super) fn crush(
        &mut self,
        GridPosition { grid, jelly, .. }: &mut GridPosition,
        marked: Marked,
        mut cleared: Option<&mut Vec<Cell>>,
    ) -> Round {
        let mut round = Round { chains: marked.chains, triples: marked.triples, candies: 0 };
        for place in grid.places() {
            let piece = grid.pieces[place];
            if !piece.has(CRUSHED) {
                continue;
            }
            grid.pieces[place] = piece.peeled();
            if piece.is_candy() {
                round.candies += 1;
                for (colour, count) in &mut self.collected {
                    *count += u64::from(*colour == piece.colour);
                }
            } else {
                self.blocker_layers += u64::from(piece.blocker_layers() > 0);
                self.chocolate += u64::from(piece.kind == Kind::Chocolate);
                if grid.pieces[place].kind != Kind::Empty {
                    continue;
                }
            }
            if let Some(layers @ 1..) = jelly.get_mut(place) {
                *layers -= 1;
                self.jelly_layers += 1;
            }
            if let Some(cleared) = &mut cleared {
                cleared.push(grid.cell(place));
            }
        }
        for (place, special) in marked.made {
            grid.pieces[place] = special;
        }
        self.cascade.add(round);
        round
    }

    /// Lowers what each goal needs after a move that scored `points`, and gives the sum of that.
    pub(super) fn credit(&self, level: &Level, needed: &mut [u64], points: u64) -> u64 {
        let mut progress = 0u64;
        for (goal, needed) in level.goals().zip(needed) {
            let gained = (*needed).min(match goal {
                Goal::Score(_) => points,
                Goal::Collect { colour, .. } => self
                    .collected
                    .iter()
                    .find(|(wanted, _)| *wanted == colour.number())
                    .map_or(0, |found| found.1),
                Goal::ClearBlockers => self.blocker_layers,
                Goal::ClearJelly => self.jelly_layers,
                Goal::ClearChocolate => self.chocolate,
                Goal::Ingredients(_) => self.ingredients,
            });
            *needed -= gained;
            progress = progress.saturating_add(gained);
        }
        progress
    }
}

/// What each goal needs at the start. Those that the board shows are counted on it.
pub(super) fn needs(level: &Level, GridPosition { grid, jelly, .. }: &GridPosition) -> Box<[u64]> {
    let total = |count: fn(Piece) -> u64| grid.pieces.iter().copied().map(count).sum();
    let need = |(index, goal): (usize, Goal)| match goal {
        Goal::ClearBlockers => total(Piece::blocker_layers),
        Goal::ClearChocolate => total(|piece| (piece.kind == Kind::Chocolate).into()),
        Goal::ClearJelly => jelly.iter().map(|&layers| u64::from(layers)).sum(),
        _ => level.resumed.needed.get(index).copied().unwrap_or_else(|| level.size_of(goal)),
    };
    level.goals().enumerate().map(need).collect()
}

/// Turns a random plain candy beside chocolate into chocolate, and says whether there was one.
pub(super) fn spread_chocolate<G: Mechanics>(grid: &mut Grid, rng: &mut Rng) -> bool {
    let is_chocolate = |place: usize| grid.pieces[place].kind == Kind::Chocolate;
    let is_exposed = |&place: &usize| {
        grid.pieces[place].kind == Kind::Plain
            && G::beside(grid, place).into_iter().any(is_chocolate)
    };
    let exposed: Vec<usize> = grid.places().filter(is_exposed).collect();
    if !exposed.is_empty() {
        grid.pieces[exposed[rng.below(exposed.len())]] = Piece::new(0, Kind::Chocolate);
    }
    !exposed.is_empty()
}
