//! A level's first position on the compact engine.

use std::sync::Arc;

use super::CompactEngine;
use super::referee::{Position, Spawning};
use crate::board::Board;
use crate::engine::grid::{RandomBoard, Supply};
use crate::games::rulebook::{Rulebook, Standalone, Turn};
use crate::rules::{Cascade, Deal, Ending, Level, Rules, Standing, Start};
use crate::{Error, Limits, Result, Seed};

impl<R: Rulebook> CompactEngine<R> {
    /// Goes on from a board and what goes with it.
    pub(in crate::engine) fn at(
        level: &Arc<Level>,
        board: &Board,
        standing: &Standing,
        seed: Seed,
        limits: &Limits,
    ) -> Result<Self> {
        let spawner = &level.rules.spawner;
        let feeds = level.rules.feeds(board.columns());
        let mut supply = Supply::new(spawner, feeds, seed).resuming(standing);
        let (rules, state) = R::set_up(level, board, &mut Spawning(spawner, &mut supply))?;
        let need =
            |(index, goal)| standing.needed.get(index).copied().unwrap_or(level.size_of(goal));
        let needed = level.goals().enumerate().map(need).collect();
        let mut position = Position { state, supply, needed, halt: None };
        let engine = Self {
            level: level.clone(),
            rules: rules.into(),
            limits: limits.silent(),
            position: position.clone(),
        };
        engine.referee(true).conclude(&mut position, standing.halt);
        Ok(Self { position, ..engine })
    }
}

impl<R: Standalone> CompactEngine<R> {
    /// The first position of the game with this seed.
    pub(in crate::engine) fn start(
        level: &Arc<Level>,
        seed: Seed,
        limits: &Limits,
    ) -> Result<Self> {
        let mut engine = Self::lay_out(level, seed, limits)?;
        if engine.position.halt.is_some() {
            return Ok(engine);
        } else if matches!(level.start, Start::Settled(_)) {
            engine.settle()?;
        } else if let Some((cell, fault)) = engine.rules.unrest(&engine.position.state) {
            return Err(Error::input(format!(
                "the piece at {cell} {fault}: settle the board before play, with --settle-first"
            )));
        }
        Ok(engine)
    }

    fn lay_out(level: &Arc<Level>, seed: Seed, limits: &Limits) -> Result<Self> {
        let at = |board: &Board| Self::at(level, board, &level.resumed, seed, limits);
        match &level.start {
            Start::Random(deal) => {
                at(&deal_board::<R>(&level.rules, deal, seed.for_board(), limits)?.board)
            }
            Start::Board(board) | Start::Settled(board) => at(board),
        }
    }

    /// Brings the board to rest, for no progress.
    fn settle(&mut self) -> Result<Cascade> {
        let mut position = self.position.clone();
        let mut source = Spawning(&self.level.rules.spawner, &mut position.supply);
        let mut turn = Turn::new(Some(&mut source), None, &self.limits);
        self.rules.settle(&mut position.state, &mut turn)?;
        let Turn { cascade, halt, .. } = turn;
        self.referee(true).conclude(&mut position, halt);
        self.position = position;
        Ok(cascade)
    }
}

/// What the level's board settles to.
pub(in crate::engine) fn settle<R: Standalone>(
    level: Level,
    seed: Seed,
    limits: &Limits,
) -> Result<(Board, Cascade)> {
    let is_scored = !matches!(level.start, Start::Settled(_));
    let mut engine = CompactEngine::<R>::lay_out(&level.into(), seed, limits)?;
    let cascade = engine.settle()?;
    if engine.position.halt == Some(Ending::EndlessCascade) {
        return Err(Error::limit(Ending::EndlessCascade));
    }
    Ok((
        engine.rules.board(&engine.position.state),
        if is_scored { cascade } else { Cascade::default() },
    ))
}

pub(in crate::engine) fn deal_board<R: Standalone>(
    rules: &Rules,
    deal: &Deal,
    seed: Seed,
    limits: &Limits,
) -> Result<RandomBoard> {
    let mut rng = seed.rng();
    for _ in 0..Deal::MOST_BOARDS {
        let (board, is_uniform) = R::deal(deal, &mut rng, limits)?;
        let has_moves = || {
            let level = Arc::new(Level::new(board.clone(), rules.clone()));
            let engine = CompactEngine::<R>::at(&level, &board, &level.resumed, seed, limits)?;
            Result::<bool>::Ok(
                engine.rules.count_moves(&engine.position.state) >= deal.min_swaps as u64,
            )
        };
        if deal.min_swaps == 0 || has_moves()? {
            return Ok(RandomBoard { board, is_uniform });
        }
        limits.check()?;
    }
    let (rows, columns) = (deal.layout.rows(), deal.layout.columns());
    Err(Error::input(format!(
        "found no {rows}x{columns} board with {} legal moves",
        deal.min_swaps
    )))
}
