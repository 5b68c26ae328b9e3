//! What each first move is worth.

use std::time::Instant;

use super::anytime::{Anytime, Found};
use super::budget::Budget;
use super::line::best_line;
use super::question::{Question, Search};
use super::report::MoveValue;
use super::scouts;
use crate::board::Move;
use crate::engine::{Playable, Session};
use crate::rules::{NetScore, Score};
use crate::search::{self, Algorithm, Answer, Query, Total};
use crate::{Error, ErrorKind, Limits, Result, Stop};

/// The share of any time for a line to give if some move is left without a value.
const FALLBACK_SHARE: f64 = 0.05;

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
    let span = Budget::span(question.budget, limits);
    let rest = Query { max_moves: query.max_moves.map(|most| most - 1), ..*query };
    let fallback = span.time_left().map(|_| quick_line(session, question, &span)).transpose()?;

    let (mut best, mut values) = (None::<Found>, Vec::with_capacity(moves.len()));
    let merit = |found: &Found| (found.may_end, found.answer.net());
    let mut offer = |found: Found| {
        if best.as_ref().is_none_or(|known| merit(&found) > merit(known)) {
            best = Some(found);
        }
    };
    let (mut nodes, mut stop, mut upper_bound) = (0, None, Some(NetScore(i128::MIN)));
    for (left, step) in (1..=moves.len() as u32).rev().zip(moves) {
        let budget = question
            .budget
            .map(|it| it.of((it.amount() - it.spent(started, nodes)) / f64::from(left)));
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
        if let Some(found) = found {
            let answer = &found.answer;
            (value.optimal, value.settings) = (answer.optimal, found.settings);
            value.score = (answer.optimal || answer.stop.is_none()).then(|| answer.net());
            nodes += answer.nodes;
            offer(found);
        }
        values.push(value);
    }
    if let Some(fallback) = fallback.filter(|_| values.iter().any(|value| value.score.is_none())) {
        offer(fallback);
    }
    let (line, may_end) =
        best.map_or((Answer::without_moves(), false), |it| (it.answer, it.may_end));
    let optimal = values.iter().all(|value| value.optimal);
    let mut answer = Answer { optimal, upper_bound, nodes, ..line };
    if may_end && !answer.moves.is_empty() {
        search::conclude(session.game(), session.position(), query, &mut answer);
    }
    Ok((Answer { stop: stop.or((!may_end).then_some(Stop::TimeLimit)), ..answer }, values))
}

fn quick_line<G: Playable>(
    session: &Session<G>,
    question: &Question,
    span: &Limits,
) -> Result<Found> {
    let (question, limits) = (
        Question { budget: None, saves_beam: false, ..question.clone() },
        span.share(FALLBACK_SHARE),
    );
    let mut anytime = Anytime::new(session, &question, &limits);
    scouts::send_before(&Search::Tree(Algorithm::Exact), &mut anytime)?;
    anytime.finish()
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
        Found::whole(Answer { optimal: true, ..answer })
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
