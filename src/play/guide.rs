//! What a planner takes a move and an afterstate to be worth.

use crate::Result;
use crate::engine::{Playable, Position, Reward};
use crate::learn::{Aim, Evaluator, Values};
use crate::rules::{Effect, Ending, NetScore, Variant};

/// How far a plan is trusted, where there are no learned values.
#[derive(Clone, Copy)]
struct Trust {
    /// What a gain counts for that needs one more refill to leave it alone. With no discount, lines
    /// that differ only in when they gain would tie, and the wider a beam, the more often it would
    /// put a gain off until the refill had spoiled it.
    discount: f64,
    /// What the game's own evaluation counts for in a line's worth. It is hopeful, and a player
    /// that trusted it fully would never cash in.
    evaluation: f64,
}

impl Trust {
    fn at<G: Playable>(game: &G, position: &G::Position) -> Self {
        let (mut moves, evaluation) = (Vec::new(), 0.65);
        match game.built_in().map(|game| game.level().rules.game) {
            // New candies set nothing off, and the evaluation hopes to clear a whole colour at once.
            Some(Variant::Collapse) => Self { discount: 0.98, evaluation: 0.1 },
            // Where runs are easily made, the refill makes more of them too.
            Some(variant) if variant.profile().has_runs => {
                game.moves(position, &mut moves);
                Self { discount: 40.0 / (40.0 + moves.len() as f64), evaluation }
            }
            _ => Self { discount: 0.8, evaluation },
        }
    }
}

/// Values by learned values, by a user's value function, or by the game's own evaluation and its
/// distance from a win.
pub(super) struct Guide<'a, G: Playable> {
    pub(super) game: &'a G,
    learned: Option<Evaluator<'a>>,
    /// What a value function adds up, and what the goals need in the position last entered.
    reward: Option<Reward>,
    needed: u64,
    trust: Trust,
    /// Whether an afterstate lacks candies that the real game will have.
    pub(super) is_partial: bool,
    /// The distance from a win of the position last entered, and of the first.
    distance: Option<f64>,
    first_distance: f64,
    /// The evaluation of the first position, from which the others count.
    first_promise: f64,
}

/// What a move gains at once, and what is expected to follow.
pub(super) struct Appraisal {
    pub(super) reward: f64,
    /// `None` is left to [`Guide::evaluate_all`].
    pub(super) value: Option<f64>,
    pub(super) is_final: bool,
}

impl<'a, G: Playable> Guide<'a, G> {
    pub(super) fn new(game: &'a G, values: Option<&'a Values>, first: &G::Position) -> Self {
        let (reward, is_partial) =
            (game.reward().filter(|_| values.is_none()), game.hides_candies());
        let distance = game.distance(first).filter(|_| reward.is_none());
        Self {
            game,
            learned: values.map(|values| Evaluator::new(&values.model)),
            reward,
            needed: needed::<G>(first),
            trust: Trust::at(game, first),
            is_partial,
            distance,
            first_promise: if is_partial && reward.is_none() { game.promise(first) } else { 0.0 },
            first_distance: distance.unwrap_or(0.0).max(1.0),
        }
    }

    /// What a gain counts for if it comes one move later.
    pub(super) fn discount(&self) -> f64 {
        match &self.learned {
            Some(evaluator) => evaluator.model.aim.discount(),
            None if self.is_partial && self.reward.is_none() => self.trust.discount,
            // Just enough that a gain is not put off for ever.
            None => 1.0 - 1e-9,
        }
    }

    /// Looks at the position whose moves are to be appraised.
    pub(super) fn enter(&mut self, position: &G::Position) {
        match &mut self.learned {
            Some(evaluator) => evaluator.enter(self.game, position),
            None if self.reward.is_some() => self.needed = needed::<G>(position),
            None => self.distance = self.game.distance(position),
        }
    }

    /// What a move from there gained, which led to `next`.
    pub(super) fn reward(&self, effect: &Effect, next: &G::Position) -> f64 {
        match (&self.learned, self.distance) {
            (Some(evaluator), _) => evaluator.model.aim.reward(effect),
            (None, None) => self.earned(effect.net(), next),
            (None, Some(before)) => match self.game.distance(next).unwrap_or(before) {
                0.0 => before + self.first_distance,
                f64::INFINITY => self.value_at(Ending::NoLegalSwap),
                after => before - after,
            },
        }
    }

