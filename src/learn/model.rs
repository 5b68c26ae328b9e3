//! What is learned, and how an afterstate is valued by it.

use serde::{Deserialize, Serialize};

use super::features::Context;
use super::network::{Network, Workspace};
use crate::board::Part;
use crate::engine::{Observation, Playable};
use crate::rules::{Effect, Ending};

/// What a value measures.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) enum Aim {
    /// The points to come, each move's counting for `discount` times those of the move before.
    Score { discount: f32 },
    /// Minus the moves that a win will take, where a loss counts as `lost` of them. Unlike the
    /// chance of a win, this can be learned before any game is won in time.
    Win { lost: f32 },
}

impl Aim {
    pub(crate) fn discount(self) -> f64 {
        match self {
            Self::Score { discount } => discount.into(),
            Self::Win { .. } => 1.0,
        }
    }

    pub(crate) fn reward(self, effect: &Effect) -> f64 {
        match self {
            Self::Score { .. } => effect.net().0 as f64,
            Self::Win { .. } => -1.0,
        }
    }

    /// The value of a game that is over.
    pub(crate) fn value_at(self, ending: Ending) -> f64 {
        match self {
            Self::Win { lost } if ending != Ending::Won => -f64::from(lost),
            _ => 0.0,
        }
    }
}

/// A value is the offset for the moves left, less `slope` times the game's own distance from a win,
/// plus `unit` times the network's output.
#[derive(Clone, Debug)]
pub(crate) struct Model {
    pub(super) network: Network,
    pub(crate) aim: Aim,
    /// The last serves for any more moves.
    pub(super) offsets: Vec<f32>,
    /// The moves that a unit of the game's own distance from a win stands for.
    pub(super) slope: f32,
    pub(super) unit: f32,
    /// The standard deviation of what chance and the next move add to a value.
    pub(crate) deviation: f32,
}

impl Model {
    /// What the network corrects.
    pub(super) fn baseline(&self, context: Context) -> f32 {
        self.offsets[context.moves_left as usize] - self.slope * context.distance
    }
}

/// Values the afterstates of one position after another.
pub(crate) struct Evaluator<'a> {
    pub(crate) model: &'a Model,
    pub(super) seen: Observation,
    pub(super) context: Context,
    room: Workspace,
    chocolate: usize,
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(model: &'a Model) -> Self {
        let (seen, room) = (Observation::default(), Workspace::new(&model.network.layout));
        Self { model, seen, context: Context::default(), room, chocolate: 0 }
    }

    /// Looks at the position whose moves are to be valued.
    pub(crate) fn enter<G: Playable>(&mut self, game: &G, position: &G::Position) {
        game.observe(position, &mut self.seen);
        self.chocolate = self.count_chocolate();
    }

    /// Looks at an afterstate of that position, and gives its ending if that is certain.
    pub(crate) fn observe<G: Playable>(
        &mut self,
        game: &G,
        afterstate: &G::Position,
        moves_left: u64,
    ) -> Option<Ending> {
        game.observe(afterstate, &mut self.seen);
        self.context = Context {
            moves_left: moves_left.min(self.model.offsets.len() as u64 - 1),
            hit_chocolate: self.chocolate > 0 && self.count_chocolate() < self.chocolate,
            distance: game.distance(afterstate).unwrap_or(0.0) as f32,
        };
        self.seen.ending
    }

    /// The value of the afterstate last observed.
    pub(crate) fn value(&mut self) -> f64 {
        let Self { model, seen, context, room, .. } = self;
        if let Some(ending) = seen.ending {
            return model.aim.value_at(ending);
        }
        let value =
            model.baseline(*context) + model.unit * model.network.output(seen, *context, room);
        match model.aim {
            Aim::Score { .. } => value,
            Aim::Win { lost } => value.clamp(-lost, -0.01),
        }
        .into()
    }

    fn count_chocolate(&self) -> usize {
        self.seen.tiles.iter().filter(|&&tile| tile == Part::CHOCOLATE.code).count()
    }
}
