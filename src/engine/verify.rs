//! Replaying on the reference a line that a search found, before anyone relies on it.

use super::backend::Backend;
use super::objective::{Chance, Gain};
use super::position::Position;
use crate::board::Move;
use crate::reference::ReferenceGame;
use crate::rules::{Effect, Ending};
use crate::search::Answer;
use crate::{Error, Limits, Result};

pub(super) struct Replay<'a> {
    pub(super) reference: ReferenceGame,
    /// Under a watchdog, the engine plays along, and the reference goes on from what it rescues.
    pub(super) beside: Option<(&'a dyn Backend, Position)>,
    pub(super) gain: Gain,
    pub(super) limits: &'a Limits,
}

impl Replay<'_> {
    /// Fails unless the line is legal and gains what it claims. If there is no time to replay all
    /// of it, the answer is cut to the part that was replayed.
    pub(super) fn verify(mut self, answer: Answer<Move>) -> Result<Answer<Move>> {
        let replayed = self.replay(&answer.moves)?;
        let Answer { nodes, upper_bound, stop, .. } = answer;
        if self.gain == Gain::Advance {
            // The reference has no guesses, so an advance is reported as the progress that it makes,
            // or with no goal as its score.
            Ok(Answer { nodes, stop: replayed.stop.or(stop), ..replayed })
        } else if replayed.stop.is_some() {
            Ok(Answer { nodes, upper_bound, ..replayed })
        } else if (answer.score, answer.penalty) == (replayed.score, replayed.penalty) {
            Ok(answer)
        } else {
            let (claimed, found) = (answer.net(), replayed.net());
            Err(Error::check(format!(
                "the search scored its line {claimed}, but the reference scores it {found}"
            )))
        }
    }

    /// The part of a line that there is time to replay.
    fn replay(&mut self, line: &[Move]) -> Result<Answer<Move>> {
        let mut replayed = Answer::without_moves();
        for step in line {
            let effect = match self.play(step) {
                Ok(effect) => effect,
                Err(error) => match self.limits.cause_of(&error) {
                    None => return Err(error.at("the reference refuses the search's line")),
                    stop => return Ok(Answer { stop, ..replayed }),
                },
            };
            replayed.moves.push(step.clone());
            let is_for_points = self.gain == Gain::Advance && self.reference.needed().is_empty();
            let gain = if is_for_points { effect.score } else { self.gain.of(&effect) };
            replayed.score = self.gain.total().after(replayed.score, gain)?;
            if self.gain == Gain::Score {
                replayed.penalty = effect.penalty;
            }
        }
        Ok(replayed)
    }

    fn play(&mut self, step: &Move) -> Result<Effect> {
        let limits = self.limits;
        limits.check()?;
        let plain = self.reference.play(step, &mut || Ok(limits.check()?))?;
        let Some((backend, position)) = &mut self.beside else { return Ok(plain) };
        let effect = backend.play(position, step, Chance::Real, None, limits)?;
        if !effect.rescued && position.halt() != Some(Ending::WatchdogFailed) {
            return Ok(plain);
        }
        self.reference =
            self.reference.moved_to(backend.board(position), &backend.state(position))?;
        Ok(effect)
    }
}