    /// The reward of the moves from there to `last`, which had this `score`.
    pub(super) fn earned(&self, score: NetScore, last: &G::Position) -> f64 {
        let Some(reward) = self.reward else { return score.0 as f64 };
        let is_won = reward == Reward::Win && self.game.ending(last) == Some(Ending::Won);
        reward.of(score.0 as f64, [self.needed, needed::<G>(last)], is_won)
    }

    pub(super) fn appraise(
        &mut self,
        effect: &Effect,
        afterstate: &G::Position,
        moves_left: u64,
    ) -> Appraisal {
        let reward = self.reward(effect, afterstate);
        let (value, is_final) = match &mut self.learned {
            Some(evaluator) => {
                let ending = evaluator.observe(self.game, afterstate, moves_left);
                (Some(evaluator.value()), ending.is_some())
            }
            None if moves_left == 0 || self.distance.is_some_and(|before| reward > before) => {
                (Some(0.0), true)
            }
            None if self.reward.is_some() => {
                let is_over = self.game.sure_ending(afterstate).is_some();
                (is_over.then_some(0.0), is_over)
            }
            None => (
                Some(self.trust.evaluation * (self.game.promise(afterstate) - self.first_promise)),
                false,
            ),
        };
        Appraisal { reward, value, is_final: is_final || moves_left == 0 }
    }

    /// The values that appraisals left open.
    pub(super) fn evaluate_all(
        &self,
        afterstates: &[&G::Position],
        moves_left: u64,
    ) -> Result<Vec<f64>> {
        let mut values = Vec::with_capacity(afterstates.len());
        self.game.evaluate_all(afterstates, Some(moves_left), &mut values).map(|()| values)
    }

    /// What a beam ranks an afterstate of this `value` by: there the evaluation counts in full.
    pub(super) fn rank(&self, value: f64) -> f64 {
        let is_in_full = self.learned.is_some() || self.reward.is_some();
        if is_in_full { value } else { value / self.trust.evaluation }
    }

    /// The value of a game that is over.
    pub(super) fn value_at(&self, ending: Ending) -> f64 {
        match &self.learned {
            Some(evaluator) => evaluator.model.aim.value_at(ending),
            None if self.distance.is_none() || ending == Ending::Won => 0.0,
            None => -10.0 * self.first_distance,
        }
    }

    /// An afterstate's `value`, revised by the `best` of its moves, if it has any.
    ///
    /// The refill will bring moves of its own, which are taken to be worth a little less than the
    /// value, give or take. The mean of the better of those and this one is a smooth maximum.
    pub(super) fn revised(&self, value: f64, best: Option<f64>) -> f64 {
        let onward = best.map(|best| self.discount() * best);
        if !self.is_partial {
            return onward.unwrap_or_else(|| self.value_at(Ending::NoLegalSwap));
        }
        let Some(evaluator) = &self.learned else {
            return value + self.trust.discount * best.map_or(0.0, |best| (best - value).max(0.0));
        };
        let deviation = f64::from(evaluator.model.deviation);
        // A count of moves has no discount, so there the value goes only part of the way.
        let (share, shortfall, spread) =
            if self.counts_moves() { (0.7, 0.6, 0.3) } else { (1.0, 0.8, 1.5) };
        let (unseen, spread) = (value - shortfall * deviation, spread * deviation);
        let most = onward.map_or(unseen, |seen| {
            0.5 * (seen + unseen + ((seen - unseen) * (seen - unseen) + spread * spread).sqrt())
        });
        value + share * (most - value)
    }

    /// What is to be averaged over chance, for a line of this `worth` from a position with so many
    /// moves left. Where values count the moves to a win, it stands for the chance of one in time.
    pub(super) fn utility(&self, worth: f64, moves_left: u64) -> f64 {
        if !self.counts_moves() {
            return worth;
        }
        let (needed, allowed) = (-worth, moves_left.min(10_000) as f64);
        let margin = (allowed + 0.5 - needed) / ((needed - 0.9).max(0.01).sqrt());
        0.5 + 0.5 * margin / (1.0 + margin * margin).sqrt()
    }

    /// The utility of a last move.
    pub(super) fn final_utility(&self, reward: f64, ending: Ending) -> f64 {
        match ending {
            _ if self.counts_moves() => (ending == Ending::Won).into(),
            Ending::NoLegalSwap => reward + self.value_at(ending),
            _ => reward,
        }
    }

    fn counts_moves(&self) -> bool {
        self.learned.as_ref().is_some_and(|it| matches!(it.model.aim, Aim::Win { .. }))
    }
}

fn needed<G: Playable>(position: &G::Position) -> u64 {
    G::built_in_position(position).and_then(Position::needed).unwrap_or(0)
}
