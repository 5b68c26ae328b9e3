//! The value of a line, by which searches compare lines.

use super::{Answer, Game, Query};
use crate::Result;
use crate::rules::{NetScore, Score};

/// What a line comes to if it ends where it stands.
#[derive(Clone, Copy)]
pub(super) struct LineValue {
    pub(super) score: Score,
    /// `None` if the line may not end there.
    penalty: Option<Score>,
}

impl LineValue {
    #[inline]
    pub(super) const fn of(score: Score, penalty: Option<Score>) -> Self {
        Self { score, penalty }
    }

    /// A line that has come to `position`, perhaps with the last move that it is allowed.
    #[inline]
    pub(super) fn at<G: Game>(
        game: &G,
        position: &G::Position,
        score: Score,
        is_last: bool,
    ) -> Self {
        Self { score, penalty: game.penalty(position).or(is_last.then_some(Score(0))) }
    }

    /// The line with no move, which has nothing to lose.
    pub(super) fn at_start<G: Game>(game: &G, start: &G::Position, query: &Query) -> Self {
        let is_last = query.max_moves == Some(0) && !query.is_cut_short;
        Self::of(Score(0), Self::at(game, start, Score(0), is_last).penalty.map(|_| Score(0)))
    }

    /// What a legal line comes to.
    pub(super) fn of_line<G: Game>(
        game: &G,
        start: &G::Position,
        query: &Query,
        line: &[G::Move],
    ) -> Result<Self> {
        let (mut position, mut value) = (start.clone(), Self::at_start(game, start, query));
        for (moves, step) in (1..).zip(line) {
            let (next, gain) = game.apply(&position, step.clone())?;
            let score = game.total().after(value.score, gain)?;
            value = Self::at(game, &next, score, query.max_moves == Some(moves));
            position = next;
        }
        Ok(value)
    }

    /// Any line that may end is better than one that may not.
    #[inline]
    pub(super) fn rank(self) -> (bool, NetScore) {
        (self.penalty.is_some(), self.score.less(self.penalty.unwrap_or_default()))
    }

    #[inline]
    pub(super) fn meets(self, query: &Query) -> bool {
        query.target.is_some_and(|target| self.rank() >= Self::of(target, Some(Score(0))).rank())
    }

    /// The answer of which nothing is proved, but whether it reaches the target.
    pub(super) fn answer<Move>(self, query: &Query, moves: Vec<Move>) -> Answer<Move> {
        let reached = self.meets(query).then_some(true);
        Answer { reached, ..Answer::of(moves, self.score, self.penalty.unwrap_or_default()) }
    }
}
