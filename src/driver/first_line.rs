//! The quickest line that there is, for a search to hold before it knows a better one.

use std::time::Instant;

use super::anytime::Anytime;
use super::question::{Question, Search};
use crate::board::Move;
use crate::engine::{Playable, Session};
use crate::rules::Score;
use crate::search::{Algorithm, Answer};
use crate::{ErrorKind, Limits, Result};

/// On a board with more cells, listing the moves costs far more than playing one.
const SMALL_BOARD: usize = 400;
/// The share of the time for this line. Its replay is slower, and gets the rest.
const SHARE_OF_TIME: f64 = 0.25;

/// Offers one random playout, which on a large board follows a quicker line.
pub(super) fn play<G: Playable>(anytime: &mut Anytime<G>) -> Result<()> {
    let (session, question) = (anytime.session, anytime.question);
    // A line of a game that can go round in circles may end anywhere, but no playout would.
    if question.query.max_moves.is_none() && session.game().can_repeat() {
        return Ok(());
    }
    let playout = Search::Tree(Algorithm::Mcts { iterations: 1, seed: question.seed });
    // Even a limit of no time at all leaves a little for this.
    let limits = anytime.limits().overtime().share(SHARE_OF_TIME);
    if session.cells() <= SMALL_BOARD {
        return anytime.attempt(&playout, &limits).map(drop);
    }
    let (mut line, started) = (Answer::without_moves(), Instant::now());
    let moves = session.shortest_moves();
    let listing_time = started.elapsed();
    if let Err(error) = in_reading_order(session.clone(), moves, question, &mut line, &limits) {
        line.stop = Some(limits.cause_of(&error).ok_or(error)?);
    }
    anytime.step_time = listing_time;
    let is_whole = line.stop.is_none();
    anytime.offer(line, None)?;
    // Unlike that line, this one has settings that repeat it.
    if is_whole && let Some(budget) = question.budget {
        let left = budget.of(budget.amount() - anytime.spent(budget));
        anytime.attempt(&playout, &left.limit(&anytime.limits()))?;
    }
    Ok(())
}

/// Plays each of the `moves` that is still legal when its turn comes, and then lists them anew.
fn in_reading_order<G: Playable>(
    mut session: Session<G>,
    mut moves: Vec<Move>,
    Question { gain, query, .. }: &Question,
    line: &mut Answer<Move>,
    limits: &Limits,
) -> Result<()> {
    // Only a game that is refilled can have more moves than cells, and it may never end.
    let most = query.max_moves.unwrap_or(session.cells());
    loop {
        let before = line.moves.len();
        for step in moves {
            if line.moves.len() == most || line.reached.is_some() {
                return Ok(());
            }
            limits.check()?;
            let effect = match session.play_within(&step, limits) {
                Err(error) if error.kind() == ErrorKind::Check => continue,
                played => played?,
            };
            let penalty = session.game().penalty(session.position());
            line.score = session.game().total().after(line.score, gain.of(&effect))?;
            line.penalty = penalty.unwrap_or(Score(0));
            line.reached = (penalty.is_some() && query.is_met_by(line.net())).then_some(true);
            line.moves.push(step);
            line.nodes += 1;
        }
        if line.moves.len() == before {
            return Ok(());
        }
        limits.check()?;
        moves = session.shortest_moves();
    }
}
