//! The next move in a game of chance.

use std::time::Instant;

use super::question::{Question, Search};
use super::report::SearchSettings;
use super::schedule::Schedule;
use crate::board::Move;
use crate::engine::{Chance, Gain, Playable, Session};
use crate::search::{self, Algorithm, Answer, Recommendation};
use crate::{Limits, Result};

/// The move with the best expected gain, and under a budget the settings that repeat it.
pub(super) fn recommend<G: Playable>(
    session: &Session<G>,
    question: &Question,
    limits: &Limits,
) -> Result<(Recommendation<Move>, Option<SearchSettings>)> {
    let (Some(Search::Tree(Algorithm::Mcts { iterations: most, seed })), Some(horizon)) =
        (question.search.clone(), question.query.max_moves)
    else {
        unreachable!("no other question is put under chance")
    };
    let run = |iterations, limits: &Limits| {
        search::recommend(session.game(), session.position(), horizon, iterations, seed, limits)
    };
    let Some(budget) = question.budget else {
        return Ok((verified(session, run(most, limits)?, limits)?, None));
    };

    let (span, mut schedule) = (limits.within(budget), Schedule::new(budget, 1, most));
    // Even a budget of no time at all leaves a little for one playout.
    let mut best = run(1, &span.overtime().share(0.5))?;
    let mut finished = best.stop.take().is_none().then_some(1);
    while let Some(iterations) = schedule.next().filter(|&effort| effort > schedule.greatest()) {
        let started = Instant::now();
        let found = run(iterations, &span)?;
        let nodes = best.nodes + found.nodes;
        if found.stop.is_some() {
            schedule.note_stopped(iterations);
            (best.nodes, best.stop) = (nodes, limits.check().err());
        } else if found.step.is_some() {
            schedule.note_finished(iterations, started.elapsed());
            (best, finished) = (Recommendation { nodes, ..found }, Some(iterations));
        } else {
            break;
        }
    }
    let settings = finished.map(|iterations| SearchSettings::Mcts { iterations });
    Ok((verified(session, best, &span)?, settings))
}

/// Fails unless the reference agrees on what the move does if nothing refills.
fn verified<G: Playable>(
    session: &Session<G>,
    next: Recommendation<Move>,
    limits: &Limits,
) -> Result<Recommendation<Move>> {
    let Some(step) = next.step.clone() else { return Ok(next) };
    let (game, start) =
        (session.game().view(session.position(), Gain::Score, Chance::None)?, session.position());
    let effect = game.play(&mut start.clone(), &step, Limits::none())?;
    let line = game.verify(
        start,
        Answer::of(vec![step], effect.score, effect.penalty),
        &limits.overtime(),
    )?;
    Ok(Recommendation {
        step: line.moves.into_iter().next(),
        stop: next.stop.or(line.stop),
        ..next
    })
}
