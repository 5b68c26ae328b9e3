//! Perft: counting swap sequences by playing every one, to test and time a simulator.

use std::slice::Chunks;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::Simulator;
use super::packed::{Layout, Packed, Pipeline, with_packing};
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

    let depth = open.len();
    // A group must fit the first batch of the packed pipeline.
    let groups = roots.chunks((roots.len() / (4 * wanted)).clamp(1, 64));
    match &Layout::for_board(board) {
        Some(layout) => with_packing!(layout, |W, P| share(groups, open, limits, || {
            let mut pipeline = Pipeline::<W, P>::new(depth);
            move |roots, counts| {
                let packed = roots.iter().map(|root| Packed::new(layout, &root.board()));
                pipeline.count(packed, layout, counts, limits)
            }
        })),
        None => share(groups, open, limits, || {
            |roots, counts| roots.iter().try_for_each(|root| walk(root, counts, limits))
        }),
    }?;
    Ok(counts)
}

/// Adds the sequences from every group of roots to `totals`. Each thread makes its own counter.
fn share<Counter: FnMut(&[Simulator], &mut [PerftCount]) -> Result<(), Stop>>(
    groups: Chunks<Simulator>,
    totals: &mut [PerftCount],
    limits: &Limits,
    new_counter: impl Fn() -> Counter + Send + Sync,
) -> Result<(), Stop> {
    let (all, done) = (groups.len() as u64, AtomicU64::new(0));
    let found = groups.par_bridge().map_init(new_counter, |counter, roots| {
        let mut counts = vec![PerftCount::default(); totals.len()];
        counter(roots, &mut counts)?;
        limits.report("subtrees", done.fetch_add(1, Ordering::Relaxed) + 1, Some(all));
        Ok(counts)
    });
    for counts in found.collect::<Result<Vec<_>, Stop>>()? {
        for (total, count) in totals.iter_mut().zip(counts) {
            total.sequences += count.sequences;
            total.chains += count.chains;
        }
    }
    Ok(())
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
