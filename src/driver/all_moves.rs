//! What each first move is worth.

use std::time::Instant;

use super::anytime::Found;
use super::line::best_line;
use super::question::Question;
use super::report::MoveValue;
use crate::board::Move;
use crate::engine::{Playable, Session};
use crate::rules::{NetScore, Score};
use crate::search::{self, Answer, Query, Total};
use crate::{Error, ErrorKind, Limits, Result};

/// Searches after each legal move, with an even share of any budget. Also gives the best line of all.
pub(super) fn value_each<G: Playable>(
    session: &Session<G>,
    question: &Question,
    limits: &Limits,
) -> Result<(Answer<Move>, Vec<MoveValue>)> {
    let (started, query) = (Instant::now(), &question.query);
    let too_many = || Error::input("there are too many paths to value each: lower --steps");
    let moves = if query.max_moves == Some(0) {
        Vec::new()
    } else {
        session.every_move().ok_or_else(too_many)?
    };
    if moves.is_empty() {
        return Ok((best_line(session, question, limits)?.answer, Vec::new()));
    }
    let span = question.budget.map_or_else(|| limits.clone(), |budget| limits.within(budget));
    let rest = Query { max_moves: query.max_moves.map(|most| most - 1), ..*query };
    let may_end_early = session.game().penalty(session.position()).is_some();

    let (mut best, mut values) = (None, Vec::with_capacity(moves.len()));
    let (mut nodes, mut stop, mut upper_bound) = (0, None, Some(NetScore(i128::MIN)));
    for (left, step) in (1..=moves.len() as u32).rev().zip(moves) {
        let budget = question.budget.map(|budget| budget.saturating_sub(started.elapsed()) / left);
        let question = Question { query: rest, budget, ..question.clone() };
        let found = match beginning_with(&step, session, &question, limits, &span) {
            Err(error) if error.kind() == ErrorKind::Limit && span.check().is_err() => None,
            found => Some(found?),
        };
        let mut value = MoveValue { step, score: None, optimal: false, settings: None };
        let bound = found.as_ref().and_then(|found| found.answer.upper_bound);
        upper_bound = upper_bound.zip(bound).map(|(known, bound)| known.max(bound));
        stop =
            stop.or_else(|| found.as_ref().map_or(limits.check().err(), |found| found.answer.stop));
        if let Some(Found { answer, settings, .. }) = found {
            let is_finished = answer.optimal || answer.stop.is_none();
            (value.optimal, value.settings) = (answer.optimal, settings);
            value.score = is_finished.then(|| answer.net());
            nodes += answer.nodes;
            let merit = (is_finished || may_end_early, answer.net());
            if best.as_ref().is_none_or(|(known, _)| merit > *known) {
                best = Some((merit, answer));
            }
        }
        values.push(value);
    }
    let line = best.map_or_else(Answer::without_moves, |(_, answer)| answer);
    let optimal = values.iter().all(|value| value.optimal);
    let mut answer = Answer { optimal, upper_bound, nodes, ..line };
    if !answer.moves.is_empty() {
        search::conclude(session.game(), session.position(), query, &mut answer);
    }
    Ok((Answer { stop, ..answer }, values))
}

/// The best line that begins with `first`, verified within the `span` of the whole search.
fn beginning_with<G: Playable>(
    first: &Move,
    session: &Session<G>,
    rest: &Question,
    limits: &Limits,
    span: &Limits,
) -> Result<Found> {
    limits.check()?;
    span.overtime().check()?;
    let mut after = session.clone();
    let effect = after.play_within(first, limits)?;
    let mut found = if rest.query.max_moves == Some(0) || after.ending().is_some() {
        let penalty = after.game().penalty(after.position());
        let answer = Answer::of(Vec::new(), Score(0), penalty.unwrap_or_default());
        Found { answer: Answer { optimal: true, ..answer }, settings: None, lemmas: None }
    } else {
        best_line(&after, rest, limits)?
    };
    let (game, line, gained) = (session.game(), &mut found.answer, rest.gain.of(&effect));
    line.moves.insert(0, first.clone());
    line.score = game.total().after(gained, line.score)?;
    line.upper_bound = line.upper_bound.map(|NetScore(bound)| {
        let gained = i128::from(gained.0);
        NetScore(if game.total() == Total::Max { bound.max(gained) } else { bound + gained })
    });
    line.bound_by(None);
    let length = line.moves.len();
    let answer = game.verify(session.position(), found.answer, &span.overtime())?;
    match answer.stop.filter(|_| answer.moves.len() < length) {
        Some(stop) => Err(stop.into()),
        None => Ok(Found { answer, ..found }),
    }
}
