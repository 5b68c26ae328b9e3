//! The compact engine as a [`Backend`].

use std::sync::Arc;

use super::referee::{CompactPosition, Referee};
use crate::board::{Board, Move, Shot};
use crate::engine::backend::Backend;
use crate::engine::objective::Chance;
use crate::engine::position::{Form, Position};
use crate::games::rulebook::{Rulebook, Standalone};
use crate::games::watcher::Watcher;
use crate::limits::Pacer;
use crate::rules::{Effect, GameState, Level, PerftCount, Scoring};
use crate::search::Counter;
use crate::{Limits, Result, Seed};

/// Makes the first position of the game with a seed.
type Dealer<R> =
    dyn Fn(&Referee<R>, Seed) -> Result<CompactPosition<<R as Rulebook>::State>> + Send + Sync;

/// A level of the game `R`.
pub(in crate::engine) struct CompactBackend<R: Rulebook> {
    level: Arc<Level>,
    pub(in crate::engine) rules: R,
    dealer: Box<Dealer<R>>,
}

impl<R: Rulebook> CompactBackend<R> {
    pub(in crate::engine) fn standalone(level: &Arc<Level>) -> Result<Self>
    where
        R: Standalone,
    {
        let dealer = Box::new(|referee: &Referee<R>, seed| referee.start(seed));
        Ok(Self { level: level.clone(), rules: R::of(level)?, dealer })
    }

    /// For a game whose first positions come from an `other` engine.
    pub(in crate::engine) fn after(other: Box<dyn Backend>, level: &Arc<Level>) -> Result<Self> {
        let dealer = Box::new(move |referee: &Referee<R>, seed| {
            let first = other.start(seed, referee.limits)?;
            referee.set_up(&other.board(&first), &other.state(&first), seed)
        });
        Ok(Self { level: level.clone(), rules: R::of(level)?, dealer })
    }

    pub(in crate::engine) fn referee<'a>(
        &'a self,
        chance: Chance,
        limits: &'a Limits,
    ) -> Referee<'a, R> {
        Referee {
            level: &self.level,
            rules: &self.rules,
            has_chance: chance != Chance::None,
            limits,
        }
    }
}

impl<R: Rulebook> Backend for CompactBackend<R>
where
    CompactPosition<R::State>: Form,
{
    fn start(&self, seed: Seed, limits: &Limits) -> Result<Position> {
        (self.dealer)(&self.referee(Chance::Real, limits), seed).map(Form::wrap)
    }

    fn board(&self, position: &Position) -> Board {
        self.rules.board(state::<R>(position))
    }

    fn state(&self, position: &Position) -> GameState {
        let CompactPosition::<R::State> { state, supply, needed, halt } = Form::of(position);
        GameState {
            needed: needed.to_vec(),
            halt: *halt,
            spawned: supply.histories.to_vec(),
            random: self.level.is_random().then(|| supply.rng.state()),
            gauges: self.rules.gauges(state),
            ..GameState::default()
        }
    }

    fn moves(&self, position: &Position, moves: &mut Vec<Move>) {
        let mut own = Vec::with_capacity(64);
        self.rules.moves(state::<R>(position), &mut own);
        moves.extend(own.into_iter().map(|step| self.rules.name(step)));
    }

    fn has_moves(&self, position: &Position) -> bool {
        self.rules.has_moves(state::<R>(position))
    }

    fn play(
        &self,
        position: &mut Position,
        step: &Move,
        chance: Chance,
        watch: Option<Watcher>,
        limits: &Limits,
    ) -> Result<Effect> {
        let position = CompactPosition::<R::State>::of_mut(position);
        if let Some(ending) = position.halt {
            return Err(ending.before(step));
        }
        let step = self.rules.legal(&position.state, step)?;
        self.referee(chance, limits).play(position, step, watch)
    }

    fn after(
        &self,
        position: &Position,
        step: &Move,
        chance: Chance,
        limits: &Limits,
    ) -> Result<(Position, Effect)> {
        let mut next = CompactPosition::<R::State>::of(position).clone();
        let effect = self.referee(chance, limits).play(&mut next, self.rules.named(step), None)?;
        Ok((next.wrap(), effect))
    }

    fn shot(&self, position: &Position, step: &Move) -> Option<Shot> {
        let state = state::<R>(position);
        self.rules.shot(state, self.rules.legal(state, step).ok()?)
    }

    fn evaluate(&self, position: &Position, scoring: Scoring) -> f64 {
        position.halt().map_or_else(|| self.rules.heuristic(state::<R>(position), scoring), |_| 0.0)
    }

    fn remaining(&self, position: &Position) -> Option<u64> {
        self.rules.remaining(state::<R>(position))
    }

    fn distance(&self, position: &Position) -> u64 {
        self.rules.distance(state::<R>(position))
    }

    fn counter<'a>(&'a self, _: usize, limits: &'a Limits) -> Option<Counter<'a, Position>> {
        let (referee, mut pacer) = (self.referee(Chance::Real, limits), Pacer::new(limits));
        Some(Box::new(move |roots: &[Position], counts: &mut [PerftCount]| {
            roots.iter().try_for_each(|root| count(&referee, Form::of(root), counts, &mut pacer))
        }))
    }
}

#[inline]
fn state<R: Rulebook>(position: &Position) -> &R::State
where
    CompactPosition<R::State>: Form,
{
    &CompactPosition::<R::State>::of(position).state
}

/// Perft on the game's own moves, which saves naming each.
fn count<R: Rulebook>(
    referee: &Referee<R>,
    position: &CompactPosition<R::State>,
    counts: &mut [PerftCount],
    pacer: &mut Pacer,
) -> Result<()> {
    let ([this, later @ ..], None) = (counts, position.halt) else { return Ok(()) };
    let mut moves = Vec::with_capacity(64);
    referee.rules.moves(&position.state, &mut moves);
    pacer.spend(size_of_val(position) * moves.len())?;
    for step in moves {
        let mut next = position.clone();
        this.sequences += 1;
        this.chains += referee.play(&mut next, step, None)?.cascade.chains;
        if !later.is_empty() {
            count(referee, &next, later, pacer)?;
        }
    }
    Ok(())
}
