//! The cheap searches that go before the one that was asked for, in case a limit stops that.

use std::time::{Duration, Instant};

use super::anytime::Anytime;
use super::first_line;
use super::question::Search;
use crate::Result;
use crate::engine::Playable;
use crate::search::Algorithm;

/// Each is [`GROWTH`] times as wide as the last.
const WIDTHS: [usize; 4] = [1, 10, 100, Algorithm::DEFAULT_WIDTH];
const GROWTH: u32 = 10;
/// Under a time limit the beams get this share of it.
const SHARE_OF_TIME: f64 = 0.5;
/// A beam is to cost at most this share of what the search itself is thought to.
const SHARE_OF_WORK: f64 = 1.0 / 30.0;
/// With no time limit, a beam's moves times the board's cells are at most this: a second or so.
const MOST_WORK: f64 = 1e9;
/// A search of so few positions is over at once.
const FEW_POSITIONS: f64 = 4096.0;

pub(super) fn send_before<G: Playable>(search: &Search, anytime: &mut Anytime<G>) -> Result<()> {
    let (session, is_timed) = (anytime.session, anytime.limits().time_left().is_some());
    if is_timed {
        first_line::play(anytime)?;
        if anytime.limits().check().is_err() {
            return Ok(());
        }
    }
    let branching = session.shortest_moves().len();
    let positions = match session.has_longer_moves() {
        false => fewest_positions(branching, anytime.question.query.max_moves),
        true if is_timed => f64::INFINITY,
        true => 0.0,
    };
    if !is_timed && positions > FEW_POSITIONS {
        first_line::play(anytime)?;
    }
    let length = anytime.best().map_or(branching, |line| line.moves.len());
    let nodes_a_width = (branching * length).max(1) as f64;
    let widest = match *search {
        // These hold a whole line from their first playout on.
        Search::Tree(Algorithm::Mcts { .. } | Algorithm::Nrpa { .. }) => 0.0,
        Search::Tree(Algorithm::Beam { width }) => SHARE_OF_WORK * width as f64,
        _ if is_timed && positions > FEW_POSITIONS => f64::INFINITY,
        _ => SHARE_OF_WORK * positions / nodes_a_width,
    };
    let affordable = MOST_WORK / nodes_a_width / session.cells() as f64;
    let widest = if is_timed { widest } else { widest.min(affordable) };

    let (limits, mut expected) = (anytime.limits().silent().share(SHARE_OF_TIME), Duration::ZERO);
    for width in WIDTHS.into_iter().filter(|&width| width as f64 <= widest) {
        let is_late = limits.time_left().is_some_and(|left| left < expected);
        let (started, beam) = (Instant::now(), Search::Tree(Algorithm::Beam { width }));
        if is_late
            || anytime.is_optimal()
            || anytime.has_decided_target()
            || anytime.attempt(&beam, &limits)?.is_none()
        {
            break;
        }
        expected = GROWTH * started.elapsed();
    }
    Ok(())
}

/// A low guess at the positions of a search: those that there would be if no move affected another.
fn fewest_positions(branching: usize, max_moves: Option<usize>) -> f64 {
    let (mut in_layer, mut in_all) = (1.0, 1.0);
    for played in 0..max_moves.unwrap_or(branching).min(branching) {
        in_layer *= (branching - played) as f64 / (played + 1) as f64;
        in_all += in_layer;
    }
    in_all
}
