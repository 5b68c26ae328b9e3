//! Counting paths by walking them, so that each step is taken once for all the paths through it.

use crate::engine::compact::{CompactPosition, Referee};
use crate::games::bits::{Bit, Planes, members};
use crate::games::drag::{DragGame, State};
use crate::games::rulebook::{MoveContext, Rulebook};
use crate::limits::Pacer;
use crate::rules::PerftCount;
use crate::{Error, Result, parallel};

/// More first moves than this would take days.
const MOST_PATHS: u64 = 1 << 44;
/// The most steps of all moves of a sequence. Each holds a frame on the stack.
const MOST_NESTED: usize = 2000;

pub(super) fn count(
    referee: &Referee<DragGame>,
    root: &CompactPosition<State>,
    depth: usize,
) -> Result<Vec<PerftCount>> {
    let rules = referee.rules;
    if depth * rules.most_steps(&root.state) > MOST_NESTED {
        return Err(Error::input(format!("depth {depth} is too deep to count paths to")));
    } else if root.halt.is_none() && rules.count_moves(&root.state) > MOST_PATHS {
        return Err(Error::input(format!(
            "the paths of up to {} steps are too many to count: lower --steps",
            rules.most_steps(&root.state)
        )));
    }
    let mut totals = vec![PerftCount::default(); depth];
    let firsts = members(root.state.planes.filled()).filter(|_| root.halt.is_none() && depth > 0);
    let from_each = parallel::map(firsts.collect::<Vec<_>>(), |first| -> Result<_> {
        let mut counts = vec![PerftCount::default(); depth];
        let mut walker = Walker { referee, pacer: Pacer::new(referee.limits) };
        walker.carry(root, root.state.planes, first, 1, &mut counts)?;
        Ok(counts)
    });
    for counts in from_each {
        for (total, count) in totals.iter_mut().zip(counts?) {
            total.sequences += count.sequences;
            total.chains += count.chains;
        }
    }
    Ok(totals)
}

struct Walker<'a> {
    referee: &'a Referee<'a, DragGame>,
    pacer: Pacer<'a>,
}

impl Walker<'_> {
    /// Takes each step from `held` as the `steps`th of a move that began in `start`, and has made
    /// its board `planes`.
    fn carry(
        &mut self,
        start: &CompactPosition<State>,
        planes: Planes,
        held: Bit,
        steps: usize,
        counts: &mut [PerftCount],
    ) -> Result<()> {
        let referee = self.referee;
        let rules = referee.rules;
        self.pacer.spend(1)?;
        for next in rules.onward(planes.filled(), held) {
            let mut planes = planes;
            planes.exchange(held, next);
            counts[0].sequences += 1;
            if counts.len() > 1 || rules.frame.has_run(&planes) {
                counts[0].chains += self.release(start, planes, steps, &mut counts[1..])?;
            }
            if steps < rules.most_steps(&start.state) {
                self.carry(start, planes, next, steps + 1, counts)?;
            }
        }
        Ok(())
    }

    /// Ends a move, counts the moves that follow, and gives its chains.
    fn release(
        &mut self,
        start: &CompactPosition<State>,
        planes: Planes,
        steps: usize,
        later: &mut [PerftCount],
    ) -> Result<u64> {
        let referee = self.referee;
        let mut state = State { planes, ..start.state };
        if later.is_empty() && !referee.refills() {
            let mut turn = MoveContext::without_refill();
            referee.rules.release(&mut state, steps, &mut turn)?;
            return Ok(turn.cascade.chains);
        }
        let mut after = start.clone();
        after.state = state;
        let effect = referee
            .turn(&mut after, None, |state, turn| referee.rules.release(state, steps, turn))?;
        if !later.is_empty() && after.halt.is_none() {
            for first in members(after.state.planes.filled()) {
                self.carry(&after, after.state.planes, first, 1, later)?;
            }
        }
        Ok(effect.cascade.chains)
    }
}
