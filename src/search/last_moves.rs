//! The last two moves of an exact search with a limit on them.
//!
//! Those layers are most of the work. Where a game can play them in bulk, it is quicker to play
//! every pair of moves than to store the positions between them and merge those that are equal.

use super::halt::Halt;
use super::table::Node;
use super::value::LineValue;
use super::{Game, Query};
use crate::rules::Score;
use crate::{Limits, parallel};

pub(super) const LAST_MOVES: usize = 2;
/// The nodes of one task, and the tasks between looks at the target.
const BLOCK: usize = 128;
const BLOCKS_PER_WAVE: usize = 128;

/// Whether these nodes are enough to be worth playing in bulk, and the game can.
pub(super) fn suit<G: Game>(game: &G, parts: &[Vec<Node<G>>]) -> bool {
    parts.iter().map(Vec::len).sum::<usize>() >= BLOCK
        && game.best_gains(&[], LAST_MOVES, &mut []).is_some()
}

/// Of nodes that have [`LAST_MOVES`] left, keeps only the first that leads to the best line, or to
/// one that meets the target. If it is stopped, that is the best so far. Adds the moves that it
/// plays to `nodes`.
pub(super) fn keep_best<G: Game>(
    game: &G,
    parts: &mut Vec<Vec<Node<G>>>,
    query: &Query,
    nodes: &mut u64,
    limits: &Limits,
) -> Result<(), Halt> {
    let blocks = parts.iter().enumerate().flat_map(|(part, nodes)| {
        (0..)
            .step_by(BLOCK)
            .zip(nodes.chunks(BLOCK))
            .map(move |(first, block)| (part, first, block))
    });
    let blocks: Vec<_> = blocks.collect();
    let (mut best, mut expected) = (None::<(Score, usize, usize)>, 0);
    let ended = blocks.chunks(BLOCKS_PER_WAVE).try_for_each(|wave| {
        if best.is_some_and(|(score, ..)| LineValue::of(score, Some(Score(0))).meets(query)) {
            return Ok(());
        }
        limits.afford(expected * wave.len() as u64)?;
        let results = parallel::map(wave, |&(_, _, block)| best_in(game, block, limits));
        let results = results.into_iter().collect::<Result<Vec<_>, Halt>>()?;
        let played: u64 = results.iter().map(|&(.., played)| played).sum();
        (*nodes, expected) = (*nodes + played, played / wave.len() as u64);
        limits.spend(played);
        limits.report("nodes", *nodes, None);
        for (&(part, first, _), (score, offset, _)) in wave.iter().zip(results) {
            if best.is_none_or(|(known, ..)| score > known) {
                best = Some((score, part, first + offset));
            }
        }
        Ok(())
    });
    *parts = Vec::from_iter(best.map(|(_, part, index)| vec![parts[part].swap_remove(index)]));
    ended
}

/// The best score that a block leads to, the first node that does, and the moves played.
fn best_in<G: Game>(
    game: &G,
    block: &[Node<G>],
    limits: &Limits,
) -> Result<(Score, usize, u64), Halt> {
    limits.check()?;
    let positions: Vec<_> = block.iter().map(|node| &node.position).collect();
    let (mut gains, mut best) = ([Score(0); BLOCK], (Score(0), 0));
    let played = game.best_gains(&positions, LAST_MOVES, &mut gains).expect("it did before")?;
    for (offset, (node, gain)) in block.iter().zip(gains).enumerate() {
        let score = game.total().after(node.score, gain)?;
        if score > best.0 {
            best = (score, offset);
        }
    }
    Ok((best.0, best.1, played))
}
