//! The next move in a game of chance.

use std::time::Instant;

use super::budget::Budget;
use super::question::{Question, Search};
use super::report::SearchSettings;
use super::schedule::Schedule;
use crate::board::Move;
use crate::engine::{Chance, Gain, Playable, Session};
use crate::play::{Advice, TreeSearch};
use crate::search::{Algorithm, Answer, Recommendation};
use crate::{Limits, Result};

/// The move with the best expected gain, and under a budget the settings that repeat it.
pub(super) fn recommend<G: Playable>(
    session: &Session<G>,
    question: &Question,
    values_each: bool,
    limits: &Limits,
) -> Result<(Recommendation<Move>, Option<SearchSettings>)> {
    let horizon = question.query.max_moves.expect("under chance there is a limit on moves");
    let (most, settings): (_, fn(u64) -> SearchSettings) =
        match (&question.expert, &question.search) {
            (Some(expert), _) => (expert.nodes, |nodes| SearchSettings::Expert { nodes }),
            (_, &Some(Search::Tree(Algorithm::Mcts { iterations, .. }))) => {
                (iterations, |iterations| SearchSettings::Mcts { iterations })
            }
            _ => unreachable!("no other search is made under chance"),
        };
    let (game, position, &Question { gain, seed, .. }) =
        (session.game(), session.position(), question);
    let run = |effort, limits: &Limits| match &question.expert {
        Some(expert) => {
            let values = expert.values.as_ref();
            Advice { values, gain, horizon, nodes: effort, seed, values_each }
                .at(game, position, limits)
        }
        None => TreeSearch { depth: horizon, moves_left: horizon as u64, iterations: effort, seed }
            .at(game, position, limits),
    };
    let Some(budget) = question.budget else {
        return Ok((verified(session, run(most, limits)?, limits)?, None));
    };

    let (span, started) = (Budget::span(Some(budget), limits), Instant::now());
    let mut schedule = Schedule::new(0.0, budget.amount(), 1, most);
    // Even a budget of no time at all leaves a little for one playout.
    let mut best = run(1, &span.overtime().share(0.5))?;
    let mut finished = best.stop.take().is_none().then_some(1);
    while let before = budget.spent(started, best.nodes)
        && let Some(effort) = schedule.next(before).filter(|&effort| effort > schedule.greatest())
    {
        let found = run(effort, &budget.of(schedule.left(before)).limit(&span))?;
        let nodes = best.nodes + found.nodes;
        if found.stop.is_some_and(|stop| budget.is_spoiled_by(stop, limits)) {
            best.stop = found.stop;
            break;
        } else if found.stop.is_some() {
            schedule.note_stopped(effort);
            (best.nodes, best.stop) = (nodes, limits.check().err());
        } else if found.step.is_some() {
            schedule.note_finished(effort, budget.spent(started, nodes) - before);
            (best, finished) = (Recommendation { nodes, ..found }, Some(effort));
        } else {
            break;
        }
    }
    Ok((verified(session, best, &span)?, finished.map(settings)))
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
