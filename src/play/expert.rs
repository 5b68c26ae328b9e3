//! The expert's search. It plans with the candies that it sees, and then tries the best of those
//! plans on drawn candies, by sequential halving.

use super::lookahead::{Effort, Lookahead};
use crate::board::Move;
use crate::engine::Playable;
use crate::rules::Ending;
use crate::{Result, Rng};

/// Up to so many nodes, a plan gains more from them than samples do.
const ONLY_PLANNING: u64 = 400;
const SAMPLES_A_CANDIDATE: u64 = 8;
/// The samples that a plan counts for at least.
const PLAN_WEIGHT: f64 = 6.0;

/// A first move, and what is known of it. Both figures are utilities.
struct Candidate {
    step: Move,
    planned: f64,
    sampled: f64,
}

/// The best line that is found in about so many `nodes`. It is empty if no move is legal.
pub(super) fn search<G: Playable>(
    lookahead: &mut Lookahead<G>,
    position: &G::Position,
    moves_left: u64,
    nodes: u64,
    rng: &mut Rng,
) -> Result<Vec<Move>> {
    let last_node = lookahead.nodes.saturating_add(nodes);
    let has_chance = lookahead.guide.game.has_chance();
    let planning = if has_chance { (nodes / 3).max(nodes.min(ONLY_PLANNING)) } else { nodes };
    let mut plans = lookahead.plans(
        position,
        moves_left,
        Effort::Nodes { nodes: planning, shortlist: nodes },
        rng,
    )?;
    // More nodes go to more candidates, to more samples, and to a deeper look at each.
    let spare = if has_chance { last_node.saturating_sub(lookahead.nodes) } else { 0 };
    let each = spare.saturating_mul(2).isqrt();
    let (effort, mut samples) = (Effort::nodes(each), 0.0);
    let mut cost = if moves_left == 1 { 1 } else { each.max(plans.len() as u64) + 1 };
    plans.truncate((spare / cost / SAMPLES_A_CANDIDATE).max(3).try_into().unwrap_or(usize::MAX));
    let mut candidates: Vec<_> = (plans.iter())
        .map(|(line, worth)| {
            let planned = lookahead.guide.utility(*worth, moves_left);
            Candidate { step: line[0].clone(), planned, sampled: 0.0 }
        })
        .collect();

    while candidates.len() > 1 && has_chance {
        let halvings = u64::from(candidates.len().next_power_of_two().ilog2());
        let until = lookahead.nodes + last_node.saturating_sub(lookahead.nodes) / halvings;
        while lookahead.nodes + cost * candidates.len() as u64 <= until {
            // All candidates get the same random numbers.
            let (before, sample) =
                (lookahead.nodes, lookahead.guide.game.imagine(position, rng.seed()));
            for candidate in &mut candidates {
                candidate.sampled +=
                    try_out(lookahead, &sample, &candidate.step, moves_left, effort)?;
            }
            (samples, cost) = (samples + 1.0, (lookahead.nodes - before) / candidates.len() as u64);
        }
        // Until the last moves, a plan has looked further than any number of samples.
        let weight = PLAN_WEIGHT + samples * (moves_left - 1).min(3) as f64 / 6.0;
        let estimate = |candidate: &Candidate| weight * candidate.planned + candidate.sampled;
        candidates.sort_by(|a, b| estimate(b).total_cmp(&estimate(a)));
        candidates.truncate(candidates.len().div_ceil(2));
    }
    let chosen = plans.into_iter().find(|(line, _)| line[0] == candidates[0].step);
    Ok(chosen.map(|(line, _)| line).unwrap_or_default())
}

/// The utility of playing `step` in a determinization, and planning on from there.
fn try_out<G: Playable>(
    lookahead: &mut Lookahead<G>,
    sample: &G::Position,
    step: &Move,
    moves_left: u64,
    effort: Effort,
) -> Result<f64> {
    let (game, mut next) = (lookahead.guide.game, sample.clone());
    lookahead.guide.enter(sample);
    let effect = game.play(&mut next, step, lookahead.limits)?;
    let reward = lookahead.guide.reward(&effect, &next);
    lookahead.nodes += 1;
    let best =
        if moves_left > 1 { lookahead.best_worth(&next, moves_left - 1, effort)? } else { None };
    let guide = &lookahead.guide;
    Ok(match best {
        Some(best) => guide.utility(reward + guide.discount() * best, moves_left),
        None => {
            let ending = Ending::of_game(game.ending(&next), moves_left == 1);
            guide.final_utility(reward, ending)
        }
    })
}
