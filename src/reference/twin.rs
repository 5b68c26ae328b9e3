//! A game in progress on the reference: rounds, falls, refills and goals.

use std::sync::Arc;

use super::scoring::{add_round, points};
use super::spawner::Source;
use super::{Crush, PlainRules, Poll, Reference, is_candy, upward};
use crate::board::{Board, Cell, Move, Swap, Tile};
use crate::rules::{Cascade, Effect, Ending, Goal, Level, Round, Spawner, Standing, in_module_of};
use crate::{Error, Result};

/// Past this many cells, a level of the bare rule is played on [`Reference`].
const LARGE: usize = 1 << 10;

/// A level, played from some position as if it had no watchdog.
#[derive(Clone)]
pub struct Twin {
    level: Arc<Level>,
    game: &'static dyn PlainRules,
    refills: bool,
    source: Source,
    board: Held,
    needed: Vec<u64>,
    halt: Option<Ending>,
}

#[derive(Clone)]
enum Held {
    Tiles(Board),
    Numbers(Reference),
}

impl Twin {
    pub(crate) fn new(level: Arc<Level>, board: Board, standing: &Standing) -> Result<Self> {
        let is_large_and_bare = level.is_bare() && board.rows() * board.columns() > LARGE;
        Ok(Self {
            game: in_module_of!(level.rules.game, reference, |plain| &plain::Game),
            refills: true,
            source: Source::new(if is_large_and_bare { 0 } else { board.columns() }, standing),
            board: if is_large_and_bare {
                Held::Numbers(Reference::new(board)?)
            } else {
                Held::Tiles(board)
            },
            needed: standing.needed.clone(),
            halt: standing.halt,
            level,
        })
    }

    /// The same game with no refill, as a player imagines it.
    pub(crate) fn without_refill(self) -> Self {
        Self { refills: false, ..self }
    }

    /// The same level, from another position.
    pub(crate) fn moved_to(&self, board: Board, standing: &Standing) -> Result<Self> {
        Self::new(self.level.clone(), board, standing)
    }

    /// The board as it stands.
    pub fn board(&self) -> &Board {
        match &self.board {
            Held::Tiles(board) => board,
            Held::Numbers(reference) => reference.board(),
        }
    }

    /// What each goal still needs.
    pub fn needed(&self) -> &[u64] {
        &self.needed
    }

    /// The legal moves, in reading order.
    pub fn moves(&self) -> Vec<Move> {
        if self.halt.is_some() { Vec::new() } else { self.game.moves(self.board()) }
    }

    /// Why the game cannot go on, if it cannot.
    pub fn ending(&self) -> Option<Ending> {
        self.halt.or_else(|| self.moves().is_empty().then_some(Ending::NoLegalSwap))
    }

    /// Plays a move, and calls `poll` before each round.
    pub fn play(&mut self, step: &Move, poll: Poll) -> Result<Effect> {
        if let Some(ending) = self.halt {
            return Err(Error::check(format!("{step} comes after the game's end: {ending}")));
        }
        let (rules, mut gone) = (&self.level.rules, Vec::new());
        let spawner = if self.refills { &rules.spawner } else { &Spawner::None };
        let cascade = match &mut self.board {
            Held::Numbers(reference) => reference.play_locally(Swap::try_from(step)?, poll)?,
            Held::Tiles(board) => {
                let mut cascade = Cascade::default();
                let mut next = Some(self.game.first_round(board, step, rules)?);
                while let Some(crush) = next {
                    poll()?;
                    add_round(&mut cascade, remove(board, crush, &mut gone));
                    fall(board, |column| self.source.next(spawner, column).map(Tile::Candy));
                    self.game.after_refill(board);
                    next = self.game.next_round(board, rules);
                    let may_be_endless = !matches!(spawner, Spawner::None | Spawner::Streams(_));
                    if next.is_some() && may_be_endless && cascade.rounds == rules.max_rounds {
                        (self.halt, next) = (Some(Ending::EndlessCascade), None);
                    }
                }
                cascade
            }
        };
        let is_over = rules.scoring.scores_the_end() && self.moves().is_empty();
        let (score, penalty) = points(rules.scoring, &cascade, is_over.then(|| self.board()))?;
        let count =
            |counts: &dyn Fn(&Tile) -> bool| gone.iter().filter(|tile| counts(tile)).count() as u64;
        let mut progress = 0;
        for (goal, needed) in self.level.goals().zip(&mut self.needed) {
            let gained = match goal {
                Goal::Score(_) => score.0 - penalty.0.min(score.0),
                Goal::Collect { colour, .. } => count(&|tile| tile.colour() == Some(colour)),
                Goal::ClearBlockers => count(&|&tile| tile == Tile::Blocker),
            };
            progress += gained.min(*needed);
            *needed -= gained.min(*needed);
        }
        if !self.needed.is_empty() && self.needed.iter().all(|&needed| needed == 0) {
            self.halt = Some(Ending::Won);
        }
        Ok(Effect { cascade, score, penalty, progress, rescued: false })
    }
}

/// Takes a round's tiles off the board and adds them to `gone`.
fn remove(board: &mut Board, crush: Crush, gone: &mut Vec<Tile>) -> Round {
    let tiles: Vec<Tile> = crush.cells.iter().map(|&cell| board.get(cell)).collect();
    crush.cells.iter().for_each(|&cell| board.set(cell, Tile::Empty));
    crush.made.iter().for_each(|&(cell, special)| board.set(cell, special));
    gone.extend(&tiles);
    Round {
        chains: crush.chains.len() as u64,
        candies: tiles.iter().filter(|&&tile| is_candy(tile)).count() as u64,
        triples: crush.chains.iter().map(|&length| length as u64 - 2).sum(),
    }
}

/// Stacks each column's candies in its open cells, with new ones on top.
fn fall(board: &mut Board, mut spawn: impl FnMut(usize) -> Option<Tile>) {
    for column in 0..board.columns() {
        let is_open = |&cell: &Cell| !matches!(board.get(cell), Tile::Hole | Tile::Blocker);
        let open: Vec<Cell> = upward(board, column).filter(is_open).collect();
        let candies: Vec<Tile> =
            open.iter().map(|&cell| board.get(cell)).filter(|&tile| is_candy(tile)).collect();
        for (height, cell) in open.into_iter().enumerate() {
            let tile = candies.get(height).copied().or_else(|| spawn(column));
            board.set(cell, tile.unwrap_or(Tile::Empty));
        }
    }
}
