//! The move that a game would offer, beside the one that a search would make.

use super::agent::Agent;
use super::built_in;
use super::player::Player;
use super::policy::Decision;
use crate::board::Move;
use crate::engine::{Chance, Playable, Session};
use crate::games::watcher::Cause;
use crate::rules::{Effect, NetScore, Round};
use crate::search::{self, Algorithm, Answer, Game, Query};
use crate::{Limits, Result, Seed};

/// Two moves for one position, each with what it does if nothing refills.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hint {
    /// The first of the moves that crush least in their first round, of plain candies if possible.
    pub plainest: (Move, Effect),
    /// The first move of the plan.
    pub best: (Move, Effect),
    /// The best moves that the search found, or the plainest if nothing gains.
    pub plan: Vec<Move>,
    /// What the plan gains towards the goal, or its score if there is no goal, if nothing refills.
    pub gain: NetScore,
}

/// A hint that looks `depth` moves ahead with a beam of `width`, or `None` if no move is legal.
/// Like a player, it does not see the candies to come.
pub fn hint(
    session: &Session,
    depth: usize,
    width: usize,
    limits: &Limits,
) -> Result<Option<Hint>> {
    hint_by(session, &Player::Beam { width, depth }.into(), limits)
}

/// The hint of any built-in player at its full skill, or `None` if no move is legal.
pub fn hint_by(session: &Session, agent: &Agent, limits: &Limits) -> Result<Option<Hint>> {
    agent.require_fit(session.game(), session.position())?;
    let Some(plainest) = plainest(session, limits)? else { return Ok(None) };
    let start = session.game().imagine(session.position(), Seed::default());
    let game = session.game().view(&start, session.gain_to_win(), Chance::None)?;
    let answer = match agent.player() {
        // With no chance to allow for, the best line is the one that gains most.
        Player::Beam { width, depth } if !game.has_chance() => {
            let query = Query::default().max_moves(session.within_limit(depth));
            search::solve(&game, &start, &query, Algorithm::Beam { width }, limits)?
        }
        player => {
            let (moves, rng) = (&session.shortest_moves(), &mut Seed::default().rng());
            let decision = &mut Decision { session, moves, rng, nodes: &mut 0, limits };
            let plan = built_in::plan(player, agent.values(), decision)?;
            let (gain, penalty) = game.gain_of(&start, &plan, limits)?;
            game.verify(&start, Answer::of(plan, gain, penalty), limits)?
        }
    };
    answer.stop.map_or(Ok(()), Err)?;
    let gain = answer.net();
    let plan = if answer.moves.is_empty() { vec![plainest.clone()] } else { answer.moves };
    let tried =
        |step: &Move| session.preview(step, None, limits).map(|effect| (step.clone(), effect));
    Ok(Some(Hint { plainest: tried(&plainest)?, best: tried(&plan[0])?, plan, gain }))
}

fn plainest(session: &Session, limits: &Limits) -> Result<Option<Move>> {
    let (board, fewest) = (session.board(), session.level().rules.game.profile().fewest);
    let mut ranked = Vec::new();
    for step in session.shortest_moves() {
        limits.check()?;
        let mut first_round = None;
        session.preview(
            &step,
            Some(&mut |change| {
                if let Cause::Round(Round { candies: candies @ 1.., .. }) = change.cause {
                    first_round.get_or_insert(candies);
                }
                Ok(())
            }),
            limits,
        )?;
        let moved = session.motion(&step).cells(&board);
        // A shot that loses the game has no cell on the board.
        let is_plain = !moved.is_empty() && moved.iter().all(|&cell| board.get(cell).is_plain());
        let rank = (!is_plain, first_round.unwrap_or(u64::MAX));
        if rank == (false, fewest) {
            return Ok(Some(step));
        }
        ranked.push((rank, step));
    }
    Ok(ranked.into_iter().min().map(|(_, step)| step))
}
