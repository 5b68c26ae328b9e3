//! How the built-in players choose.

use std::cmp::Reverse;

use super::player::Player;
use super::policy::{Decision, Policy};
use crate::board::Move;
use crate::engine::{Chance, Playable};
use crate::search::{self, Algorithm, Query};
use crate::{Result, Stop};

/// A move if any gains, the moves that were tried, and the limit that ended the search.
type Plan = (Option<Move>, u64, Option<Stop>);

impl<G: Playable> Policy<G> for Player {
    fn choose(&self, decision: &mut Decision<G>) -> Result<Move> {
        let session = decision.session;
        let (top, bottom) = (
            |step: &Move| Ok(Reverse(step.cells().iter().map(|cell| cell.row).min())),
            |step: &Move| Ok(step.cells().iter().map(|cell| cell.row).max()),
        );
        let (planned, nodes, stop) = match *self {
            Self::Random => return Ok(session.random_move(decision.moves, decision.rng)),
            Self::Highest => return best(decision, top),
            Self::Lowest => return best(decision, bottom),
            // A path is then built a step at a time.
            Self::Greedy if session.has_longer_moves() => beam(decision, 1, 1)?,
            Self::Greedy => return greedy(decision),
            Self::Beam { width, depth } => beam(decision, width, depth)?,
            Self::Tree { iterations, depth } => tree(decision, iterations, depth)?,
        };
        decision.count_nodes(nodes);
        match (stop, planned) {
            (Some(stop), _) => Err(stop.into()),
            (None, Some(step)) => Ok(step),
            (None, None) => greedy(decision),
        }
    }

    fn name(&self) -> &str {
        Player::name(*self)
    }

    fn built_in(&self) -> Option<Player> {
        Some(*self)
    }
}

fn beam<G: Playable>(decision: &mut Decision<G>, width: usize, depth: usize) -> Result<Plan> {
    let (session, start, limits) = (decision.session, decision.sample(), decision.limits.silent());
    let game = session.game().view(&start, session.gain_to_win(), Chance::None)?;
    let query = Query::default().max_moves(session.within_limit(depth));
    let found =
        search::solve_unverified(&game, &start, &query, Algorithm::Beam { width }, &limits)?;
    Ok((found.moves.into_iter().next(), found.nodes, found.stop))
}

fn tree<G: Playable>(decision: &mut Decision<G>, iterations: u64, depth: usize) -> Result<Plan> {
    let (session, seed, limits) = (decision.session, decision.rng.seed(), decision.limits.silent());
    let game = session.game().view(session.position(), session.gain_to_win(), Chance::Sampled)?;
    let horizon = session.within_limit(depth);
    let found = search::recommend(&game, session.position(), horizon, iterations, seed, &limits)?;
    Ok((found.step.filter(|_| found.value != 0.0), found.nodes, found.stop))
}

fn greedy<G: Playable>(decision: &mut Decision<G>) -> Result<Move> {
    let (session, limits) = (decision.session, decision.limits);
    decision.count_nodes(decision.moves.len() as u64);
    best(decision, |step| {
        limits.check()?;
        session.appraise(step, limits)
    })
}

/// A random one of the moves whose value is highest.
fn best<G: Playable, T: Ord>(
    decision: &mut Decision<G>,
    value: impl Fn(&Move) -> Result<T>,
) -> Result<Move> {
    let values: Vec<T> = decision.moves.iter().map(value).collect::<Result<_>>()?;
    let most = values.iter().max();
    let best = || decision.moves.iter().zip(&values).filter(|&(_, value)| Some(value) == most);
    let chosen = best().nth(decision.rng.below(best().count()));
    Ok(chosen.expect("there is a legal move").0.clone())
}
