//! How the built-in players choose.

use std::cmp::Reverse;

use super::expert;
use super::guide::Guide;
use super::lookahead::{Effort, Lookahead};
use super::player::Player;
use super::policy::{Decision, Policy};
use super::tree_search::TreeSearch;
use crate::board::Move;
use crate::engine::{Chance, Playable};
use crate::learn::Values;
use crate::search::{self, Algorithm, Query};
use crate::{Result, Rng, Stop};

/// A move if any gains, the moves that were tried, and the limit that ended the search.
type Plan = (Option<Move>, u64, Option<Stop>);

impl<G: Playable> Policy<G> for Player {
    fn choose(&self, decision: &mut Decision<G>) -> Result<Move> {
        choose(*self, None, decision)
    }

    fn name(&self) -> &str {
        Player::name(*self)
    }

    fn settings(&self) -> Vec<String> {
        self.changed_settings()
    }

    fn remark(&self) -> Option<&str> {
        match self {
            Self::Expert { .. } => Some("played with no learned values, which match3 train makes"),
            Self::Clairvoyant { .. } => Some("saw the candies to come, as no fair player can"),
            _ => None,
        }
    }

    fn built_in(&self) -> Option<Player> {
        Some(*self)
    }
}

pub(super) fn choose<G: Playable>(
    player: Player,
    values: Option<&Values>,
    decision: &mut Decision<G>,
) -> Result<Move> {
    plan(player, values, decision).map(|mut line| line.swap_remove(0))
}

/// The player's move, and those that it means to follow it with, if it plans by afterstates.
pub(super) fn plan<G: Playable>(
    player: Player,
    values: Option<&Values>,
    decision: &mut Decision<G>,
) -> Result<Vec<Move>> {
    let session = decision.session;
    let (top, bottom) = (
        |step: &Move| Ok(Reverse(step.cells().iter().map(|cell| cell.row).min())),
        |step: &Move| Ok(step.cells().iter().map(|cell| cell.row).max()),
    );
    let (planned, nodes, stop) = match player {
        Player::Random => (Some(session.random_move(decision.moves, decision.rng)), 0, None),
        Player::Highest => (Some(best(decision, top)?), 0, None),
        Player::Lowest => (Some(best(decision, bottom)?), 0, None),
        // A path is then built a step at a time.
        Player::Greedy if session.has_longer_moves() => beam(decision, 1, 1, Chance::None)?,
        Player::Greedy => (None, 0, None),
        Player::Beam { width, depth } if session.has_longer_moves() => {
            beam(decision, width, depth, Chance::None)?
        }
        Player::Beam { width, depth } => {
            return look_ahead(decision, None, |lookahead, start, moves_left, rng| {
                let plans =
                    lookahead.plans(start, moves_left, Effort::Beam { width, depth }, rng)?;
                Ok(plans.into_iter().next().expect("there is a legal move").0)
            });
        }
        Player::Tree { iterations, depth } => tree(decision, iterations, depth)?,
        Player::Expert { nodes } => {
            return look_ahead(decision, values, |lookahead, start, moves_left, rng| {
                expert::search(lookahead, start, moves_left, nodes, rng)
            });
        }
        Player::Clairvoyant { width, depth } => beam(decision, width, depth, Chance::Real)?,
    };
    decision.count_nodes(nodes);
    stop.map_or(Ok(()), Err)?;
    Ok(vec![planned.map_or_else(|| greedy(decision), Ok)?])
}

/// Runs `search` from a determinization, and counts its nodes.
fn look_ahead<G: Playable>(
    decision: &mut Decision<G>,
    values: Option<&Values>,
    search: impl FnOnce(&mut Lookahead<G>, &G::Position, u64, &mut Rng) -> Result<Vec<Move>>,
) -> Result<Vec<Move>> {
    let start = decision.sample();
    let game = decision.game().view(&start, decision.session.gain_to_win(), Chance::Sampled)?;
    let mut lookahead = Lookahead::new(Guide::new(&game, values, &start), decision.limits());
    let line = search(&mut lookahead, &start, decision.moves_left(), decision.rng())?;
    decision.count_nodes(lookahead.nodes);
    Ok(line)
}

/// The search of `match3 search --algorithm beam`. Only under [`Chance::Real`] does it see what is
/// to come.
fn beam<G: Playable>(
    decision: &mut Decision<G>,
    width: usize,
    depth: usize,
    chance: Chance,
) -> Result<Plan> {
    let (session, limits) = (decision.session, decision.limits.silent());
    let start = if chance == Chance::Real { session.position().clone() } else { decision.sample() };
    let game = session.game().view(&start, session.gain_to_win(), chance)?;
    let query = Query::default().max_moves(session.within_limit(depth));
    let found =
        search::solve_unverified(&game, &start, &query, Algorithm::Beam { width }, &limits)?;
    Ok((found.moves.into_iter().next(), found.nodes, found.stop))
}

fn tree<G: Playable>(decision: &mut Decision<G>, iterations: u64, depth: usize) -> Result<Plan> {
    let (session, seed, limits) = (decision.session, decision.rng.seed(), decision.limits.silent());
    let game = session.game().view(session.position(), session.gain_to_win(), Chance::Sampled)?;
    let (depth, moves_left) = (session.within_limit(depth), decision.moves_left());
    let found = TreeSearch { depth, moves_left, iterations, seed }.at(
        &game,
        session.position(),
        &limits,
    )?;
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
