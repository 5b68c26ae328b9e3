//! A move's score and its progress, and the game as [`crate::search`] sees it.

use crate::board::{Board, Cell};
use crate::engine::Gain;
use crate::engine::grid::Supply;
use crate::engine::interface::Watcher;
use crate::games::rulebook::{Cleared, Rulebook, Source, Turn, Viewer};
use crate::rules::{Effect, Ending, Goal, Level, Round, Score, Scoring, Spawner};
use crate::search::{self, Total};
use crate::{Limits, Result, Rng, Seed};

/// All that decides how a game can go on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::engine) struct Position<S> {
    pub(in crate::engine) state: S,
    pub(super) supply: Supply,
    /// What each goal still needs.
    pub(super) needed: Box<[u64]>,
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
    pub(super) has_chance: bool,
    pub(super) limits: &'a Limits,
}

impl<R: Rulebook> Referee<'_, R> {
    /// Scores what `act` does as one move.
    #[inline]
    pub(in crate::engine) fn turn(
        &self,
        position: &mut Position<R::State>,
        mut watch: Option<Watcher>,
        act: impl FnOnce(&mut R::State, &mut Turn) -> Result<()>,
    ) -> Result<Effect> {
        let level = self.level;
        let is_viewed = watch.is_some() || self.collects(position);
        let mut colours_cleared = Vec::new();
        let mut view = |round: Round, cleared: &[Cleared], board: &dyn Fn() -> Board| {
            colours_cleared.extend(cleared.iter().map(|&(_, colour)| colour));
            let Some(watch) = &mut watch else { return Ok(()) };
            let cells: Vec<Cell> = cleared.iter().map(|&(cell, _)| cell).collect();
            watch(round, &cells, &|shown| *shown = board())
        };
        let mut spawning = Spawning(&level.rules.spawner, &mut position.supply);
        let source = self.has_chance.then_some(&mut spawning as &mut dyn Source);
        let mut turn = Turn::new(source, is_viewed.then_some(&mut view as Viewer), self.limits);
        act(&mut position.state, &mut turn)?;
        let Turn { cascade, multiplier, halt, .. } = turn;

        let score = level.rules.scoring.score(&cascade)?.times(multiplier)?;
        let mut progress = 0u64;
        for (needed, goal) in position.needed.iter_mut().zip(level.goals()) {
            let gained = (*needed).min(match goal {
                Goal::Score(_) => score.0,
                Goal::Collect { colour, .. } => {
                    colours_cleared.iter().filter(|&&it| it == colour.number()).count() as u64
                }
                _ => 0,
            });
            *needed -= gained;
            progress = progress.saturating_add(gained);
        }
        self.conclude(position, halt);
        Ok(Effect { cascade, score, progress, ..Effect::default() })
    }

    #[inline]
    fn collects(&self, position: &Position<R::State>) -> bool {
        !position.needed.is_empty()
            && self.level.goals().any(|goal| matches!(goal, Goal::Collect { .. }))
    }

    /// Ends the game if it is over. Meeting the goals comes before any other ending.
    #[inline]
    pub(super) fn conclude(&self, position: &mut Position<R::State>, halt: Option<Ending>) {
        let is_won = !position.needed.is_empty() && position.needed.iter().all(|&left| left == 0);
        position.halt =
            is_won.then_some(Ending::Won).or(halt).or_else(|| self.rules.ending(&position.state));
    }

    /// Whether the board gets new pieces.
    pub(in crate::engine) fn refills(&self) -> bool {
        self.has_chance && self.level.rules.spawner != Spawner::None
    }
}

/// A level, played for one kind of gain.
pub(in crate::engine) struct Searched<'a, R> {
    pub(in crate::engine) referee: Referee<'a, R>,
    pub(in crate::engine) gain: Gain,
    /// With no goal to count towards, a line advances by how far its distance from a win comes
    /// under this.
    horizon: Option<u64>,
}

impl<'a, R: Rulebook> Searched<'a, R> {
    /// How much worse than the first a position may be, and still count for more than a loss.
    const SLACK: u64 = 600;

    pub(super) fn new(referee: Referee<'a, R>, gain: Gain, root: &Position<R::State>) -> Self {
        let is_unguided = gain == Gain::Advance && referee.level.goal.is_none();
        let horizon = is_unguided.then(|| referee.rules.distance(&root.state) + Self::SLACK);
        Self { referee, gain, horizon }
    }

    /// The scoring that the gain follows.
    pub(in crate::engine) fn scoring(&self) -> Scoring {
        let level = self.referee.level;
        match (self.gain, level.goal) {
            (Gain::Score, _) | (Gain::Progress, Some(Goal::Score(_))) => level.rules.scoring,
            _ => Scoring::Chains,
        }
    }
}

impl<R: Rulebook> search::Game for Searched<'_, R> {
    type Position = Position<R::State>;
    type Move = R::Move;

    fn moves(&self, position: &Self::Position, moves: &mut Vec<R::Move>) {
        if position.halt.is_none() {
            self.referee.rules.moves(&position.state, moves);
        }
    }

    fn apply(&self, position: &Self::Position, step: R::Move) -> Result<(Self::Position, Score)> {
        let (rules, mut next) = (self.referee.rules, position.clone());
        let effect =
            self.referee.turn(&mut next, None, |state, turn| rules.play(state, step, turn))?;
        let gain = match self.horizon {
            None => self.gain.of(&effect),
            Some(_) if next.halt == Some(Ending::Lost) => Score(0),
            Some(horizon) => Score(horizon.saturating_sub(rules.distance(&next.state))),
        };
        Ok((next, gain))
    }

    fn total(&self) -> Total {
        if self.horizon.is_some() { Total::Max } else { self.gain.total() }
    }

    fn promise(&self, position: &Self::Position) -> f64 {
        if position.halt.is_some() || self.horizon.is_some() {
            return 0.0;
        }
        self.referee.rules.heuristic(&position.state, self.scoring())
    }

    fn remaining(&self, position: &Self::Position) -> Option<u64> {
        self.referee.rules.remaining(&position.state).filter(|_| !self.referee.refills())
    }

    fn can_repeat(&self) -> bool {
        self.referee.level.rules.can_repeat()
    }

    fn heap_bytes(&self, Position { state, supply, needed, .. }: &Self::Position) -> usize {
        R::heap_bytes(state) + size_of_val(&*supply.histories) + size_of_val(&**needed)
    }

    fn imagine(&self, position: &Self::Position, seed: Seed) -> Self::Position {
        let mut sampled = position.clone();
        sampled.supply.determinise(&self.referee.level.rules.spawner, seed);
        sampled
    }
}
