//! Exact search: a quick scout for a good line, then every position.
//!
//! The scout settles an easy target at once. It also leaves a line of full length to report if a
//! limit ends the breadth-first search while that is still shallow.

use super::game::position_bytes;
use super::{Answer, Game, Query, layered};
use crate::{Limits, Result};

const SCOUT_WIDTH: usize = 64;
/// The scout is narrower where its positions would take more than this, as they are slow to play.
const SCOUT_BYTES: usize = 16 << 10;

pub(super) fn search<G: Game>(
    game: &G,
    start: &G::Position,
    query: &Query,
    limits: &Limits,
) -> Result<Answer<G::Move>> {
    let width = (SCOUT_BYTES / position_bytes(game, start)).clamp(1, SCOUT_WIDTH);
    let scout = layered::search(game, start, query, width, limits)?;
    let has_target = scout.reached == Some(true);
    if scout.optimal || scout.stop.is_some() || (has_target && (scout.fewest || !query.fewest)) {
        return Ok(scout);
    }

    // What is left to ask of a target already reached is whether a shorter line reaches it.
    let shorter = || Query { is_cut_short: true, ..query.max_moves(scout.moves.len() - 1) };
    let open = if has_target { shorter() } else { *query };
    let full = layered::search(game, start, &open, usize::MAX, limits)?;
    let nodes = scout.nodes + full.nodes;
    Ok(if has_target && full.reached != Some(true) {
        Answer { fewest: full.reached == Some(false), nodes, stop: full.stop, ..scout }
    } else if full.stop.is_some() && (scout.net() > full.net() || game.penalty(start).is_none()) {
        // Where play must go on, the scout's line is whole, and the other need not be.
        Answer { nodes, stop: full.stop, ..scout }
    } else {
        Answer { nodes, ..full }
    })
}
