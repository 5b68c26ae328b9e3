//! Perft: counting swap sequences by playing every one, to test and time a simulator.

use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::Simulator;
use super::packed::{Layout, Packed, with_packing};
use crate::board::Board;
use crate::{Error, Limits, Result, Stop};

const MAX_DEPTH: usize = 1000;
/// Subtrees differ in size, so each thread gets many.
const SUBTREES_PER_THREAD: usize = 32;
/// One thread needs subtrees only to report its progress.
const SUBTREES_ALONE: usize = 8;
/// The first swaps are not shared out if their positions would take more than this.
const MAX_SUBTREE_BYTES: usize = 64 << 20;

/// The sequences of one length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PerftCount {
    /// How many legal sequences there are.
    pub sequences: u64,
    /// The chains that their last swaps score, added up.
    pub chains: u64,
}

/// Counts the legal swap sequences of each length from 1 to `depth`, which is at most 1,000.
///
/// Every swap is resolved in full: there is no table, and no shortcut at the leaves. The board must
/// be at rest. The work is shared on rayon's current thread pool.
pub fn perft(board: &Board, depth: usize, limits: &Limits) -> Result<Vec<PerftCount>> {
    if depth > MAX_DEPTH {
        return Err(Error::input(format!("depth {depth} is past the limit of {MAX_DEPTH}")));
    }
    let start = Simulator::new(board)?;
    let mut counts = vec![PerftCount::default(); depth];
    // A swap takes at least three candies, so the counts past that depth stay zero.
    let mut open = &mut counts[..depth.min(start.candies() as usize / 3)];

    let wanted = match rayon::current_num_threads() {
        1 => SUBTREES_ALONE,
        threads => SUBTREES_PER_THREAD * threads,
    };
    let mut roots = vec![start];
    while open.len() > 1 && roots.len() < wanted {
        let bytes = roots.iter().map(|root| root.legal_swaps().len() * root.heap_bytes());
        if bytes.sum::<usize>() > MAX_SUBTREE_BYTES {
            break;
        }
        let mut children = Vec::new();
        for root in &roots {
            play_each(root, &mut open[0], limits, |child| {
                children.push(child);
                Ok(())
            })?;
        }
        (roots, open) = (children, &mut open[1..]);
    }

    let (layout, done) = (Layout::for_board(board), AtomicU64::new(0));
    let count_from = |roots: &[Simulator]| {
        let mut counts = vec![PerftCount::default(); open.len()];
        match &layout {
            Some(layout) => with_packing!(layout, |W, P| {
                let packed = roots.iter().map(|root| Packed::<W, P>::new(layout, &root.board()));
                Packed::perft(packed, layout, &mut counts, limits)?;
            }),
            None => roots.iter().try_for_each(|root| walk(root, &mut counts, limits))?,
        }
        Ok((counts, done.fetch_add(roots.len() as u64, Ordering::Relaxed) + roots.len() as u64))
    };
    // A group must fit the first batch of the packed pipeline.
    let group = (roots.len() / (4 * wanted)).clamp(1, 64);
    let groups = roots.par_chunks(group).with_max_len(1).map(|group| {
        let (counts, done) = count_from(group)?;
        limits.report("subtrees", done, Some(roots.len() as u64));
        Ok(counts)
    });
    for found in groups.collect::<Result<Vec<_>, Stop>>()? {
        for (count, found) in open.iter_mut().zip(found) {
            count.sequences += found.sequences;
            count.chains += found.chains;
        }
    }
    Ok(counts)
}

fn walk(board: &Simulator, counts: &mut [PerftCount], limits: &Limits) -> Result<(), Stop> {
    let [count, later @ ..] = counts else { return Ok(()) };
    if later.len() * board.heap_bytes() > limits.memory() {
        return Err(Stop::MemoryLimit);
    }
    play_each(board, count, limits, |child| walk(&child, later, limits))
}

/// Plays and counts each legal swap, and hands the result to `visit`.
fn play_each(
    board: &Simulator,
    count: &mut PerftCount,
    limits: &Limits,
    mut visit: impl FnMut(Simulator) -> Result<(), Stop>,
) -> Result<(), Stop> {
    for swap in board.legal_swaps() {
        limits.check()?;
        let mut child = board.clone();
        count.sequences += 1;
        count.chains += child.play(swap).expect("a listed swap is legal").chains;
        visit(child)?;
    }
    Ok(())
}
