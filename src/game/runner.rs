//! A game in progress, on the engine that suits its rules.

use super::{Game, Position};
use crate::board::{Board, Cell, Swap};
use crate::rules::{Cascade, Level, Round, Start};
use crate::sim::{self, Simulator};
use crate::{Result, Seed};

/// The bare rule has its own simulator, which is far faster on a large board.
pub(crate) enum Runner {
    Bare(Simulator),
    Full(Box<Game>, Position),
}

/// Writes the position over a board. It is called only on demand, as a board may be huge.
pub(crate) type Snapshot<'a> = &'a dyn Fn(&mut Board);

impl Runner {
    pub(crate) fn start(level: Level, seed: Seed) -> Result<Self> {
        match (level.is_bare(), level.start) {
            (true, Start::Board(board)) => Simulator::new(&board).map(Self::Bare),
            (true, Start::Settled(mut board)) => {
                sim::bring_to_rest(&mut board)?;
                Simulator::new(&board).map(Self::Bare)
            }
            (_, start) => {
                let game = Game::new(Level { start, ..level })?;
                let position = game.start(seed)?;
                Ok(Self::Full(Box::new(game), position))
            }
        }
    }

    pub(crate) fn is_bare(&self) -> bool {
        matches!(self, Self::Bare(_))
    }

    pub(crate) fn board(&self) -> Board {
        match self {
            Self::Bare(simulator) => simulator.board(),
            Self::Full(_, position) => position.board(),
        }
    }

    /// Plays a swap, and shows `watch` each round. Also says whether the watchdog stepped in.
    pub(crate) fn play(
        &mut self,
        swap: Swap,
        mut watch: impl FnMut(Round, &[Cell], Snapshot),
    ) -> Result<(Cascade, bool)> {
        match self {
            Self::Bare(simulator) => {
                let cascade = simulator.play_watched(swap, |after, round, crushed| {
                    watch(round, crushed, &|board| after.store(board));
                })?;
                Ok((cascade, false))
            }
            Self::Full(game, position) => {
                let turn = game.play_watched(position, swap, |after, round, crushed| {
                    watch(round, crushed, &|board| *board = after.board());
                })?;
                Ok((turn.cascade, turn.rescued))
            }
        }
    }
}
