//! The grid engine as a [`Backend`].

use std::marker::PhantomData;
use std::sync::Arc;

use super::position::GridPosition;
use super::referee::Referee;
use crate::board::{Board, Cell, Move, PartTable};
use crate::engine::backend::Backend;
use crate::engine::objective::Chance;
use crate::engine::observation::Observation;
use crate::engine::position::{Form, Position};
use crate::games::Mechanics;
use crate::games::grid::{Grid, Kind, Piece};
use crate::games::watcher::Watcher;
use crate::rules::{Cascade, Effect, Ending, GameState, Level, Score, Scoring};
use crate::{Error, Limits, Result, Seed};

/// A level of the game `G`.
pub(in crate::engine) struct GridBackend<G> {
    level: Arc<Level>,
    game: PhantomData<G>,
}

impl<G> GridBackend<G> {
    pub(in crate::engine) fn new(level: &Arc<Level>) -> Self {
        Self { level: level.clone(), game: PhantomData }
    }
}

/// What the level's board settles to.
pub(in crate::engine) fn settle<G: Mechanics>(
    level: &Level,
    seed: Seed,
    limits: &Limits,
) -> Result<(Board, Cascade)> {
    let referee = Referee::<G>::new(level, Chance::Real, limits);
    let mut position = referee.lay_out(seed)?;
    let cascade = referee.settle(&mut position)?;
    if position.halt == Some(Ending::EndlessCascade) {
        return Err(Error::limit(Ending::EndlessCascade));
    }
    Ok((position.board(), cascade))
}

fn grid(position: &Position) -> &Grid {
    &GridPosition::of(position).grid
}

impl<G: Mechanics> Backend for GridBackend<G> {
    fn start(&self, seed: Seed, limits: &Limits) -> Result<Position> {
        Referee::<G>::new(&self.level, Chance::Real, limits).start(seed).map(Form::wrap)
    }

    fn board(&self, position: &Position) -> Board {
        grid(position).board()
    }

    fn state(&self, position: &Position) -> GameState {
        GridPosition::of(position).state().trimmed_for(&self.level)
    }

    fn observe(&self, position: &Position, seen: &mut Observation) {
        let GridPosition { grid, jelly, .. } = GridPosition::of(position);
        seen.clear(grid.rows * grid.columns);
        for row in 0..grid.rows {
            let (from, to) = (grid.place(Cell::new(row, 0)), row * grid.columns);
            for (rank, piece) in (to..).zip(&grid.pieces[from..][..grid.columns]) {
                seen.colours[rank] = Observation::narrow(piece.colour);
                if piece.kind != Kind::Plain {
                    seen.tiles[rank] = piece.tile(PartTable::BUILT_IN).code();
                }
            }
            if !jelly.is_empty() {
                seen.jelly[to..][..grid.columns].copy_from_slice(&jelly[from..][..grid.columns]);
            }
        }
    }

    fn moves(&self, position: &Position, moves: &mut Vec<Move>) {
        let mut own = Vec::with_capacity(64);
        G::moves(grid(position), &mut own);
        moves.extend(own.into_iter().map(Into::into));
    }

    fn has_moves(&self, position: &Position) -> bool {
        G::has_moves(grid(position), 1)
    }

    fn play(
        &self,
        position: &mut Position,
        step: &Move,
        chance: Chance,
        watch: Option<Watcher>,
        limits: &Limits,
    ) -> Result<Effect> {
        let referee = Referee::<G>::new(&self.level, chance, limits);
        referee.play(GridPosition::of_mut(position), step.try_into()?, watch)
    }

    fn evaluate(&self, position: &Position, scoring: Scoring) -> f64 {
        G::heuristic(grid(position), scoring)
    }

    fn remaining(&self, position: &Position) -> Option<u64> {
        // A move may only free locked candies, and put a special one in place of the one it moved.
        let weight =
            |piece: &Piece| u64::from(piece.is_candy()) + 2 * u64::from(piece.kind == Kind::Cover);
        Some(grid(position).pieces.iter().map(weight).sum())
    }

    fn last_penalty(&self, position: &Position) -> Option<Score> {
        if self.has_moves(position) {
            position.halt().map(|_| Score(0))
        } else {
            Some(self.level.rules.scoring.penalty(grid(position).colour_counts().into_values()))
        }
    }

    fn jelly_cover(&self, position: &Position) -> u64 {
        GridPosition::of(position).jelly_cover()
    }

    fn ingredient_heights(&self, position: &Position) -> Vec<u64> {
        GridPosition::of(position).ingredient_heights()
    }
}
