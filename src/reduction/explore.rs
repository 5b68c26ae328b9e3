//! Every position of a small board, by every order of play.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Reduction;
use super::play::{Disagreement, Play};
use crate::board::Board;
use crate::rules::Crush;
use crate::sat::Literal;

/// What an exploration visited.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Explored {
    /// Different positions, the start among them.
    pub(super) positions: u64,
    pub(super) swaps: u64,
    /// Different assignments that reach the target.
    pub(super) wins: u64,
}

/// Plays every legal swap in every reachable position, each by calling `set`, and checks all the
/// guarantees. Last, the wins must be as many as the models that brute force finds.
pub(super) fn explore<'a>(
    reduction: &'a Reduction,
    board: &Board,
    mut set: impl FnMut(&mut Play<'a>, Literal) -> Result<(), Disagreement>,
) -> Result<Explored, Disagreement> {
    let (mut explored, mut winners) = (Explored::default(), FxHashSet::default());
    let mut layer = vec![Play::start(reduction, board)?];
    while !layer.is_empty() {
        // Under lowest-first the order of play decides which copies of a wire are left.
        let mut next = FxHashMap::<_, Vec<Play>>::default();
        let mut seen = FxHashSet::default();
        for play in &layer {
            if !seen.insert(&play.simulator) {
                return Err(play.disagreement("two assignments give the same position"));
            }
            explored.positions += 1;
            winners.extend((play.score >= reduction.target()).then(|| play.played.clone()));
            play.check_legal_swaps()?;
            for (_, literal) in reduction.choices(&play.played) {
                let mut child = play.clone();
                set(&mut child, literal)?;
                explored.swaps += 1;
                match next.entry(child.played.clone()) {
                    Entry::Vacant(place) => drop(place.insert(vec![child])),
                    Entry::Occupied(known)
                        if known.get().iter().any(|other| other.simulator == child.simulator) => {}
                    Entry::Occupied(_) if reduction.crush() == Crush::Together => {
                        return Err(child.disagreement("the position depends on the order of play"));
                    }
                    Entry::Occupied(known) => known.into_mut().push(child),
                }
            }
        }
        layer = next.into_values().flatten().collect();
    }
    explored.wins = winners.len() as u64;
    let formula = &reduction.padded;
    let models = formula.assignments().filter(|values| formula.is_satisfied_by(values)).count();
    if explored.wins != models as u64 {
        let cause = format!("{} assignments win, but there are {models} models", explored.wins);
        return Err(Disagreement { cause, moves: Vec::new() });
    }
    Ok(explored)
}
