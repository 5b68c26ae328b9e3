//! A move's score and its progress.

use crate::board::{Board, Cell, Tile};
use crate::games::rulebook::{Cleared, MoveContext, Rulebook, Source, Viewer};
use crate::games::supply::Supply;
use crate::games::watcher::{Cause, Change, Watcher};
use crate::rules::{Effect, Ending, Goal, Item, Level, Score, Spawner};
use crate::{Limits, Result, Rng};

/// All that decides how a game can go on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::engine) struct CompactPosition<S> {
    pub(in crate::engine) state: S,
    pub(in crate::engine) supply: Supply,
    /// What each goal still needs.
    pub(in crate::engine) needed: Box<[u64]>,
    /// An ending other than the lack of a move.
    pub(in crate::engine) halt: Option<Ending>,
}

/// A level's spawner at work.
pub(super) struct Spawning<'a>(pub(super) &'a Spawner, pub(super) &'a mut Supply);

impl Source for Spawning<'_> {
    fn draw(&mut self, column: usize) -> Option<u16> {
        self.1.draw(self.0, column)
    }

    fn rng(&mut self) -> &mut Rng {
        &mut self.1.rng
    }
}

pub(in crate::engine) struct Referee<'a, R> {
    pub(in crate::engine) level: &'a Level,
    pub(in crate::engine) rules: &'a R,
    /// Whether anything new comes in.
    pub(in crate::engine) has_chance: bool,
    pub(in crate::engine) limits: &'a Limits,
}

impl<R: Rulebook> Referee<'_, R> {
    /// Plays a legal move.
    #[inline]
    pub(in crate::engine) fn play(
        &self,
        position: &mut CompactPosition<R::State>,
        step: R::Move,
        watch: Option<Watcher>,
    ) -> Result<Effect> {
        self.turn(position, watch, |state, turn| self.rules.play(state, step, turn))
    }

    /// Scores what `act` does as one move.
    #[inline]
    pub(in crate::engine) fn turn(
        &self,
        position: &mut CompactPosition<R::State>,
        mut watch: Option<Watcher>,
        act: impl FnOnce(&mut R::State, &mut MoveContext) -> Result<()>,
    ) -> Result<Effect> {
        let level = self.level;
        let is_viewed = watch.is_some() || self.collects(position);
        let mut colours_cleared = Vec::new();
        let mut view = |cause: Cause, cleared: &[Cleared], board: &dyn Fn() -> Board| {
            colours_cleared.extend(cleared.iter().map(|&(_, colour)| colour));
            let Some(watch) = &mut watch else { return Ok(()) };
            // A shot can pop from under the rows that are in play.
            let after = board();
            let is_shown = |&cell: &Cell| after.contains(cell) && after.get(cell) != Tile::Hole;
            let cells: Vec<Cell> = cleared.iter().map(|&(cell, _)| cell).filter(is_shown).collect();
            let mut needed = position.needed.clone();
            credit(level, &mut needed, Score(0), &colours_cleared);
            let snapshot = &|shown: &mut Board| shown.clone_from(&after);
            watch(&Change { cause, cleared: &cells, made: &[], needed: &needed, snapshot })
        };
        let mut spawning = Spawning(&level.rules.spawner, &mut position.supply);
        let source = self.has_chance.then_some(&mut spawning as &mut dyn Source);
        let mut turn =
            MoveContext::new(source, is_viewed.then_some(&mut view as Viewer), self.limits);
        act(&mut position.state, &mut turn)?;
        let MoveContext { cascade, multiplier, halt, .. } = turn;

        let score = level.rules.scoring.score(&cascade)?.times(multiplier)?;
        let progress = credit(level, &mut position.needed, score, &colours_cleared);
        self.conclude(position, halt);
        Ok(Effect { cascade, score, progress, ..Effect::default() })
    }

    #[inline]
    fn collects(&self, position: &CompactPosition<R::State>) -> bool {
        !position.needed.is_empty() && self.level.goals().any(|goal| goal.colour().is_some())
    }

    /// Ends the game if it is over. Meeting the goals comes before any other ending.
    #[inline]
    pub(super) fn conclude(&self, position: &mut CompactPosition<R::State>, halt: Option<Ending>) {
        let is_won = !position.needed.is_empty() && position.needed.iter().all(|&left| left == 0);
        position.halt =
            is_won.then_some(Ending::Won).or(halt).or_else(|| self.rules.ending(&position.state));
    }

    /// Whether the board gets new pieces.
    pub(in crate::engine) fn refills(&self) -> bool {
        self.has_chance && self.level.rules.spawner != Spawner::None
    }
}

/// Lowers what each goal needs, and gives the sum of that.
#[inline]
fn credit(level: &Level, needed: &mut [u64], score: Score, colours_cleared: &[u16]) -> u64 {
    let mut progress = 0u64;
    for (needed, goal) in needed.iter_mut().zip(level.goals()) {
        let gained = (*needed).min(match goal {
            Goal::Score(_) => score.0,
            Goal::Collect(Item::Colour(colour), _) => {
                colours_cleared.iter().filter(|&&it| it == colour.number()).count() as u64
            }
            _ => 0,
        });
        *needed -= gained;
        progress = progress.saturating_add(gained);
    }
    progress
}
