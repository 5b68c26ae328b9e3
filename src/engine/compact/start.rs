//! A level's first position on the compact engine.

use super::referee::{CompactPosition, Referee, Spawning};
use crate::board::Board;
use crate::engine::grid::RandomBoard;
use crate::games::rulebook::{MoveContext, Rulebook, Standalone};
use crate::games::supply::Supply;
use crate::rules::{Cascade, Deal, Ending, GameState, Level, Rules, Start, Variant, not_at_rest};
use crate::{Error, Limits, Result, Seed};

impl<'a, R: Rulebook> Referee<'a, R> {
    pub(super) fn new(level: &'a Level, rules: &'a R, limits: &'a Limits) -> Self {
        Self { level, rules, has_chance: true, limits }
    }

    /// The position of a board and what goes with it.
    pub(super) fn set_up(
        &self,
        board: &Board,
        saved: &GameState,
        seed: Seed,
    ) -> Result<CompactPosition<R::State>> {
        let (level, spawner) = (self.level, &self.level.rules.spawner);
        let feeds = level.rules.feeds(board.columns());
        let mut supply = Supply::new(spawner, feeds, seed).resuming(saved);
        let state = self.rules.state(level, board, &mut Spawning(spawner, &mut supply))?;
        let need = |(index, goal)| saved.needed.get(index).copied().unwrap_or(level.size_of(goal));
        let needed = level.goals().enumerate().map(need).collect();
        let mut position = CompactPosition { state, supply, needed, halt: None };
        self.conclude(&mut position, saved.halt);
        Ok(position)
    }
}

impl<R: Standalone> Referee<'_, R> {
    /// The first position of the game with this seed.
    pub(super) fn start(&self, seed: Seed) -> Result<CompactPosition<R::State>> {
        let mut position = self.lay_out(seed)?;
        if position.halt.is_some() {
            return Ok(position);
        } else if matches!(self.level.start, Start::Settled(_)) {
            self.settle(&mut position)?;
        } else if let Some((cell, fault)) = self.rules.unrest(&position.state) {
            // In slide a number is a width, and 0 can be none.
            return Err(not_at_rest("piece", cell, fault, self.level.rules.game != Variant::Slide));
        }
        Ok(position)
    }

    fn lay_out(&self, seed: Seed) -> Result<CompactPosition<R::State>> {
        let at = |board: &Board| self.set_up(board, &self.level.resumed, seed);
        match &self.level.start {
            Start::Random(deal) => {
                at(&deal_board::<R>(&self.level.rules, deal, seed.for_board(), self.limits)?.board)
            }
            Start::Board(board) | Start::Settled(board) => at(board),
        }
    }

    /// Brings the board to rest, for no progress.
    fn settle(&self, position: &mut CompactPosition<R::State>) -> Result<Cascade> {
        let mut source = Spawning(&self.level.rules.spawner, &mut position.supply);
        let mut turn = MoveContext::new(Some(&mut source), None, self.limits);
        self.rules.settle(&mut position.state, &mut turn)?;
        let MoveContext { cascade, halt, .. } = turn;
        self.conclude(position, halt);
        Ok(cascade)
    }
}

/// What the level's board settles to.
pub(in crate::engine) fn settle<R: Standalone>(
    level: Level,
    seed: Seed,
    limits: &Limits,
) -> Result<(Board, Cascade)> {
    let rules = R::of(&level)?;
    let referee = Referee::new(&level, &rules, limits);
    let mut position = referee.lay_out(seed)?;
    let cascade = referee.settle(&mut position)?;
    if position.halt == Some(Ending::EndlessCascade) {
        return Err(Error::limit(Ending::EndlessCascade));
    }
    let is_scored = !matches!(level.start, Start::Settled(_));
    Ok((rules.board(&position.state), if is_scored { cascade } else { Cascade::default() }))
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
        let has_moves = || -> Result<bool> {
            let level = Level::new(board.clone(), rules.clone());
            let game = R::of(&level)?;
            let position =
                Referee::new(&level, &game, limits).set_up(&board, &level.resumed, seed)?;
            Ok(game.count_moves(&position.state) >= deal.min_swaps as u64)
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
