//! The move that a game would offer, beside the one that a search would make.

use crate::board::{Move, Swap};
use crate::engine::{Gain, Session};
use crate::game::{Game, Position, Turn};
use crate::rules::{Effect, NetScore};
use crate::search::{Algorithm, Query};
use crate::{Limits, Result};

/// Two swaps for one position, each with what it does if nothing refills.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hint {
    /// The first of the swaps that crush least in their first round, of plain candies if possible.
    pub plainest: Turn,
    /// The first swap of the plan.
    pub best: Turn,
    /// The best swaps that a beam search found, or the plainest if nothing gains.
    pub plan: Vec<Swap>,
    /// What the plan gains towards the goal, or its score if there is no goal.
    pub gain: u64,
}

/// A [`Hint`] in any game.
pub(crate) struct Advice {
    pub(crate) plainest: (Move, Effect),
    pub(crate) best: (Move, Effect),
    pub(crate) plan: Vec<Move>,
    pub(crate) gain: NetScore,
}

/// A hint that looks `depth` swaps ahead with a beam of `width`, or `None` if no swap is legal.
/// Like a player, it does not see the candies to come.
pub fn hint(
    game: &Game,
    position: &Position,
    depth: usize,
    width: usize,
    limits: &Limits,
) -> Result<Option<Hint>> {
    game.require_swaps()?;
    let session = Session::at(&game.level, position.clone(), limits);
    let Some(Advice { plainest, best, plan, gain }) = advise(&session, depth, width)? else {
        return Ok(None);
    };
    Ok(Some(Hint {
        plainest: Turn::of(&plainest.0, plainest.1)?,
        best: Turn::of(&best.0, best.1)?,
        plan: plan.iter().map(Swap::try_from).collect::<Result<_>>()?,
        gain: gain.0 as u64,
    }))
}

/// As [`hint`], in any game.
pub(crate) fn advise(session: &Session, depth: usize, width: usize) -> Result<Option<Advice>> {
    let moves_left = session.level().moves_left();
    let Some(plainest) = plainest(session)?.filter(|_| moves_left != Some(0)) else {
        return Ok(None);
    };
    let most = moves_left.and_then(|moves| usize::try_from(moves).ok()).unwrap_or(depth);
    let (gain, query) =
        (Gain::to_win(session.level()), Query::default().max_moves(depth.min(most)));
    let answer = session.plan(gain, &query, Algorithm::Beam { width })?;
    if let Some(stop) = answer.stop {
        return Err(stop.into());
    }
    let gain = answer.net();
    let plan = if answer.moves.is_empty() { vec![plainest.clone()] } else { answer.moves };
    let tried = |step: &Move| session.preview(step, None).map(|effect| (step.clone(), effect));
    Ok(Some(Advice { plainest: tried(&plainest)?, best: tried(&plan[0])?, plan, gain }))
}

fn plainest(session: &Session) -> Result<Option<Move>> {
    let (board, fewest) = (session.board(), session.level().rules.game.profile().fewest);
    let mut ranked = Vec::new();
    for step in session.shortest_moves() {
        session.limits().check()?;
        let mut first_round = None;
        session.preview(
            &step,
            Some(&mut |round, _, _| {
                first_round = first_round.or(Some(round.candies).filter(|&candies| candies > 0));
                Ok(())
            }),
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
