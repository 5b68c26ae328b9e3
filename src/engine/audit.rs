//! Replaying on the reference a line that a search found, before anyone relies on it.

use std::time::{Duration, Instant};

use super::{Engine, Gain};
use crate::board::Move;
use crate::reference::Twin;
use crate::rules::{Ending, Score};
use crate::search::Answer;
use crate::{Error, Limits, Result, Stop};

/// How long a replay may go on once a limit has been reached.
const GRACE: Duration = Duration::from_millis(500);

pub(super) struct Audit<'a> {
    pub(super) twin: Twin,
    /// Under a watchdog, the engine plays along, and the reference goes on from what it rescues.
    pub(super) escort: Option<Box<dyn Engine>>,
    pub(super) gain: Gain,
    pub(super) limits: &'a Limits,
}

/// The part of a line that there was time to replay.
#[derive(Default)]
struct Replayed {
    moves: usize,
    score: Score,
    penalty: Score,
    stop: Option<Stop>,
}

impl Audit<'_> {
    /// Fails unless the line is legal and gains what it claims. If there is no time to replay all
    /// of it, the answer is cut to the part that was replayed.
    pub(super) fn answer(self, mut answer: Answer<Move>) -> Result<Answer<Move>> {
        let is_guess = self.gain == Gain::Advance;
        let replayed = self.replay(&answer.moves)?;
        // The reference has no guesses, so an advance is reported as the progress that it makes, or
        // with no goal as its score.
        if is_guess {
            answer = Answer {
                score: replayed.score,
                optimal: false,
                upper_bound: None,
                reached: None,
                fewest: false,
                optimal_count: None,
                ..answer
            };
        }
        let Some(stop) = replayed.stop else {
            return replayed.confirm(answer.score, answer.penalty).map(|()| answer);
        };
        answer.moves.truncate(replayed.moves);
        let Replayed { score, penalty, .. } = replayed;
        Ok(Answer {
            score,
            penalty,
            optimal: false,
            reached: None,
            fewest: false,
            optimal_count: None,
            stop: Some(stop),
            ..answer
        })
    }

    /// Fails unless all of the line is replayed, and gains what it claims.
    pub(super) fn line(self, line: &[Move], score: Score, penalty: Score) -> Result<()> {
        let replayed = self.replay(line)?;
        replayed.stop.map_or_else(|| replayed.confirm(score, penalty), |stop| Err(stop.into()))
    }

    pub(super) fn legality(self, line: &[Move]) -> Result<()> {
        self.replay(line)?.stop.map_or(Ok(()), |stop| Err(stop.into()))
    }

    fn replay(mut self, line: &[Move]) -> Result<Replayed> {
        let (mut replayed, mut overdue) = (Replayed::default(), None);
        let mut poll = || match self.limits.check() {
            Err(stop) if overdue.get_or_insert_with(Instant::now).elapsed() > GRACE => {
                Err(stop.into())
            }
            _ => Ok(()),
        };
        for step in line {
            let played = self.twin.play(step, &mut poll).and_then(|plain| {
                let Some(engine) = &mut self.escort else { return Ok(plain) };
                let effect = engine.play(step, None)?;
                if !effect.rescued && engine.ending() != Some(Ending::WatchdogFailed) {
                    return Ok(plain);
                }
                self.twin = self.twin.moved_to(engine.board(), &engine.standing())?;
                Ok(effect)
            });
            let effect = match played {
                Ok(effect) => effect,
                Err(error) => match self.limits.cause_of(&error) {
                    None => return Err(error.at("the reference refuses the search's line")),
                    stop => return Ok(Replayed { stop, ..replayed }),
                },
            };
            replayed.moves += 1;
            let is_for_points = self.gain == Gain::Advance && self.twin.needed().is_empty();
            let gain = if is_for_points { effect.score } else { self.gain.of(&effect) };
            replayed.score = self.gain.total().after(replayed.score, gain)?;
            if self.gain == Gain::Score {
                replayed.penalty = effect.penalty;
            }
        }
        Ok(replayed)
    }
}

impl Replayed {
    fn confirm(&self, score: Score, penalty: Score) -> Result<()> {
        if (score, penalty) == (self.score, self.penalty) {
            return Ok(());
        }
        let (claimed, found) = (score.less(penalty), self.score.less(self.penalty));
        Err(Error::check(format!(
            "the search scored its line {claimed}, but the reference scores it {found}"
        )))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::ErrorKind;
    use crate::board::{Board, Cell, Swap};
    use crate::rules::{Level, Rules, Standing};

    #[test]
    fn a_wrong_line_fails_the_replay() {
        let board = Board::from_rows(&[[1, 2, 1, 1, 3, 4, 3, 3]]).unwrap();
        let level = Arc::new(Level::new(board.clone(), Rules::default()));
        let check = |columns: &[usize], claimed| {
            let twin = Twin::new(level.clone(), board.clone(), &Standing::default()).unwrap();
            let line: Vec<_> =
                columns.iter().map(|&at| Swap::right_of(Cell::new(0, at)).into()).collect();
            let audit = Audit { twin, escort: None, gain: Gain::Score, limits: Limits::none() };
            audit.line(&line, Score(claimed), Score(0)).map_err(|error| error.kind())
        };
        assert_eq!(check(&[0, 4], 2), Ok(()));
        assert_eq!(check(&[0], 2), Err(ErrorKind::Check));
        assert_eq!(check(&[0, 5], 2), Err(ErrorKind::Check));
    }
}
