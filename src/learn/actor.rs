//! Play for training: one game after another, each move the best by the values so far.

use super::features::Context;
use super::model::{Aim, Evaluator, Model};
use crate::board::Move;
use crate::engine::{Observation, Playable};
use crate::rules::Ending;
use crate::{Limits, Result, Rng, Seed};

/// A game that lasts this long makes way for another.
const LONGEST_GAME: u64 = 1000;
/// What a game with too many moves may spend on finding a few.
const SHORTLIST_NODES: u64 = 200;

/// An afterstate that was played to, with the value that it turned out to have.
#[derive(Default)]
pub(super) struct Sample {
    pub(super) seen: Observation,
    pub(super) context: Context,
    pub(super) target: f64,
    /// What the move gained.
    pub(super) reward: f64,
    /// The value that it was given.
    value: f64,
    /// Whether the next sample is of the move that the target assumes.
    is_followed: bool,
}

/// The games that have ended.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) games: u64,
    pub(super) wins: u64,
    pub(super) score: f64,
}

pub(super) struct Actor<G: Playable> {
    rng: Rng,
    episode: Option<Episode<G>>,
    pub(super) samples: Vec<Sample>,
    pub(super) tally: Tally,
    moves: Vec<Move>,
}

struct Episode<G: Playable> {
    position: G::Position,
    choice: Choice<G>,
    played: u64,
    score: f64,
    first_distance: f64,
}

struct Choice<G: Playable> {
    step: Move,
    afterstate: G::Position,
    reward: f64,
    value: f64,
    /// The highest reward plus value of any move.
    best: f64,
}

/// One round's play.
pub(super) struct Round<'a, G> {
    pub(super) game: &'a G,
    pub(super) model: &'a Model,
    pub(super) limits: &'a Limits,
}

impl<G: Playable> Actor<G> {
    pub(super) fn new(seed: Seed) -> Self {
        let (samples, moves) = (Vec::new(), Vec::new());
        Self { rng: seed.rng(), episode: None, samples, tally: Tally::default(), moves }
    }

    /// Replaces the samples by those of so many more moves, less any games that had no move.
    pub(super) fn play(&mut self, round: &Round<G>, moves: usize) -> Result<()> {
        let (mut evaluator, mut count) = (Evaluator::new(round.model), 0);
        self.samples.resize_with(moves, Sample::default);
        for _ in 0..moves {
            let episode = match self.episode.take() {
                None => self.start(round, &mut evaluator)?,
                begun => begun,
            };
            if let Some(episode) = episode {
                self.episode = self.step(round, &mut evaluator, episode, count)?;
                count += 1;
            }
        }
        self.samples.truncate(count);
        // A win is many moves off, and word of it travels quicker this way. For the score it is no help.
        let lambda = if matches!(round.model.aim, Aim::Win { .. }) { 0.6 } else { 0.0 };
        for later in (1..count).rev() {
            let error = self.samples[later].target - self.samples[later].value;
            let sample = &mut self.samples[later - 1];
            sample.target += if sample.is_followed { lambda * error } else { 0.0 };
        }
        Ok(())
    }

    fn start(&mut self, round: &Round<G>, evaluator: &mut Evaluator) -> Result<Option<Episode<G>>> {
        let game = round.game;
        // Listed candies are hidden too, so that the values cannot learn them by heart.
        let position = game.imagine(&game.start(self.rng.seed(), round.limits)?, self.rng.seed());
        let first_distance = game.distance(&position).unwrap_or(0.0).max(1.0);
        let choice = self.choose(round, evaluator, &position, 0)?;
        Ok(choice.map(|choice| Episode { position, choice, played: 0, score: 0.0, first_distance }))
    }

    /// Plays the chosen move, writes its sample, and chooses the next.
    fn step(
        &mut self,
        round: &Round<G>,
        evaluator: &mut Evaluator,
        episode: Episode<G>,
        index: usize,
    ) -> Result<Option<Episode<G>>> {
        let Episode { mut position, choice, played, score, first_distance } = episode;
        let (game, aim, played) = (round.game, round.model.aim, played + 1);
        let (limit, sample) = (game.max_moves().unwrap_or(u64::MAX), &mut self.samples[index]);
        evaluator.enter(game, &position);
        evaluator.observe(game, &choice.afterstate, limit.saturating_sub(played));
        std::mem::swap(&mut sample.seen, &mut evaluator.seen);
        (sample.context, sample.value) = (evaluator.context, choice.value);

        let effect = game.play(&mut position, &choice.step, round.limits)?;
        let score = score + if played <= limit { effect.net().0 as f64 } else { 0.0 };
        // A game that is to be won goes on past its limit, to show how near it came.
        let (is_over, longest) = match aim {
            Aim::Score { .. } => (played == limit, LONGEST_GAME),
            Aim::Win { .. } => (false, limit.saturating_mul(2).min(LONGEST_GAME)),
        };
        let next = match is_over {
            true => None,
            false => self.choose(round, evaluator, &position, played)?,
        };
        let ending = next.is_none().then(|| game.ending(&position).unwrap_or(Ending::OutOfSwaps));
        let future = match (&next, ending) {
            (Some(next), _) => aim.discount() * next.best,
            // A dead end counts for less the nearer it is to the goal.
            (None, ending) => {
                let left = game.distance(&position).map_or(1.0, |left| left / first_distance);
                ending.map_or(0.0, |ending| aim.value_at(ending)) * (0.5 + 0.5 * left.min(1.0))
            }
        };
        let next = next.filter(|_| played < longest);
        let sample = &mut self.samples[index];
        sample.reward = aim.reward(&effect);
        sample.target = sample.reward - choice.reward + future;
        sample.is_followed = next.is_some();
        if next.is_none() {
            self.tally.games += 1;
            self.tally.wins += u64::from(ending == Some(Ending::Won) && played <= limit);
            self.tally.score += score;
        }
        Ok(next.map(|choice| Episode { position, choice, played, score, first_distance }))
    }

    fn choose(
        &mut self,
        round: &Round<G>,
        evaluator: &mut Evaluator,
        position: &G::Position,
        played: u64,
    ) -> Result<Option<Choice<G>>> {
        let Round { game, model, limits } = *round;
        let moves_left = game.max_moves().map_or(u64::MAX, |most| most.saturating_sub(played + 1));
        self.moves.clear();
        game.shortlist(position, SHORTLIST_NODES, &mut self.moves, limits)?;
        evaluator.enter(game, position);
        // With no chance to vary them, the games from one board would all be the same.
        let explores = !game.has_chance() && self.rng.below(20) == 0;
        let (mut chosen, mut best) = (None::<(f64, Choice<G>)>, f64::NEG_INFINITY);
        for step in self.moves.drain(..) {
            limits.check()?;
            let (afterstate, effect) = game.afterstate(position, &step, limits)?;
            evaluator.observe(game, &afterstate, moves_left);
            let (reward, value) = (model.aim.reward(&effect), evaluator.value());
            best = best.max(reward + value);
            let rank = if explores { self.rng.fraction() } else { reward + value };
            if chosen.as_ref().is_none_or(|(highest, _)| rank > *highest) {
                chosen = Some((rank, Choice { step, afterstate, reward, value, best }));
            }
        }
        Ok(chosen.map(|(_, choice)| Choice { best, ..choice }))
    }
}
