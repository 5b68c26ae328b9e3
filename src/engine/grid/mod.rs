//! The grid engine: one small value a cell. It plays every game under every rule.

mod climb;
mod deal;
mod goals;
mod gravity;
mod hopeless;
mod position;
mod referee;
mod search;
mod supply;
mod terrain;
mod watchdog;

use std::marker::PhantomData;
use std::sync::Arc;

pub use deal::{RandomBoard, random_board, random_board_with_runs};
pub(crate) use deal::{deal_board, rejection_is_feasible};
pub use position::Position;
pub(crate) use referee::{Chance, Referee};
pub(crate) use search::Searched;
pub(super) use supply::Supply;

use super::interface::{Engine, Rooted, Sight, Tree, Watcher};
use super::{Compass, Gain};
use crate::board::{Board, Cell, Move};
use crate::games::Mechanics;
use crate::games::grid::Grid;
use crate::rules::{Cascade, Effect, Ending, Level, NetScore, PerftCount, Round, Standing};
use crate::{Error, Limits, Result, Seed};

/// A game of `G` in progress.
pub(crate) struct GridEngine<G> {
    level: Arc<Level>,
    limits: Limits,
    compass: Compass,
    pub(crate) position: Position,
    game: PhantomData<G>,
}

impl<G: Mechanics> GridEngine<G> {
    pub(crate) fn start(level: &Arc<Level>, seed: Seed, limits: &Limits) -> Result<Self> {
        let position = Referee::<G>::new(level, Chance::Real, limits).start(seed)?;
        Ok(Self::at(level, position, limits))
    }

    pub(crate) fn at(level: &Arc<Level>, position: Position, limits: &Limits) -> Self {
        Self {
            level: level.clone(),
            limits: limits.silent(),
            compass: Compass::of(level),
            position,
            game: PhantomData,
        }
    }

    /// Starts on a board of any size that is known to be at rest, in a level with no goal.
    pub(super) fn on(level: &Arc<Level>, board: &Board, seed: Seed) -> Self {
        let supply = Supply::new(&level.rules.spawner, board.columns(), seed);
        Self::at(level, Position::new(Grid::new(board), supply), Limits::none())
    }

    /// What the level's board settles to.
    pub(super) fn settle(level: &Level, seed: Seed, limits: &Limits) -> Result<(Board, Cascade)> {
        let referee = Referee::<G>::new(level, Chance::Real, limits);
        let mut position = referee.lay_out(seed)?;
        let cascade = referee.settle(&mut position)?;
        if position.halt == Some(Ending::EndlessCascade) {
            return Err(Error::limit(Ending::EndlessCascade));
        }
        Ok((position.board(), cascade))
    }

    fn referee(&self, chance: Chance) -> Referee<'_, G> {
        Referee::new(&self.level, chance, &self.limits)
    }
}

fn play<G: Mechanics>(
    referee: &Referee<G>,
    position: &mut Position,
    step: &Move,
    watch: Option<Watcher>,
) -> Result<Effect> {
    let Some(watch) = watch else { return referee.play(position, step.try_into()?, None) };
    let mut show = |after: &Position, round: Round, cleared: &[Cell]| {
        watch(round, cleared, &|board| *board = after.board())
    };
    referee.play(position, step.try_into()?, Some(&mut show))
}

impl<G: Mechanics> Engine for GridEngine<G> {
    fn fork(&self) -> Box<dyn Engine> {
        Box::new(Self::at(&self.level, self.position.clone(), &self.limits))
    }

    fn board(&self) -> Board {
        self.position.board()
    }

    fn standing(&self) -> Standing {
        self.position.standing().trimmed_for(&self.level)
    }

    fn ending(&self) -> Option<Ending> {
        self.position.ending_in::<G>()
    }

    fn moves(&self, moves: &mut Vec<Move>) {
        let mut own = Vec::with_capacity(moves.capacity());
        self.position.moves::<G>(&mut own);
        moves.extend(own.into_iter().map(Into::into));
    }

    fn play(&mut self, step: &Move, watch: Option<Watcher>) -> Result<Effect> {
        let referee = Referee::<G>::new(&self.level, Chance::Real, &self.limits);
        play(&referee, &mut self.position, step, watch)
    }

    fn preview(&self, step: &Move, watch: Option<Watcher>) -> Result<Effect> {
        play(&self.referee(Chance::None), &mut self.position.clone(), step, watch)
    }

    fn appraise(&self, step: &Move) -> Result<(u64, NetScore)> {
        let mut after = self.position.clone();
        let effect = play(&self.referee(Chance::None), &mut after, step, None)?;
        let advance = self.compass.gain(Gain::Advance, &effect, &self.position, &after).0;
        Ok((advance, effect.net()))
    }

    fn tree(&self, gain: Gain, sight: Sight) -> Box<dyn Tree + '_> {
        let referee = self.referee(Chance::within(sight));
        let game = Searched { referee, gain, compass: &self.compass };
        let root = sight.of(&game, &self.position);
        Box::new(Rooted { game, root, name: Into::<Move>::into })
    }

    fn perft(&self, depth: usize, limits: &Limits) -> Result<Vec<PerftCount>> {
        let game = Searched {
            referee: self.referee(Chance::Real),
            gain: Gain::Chains,
            compass: &self.compass,
        };
        crate::search::perft(&game, &self.position, depth, limits, None)
    }
}
