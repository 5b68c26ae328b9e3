//! What a move takes off the board, and what that does for the goals.

use smallvec::SmallVec;

use super::position::GridPosition;
use crate::Rng;
use crate::board::{Cell, Part, PartTable};
use crate::games::grid::{CRUSHED, Grid, Kind, Piece};
use crate::games::{Marked, Mechanics};
use crate::rules::{Cascade, Goal, Item, Level, Round};

/// What a cascade did, before it is scored.
#[derive(Default)]
pub(super) struct Tally {
    pub(super) cascade: Cascade,
    /// Each item that a goal asks to be hit, and how often it was.
    collected: SmallVec<[(Item, u64); 2]>,
    jelly_layers: u64,
    /// A bit for the code of each part that lost a layer.
    worn_parts: u64,
    /// The tiles that left at an exit.
    pub(super) left: u64,
    pub(super) biased_refills: u64,
}

impl Tally {
    pub(super) fn new(level: &Level) -> Self {
        let items = level.goals().filter_map(Goal::item);
        Self { collected: items.map(|item| (item, 0)).collect(), ..Self::default() }
    }

    pub(super) fn has_worn(&self, part: &Part) -> bool {
        self.worn_parts >> part.code & 1 == 1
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
            round.candies += u64::from(piece.is_candy());
            self.worn_parts |= 1 << piece.part;
            for (item, count) in &mut self.collected {
                *count += u64::from(item.includes(piece.tile(PartTable::BUILT_IN)));
            }
            if grid.pieces[place].kind != Kind::Empty {
                continue;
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
                Goal::ClearJelly => self.jelly_layers,
                _ if goal.counts_exits() => self.left,
                _ => {
                    let is_wanted = |(item, _): &&(Item, u64)| Some(*item) == goal.item();
                    self.collected.iter().find(is_wanted).map_or(0, |found| found.1)
                }
            });
            *needed -= gained;
            progress = progress.saturating_add(gained);
        }
        progress
    }
}

/// Turns a random plain candy beside `part` into more of it, and says whether there was one.
pub(super) fn spread<G: Mechanics>(grid: &mut Grid, part: Part, rng: &mut Rng) -> bool {
    let is_source = |place: usize| grid.pieces[place].part == part.code;
    let is_exposed = |&place: &usize| {
        grid.pieces[place].kind == Kind::Plain && G::beside(grid, place).into_iter().any(is_source)
    };
    let exposed: Vec<usize> = grid.places().filter(is_exposed).collect();
    if !exposed.is_empty() {
        grid.pieces[exposed[rng.below(exposed.len())]] = Piece::of(part.into());
    }
    !exposed.is_empty()
}
