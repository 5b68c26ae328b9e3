//! Perft: counting move sequences by playing every one, to test and time an engine.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::Game;
use super::game::position_bytes;
use crate::rules::PerftCount;
use crate::{Error, Limits, Result, Stop, parallel};

const MAX_DEPTH: usize = 1000;
/// Subtrees differ in size, so each thread gets many.
const SUBTREES_PER_THREAD: usize = 32;
/// One thread needs subtrees only to report its progress.
const SUBTREES_ALONE: usize = 8;
/// The most subtrees that a counter is given at once.
const MAX_GROUP: usize = 64;
/// The first moves are not shared out if their positions would take more than this.
const MAX_SUBTREE_BYTES: usize = 64 << 20;

/// Adds the sequences from some positions to the counts for each depth.
pub(crate) type Counter<'a, P> = Box<dyn FnMut(&[P], &mut [PerftCount]) -> Result<()> + 'a>;

/// A kernel's quicker way to count subtrees.
pub(crate) struct Counters<'a, P> {
    /// What a counter holds for each depth.
    pub(crate) bytes_a_depth: usize,
    /// Makes one thread's counter, for subtrees of this depth, if there is a kernel.
    pub(crate) new: &'a (dyn Fn(usize) -> Option<Counter<'a, P>> + Sync),
}

pub(crate) fn check_depth(depth: usize) -> Result<()> {
    if depth > MAX_DEPTH {
        return Err(Error::input(format!("depth {depth} is past the limit of {MAX_DEPTH}")));
    }
    Ok(())
}

/// Counts the sequences of each length from 1 to `depth`, which is at most 1,000, and what their
/// last moves gain. Every move is played: there is no table.
pub fn perft<G: Game>(
    game: &G,
    start: &G::Position,
    depth: usize,
    limits: &Limits,
) -> Result<Vec<PerftCount>> {
    perft_by(game, start, depth, limits, Counters { bytes_a_depth: 0, new: &|_| None })
}

/// As [`perft`], with a kernel to count the subtrees.
pub(crate) fn perft_by<G: Game>(
    game: &G,
    start: &G::Position,
    depth: usize,
    limits: &Limits,
    counters: Counters<G::Position>,
) -> Result<Vec<PerftCount>> {
    check_depth(depth)?;
    let mut counts = vec![PerftCount::default(); depth];
    // Every move lowers what remains, so the counts past that depth stay zero.
    let longest = game.remaining(start).map_or(depth, |remaining| depth.min(remaining as usize));
    let threads = rayon::current_num_threads();
    let wanted = if threads == 1 { SUBTREES_ALONE } else { SUBTREES_PER_THREAD * threads };
    let (roots, open) = split(game, start, &mut counts[..longest], wanted, limits)?;

    let spare = limits.memory().saturating_sub(roots.len() * position_bytes(game, start));
    let groups: Vec<_> = roots.chunks((roots.len() / (4 * wanted)).clamp(1, MAX_GROUP)).collect();
    let affordable = (spare / (counters.bytes_a_depth * open.len()).max(1)).max(1);
    let workers = threads.min(groups.len()).min(affordable);
    let (depth, taken, held) = (open.len(), AtomicUsize::new(0), AtomicUsize::new(0));
    let walker = Walker { game, limits, spare, held: &held };
    let found = parallel::map(0..workers, |_| -> Result<_> {
        let mut counts = vec![PerftCount::default(); depth];
        let mut counter = (counters.new)(depth);
        loop {
            let next = taken.fetch_add(1, Ordering::Relaxed);
            let Some(roots) = groups.get(next) else { return Ok(counts) };
            limits.report("subtrees", next as u64, Some(groups.len() as u64));
            match &mut counter {
                Some(counter) => counter(roots, &mut counts),
                None => roots.iter().try_for_each(|root| walker.walk(root, &mut counts)),
            }
            .inspect_err(|_| taken.store(groups.len(), Ordering::Relaxed))?;
        }
    });
    for part in found {
        for (total, count) in open.iter_mut().zip(part?) {
            total.sequences += count.sequences;
            total.chains += count.chains;
        }
    }
    Ok(counts)
}

/// Plays the first moves until there are `wanted` subtrees. Gives their roots, and their counts.
fn split<'a, G: Game>(
    game: &G,
    start: &G::Position,
    mut open: &'a mut [PerftCount],
    wanted: usize,
    limits: &Limits,
) -> Result<(Vec<G::Position>, &'a mut [PerftCount])> {
    let affordable = MAX_SUBTREE_BYTES.min(limits.memory() / 4) / position_bytes(game, start);
    let (mut roots, mut moves) = (vec![start.clone()], Vec::new());
    while open.len() > 1 && roots.len() < wanted {
        let mut plays = Vec::new();
        for root in &roots {
            game.moves(root, &mut moves);
            plays.extend(moves.drain(..).map(|step| (root, step)));
            if plays.len() > affordable {
                return Ok((roots, open));
            }
        }
        let mut children = Vec::with_capacity(plays.len());
        for (root, step) in plays {
            children.push(play(game, root, step, &mut open[0], limits)?);
        }
        (roots, open) = (children, &mut open[1..]);
    }
    Ok((roots, open))
}

fn play<G: Game>(
    game: &G,
    position: &G::Position,
    step: G::Move,
    count: &mut PerftCount,
    limits: &Limits,
) -> Result<G::Position> {
    limits.check()?;
    let (child, gain) = game.apply_within(position, &step, limits)?;
    count.sequences += 1;
    count.chains += gain.0;
    Ok(child)
}

/// Counts depth first.
struct Walker<'a, G> {
    game: &'a G,
    limits: &'a Limits,
    spare: usize,
    /// The bytes on the paths of all threads, as far as they are worth counting.
    held: &'a AtomicUsize,
}

impl<G: Game> Walker<'_, G> {
    /// A step of a path is counted only if it holds more than this, so that threads seldom meet.
    const NOTABLE_BYTES: usize = 4 << 10;

    fn walk(&self, position: &G::Position, counts: &mut [PerftCount]) -> Result<()> {
        let [count, later @ ..] = counts else { return Ok(()) };
        let mut moves = Vec::new();
        self.game.moves(position, &mut moves);
        let bytes = position_bytes(self.game, position) + moves.capacity() * size_of::<G::Move>();
        let is_notable = bytes > Self::NOTABLE_BYTES;
        if is_notable && self.held.fetch_add(bytes, Ordering::Relaxed) + bytes > self.spare {
            return Err(Stop::MemoryLimit.into());
        }
        for step in moves {
            self.walk(&play(self.game, position, step, count, self.limits)?, later)?;
        }
        if is_notable {
            self.held.fetch_sub(bytes, Ordering::Relaxed);
        }
        Ok(())
    }
}
