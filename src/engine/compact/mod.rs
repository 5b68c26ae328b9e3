//! The compact engine: scores, goals and chance around a game's own [`Rulebook`].

mod referee;
mod start;

use std::sync::Arc;

pub(super) use referee::{Position, Referee, Searched};
pub(super) use start::{deal_board, settle};

use super::Gain;
use super::interface::{Engine, Rooted, Sight, Tree, Watcher};
use crate::board::{Board, Move, Shot};
use crate::games::rulebook::{Rulebook, Turn};
use crate::rules::{Effect, Ending, Level, NetScore, PerftCount, Standing};
use crate::{Limits, Result};

/// A game by the rules `R` in progress.
#[derive(Clone)]
pub(super) struct CompactEngine<R: Rulebook> {
    pub(super) level: Arc<Level>,
    pub(super) rules: Arc<R>,
    pub(super) limits: Limits,
    pub(super) position: Position<R::State>,
}

impl<R: Rulebook> CompactEngine<R> {
    fn referee(&self, has_chance: bool) -> Referee<'_, R> {
        Referee { level: &self.level, rules: &self.rules, has_chance, limits: &self.limits }
    }

    /// The game as a search sees it, and this position.
    pub(super) fn searched(
        &self,
        gain: Gain,
        sight: Sight,
    ) -> (Searched<'_, R>, Position<R::State>) {
        let referee = self.referee(!matches!(sight, Sight::Board(_)));
        let game = Searched::new(referee, gain, &self.position);
        let root = sight.of(&game, &self.position);
        (game, root)
    }

    /// What a move does, and the position that it leaves.
    fn after(
        &self,
        step: &Move,
        has_chance: bool,
        watch: Option<Watcher>,
    ) -> Result<(Effect, Position<R::State>)> {
        if let Some(ending) = self.position.halt {
            return Err(ending.before(step));
        }
        let (step, mut next) =
            (self.rules.legal(&self.position.state, step)?, self.position.clone());
        let play = |state: &mut _, turn: &mut Turn| self.rules.play(state, step, turn);
        Ok((self.referee(has_chance).turn(&mut next, watch, play)?, next))
    }
}

impl<R: Rulebook> Engine for CompactEngine<R> {
    fn fork(&self) -> Box<dyn Engine> {
        Box::new(self.clone())
    }

    fn board(&self) -> Board {
        self.rules.board(&self.position.state)
    }

    fn standing(&self) -> Standing {
        let Position { state, supply, needed, halt } = &self.position;
        Standing {
            needed: needed.to_vec(),
            halt: *halt,
            spawned: supply.histories.to_vec(),
            random: self.level.is_random().then(|| supply.rng.state()),
            gauges: self.rules.gauges(state),
            ..Standing::default()
        }
    }

    fn ending(&self) -> Option<Ending> {
        let is_stuck = || !self.rules.has_moves(&self.position.state);
        self.position.halt.or_else(|| is_stuck().then_some(Ending::NoLegalSwap))
    }

    fn moves(&self, moves: &mut Vec<Move>) {
        let mut own = Vec::with_capacity(moves.capacity());
        if self.position.halt.is_none() {
            self.rules.moves(&self.position.state, &mut own);
        }
        moves.extend(own.into_iter().map(|step| self.rules.name(step)));
    }

    fn shot(&self, step: &Move) -> Option<Shot> {
        let state = &self.position.state;
        self.rules.shot(state, self.rules.legal(state, step).ok()?)
    }

    fn play(&mut self, step: &Move, watch: Option<Watcher>) -> Result<Effect> {
        let effect;
        (effect, self.position) = self.after(step, true, watch)?;
        Ok(effect)
    }

    fn preview(&self, step: &Move, watch: Option<Watcher>) -> Result<Effect> {
        self.after(step, false, watch).map(|(effect, _)| effect)
    }

    /// Any move is better than one that loses.
    fn appraise(&self, step: &Move) -> Result<(u64, NetScore)> {
        let (effect, after) = self.after(step, false, None)?;
        let is_lost = after.halt == Some(Ending::Lost);
        Ok((if is_lost { 0 } else { effect.progress.saturating_add(1) }, effect.net()))
    }

    fn tree(&self, gain: Gain, sight: Sight) -> Box<dyn Tree + '_> {
        let (game, root) = self.searched(gain, sight);
        Box::new(Rooted { game, root, name: |step| self.rules.name(step) })
    }

    fn perft(&self, depth: usize, limits: &Limits) -> Result<Vec<PerftCount>> {
        let (game, root) = self.searched(Gain::Chains, Sight::Full);
        crate::search::perft(&game, &root, depth, limits, None)
    }
}
